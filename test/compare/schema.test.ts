import { describe, expect, it } from 'vitest'
import { compareSchemas, kindsOf } from './snapshots.ts'

const string = { type: 'string' }
const number = { type: 'number' }
const integer = { type: 'integer' }
const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more })
const list = (items, more = {}) => ({ type: 'array', items, ...more })
const shape = (kind, properties = {}) => object({ kind: { const: kind }, ...properties }, ['kind'])
const ref = (name) => ({ $ref: `#/$defs/${name}` })
const impactOf = (before, after, key) => compareSchemas(object({ a: before }), object({ a: after }), key).impact

/** The first admits strictly less than the second. */
const NARROW_AND_WIDE = [
  [integer, number],
  [string, { type: ['string', 'null'] }],
  [string, { ...string, nullable: true }],
  [string, { anyOf: [string, number] }],
  [string, {}],
  [false, string],
  [{ enum: ['a'] }, { enum: ['b', 'a'] }],
  [{ const: 'a' }, { ...string, maxLength: 1 }],
  [{ enum: [1, 2] }, { ...integer, minimum: 1, maximum: 9 }],
  [{ const: true }, { type: 'boolean' }],
  [{ enum: [{ x: 1 }] }, { enum: [{ x: 2 }, { x: 1 }] }],
  [
    { oneOf: [{ const: 'a', title: 'A' }] },
    {
      oneOf: [
        { const: 'b', title: 'B' },
        { const: 'a', title: 'A' },
      ],
    },
  ],
  [
    { ...number, exclusiveMinimum: 0 },
    { ...number, minimum: 0 },
  ],
  [
    { ...number, maximum: 1, exclusiveMaximum: true },
    { ...number, maximum: 1 },
  ],
  [
    { ...number, multipleOf: 10 },
    { ...number, multipleOf: 5 },
  ],
  [{ ...string, minLength: 1 }, string],
  [{ ...string, pattern: '^a' }, string],
  [{ ...string, format: 'uri' }, string],
  [list(string, { maxItems: 2 }), list(string, { maxItems: 3 })],
  [list(string, { uniqueItems: true }), list(string)],
  [list(list(object({ b: integer }))), list(list(object({ b: number })))],
  [list([string, integer]), { type: 'array', prefixItems: [string, number] }],
  [list([string], { maxItems: 1 }), list([string, number], { maxItems: 2 })],
  [object({ b: string }, ['b']), object({ b: string })],
  [object({}, [], { additionalProperties: integer }), object({}, [], { additionalProperties: number })],
  [object({}, [], { propertyNames: { maxLength: 3 } }), object({})],
  [{ allOf: [string, { maxLength: 3 }] }, { allOf: [{ maxLength: 4 }, string] }],
  [
    {
      anyOf: [
        { ...string, maxLength: 3 },
        { ...string, format: 'uri' },
      ],
    },
    string,
  ],
  [{ oneOf: [shape('dot')] }, { oneOf: [shape('box'), shape('dot')] }],
  [{ oneOf: [shape('dot', { r: integer }), shape('box')] }, { oneOf: [shape('box'), shape('dot', { r: number })] }],
  [
    { anyOf: [object({ b: integer }), object({ c: string })] },
    { anyOf: [object({ c: string }), object({ b: number })] },
  ],
  [
    object({ b: string, c: string }, [], { anyOf: [{ required: ['b'] }, { required: ['c'] }] }),
    object({ b: string, c: string }),
  ],
]

const EQUAL = [
  [{ type: ['string', 'null'], description: 'A' }, { anyOf: [{ type: 'null' }, { ...string, description: 'A' }] }],
  [{ enum: ['a', 'b'] }, { anyOf: [{ ...string, const: 'b' }, { const: 'a' }] }],
  [{ anyOf: [string, number] }, { oneOf: [number, string] }],
  [
    { oneOf: [object({ b: string }), object({ c: string })] },
    { oneOf: [object({ c: string }), object({ b: string })] },
  ],
  [
    { ...integer, exclusiveMinimum: 0 },
    { ...integer, minimum: 1, maximum: Number.MAX_SAFE_INTEGER },
  ],
  [{ ...string, minLength: 0 }, { allOf: [string] }],
  [{ type: 'object' }, object({}, [], { additionalProperties: {}, propertyNames: string })],
  [{ not: { enum: [1, 2] } }, { not: { enum: [2, 1] } }],
]

const UNCLEAR = [
  [
    { ...string, pattern: '^a' },
    { ...string, pattern: '^b' },
  ],
  [{ not: { maxLength: 2 } }, { not: { maxLength: 3 } }],
  [{ anyOf: [integer, number] }, { oneOf: [integer, number] }],
  [{ $ref: 'https://example.com/a' }, { $ref: 'https://example.com/b' }],
  [
    { ...string, 'x-mcp-header': 'A' },
    { ...string, 'x-mcp-header': 'B' },
  ],
  [{ required: 'b' }, { required: 'c' }],
  [list(true, { unevaluatedItems: false }), { type: 'array', unevaluatedItems: false }],
]

describe('direction', () => {
  it.each(NARROW_AND_WIDE)('%j admits less than %j', (narrow, wide) => {
    expect([impactOf(narrow, wide), impactOf(wide, narrow)]).toEqual(['safe', 'breaking'])
    expect([impactOf(narrow, wide, 'outputSchema'), impactOf(wide, narrow, 'outputSchema')]).toEqual([
      'breaking',
      'safe',
    ])
  })

  it.each(EQUAL)('%j equals %j', (one, other) => {
    expect([impactOf(one, other), impactOf(other, one)]).toEqual(['none', 'none'])
  })

  it.each(UNCLEAR)('%j against %j is risky', (one, other) => {
    expect([impactOf(one, other), impactOf(one, other, 'outputSchema')]).toEqual(['risky', 'risky'])
  })

  it('counts a swapped enum value once, and names the place in a value', () => {
    const tagged = (tag) => object({ filter: object({ tags: list({ enum: ['a', tag] }) }) })
    expect(compareSchemas(tagged('b'), tagged('c')).changes).toMatchObject([
      {
        path: 'inputSchema.properties.filter.properties.tags.items.enum',
        before: ['a', 'b'],
        after: ['a', 'c'],
        message: 'Tool "t": parameter "filter.tags[]" accepts less: it lost "b" and gained "c".',
      },
    ])
  })

  it('does not call a wider branch of a oneOf safe, since it may now overlap another', () => {
    const upTo = (maximum) => ({ ...number, oneOf: [{ maximum }, { minimum: 5 }] })
    expect(impactOf(upTo(1), upTo(9))).toBe('risky')
  })

  it('pairs many branches without a tag by their properties', () => {
    const union = (type) => ({ anyOf: Array.from({ length: 100 }, (_, at) => object({ [`p${at}`]: { type } })) })
    expect(impactOf(union('integer'), union('number'))).toBe('safe')
  })

  it('sees that a new property of a map was in use already', () => {
    const map = (properties) => object(properties, [], { additionalProperties: string })
    expect([impactOf(map({}), map({ b: number })), impactOf(map({}), map({ b: string }))]).toEqual(['breaking', 'safe'])
  })
})

describe('references', () => {
  const tree = (label, name = 'Node') => ({
    ...object({ root: ref(name) }),
    $defs: { [name]: object({ label, children: list(ref(name)) }) },
  })

  it('are followed through a cycle, and the change is given once', () => {
    const { changes } = compareSchemas(tree(string), tree({ ...string, maxLength: 9 }))
    expect(changes).toMatchObject([
      { kind: 'input-narrowed', path: 'inputSchema.properties.root.properties.label.maxLength' },
    ])
  })

  it('may lead back to the root', () => {
    const nested = (label) => object({ label, next: { $ref: '#' } })
    expect(compareSchemas(nested(number), nested(integer)).changes).toMatchObject([
      { path: 'inputSchema.properties.label.type' },
    ])
  })

  it('may be renamed or inlined', () => {
    expect(compareSchemas(tree(string), tree(string, 'Tree')).changes).toEqual([])
    expect(compareSchemas(object({ a: string }), { ...object({ a: ref('A') }), $defs: { A: string } }).changes).toEqual(
      [],
    )
  })

  it('carry a change into a keyword that is not classified', () => {
    const refusing = (A) => ({ ...object({ a: { not: ref('A') } }), $defs: { A } })
    expect(kindsOf(compareSchemas(refusing(integer), refusing(number)))).toEqual(['input-unclassified'])
  })

  it('that only lead to each other end the walk', () => {
    const loop = (more) => ({ ...object({ a: ref('A'), ...more }), $defs: { A: ref('B'), B: ref('A') } })
    expect(kindsOf(compareSchemas(loop({}), loop({ b: string })))).toEqual(['optional-parameter-added'])
  })

  it('to one long enum cost nothing while it stays as it is', () => {
    const uses = Array.from({ length: 200 }, (_, at) => [`p${at}`, { ...ref('Zone'), description: `Use ${at}.` }])
    const $defs = { Zone: { enum: Array.from({ length: 600 }, (_, at) => `z${at}`) } }
    const using = (more) => ({ ...object({ ...Object.fromEntries(uses), ...more }), $defs })
    expect(kindsOf(compareSchemas(using({}), using({ b: string })))).toEqual(['optional-parameter-added'])
  })

  it('to one long text do not multiply it in the result', () => {
    const uses = Array.from({ length: 500 }, (_, at) => [`p${at}`, { ...ref('Text'), title: `Use ${at}` }])
    const using = (word) => ({
      ...object(Object.fromEntries(uses)),
      $defs: { Text: { description: word.repeat(50_000) } },
    })
    const comparison = compareSchemas(using('a '), using('b '))
    expect(comparison.impact).toBe('risky')
    expect(comparison.changes.length).toBeLessThan(30)
  })

  const ladder = (rung, length, last) => {
    const rungs = Array.from({ length }, (_, at) => [`d${at}`, rung(ref(`d${at + 1}`), at)])
    const schema = { ...object({ a: ref('d0') }), $defs: { ...Object.fromEntries(rungs), [`d${length}`]: last } }
    return JSON.parse(JSON.stringify(schema))
  }

  it.each([
    ['properties', (next) => object({ left: next, right: next }), 60, 'breaking'],
    ['a long chain', (next) => object({ next }), 5000, 'breaking'],
    ['anyOf', (next) => ({ anyOf: [next, next] }), 60, 'breaking'],
    ['allOf', (next) => ({ allOf: [next, next] }), 60, 'breaking'],
    ['unions of objects', (next) => ({ anyOf: [object({ l: next }), object({ r: next })] }), 60, 'breaking'],
    ['products of unions', (next, at) => ({ allOf: [next], anyOf: [{ minimum: -at }, { maximum: at }] }), 60, 'risky'],
    ['aliases', (next) => next, 5000, 'risky'],
  ])('that multiply through %s take no exponential time', (_name, rung, length, impact) => {
    expect(compareSchemas(ladder(rung, length, number), ladder(rung, length, integer)).impact).toBe(impact)
  })
})
