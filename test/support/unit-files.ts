import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** What a file names when it builds a bundle, starts a program or listens on a port. */
const NOT_UNIT =
  /from '(node:(child_process|http|net)|miniflare|playwright-core|esbuild|@hono\/node-server|[./]*scripts\/bundle\.ts)'/

/** These hold us against another implementation on thousands of inputs, which takes long. */
const LONG = /(oracle|soundness)\.test\.ts$/

function isUnit(file: string) {
  const reached = new Set([file])
  for (const path of reached) {
    const text = readFileSync(path, 'utf8')
    if (NOT_UNIT.test(text)) return false
    for (const [, imported] of text.matchAll(/^(?:import|export|\}).* from '(\.[^']+\.tsx?)'$/gm)) {
      const next = join(dirname(path), imported)
      if (next.startsWith('test')) reached.add(next)
    }
  }
  return true
}

/** The test files that run in one process: neither they nor the test helpers that they import reach outside it. */
export const unitFiles = () =>
  globSync('test/**/*.test.ts')
    .filter((file) => !LONG.test(file) && isUnit(file))
    .map((file) => file.replaceAll('\\', '/'))
