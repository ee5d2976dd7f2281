import Ajv from 'ajv'
import Ajv2020 from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { schemaFit } from '../../lib/base/json/schema-fit.ts'
import { harmlessArguments } from '../../lib/client/arguments.ts'
import { hasCorpus } from '../support/needs.ts'
import { corpusToolLists } from './corpus-tools.ts'

const OPTIONS = { strict: false, logger: false, validateSchema: false }
const [draft7, draft2020] = [addFormats(new Ajv(OPTIONS)), addFormats(new Ajv2020(OPTIONS))]
const holding = (value, more = {}) => ({ type: 'object', properties: { value }, required: ['value'], ...more })
const valueFor = (schema) => harmlessArguments(holding(schema)).value

function expectAccepted({ $schema = '', ...schema }) {
  const validate = ($schema.includes('draft-07') ? draft7 : draft2020).compile(schema)
  const input = harmlessArguments(schema)
  expect(validate(input), JSON.stringify({ input, errors: validate.errors })).toBe(true)
}

const small = fc.nat(4)
const { schema: satisfiable } = fc.letrec((tie) => ({
  schema: fc.oneof({ maxDepth: 3 }, tie('leaf'), tie('object'), tie('array'), tie('combined')),
  leaf: fc.oneof(
    fc
      .tuple(fc.nat(30), small)
      .map(([minLength, more]) => ({ type: 'string', minLength, maxLength: minLength + more })),
    fc
      .tuple(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 1, max: 9 }))
      .map(([low, step]) => ({ type: 'integer', exclusiveMinimum: low, maximum: low + step, multipleOf: step })),
    fc
      .integer({ min: -5, max: 5 })
      .map((low) => ({ type: 'number', exclusiveMinimum: low, exclusiveMaximum: low + 0.5 })),
    fc.uniqueArray(fc.oneof(fc.string(), fc.integer()), { minLength: 1 }).map((members) => ({ enum: members })),
    fc.constantFrom('date', 'email', 'uri', 'uuid').map((format) => ({ type: ['null', 'string'], format })),
    fc
      .tuple(fc.constantFrom('[A-Z]', '\\d', '[^a-z]', '(x|yz)'), small)
      .map(([atom, count]) => ({ type: 'string', pattern: `^id-${atom}{${count}}$` })),
    fc.constantFrom({ type: 'boolean' }, { type: 'null' }, {}, { const: { a: [1] } }),
  ),
  object: fc.dictionary(fc.constantFrom('a', 'b', 'url', 'c d'), tie('schema')).map((properties) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  })),
  array: fc.oneof(
    fc.tuple(tie('schema'), small).map(([items, minItems]) => ({ type: 'array', items, minItems })),
    fc
      .array(tie('schema'), { minLength: 1, maxLength: 3 })
      .map((prefixItems) => ({ type: 'array', prefixItems, items: false, minItems: prefixItems.length })),
  ),
  combined: fc.oneof(
    fc.array(tie('schema'), { minLength: 1, maxLength: 3 }).map((anyOf) => ({ anyOf })),
    tie('schema').map((part) => ({ allOf: [{}, part] })),
    tie('schema').map((branch) => ({ oneOf: [false, branch] })),
  ),
}))

describe('harmlessArguments', () => {
  it('sends only what is required', () => {
    const schema = { properties: { q: { type: 'string' }, limit: { type: 'integer', default: 5 } }, required: ['q'] }
    expect(harmlessArguments(schema)).toEqual({ q: 'example' })
  })

  it.each([
    [{ type: 'integer', default: 5 }, 5],
    [{ type: 'integer', default: 'five' }, 1],
    [{ enum: ['delete', 'archive', 'list'] }, 'list'],
    [{ enum: ['delete', 'keep'], default: 'delete' }, 'keep'],
    [{ enum: ['metric', 'imperial'], default: 'imperial' }, 'imperial'],
    [{ type: 'boolean' }, false],
    [{ anyOf: [{ type: 'null' }, { type: 'integer' }] }, 1],
    [{ type: 'string', format: 'uri', default: 'https://real.test/hook' }, 'https://example.com/'],
    [{ type: 'string', pattern: '^https?://.+' }, 'https://example.com/'],
    [{ type: 'string', format: 'hostname' }, 'example.com'],
    [{ type: 'string', format: 'ipv4' }, '192.0.2.1'],
    [{ type: 'string', pattern: '^\\d{4}-\\d{2}-\\d{2}$' }, '2025-01-15'],
    [{ type: 'string', pattern: '^(a)\\1$', examples: ['aa'] }, 'aa'],
    [{ type: 'string', pattern: '\\Aab\\z', examples: ['ab'] }, 'ab'],
    [{ type: 'string', pattern: '^(?P<id>\\p{Lu})\\_\\d$' }, 'A_1'],
    [{ type: 'string', pattern: '^x[\\w-.]{2}[^\\w\\s.-]$' }, 'xaa!'],
  ])('chooses, for %j, %j', (schema, value) => {
    expect(valueFor(schema)).toEqual(value)
  })

  it('reads the name where the schema says little', () => {
    expect(
      harmlessArguments({ required: ['pageUrl', 'email', 'dry_run'], properties: { dry_run: { type: 'boolean' } } }),
    ).toEqual({ pageUrl: 'https://example.com/', email: 'user@example.com', dry_run: true })
  })

  it.each([
    ...'date-time date time duration email hostname ipv4 ipv6 uri uri-reference uri-template uuid json-pointer relative-json-pointer regex byte'
      .split(' ')
      .map((format) => ({ type: 'array', items: { type: 'string', format }, minItems: 3, uniqueItems: true })),
    ...[
      '^0x[a-fA-F0-9]{40}$',
      '^0x[0-9a-f]{64}$',
      '^[A-Z]{3}$',
      '^[1-9A-HJ-NP-Za-km-z]{32,44}$',
      '^\\+?[1-9]\\d{1,14}$',
      '^[\\w.-]+/[\\w.-]+$',
      '^(?!a)[a-z]$',
      '^\\p{Lu}\\u00e9\\S$',
      '\\.pdf$',
      '^(a+)+$',
    ].map((pattern) => ({ type: 'string', pattern })),
    { type: 'string', pattern: '^[A-Z]+-\\d+$', minLength: 12, maxLength: 12 },
    { type: 'string', format: 'email', minLength: 30 },
    { type: 'number', multipleOf: 0.01, minimum: 0.07, maximum: 0.5 },
    { type: 'integer', multipleOf: 1.5, minimum: 1 },
    { type: 'integer', exclusiveMaximum: -3 },
    { type: 'integer', minimum: 1e12 },
    {
      allOf: [
        { type: 'integer', multipleOf: 4 },
        { multipleOf: 6, minimum: 13 },
      ],
    },
    { type: 'string', not: { const: 'example' } },
    { type: 'string', enum: [1, 'a'] },
    { type: 'array', items: { type: 'integer', minimum: 0, maximum: 59 }, minItems: 60, uniqueItems: true },
    { type: 'array', items: holding({ type: 'string', pattern: '^[A-Z]{2}$' }), minItems: 20, uniqueItems: true },
    { type: 'array', contains: { const: 7 } },
    { type: 'array', maxItems: 0 },
    { type: 'object', additionalProperties: { type: 'integer' }, minProperties: 2 },
    { type: 'object', required: ['a'], dependentRequired: { a: ['b'] } },
    { oneOf: [{ type: 'integer' }, { type: 'number', maximum: 3 }] },
    { type: 'object', properties: { a: { type: 'integer' } }, oneOf: [{ required: ['a'] }, { required: ['b'] }] },
    JSON.parse('{ "type": "object", "required": ["a"], "if": { "required": ["a"] }, "then": { "required": ["b"] } }'),
  ])('satisfies %j', (schema) => {
    expectAccepted(holding(schema))
  })

  it('satisfies the tuples of draft 7', () => {
    const tuple = {
      type: 'array',
      items: [{ type: 'integer' }, { const: 'x' }],
      additionalItems: { type: 'boolean' },
      minItems: 3,
    }
    expectAccepted(holding(tuple, { $schema: 'http://json-schema.org/draft-07/schema#' }))
  })

  it('satisfies zod, as the official SDKs run it', () => {
    const input = z.object({
      id: z.uuid(),
      mail: z.email(),
      at: z.iso.datetime(),
      day: z.iso.date(),
      page: z.url(),
      ip: z.ipv4(),
      blob: z.base64(),
      time: z.iso.time(),
      span: z.iso.duration(),
      count: z.int().positive(),
      key: z.string().startsWith('sk_').endsWith('!'),
      shape: z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('a'), size: z.number().gt(5) }),
        z.object({ kind: z.literal('b') }),
      ]),
    })
    expect(input.safeParse(harmlessArguments(z.toJSONSchema(input))).error).toBeUndefined()
  })

  it('leaves a recursive $ref by its way out', () => {
    const node = { $ref: '#/$defs/a%20node' }
    expectAccepted(holding(node, { $defs: { 'a node': holding({ anyOf: [node, { type: 'null' }] }) } }))
    expectAccepted(holding(node, { $defs: { 'a node': holding({ type: 'array', items: node }) } }))
    expectAccepted(
      holding(node, {
        $defs: {
          'a node': {
            anyOf: [{ required: ['l', 'r'], properties: { l: node, r: node }, type: 'object' }, { type: 'integer' }],
          },
        },
      }),
    )
  })

  it('takes __proto__ as a property like any other', () => {
    expect(JSON.stringify(harmlessArguments({ required: ['__proto__', 'constructor'] }))).toBe(
      '{"__proto__":"example","constructor":"example"}',
    )
  })

  it.each([
    ['an endless $ref', holding({ $ref: '#' })],
    ['a $ref to itself', { $ref: '#' }],
    ['a remote $ref', holding({ $ref: 'https://example.com/schema' })],
    ['a doubling $ref', { required: ['a', 'b'], additionalProperties: { $ref: '#' } }],
    ['a huge string', holding({ type: 'string', minLength: 1e9 })],
    ['huge nested lists', holding({ minItems: 1e9, items: { minItems: 1e9, items: { minLength: 1e9 } } })],
    ['a huge repeat', holding({ pattern: '^((a{99999}){99999}){99999}$' })],
    ['an empty repeat', holding({ pattern: '(){99999999999}x' })],
    ['a backtracking pattern', holding({ pattern: '^(e|x|.*)*(.*)*!{50000}$', minLength: 5000 })],
    ['a flood of properties', { required: Array.from({ length: 200_000 }, (_, index) => `p${index}`) }],
    [
      'a flood of branches',
      holding({ allOf: Array.from({ length: 60 }, () => ({ anyOf: [{ not: {} }, { not: {} }] })) }),
    ],
    ['a huge list of examples, many times', holding({ minItems: 1000, items: { examples: Array(400_000).fill('a') } })],
    ['a huge constant, many times', holding({ minItems: 1000, items: { const: 'x'.repeat(2_000_000) } })],
  ])('gives a small object for %s', (_, schema) => {
    expect(JSON.stringify(harmlessArguments(schema))).toMatch(/^\{.{0,1000000}\}$/)
  })

  it('gives an object for any JSON under any keyword', () => {
    const keywords =
      'type enum const default required properties items prefixItems allOf anyOf oneOf $ref pattern format minimum maximum multipleOf minLength maxLength minItems maxItems minProperties examples not if'
    const junk = fc.dictionary(
      fc.constantFrom(...keywords.split(' ')),
      fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.double({ min: -9, max: 9, noNaN: true })),
    )
    fc.assert(
      fc.property(junk, (schema) => {
        expect([harmlessArguments(schema), harmlessArguments(holding(schema))]).toEqual([
          expect.any(Object),
          expect.any(Object),
        ])
      }),
      { seed: 2, numRuns: 300 },
    )
  })

  it('satisfies generated schemas, in the same way each time', () => {
    fc.assert(
      fc.property(satisfiable, (schema) => {
        expectAccepted(holding(schema))
        expect(valueFor(schema)).toEqual(valueFor(structuredClone(schema)))
      }),
      { seed: 2, numRuns: 300 },
    )
  })
})

describe('schemaFit', () => {
  it('never contradicts Ajv', () => {
    fc.assert(
      fc.property(satisfiable, satisfiable, (schema, other) => {
        const validate = draft2020.compile(schema)
        for (const value of [valueFor(schema), valueFor(other)])
          expect(schemaFit(schema)(value)).not.toBe(!validate(value))
      }),
      { seed: 2, numRuns: 200 },
    )
  })
})

describe.skipIf(!hasCorpus())('harmlessArguments on the corpus', () => {
  it('satisfies every input schema', () => {
    const schemas = corpusToolLists().flatMap(({ tools }) => tools.map(({ inputSchema }) => inputSchema))
    expect(schemas.length).toBeGreaterThan(300)
    for (const schema of schemas) expectAccepted(schema)
  })
})
