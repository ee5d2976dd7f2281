import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { duplicateKeys, parseJson } from '../../../lib/base/parse/json.ts'

const JSONC = { comments: true, trailingCommas: true }

function documentOf(text, options?) {
  const parsed = parseJson(text, options)
  if (!parsed.ok) throw new Error(parsed.message)
  return parsed.document
}

function* leavesOf(value, path = []) {
  if (typeof value !== 'object' || value === null) yield { path, value }
  else for (const [key, child] of Object.entries(value)) yield* leavesOf(child, [...path, key])
}

describe('parseJson', () => {
  it('gives the offset of a key, of its value, and of the nearest ancestor of an absent path', () => {
    const text = ' {"a": [1, {"b": true}]}'
    const { offsetOf } = documentOf(text)
    expect(offsetOf(['a', 1, 'b'])).toBe(text.indexOf('true'))
    expect(offsetOf(['a', 1, 'b'], 'key')).toBe(text.indexOf('"b"'))
    expect(offsetOf(['a', 1, 'c', 'd'])).toBe(text.indexOf('{"b"'))
    expect(offsetOf(['constructor'])).toBe(1)
  })

  it('points at the last of two equal keys, whose value counts', () => {
    const { value, offsetOf } = documentOf('{"a": 1, "a": 2}')
    expect([value, offsetOf(['a'])]).toEqual([{ a: 2 }, 14])
  })

  it('keeps __proto__ as a key, with comments too', () => {
    const { value } = documentOf('{"__proto__": {"x": 1}, /* c */}', JSONC)
    expect(Object.keys(value)).toEqual(['__proto__'])
  })

  it('reads comments and trailing commas only where each is allowed', () => {
    const text = '{\n  // it\'s a " and a [\n  "url": "https://a/*b*/", /* c */\n}'
    expect(documentOf(text, JSONC).value).toEqual({ url: 'https://a/*b*/' })
    expect(documentOf(text, JSONC).offsetOf(['url'], 'key')).toBe(text.indexOf('"url"'))
    expect(parseJson(text)).toMatchObject({ cause: 'comment', offset: 4 })
    expect(parseJson(text, { comments: true })).toMatchObject({ cause: 'trailing-comma', offset: text.indexOf(', /*') })
    for (const broken of ['[,]', '[1,,]', '{"a":,}', '[1] /* open']) expect(parseJson(broken, JSONC).ok).toBe(false)
  })

  it.each([
    ['', 0, /empty/],
    ['{"a": 1', 6, /ends before/],
    ['{"a": 1 "b": 2}', 8, /comma/],
    ['{"a" 1}', 5, /colon/],
    ["{'a': 1}", 1, /single quotes/],
    ['{“a”: 1}', 1, /typographic/],
    ['{\u00a0"a": 1}', 1, /non-breaking/],
    ['{"a": True}', 6, /Python/],
    ['{"a": NaN}', 6, /NaN/],
    ['{"a": "b\n"}', 6, /not closed/],
    ['{"a": "b\tc"}', 6, /control character/],
    ['{"a": 1.}', 6, /number/],
    ['{}\n{}', 3, /More text/],
    ['<!doctype html>', 0, /HTML/],
    ['{\n<<<<<<< HEAD\n}', 2, /merge conflict/],
    ['{a: 1}', 1, /no JSON key or value/],
  ])('names the cause and the place in %j', (text, offset, message) => {
    expect(parseJson(text)).toMatchObject({ ok: false, offset, message: expect.stringMatching(message) })
  })

  it('gives the path of the value that is broken', () => {
    expect(parseJson('{"a": {"args": ["x", "D:\\work"]}}')).toMatchObject({ cause: 'escape', path: ['a', 'args', 1] })
  })

  it('never quotes the text', () => {
    expect(JSON.stringify(parseJson('{"key": hunter2secret}'))).not.toContain('hunter2')
  })

  it('refuses a text past a limit, also when a comment hides the depth from a naive count', () => {
    const deep = '['.repeat(100_000)
    expect(parseJson(deep)).toMatchObject({ cause: 'limit', message: expect.stringContaining('128') })
    expect(parseJson(`// "\n${deep}`, JSONC)).toMatchObject({ cause: 'limit' })
    expect(parseJson(`${']'.repeat(100_000)}${deep}`)).toMatchObject({ cause: 'syntax', offset: 0 })
    expect(parseJson('[1,2,3]', { limits: { values: 3, nesting: 9 } })).toMatchObject({ cause: 'limit' })
    expect(parseJson(`/* ${'['.repeat(200)} */ 1`, JSONC).ok).toBe(true)
  })

  it('finds every value of any JSON where it stands', () => {
    const property = fc.property(fc.jsonValue(), fc.constantFrom('', ' ', '\t'), (value, indent) => {
      const text = JSON.stringify(value, null, indent)
      const document = documentOf(`${text} // end`, JSONC)
      for (const leaf of leavesOf(document.value)) {
        expect(text.startsWith(JSON.stringify(leaf.value), document.offsetOf(leaf.path))).toBe(true)
      }
    })
    fc.assert(property, { seed: 1, numRuns: 200 })
  })

  it('agrees with JSON.parse on damaged text, and names a cause inside it', () => {
    const damage = fc.constantFrom(
      '',
      ',',
      '"',
      '\\',
      '}',
      ']',
      '{',
      ':',
      '/',
      '/*',
      '\n',
      '-',
      '0',
      'x',
      '\u00a0',
      '\f',
    )
    const property = fc.property(fc.json(), fc.nat(), fc.nat(2), damage, (json, at, cut, inserted) => {
      const text = json.slice(0, at % json.length) + inserted + json.slice((at % json.length) + cut)
      const parsed = parseJson(text)
      if (parsed.ok) return void expect(parsed.document.value).toEqual(JSON.parse(text))
      expect(() => JSON.parse(text)).toThrow()
      expect(parsed.fix).toBeDefined()
      expect(parsed.offset).toBeLessThanOrEqual(text.length)
    })
    fc.assert(property, { seed: 2, numRuns: 1000 })
  })
})

describe('duplicateKeys', () => {
  it('lists the later of equal keys in one object', () => {
    const text = '{"a": [{"b": 1, /* c */ "\\u0062": 2}], "c": {"b": 1},}'
    expect(duplicateKeys(text)).toEqual([{ path: ['a', 0, 'b'], offset: text.indexOf('"\\u'), length: 8 }])
  })

  it('gives none for a text that does not parse', () => {
    expect(duplicateKeys('{"a": 1, "a": ')).toEqual([])
  })
})
