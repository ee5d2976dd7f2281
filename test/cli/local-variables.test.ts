import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { localVariables } from '../../cli/local/variables.ts'
import { ROOT } from '../support/needs.ts'

it('passes on to a local instance every setting that the Worker reads', async () => {
  const sources = globSync('{functions,cron,lib/monitor}/**/*.ts', { cwd: ROOT }).filter(
    (file) => !file.endsWith('deno.ts'),
  )
  const names = sources.flatMap((file) =>
    Array.from(readFileSync(join(ROOT, file), 'utf8').matchAll(/Setting\([^,]+, '([A-Z_]+)'/g), ([, name]) => name),
  )
  const folder = mkdtempSync(join(tmpdir(), 'variables-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const environment = Object.fromEntries(names.map((name) => [name, `value of ${name}`]))
  expect(names).toContain('MAX_CHECKS_PER_HOST')
  expect((await localVariables(folder, { ...environment, HOME: '/home' })).variables).toEqual(environment)
})
