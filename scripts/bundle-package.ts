import { chmod } from 'node:fs/promises'
import { join } from 'node:path'
import { build, type Metafile } from 'esbuild'
import { COMMON } from './bundle.ts'

/** The library and the CLI. Each command loads only the chunks that it needs, which keeps start-up short. */
export async function bundlePackage(outdir: string): Promise<Metafile> {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { index: 'lib/index.ts', cli: 'cli/main.ts' },
    outdir,
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    platform: 'neutral',
    // viem's sockets are never used, and drop out of the bundle.
    external: ['node:*', 'ws'],
    target: 'node20',
  })
  await chmod(join(outdir, 'cli.js'), 0o755)
  return metafile
}
