import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { countTokens } from '../../lib/base/token-count.ts'
import { sizeByTool, sizeChange } from '../../lib/format/size.ts'
import { estimateTokens } from '../../lib/model/tokens.ts'
import { tool } from '../rules/tools/support.ts'
import { CORPUS, hasCorpus } from '../support/needs.ts'

const read = (...path: string[]) => JSON.parse(readFileSync(join(CORPUS, ...path), 'utf8'))

describe.skipIf(!hasCorpus())('the estimate, on the corpus', () => {
  it('is within 10% of o200k_base on at least 65 of the 69 lists', () => {
    const exact = Object.entries<number>(read('../cases/tokens.json'))
    const errors = exact.map(([name, count]) => estimateTokens(read('popular', `${name}.json`).tools).total / count - 1)
    expect(errors).toHaveLength(69)
    expect(errors.filter((error) => Math.abs(error) <= 0.1).length).toBeGreaterThanOrEqual(65)
  })
})

describe('countTokens', () => {
  it.each([
    ['', 0],
    ['Finds a city', 3],
    ['inputSchema', 2],
    ['{"limit":1234567}', 7],
    ['поиск городов', 3],
    ['使用API查询天气', 7],
    ['★', 2],
  ])('counts %j as %i', (text, count) => expect(countTokens(text)).toBe(count))

  it('adds up over words, and gives each at least one token', () => {
    const word = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !/\s/.test(text))
    const property = fc.property(word, word, (a, b) => {
      expect(countTokens(`${a} ${b}`)).toBe(countTokens(a) + countTokens(b))
      expect(countTokens(a)).toBeGreaterThan(0)
    })
    fc.assert(property, { seed: 15 })
  })
})

describe('estimateTokens', () => {
  const { total: one } = estimateTokens([tool()])

  it('counts the name, the description and the input schema alone', () => {
    const rich = tool({ title: 'Books', annotations: { readOnlyHint: true }, outputSchema: { type: 'object' } })
    expect(estimateTokens([rich])).toEqual({ total: one, byTool: { find_books: one } })
  })

  it('takes a list that holds anything', () => {
    const { total, byTool } = estimateTokens([tool(), tool(), null, tool({ name: '__proto__' }), tool({ name: 7 })])
    expect(Object.keys(byTool)).toEqual(['find_books', '__proto__'])
    expect(byTool.find_books).toBe(2 * one)
    expect(total).toBeGreaterThan(Object.values(byTool).reduce((a, b) => a + b))
  })
})

describe('the wording', () => {
  it('names the largest tools, and says when the list was cut short', () => {
    const byTool = { a: 1, 'b\u001b': 1400, c: 30, d: 20 }
    expect(sizeByTool({ total: 1451, byTool, partial: true })).toBe(
      'at least 1,451 tokens (estimate): b<U+001B> 1,400, c 30, d 20 and 1 more',
    )
  })

  it.each([
    [2522, 3940, '2,522 to 3,940, +56%'],
    [200, 100, '200 to 100, -50%'],
    [5000, 5002, '5,000 to 5,002, +2'],
    [0, 40, '0 to 40, +40'],
  ])('gives %i to %i as %j', (before, after, text) => expect(sizeChange(before, after)).toBe(text))
})
