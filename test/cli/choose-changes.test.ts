import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { compare } from '../../lib/compare/index.ts'
import { isOfKind } from '../../lib/compare/select.ts'
import { edited, kindsOf, report, STRANGER } from '../compare/snapshots.ts'
import { runCli, scratchFolder } from '../support/cli.ts'

const cwd = scratchFolder()
const after = edited(({ options, tool, entries }) => {
  Object.assign(options[0], { payTo: STRANGER })
  tool.description = 'Finds a town, a village or a farm by name.'
  entries.serverVersion = '2.0.0'
})
writeFileSync(join(cwd, 'old.json'), JSON.stringify(report()))
writeFileSync(join(cwd, 'new.json'), JSON.stringify(after))
const run = (flags: string) => runCli(['compare', 'old.json', 'new.json', ...flags.split(' ')], { cwd })

describe('--fail-on and --ignore', () => {
  it.each([
    ['--fail-on breaking,payments', 1],
    ['--fail-on payments --fail-on breaking', 1],
    ['--fail-on safe --fail-on breaking', 0],
    ['--fail-on price-raised,tool-removed', 0],
    ['--fail-on risky --ignore payments --ignore description-changed:search', 0],
    ['--fail-on risky --ignore description-changed:search,payments', 0],
    ['--fail-on risky --ignore payments --ignore description-changed:file:///a,b', 1],
  ])('%s exits with %i', async (flags, code) => expect(await run(flags)).toMatchObject({ code, stderr: '' }))

  it.each([
    ['--fail-on breaking,payment', 'Did you mean "payments"?'],
    ['--ignore risky', '"risky" is not payments, or a kind of change'],
    ['--ignore tool-added:', 'Name a subject'],
  ])('refuse %s', async (flags, message) => {
    expect(await run(flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
  })

  it('decide what is an error in SARIF', async () => {
    const { results } = JSON.parse((await run('--fail-on payments --format sarif')).stdout).runs[0]
    expect(results.filter(({ level }) => level === 'error').map(({ ruleId }) => ruleId)).toEqual(['pay-to-changed'])
  })

  it('leave a count of what was ignored', async () => {
    const ignore = [{ kind: 'payments' }, { kind: 'description-changed' }]
    const comparison = compare({ before: report(), after, ignore })
    expect(comparison).toMatchObject({ impact: 'safe', ignored: 2 })
    expect(kindsOf(comparison)).toEqual(['server-version-changed'])
    const { stdout } = await run('--ignore payments,description-changed,server-version-changed')
    expect(stdout).toContain('No changes besides 3 ignored.')
  })
})

it("counts a monitor's unstable payee among payments, and no other unstable field", () => {
  const paths = ['x402["eip155:8453"].payTo', 'description']
  expect(paths.map((path) => isOfKind({ kind: 'value-unstable', path }, 'payments'))).toEqual([true, false])
})

it('heads a changelog with both versions and their sizes', async () => {
  const { serverName, serverVersion } = report().entries
  const { stdout } = await run('--format changelog')
  expect(stdout).toContain(`## Changes from \`${serverName} ${serverVersion}\` to \`${serverName} 2.0.0\``)
  expect(stdout).toMatch(/Estimated tokens: \d+ to \d+, \+\d+% \(search \+6\)\./)
})
