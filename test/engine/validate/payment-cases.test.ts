import { describe, expect, it } from 'vitest'
import { toLocation } from '../../../lib/base/json/path.ts'
import { lint, validate } from '../../../lib/index.ts'
import { verdictOf } from '../../../lib/model/finding.ts'
import CASES from '../../rules/x402/fixtures/reference-cases.json' with { type: 'json' }
import { fake } from '../../support/servers.ts'

const VERDICTS = { error: 'fail', warning: 'warn', clean: 'pass' }

describe.each(CASES)('$name', ({ input, where, expect: expected }) => {
  it(`is ${expected} in a file`, () => {
    const { findings } = lint({ text: JSON.stringify(input, null, 2) })
    expect(verdictOf(findings.filter(({ pointer }) => pointer === where))).toBe(VERDICTS[expected])
    expect(verdictOf(findings)).toBe(VERDICTS[expected])
  })

  it(`is ${expected} on a live server`, async () => {
    const { url } = await fake({ paymentRequests: { find_book: input } })
    const { findings, verdict } = await validate({ endpoint: url })
    const path = where
      .split('/')
      .slice(1)
      .map((key) => (/^\d+$/.test(key) ? Number(key) : key))
    const place = toLocation(['restrictedCalls', 0, ...path])
    expect(verdictOf(findings.filter(({ location }) => location === place))).toBe(VERDICTS[expected])
    expect(verdict).toBe(VERDICTS[expected])
  })
})
