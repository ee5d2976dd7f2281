import { build } from 'esbuild'
import { COMMON } from './bundle.ts'
import { embedPageAssets } from './page-assets.ts'

/** One file with the pages in it, so that Deno needs no packages and no leave to read the disk. */
export async function bundleDeno(outfile: string): Promise<void> {
  await build({
    ...COMMON,
    entryPoints: ['functions/deno.ts'],
    outfile,
    platform: 'browser',
    plugins: [embedPageAssets],
    // The same builds of the packages as in the Worker.
    conditions: ['workerd', 'worker', 'browser'],
    // badge-maker requires these, and Deno has them.
    external: ['fs', 'util'],
    banner: { js: "const require = (name) => process.getBuiltinModule('node:' + name);" },
    target: 'es2023',
    minifyWhitespace: true,
    minifySyntax: true,
  })
}
