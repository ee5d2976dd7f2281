import fc from 'fast-check'
import { expect, test } from 'vitest'
import { validateHigressConfig } from '../../lib/engine/higress.ts'
import { Cap, firstPerTool, keepWorst, MAX_PER_TOOL } from '../../lib/model/cap.ts'
import { SEVERITIES, verdictOf } from '../../lib/model/finding.ts'
import { finish } from '../../lib/model/finish.ts'
import { rest } from '../rules/higress/support.ts'

const rule = { code: 'test/rule', family: 'meta', severity: 'error', title: 'A rule', fix: 'Mend it.' }
const problem = (severity) => ({ rule, severity, path: [], message: 'Wrong.' })
const verdict = (problems) => verdictOf(finish(problems))

test('a cap never changes a verdict', () => {
  const lists = fc.array(fc.constantFrom(...SEVERITIES).map(problem))
  const property = fc.property(lists, fc.integer({ min: 1, max: 5 }), (problems, max) => {
    const taken = new Cap(max).take(problems, 'error')
    expect(taken.slice(0, max)).toEqual(problems.slice(0, max))
    expect(taken.length).toBeLessThan(max + SEVERITIES.length)
    expect(verdict(taken)).toBe(verdict(problems))
    expect(verdict(keepWorst(problems, max, () => problem('info')))).toBe(verdict(problems))
  })
  fc.assert(property, { seed: 1 })
})

test('a check that never ends is drawn from only as far as the cap', () => {
  function* endless() {
    for (;;) yield problem('warning')
  }
  expect(new Cap(3).take(endless(), 'warning')).toHaveLength(3)
})

test("an error after a tool's last listed warning is kept", () => {
  const hits = [...Array(MAX_PER_TOOL + 9).fill(problem('warning')), problem('error')]
  expect(verdict(firstPerTool(hits, rule))).toBe('fail')
})

test("a target's error in a Higress config is kept after more warnings than the cap", () => {
  const args = Array.from({ length: 5100 }, (_, at) => ({ name: `a${at}`, description: 'One.', requierd: true }))
  const text = rest({ name: 'books.find', args })
  const codes = validateHigressConfig({ text, targets: ['openai'] }).findings.map(({ code }) => code)
  expect(codes).toEqual(expect.arrayContaining(['higress/past-limit', 'provider/name-pattern']))
})
