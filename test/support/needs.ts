import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const CORPUS = join(ROOT, '../shared/corpus')

/** For `describe.skipIf(!hasCorpus())`. */
export function hasCorpus() {
  if (existsSync(CORPUS)) return true
  process.stderr.write(`SKIPPED: a corpus suite, since ${CORPUS} is absent\n`)
  return false
}

/** The program's path, for `describe.skipIf(!path)`. Where REQUIRE_TEST_PROGRAMS is set, a missing one is a failure. */
export function findProgram(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  if (path) return path
  if (process.env.REQUIRE_TEST_PROGRAMS) throw new Error(`${names[0]} is not on the PATH`)
  process.stderr.write(`SKIPPED: a suite that needs ${names[0]}, which is not on the PATH\n`)
  return undefined
}
