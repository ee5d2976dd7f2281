import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { inject } from 'vitest'
import { ROOT } from './needs.ts'

const SCRIPTS = {
  'cli.js': `await (await import('./scripts/bundle.ts')).bundlePackage(process.argv[1])`,
  'worker.js': `await (await import('./scripts/bundle.ts')).bundleWorker(process.argv[1] + '/worker.js')`,
}

/** The path of a bundle. The first test of a run that asks for it builds it from the source. */
export function built(file: keyof typeof SCRIPTS) {
  const folder = join(inject('buildFolder'), file)
  if (!existsSync(folder)) {
    const draft = mkdtempSync(folder)
    execFileSync(process.execPath, ['--input-type=module', '-e', SCRIPTS[file], draft], { cwd: ROOT })
    try {
      renameSync(draft, folder)
    } catch (error) {
      // Another test file may have finished the same bundle first.
      if (!existsSync(folder)) throw error
    }
  }
  return join(folder, file)
}
