import { fileURLToPath } from 'node:url'
import { type BuildOptions, build, type Plugin } from 'esbuild'
import { embedPageAssets } from './page-assets.ts'

export const ROOT: string = fileURLToPath(new URL('..', import.meta.url))

export const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  format: 'esm',
  // Packages' UMD builds hide their imports from the bundler.
  mainFields: ['module', 'main'],
  logLevel: 'error',
  metafile: true,
} satisfies BuildOptions

/** badge-maker's width tables can also be loaded from disk. It never does that, but asks for `fs` and `util` on import. */
const withoutFileSystem: Plugin = {
  name: 'without-file-system',
  setup(bundler) {
    bundler.onResolve({ filter: /^(fs|util)$/ }, ({ path, importer }) =>
      importer.includes('char-width-table-consumer') ? { path, namespace: 'unused' } : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'export const promisify = () => {}' }))
  },
}

/** One file with the pages' assets in it, for the Worker or any other entry that serves the app. */
export async function bundleWorker(outfile: string, entry = 'functions/worker.ts'): Promise<void> {
  await build({
    ...COMMON,
    entryPoints: [entry],
    outfile,
    platform: 'browser',
    plugins: [embedPageAssets, withoutFileSystem],
    conditions: ['workerd', 'worker', 'browser'],
    target: 'es2023',
    minifyWhitespace: true,
    minifySyntax: true,
  })
}
