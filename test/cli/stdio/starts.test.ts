import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { validate } from '../../../cli/node.ts'
import { REPORT_RENDERERS } from '../../../lib/format/renderers.ts'
import { PLAIN } from '../../../lib/format/style.ts'
import { scratchFolder } from '../../support/cli.ts'
import { faultsOf, nodeServer } from './support.ts'

vi.setConfig({ testTimeout: 120_000 })

async function validateDual(quirk = '', options = {}) {
  const STARTS_FILE = join(scratchFolder(), 'starts')
  const report = await validate({
    command: nodeServer('dual.ts', quirk),
    env: { STARTS_FILE },
    timeout: 60_000,
    ...options,
  })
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

  it('has its results checked in one era, and the report says so', async () => {
    const { report } = await validateDual('', { probe: 'read-only' })
    expect(REPORT_RENDERERS.text(report, PLAIN)).toContain(
      '1 of 1 tool. Results were checked in protocol 2026-07-28 only.',
    )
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
    expect(REPORT_RENDERERS.text(report, PLAIN)).toContain('(modern era; no clear answer in the legacy era)')
  })
})
