import { join, parse } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build, type OutputFile, type Plugin } from 'esbuild'
import { ASSET_SOURCES } from '../functions/pages/assets.ts'
import type { Asset } from '../functions/pages/embedded.ts'

const CLIENT = fileURLToPath(new URL('../functions/pages/client', import.meta.url))

async function bundleAsset(name: string, source: string): Promise<Asset> {
  const { outputFiles } = await build({
    absWorkingDir: CLIENT,
    entryPoints: [{ in: join(CLIENT, source), out: parse(name).name }],
    entryNames: '[name]-[hash]',
    outdir: 'assets',
    write: false,
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2023',
    mainFields: ['browser', 'module', 'main'],
    // The components that give text on the server give elements in the browser.
    alias: { 'hono/jsx/jsx-runtime': 'hono/jsx/dom/jsx-runtime' },
    loader: { '.svg': 'copy' },
    logLevel: 'error',
  })
  const { path, text } = outputFiles[0] as OutputFile
  return { file: parse(path).base, text }
}

/** Bundles the pages' scripts and styles, and puts them in the place of functions/pages/embedded.ts. */
export const embedPageAssets: Plugin = {
  name: 'embed-page-assets',
  setup(server) {
    server.onLoad({ filter: /functions[\\/]pages[\\/]embedded\.ts$/ }, async () => {
      const assets = await Promise.all(
        Object.entries(ASSET_SOURCES).map(async ([name, source]) => [name, await bundleAsset(name, source)]),
      )
      return { contents: `export const ASSETS = ${JSON.stringify(Object.fromEntries(assets))}` }
    })
  },
}
