import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { stringify } from 'yaml'
import { parseYaml, readYaml } from '../../../lib/base/parse/yaml.ts'

function documentOf(text: string) {
  const reading = readYaml(text)
  if (!reading.ok) throw new Error(reading.message)
  return reading.document
}

describe('parseYaml', () => {
  test('it reads YAML 1.2, with merge keys', () => {
    const text = 'a: &a {n: 010, s: no}\nb:\n  n: ~\n  <<: *a\n404: [true, 1_0]'
    const value = { a: { n: 10, s: 'no' }, b: { n: null, s: 'no' }, 404: [true, '1_0'] }
    expect(parseYaml(text)).toMatchObject({ ok: true, document: { value } })
  })

  test.each(['\n', '\r\n', '\r'])('it finds keys and values, with a byte order mark and %j', (end) => {
    const text = `\uFEFFa:${end}- x${end}- key: value${end}`
    const { offsetOf, value } = documentOf(text)
    expect(value).toEqual({ a: ['x', { key: 'value' }] })
    expect(offsetOf(['a', 1, 'key'])).toBe(text.indexOf('value'))
    expect(offsetOf(['a', 1, 'key'], 'key')).toBe(text.indexOf('key'))
    expect(offsetOf(['a', 1, 'absent'])).toBe(text.indexOf('key'))
  })

  test('__proto__ is an ordinary key', () => {
    const { value } = documentOf('__proto__: {a: 1}')
    expect(Object.entries(value as object)).toEqual([['__proto__', { a: 1 }]])
  })

  test.each([
    ['a: 1\nb: 2\na: 3', 'a: 3', 'twice'],
    ['a: 1\n---\nb: 2', '---', 'more than one'],
    ['a: *secret', '*secret', 'no anchor'],
    ['a: |secret', 'secret', 'not valid YAML'],
    ['a: ]secret', ']secret', 'not valid YAML'],
    ['a: {{secret}}', '{{secret', 'no quotes'],
  ])('%j fails at %j, without quoting a value', (text, place, cause) => {
    const failure = parseYaml(text)
    expect(failure).toMatchObject({ ok: false, offset: text.indexOf(place), message: expect.stringContaining(cause) })
    expect(JSON.stringify(failure)).not.toContain('secret')
  })

  test.each([
    ['```yaml\na: 1\n```', 'fence'],
    ['a: {{.b}}/c', 'quotes'],
    ['a: 1\nb:\u00a02\nc: 3', 'no-break'],
  ])('the fix for %j names its cause', (text, cause) => {
    expect(parseYaml(text)).toMatchObject({ ok: false, fix: expect.stringContaining(cause) })
  })

  test.each<[string, (depth: number) => string]>([
    ['brackets', (depth) => `${'['.repeat(depth)}1${']'.repeat(depth)}`],
    ['dashes', (depth) => `${'- '.repeat(depth)}1`],
    [
      'aliases',
      (depth) => Array.from({ length: depth - 1 }, (_, at) => `- &a${at} [${at ? `*a${at - 1}` : 1}]`).join('\n'),
    ],
  ])('%s nest to 128 levels', (_, nested) => {
    expect(parseYaml(nested(128)).ok).toBe(true)
    for (const depth of [129, 20_000]) expect(parseYaml(nested(depth))).toMatchObject({ cause: 'limit' })
  })

  test.each([
    ['a long string that aliases repeat', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(200)}]`],
    ['a mapping that merges repeat', `a: &a {b: [${'1,'.repeat(2000)}]}\nc: [${'{<<: *a},'.repeat(200)}]`],
    ['a huge value in double quotes', `a: "${'x'.repeat(3_000_000)}"`],
    ['a huge value in single quotes', `a: '${'x'.repeat(3_000_000)}'`],
    ['too many tokens', '\n'.repeat(400_000)],
  ])('%s is past a limit', (_, text) => {
    expect(parseYaml(text)).toMatchObject({ ok: false, cause: 'limit' })
  })

  test('of a million bad escapes, the first is named', () => {
    const failure = parseYaml(`a: "ok\\n"\nb: "${'\\q'.repeat(1_000_000)}"`)
    expect(failure).toMatchObject({ offset: 14, message: expect.stringContaining('no known escape') })
    expect(new Error().stack).toContain('yaml.test.ts')
  })

  test.each([
    ['a:\n  b: "one\ntwo"\n  "c": |\n    "\\q [\n  d: x', { b: 'one two', c: '"\\q [\n', d: 'x' }],
    ["a:\n  - 'b': [one\ntwo, {c:\n'x\ny'}\n] # note\n    d: x", [{ b: ['one two', { c: 'x y' }], d: 'x' }]],
    [`a:\n  b: [${'x'.repeat(2000)},\ny]`, { b: ['x'.repeat(2000), 'y'] }],
  ])('only the libyaml reading forgives indentation inside quotes and brackets (%#)', (text, a) => {
    expect(readYaml(text, ({ value }) => ({ value }))).toMatchObject({ document: { value: { a } }, flaws: [] })
    expect(readYaml(text)).toMatchObject({ cause: 'syntax' })
  })

  test('lone CRs end lines throughout a long text, and CRLF stays one line end', () => {
    for (const pad of ['', ' ', '  ']) {
      const text = `#${pad}\ra: |\r\n${' x\r\n x\r'.repeat(30_000)}`
      expect(documentOf(text).value).toEqual({ a: 'x\n'.repeat(60_000) })
    }
  })

  test('a long list, which is read in batches, keeps its order, positions and faults', () => {
    const list = Array.from({ length: 3000 }, (_, index) => ({ id: `n${index}`, tags: [index] }))
    for (const text of [stringify({ list }), JSON.stringify({ list }, null, 1)]) {
      const { value, offsetOf } = documentOf(text)
      expect(value).toEqual({ list })
      expect(text.slice(offsetOf(['list', 1234, 'id']))).toMatch(/^"?n1234/)
      expect(parseYaml(text.replace(/"?n100\b"?/, '@'))).toMatchObject({ ok: false, offset: text.search(/"?n100\b/) })
    }
  })

  test('whatever the package writes is read back', () => {
    const property = fc.property(fc.jsonValue(), (generated) => {
      const value = JSON.parse(JSON.stringify(generated))
      expect(documentOf(stringify(value, { defaultKeyType: 'QUOTE_DOUBLE' })).value).toEqual(value)
    })
    fc.assert(property, { seed: 7, numRuns: 500 })
  })

  test('a character of a string is found in any style of scalar', () => {
    const filler = fc.string({
      unit: fc.constantFrom('a', 'word ', ' ', '\n', '\t', "'", '"', '\\', '😀', '\x01'),
      size: 'medium',
    })
    const style = fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED')
    const property = fc.property(filler, filler, style, (before, after, defaultStringType) => {
      const text = stringify({ k: `${before}Z${after}` }, { defaultStringType, defaultKeyType: 'PLAIN', lineWidth: 30 })
      const { value, offsetIn } = documentOf(text)
      expect(offsetIn(['k'], (value as { k: string }).k.indexOf('Z'))).toBe(text.indexOf('Z'))
    })
    fc.assert(property, { seed: 7, numRuns: 2000 })
  })
})

describe('an unclosed quote', () => {
  const entries = fc.array(fc.tuple(fc.constantFrom('"', "'", ''), fc.stringMatching(/^([a-z][a-z /]{0,8})?$/)), {
    minLength: 1,
  })

  test('is placed where it opens', () => {
    const property = fc.property(entries, entries, fc.constantFrom('"', "'"), (before, after, quote) => {
      const lines = (list, name) => list.map(([mark, text], at) => `  ${name}${at}: ${mark}${text}${mark}\n`).join('')
      const head = `top:\n${lines(before, 'a')}  open: `
      const failure = parseYaml(`${head}${quote}never closed\n${lines(after, 'b')}`)
      expect(failure).toMatchObject({ offset: head.length, message: expect.stringContaining('quote that opens here') })
    })
    fc.assert(property, { seed: 16 })
  })

  test('is not blamed for a later fault when it is closed on another line', () => {
    const text = 'a: "one\n  two"\nb: c: d\n'
    expect(parseYaml(text)).toMatchObject({ offset: text.indexOf('c:') })
  })
})
