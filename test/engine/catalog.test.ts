import { expect, it } from 'vitest'
import { isOfFamily, ruleOf } from '../../lib/engine/catalog.ts'
import { fitOf } from '../../lib/format/report-fit.ts'
import type { Finding } from '../../lib/model/finding.ts'
import type { Report } from '../../lib/model/report.ts'

const errorOn = (tool: string, code: string): Finding => ({ code, tool, severity: 'error', location: '', message: '' })

it.each([
  ['PAY-001', 'payment'],
  ['PRB-006', 'tool-call'],
  ['PRB-020', 'tool-call'],
  ['AUTH-009', 'oauth'],
  ['VAL-232', 'argument'],
  ['compliance/tools/list', 'compliance'],
  ['meta/profile-unverified', 'meta'],
])('%s is of the family %s, whichever table declares it', (code, family) => {
  expect(ruleOf(code)?.family).toBe(family)
})

it('puts an unknown code in no family', () => {
  expect(isOfFamily(errorOn('a', 'PAY-999'), 'payment')).toBe(false)
})

it("does not count a payment fault against a tool's fit", () => {
  const findings = [errorOn('a', 'PAY-001'), errorOn('a', 'PRB-006'), errorOn('b', 'tool/field-type')]
  const report = { entries: { tools: [{ name: 'a' }, { name: 'b' }] }, targets: ['x'], findings } as Report
  expect(fitOf(report).rows).toEqual([
    { tool: 'a', verdicts: ['pass'] },
    { tool: 'b', verdicts: ['fail'] },
  ])
})
