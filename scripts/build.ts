import { execFileSync } from 'node:child_process'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { bundlePackage, bundleWorker, ROOT } from './bundle.ts'
import { removeUnreachableFiles, writeNotices } from './package-files.ts'

async function buildPackage(): Promise<void> {
  const dist = join(ROOT, 'dist')
  await rm(dist, { recursive: true, force: true })
  const metafile = await bundlePackage(dist)
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
  execFileSync(process.execPath, [tsc, '-p', join(ROOT, 'tsconfig.types.json')], { stdio: 'inherit' })
  await writeNotices(dist, metafile, await removeUnreachableFiles(dist, metafile))
}

const BUILDS: Record<string, () => Promise<unknown>> = {
  package: buildPackage,
  // For the Action, which has no use for the types and does not install TypeScript.
  cli: () => bundlePackage(join(ROOT, 'dist')),
  worker: () => bundleWorker(join(ROOT, 'build/worker.js')),
  deno: () => bundleWorker(join(ROOT, 'build/deno.js'), 'functions/deno.ts'),
}

const wanted = process.argv.slice(2)
for (const name of wanted.length > 0 ? wanted : ['package', 'worker', 'deno']) {
  const build = BUILDS[name]
  if (!build) throw new Error(`There is no build named ${name}. There are: ${Object.keys(BUILDS).join(', ')}.`)
  await build()
}
