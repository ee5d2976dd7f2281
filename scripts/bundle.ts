import { readFile, writeFile } from 'node:fs/promises'
import { isBuiltin } from 'node:module'
import { join, parse } from 'node:path'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { type BuildOptions, build, type Metafile, type OutputFile, type Plugin, transform } from 'esbuild'
import { ASSET_SOURCES, type AssetName, REPORT_FILE_ASSETS } from '../functions/pages/assets.ts'
import type { Asset } from '../functions/pages/embedded.ts'

export const ROOT: string = fileURLToPath(new URL('..', import.meta.url))

/** Packages that import zod's whole namespace would bring its messages in every language. */
const onlyEnglishZod: Plugin = {
  name: 'only-english-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js'",
    }))
  },
}

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  format: 'esm',
  target: 'es2023',
  // Packages' UMD builds hide their imports from the bundler.
  mainFields: ['module', 'main'],
  plugins: [onlyEnglishZod],
  logLevel: 'error',
  metafile: true,
} satisfies BuildOptions

async function bundleAsset(name: string, source: string): Promise<Asset> {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: [{ in: join(ROOT, 'functions/pages/client', source), out: parse(name).name }],
    entryNames: '[name]-[hash]',
    outdir: 'assets',
    write: false,
    minify: true,
    format: 'iife',
    mainFields: ['browser', 'module', 'main'],
    // The components that give text on the server give elements in the browser.
    alias: { 'hono/jsx/jsx-runtime': 'hono/jsx/dom/jsx-runtime' },
    loader: { '.svg': 'copy' },
  })
  const { path, contents } = outputFiles[0] as OutputFile
  return { file: parse(path).base, gzip: gzipSync(contents).toString('base64') }
}

/** Bundles these scripts and styles of the pages, and puts them in the place of functions/pages/embedded.ts. */
function embedPageAssets(names: readonly AssetName[]): Plugin {
  return {
    name: 'embed-page-assets',
    setup(bundler) {
      bundler.onLoad({ filter: /functions[\\/]pages[\\/]embedded\.ts$/ }, async () => {
        const assets = await Promise.all(
          names.map(async (name) => [name, await bundleAsset(name, ASSET_SOURCES[name])]),
        )
        return { contents: `export const ASSETS = ${JSON.stringify(Object.fromEntries(assets))}` }
      })
    },
  }
}

/** One file with the pages' assets in it, for the Worker or any other entry that serves the app. */
export async function bundleWorker(outfile: string, entry = 'functions/worker.ts'): Promise<void> {
  await build({
    ...COMMON,
    entryPoints: [entry],
    outfile,
    platform: 'browser',
    plugins: [onlyEnglishZod, embedPageAssets(Object.keys(ASSET_SOURCES) as AssetName[])],
    external: ['cloudflare:sockets'],
    conditions: ['workerd', 'worker', 'browser'],
    minifySyntax: true,
  })
  // Without its export the code is a script, whose top-level names esbuild keeps. The log of an unexpected error shows
  // them in its stack frames. `keepNames` would do that too, but it slows every closure.
  const [script, exports = ''] = (await readFile(outfile, 'utf8')).split(/^(?=export \{$)/m)
  await writeFile(
    outfile,
    (await transform(`'use strict';${script}`, { minify: true, target: COMMON.target })).code + exports,
  )
}

/** An ES module has no `require`, with which dotenv asks for Node's modules. */
const requiredBuiltins: Plugin = {
  name: 'required-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:]+$/ }, ({ path, kind }) =>
      kind === 'require-call' && isBuiltin(path)
        ? { path: path.replace('node:', ''), namespace: 'builtin' }
        : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({ contents: `export * from 'node:${path}'` }))
  },
}

/** Gives the CLI the pages' own drawing of a report, in the place of cli/report-file.ts. */
const drawReportFile: Plugin = {
  name: 'draw-report-file',
  setup(bundler) {
    bundler.onLoad({ filter: /cli[\\/]report-file\.ts$/ }, () => ({
      contents: "export { reportAsHtml } from '../functions/pages/report-file.tsx'",
    }))
  },
}

/** The library and the CLI. Each command loads only the chunks that it needs, which keeps start-up short. */
export async function bundlePackage(outdir: string): Promise<Metafile> {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { index: 'lib/index.ts', node: 'cli/node.ts', cli: 'cli/main.ts' },
    outdir,
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    platform: 'neutral',
    plugins: [...COMMON.plugins, requiredBuiltins, drawReportFile, embedPageAssets(Object.values(REPORT_FILE_ASSETS))],
    // cross-spawn names Node's modules without the prefix. viem's sockets are never used, and drop out of the bundle.
    external: ['node:*', 'child_process', 'fs', 'path', 'url', 'ws'],
    target: 'node20',
  })
  return metafile
}
