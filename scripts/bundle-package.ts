import { chmod } from 'node:fs/promises'
import { join, resolve, sep } from 'node:path'
import { build, type Metafile, type Plugin } from 'esbuild'
import { COMMON, ROOT } from './bundle.ts'

const CLI = join(ROOT, 'cli', sep)
const LINT_ENGINE = join(CLI, 'lint/files.ts')

/**
 * esbuild makes a chunk for each set of entry points that share code, which cuts the default command into dozens of
 * files, and Node is slow to load each. When all that the CLI imports on demand includes the engine, it stays whole.
 */
const keepLintEngineWhole: Plugin = {
  name: 'keep-lint-engine-whole',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer, resolveDir, path }) =>
      kind === 'dynamic-import' && importer.startsWith(CLI)
        ? { path: resolve(resolveDir, path).slice(ROOT.length), namespace: 'on-demand' }
        : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
      contents: `import ${JSON.stringify(LINT_ENGINE)}; export * from ${JSON.stringify(join(ROOT, path))}`,
      resolveDir: ROOT,
    }))
  },
}

/** The library and the CLI. Each command loads only the chunks that it needs, which keeps start-up short. */
export async function bundlePackage(outdir: string): Promise<Metafile> {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { index: 'lib/index.ts', cli: 'cli/main.ts' },
    outdir,
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    platform: 'neutral',
    plugins: [keepLintEngineWhole],
    // viem's sockets are never used, and drop out of the bundle.
    external: ['node:*', 'ws'],
    target: 'node20',
  })
  await chmod(join(outdir, 'cli.js'), 0o755)
  return metafile
}
