import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parseToml } from '../../../lib/base/parse/toml.ts'

function documentOf(text: string) {
  const parsed = parseToml(text)
  if (!parsed.ok) throw new Error(parsed.message)
  return parsed.document
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  if (typeof value !== 'object') return JSON.stringify(value)
  return `{${Object.entries(value as object).map(([key, item]) => `${JSON.stringify(key)} = ${inline(item)}`)}}`
}

describe('parseToml', () => {
  const text = '# [[\r\n[a."b.c"]\r\nlist = [1, "two"]\r\nd.e = false\r\n[[t]]\r\n[[t]]\r\non = 2025-01-02\r\nnone = []'

  it('reads tables, dotted keys and arrays of tables, with CRLF', () => {
    expect(documentOf(text).value).toEqual({
      a: { 'b.c': { list: [1, 'two'], d: { e: false } } },
      t: [{}, { on: '2025-01-02', none: [] }],
    })
  })

  it('finds values, keys and the nearest ancestor', () => {
    const { offsetOf } = documentOf(text)
    expect(offsetOf(['a', 'b.c', 'list', 1])).toBe(text.indexOf('"two"'))
    expect(offsetOf(['a', 'b.c', 'list'], 'key')).toBe(text.indexOf('list'))
    expect(offsetOf(['t', 1, 'absent'])).toBe(text.lastIndexOf('[[t]]'))
  })

  it('keeps __proto__ as a key', () => {
    expect(JSON.stringify(documentOf('[__proto__]\npolluted = 1').value)).toBe('{"__proto__":{"polluted":1}}')
    expect({}).not.toHaveProperty('polluted')
  })

  it('places a fault without quoting the text', () => {
    expect(parseToml('a = 1\na = "hidden"')).toMatchObject({
      offset: 6,
      message: expect.not.stringContaining('hidden'),
    })
    expect(parseToml('a = "C:\\work"')).toMatchObject({ cause: 'escape' })
  })

  it.each([
    ['arrays', (depth: number) => `a = ${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}`],
    ['dotted keys', (depth: number) => `${'a.'.repeat(depth - 1)}a = 1`],
  ])('keeps the nesting limit for %s', (_kind, nested) => {
    expect(parseToml(nested(128)).ok).toBe(true)
    for (const depth of [129, 50_000]) expect(parseToml(nested(depth))).toMatchObject({ cause: 'limit' })
  })

  it('counts no brackets in strings or comments', () => {
    const many = '['.repeat(200)
    expect(parseToml(`# ${many}\na = "\\"${many}"\nb = '''${many}\\''''\nc = '${many}'`).ok).toBe(true)
  })

  it('refuses too many values', () => {
    expect(parseToml(`a = [${'1,'.repeat(600_000)}]`)).toMatchObject({ cause: 'limit' })
  })

  it('reads back any value, and never throws on a text cut short', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.string(),
        fc.integer(),
        fc.boolean(),
        fc.array(tie('value')),
        fc.dictionary(fc.string(), tie('value')),
      ),
    }))
    const property = fc.property(value, fc.nat(), (data, cut) => {
      const toml = `top = ${inline(data)}`
      expect(documentOf(toml).value).toEqual({ top: data })
      expect(() => parseToml(toml.slice(0, cut % toml.length))).not.toThrow()
    })
    fc.assert(property, { seed: 6, numRuns: 200 })
  })
})
