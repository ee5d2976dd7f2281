import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { isMultipleOf } from '../../lib/base/json/multiple.ts'
import { compareSchemas, kindsOf } from './snapshots.ts'

const kinds = (before, after, key?) =>
  kindsOf(compareSchemas(...[before, after].map((a) => ({ type: 'object', properties: { a } })), key))

describe.each(['enumNames', 'x-enum-varnames', 'enumDescriptions'])('an enum with %s', (keyword) => {
  const labelled = (values: string, labels: string) => ({ enum: [...values], [keyword]: [...labels] })

  it('may be reordered together with them', () => {
    expect(kinds(labelled('abc', 'ABC'), labelled('cab', 'CAB'))).toEqual([])
    expect(kinds({ not: labelled('ab', 'AB') }, { not: labelled('ba', 'BA') })).toEqual([])
  })

  it('has changed if a value gets another label', () => {
    const kind = keyword === 'enumNames' ? 'schema-annotation-changed' : 'input-unclassified'
    expect(kinds(labelled('ab', 'AB'), labelled('ab', 'BA'))).toEqual([kind])
    expect(kinds(labelled('ab', 'AB'), labelled('ba', 'AB'))).toEqual([kind])
  })
})

it.each(['dependentRequired', 'dependencies'])('takes a list under %s as a set', (keyword) => {
  const needing = (...names: string[]) => ({ type: 'object', [keyword]: { card: names } })
  expect(kinds(needing('name', 'address'), needing('address', 'name'))).toEqual([])
  expect(kinds(needing('name'), needing('address', 'name'))).toEqual(['input-unclassified'])
})

describe('multipleOf', () => {
  const step = (multipleOf: number) => ({ type: 'number', multipleOf })

  it('is compared as the decimal that was written', () => {
    expect(kinds(step(0.3), step(0.1))).toEqual(['input-widened'])
    expect(kinds(step(0.1), step(0.3))).toEqual(['input-narrowed'])
    expect(kinds(step(0.3), step(0.2))).toEqual(['input-narrowed'])
    expect(kinds(step(0.1), step(0.3), 'outputSchema')).toEqual(['output-narrowed'])
    expect(kinds({ enum: [0.3, 0.7] }, step(0.1))).toEqual(['input-widened'])
  })

  it('agrees with whole numbers at any scale', () => {
    const numbers = [
      fc.integer({ min: -999, max: 999 }),
      fc.integer({ min: 1, max: 30 }),
      fc.integer({ min: -300, max: 300 }),
    ] as const
    const agrees = (value: number, by: number, exponent: number) =>
      isMultipleOf(Number(`${value}e${exponent}`), Number(`${by}e${exponent}`)) === (value % by === 0)
    fc.assert(fc.property(...numbers, agrees), { seed: 15, numRuns: 1000 })
    expect([isMultipleOf(1, 0), isMultipleOf(Number.POSITIVE_INFINITY, 1)]).toEqual([false, false])
  })
})
