import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { validate } from '../../../cli/node.ts'
import { scratchFolder } from '../../support/cli.ts'
import { faultsOf, nodeServer } from './support.ts'

vi.setConfig({ testTimeout: 120_000 })

async function validateDual(...quirks: string[]) {
  const STARTS_FILE = join(scratchFolder(), 'starts')
  const report = await validate({ command: nodeServer('dual.ts', ...quirks), env: { STARTS_FILE }, timeout: 60_000 })
  const resultOf = (probe: string) => report.compliance.results.find(({ id }) => id === probe)
  return { report, resultOf, starts: readFileSync(STARTS_FILE, 'utf8').trim().split('\n').length }
}

describe('a server of both eras', () => {
  it('is started once for each era, and meets every handshake', async () => {
    const { report, resultOf, starts } = await validateDual()
    expect([report.protocol.era, faultsOf(report), starts]).toEqual(['dual', [], 2])
    expect(resultOf('host_handshake').message).toMatch(/^Both eras: .* accepted/)
    expect(resultOf('version_negotiation').message).toContain('An unknown version was countered')
  })

  it.each([
    ['refuses-hosts', ['error compliance/host_handshake']],
    ['dies-for-hosts', []],
    ['refuses-repeats', []],
    ['shortens-repeats', []],
    ['logs-repeats', []],
  ])('is judged by a first handshake when it %s', async (quirk, faults) => {
    const { report, resultOf } = await validateDual(quirk)
    expect([report.protocol.era, faultsOf(report)]).toEqual(['dual', faults])
    expect([resultOf('initialize').status, resultOf('version_negotiation').status]).toEqual(['pass', 'pass'])
  })

  it('is not blamed for a second copy that finds the lock of the first', async () => {
    const { report } = await validateDual('locks')
    expect([report.protocol, faultsOf(report)]).toMatchObject([{ era: 'modern', unconfirmedEra: 'legacy' }, []])
  })
})
