import { describe, expect, it } from 'vitest'
import { BUILT_IN_PROFILES } from '../../../lib/rules/providers/index.ts'
import { alarms, check, closed, nested, numbered, open, text, tool } from '../tools/support.ts'

const one = (inputSchema, fields = {}) => [tool({ inputSchema, ...fields })]
const plain = open({ a: text })
const named = (name) => one(plain, { name })
const long = (length) => named('a'.repeat(length))
const described = (description) => one(plain, { description })
const many = (count) => Array.from({ length: count }, (_, at) => tool({ name: `t${at}`, inputSchema: closed({}) }))
const loosely = (count) => many(count).map((each) => ({ ...each, inputSchema: plain }))
const param = (a, more) => one(open({ a }, more))
const strictParam = (a, more) => one(closed({ a }, more))
const list = (more) => ({ type: 'array', items: text, ...more })
const values = (count, length = 1) => ({
  ...text,
  enum: Array.from({ length: count }, (_, at) => `${at}`.padEnd(length, 'x')),
})
const ref = { $ref: '#/$defs/B' }
const defs = (B) => ({ $defs: { B } })
const either = { anyOf: [{ required: ['a'] }] }
const draft = (number) => ({ $schema: `http://json-schema.org/draft-0${number}/schema#` })
const optionals = (count) =>
  one(
    closed(
      numbered(count, () => text),
      { required: [] },
    ),
  )
const unions = (count) => one(closed(numbered(count, () => ({ type: ['string', 'null'] }))))
const flags = (count) => one(closed(numbered(count, () => text)))
const ROOT = '/0/inputSchema'
const A = `${ROOT}/properties/a`

/** The cases beyond each rule's example. Target and mode; then the only alarm that a list raises, the list, and a near miss that raises none. */
// biome-ignore format: one case a line
const TABLE = {
  anthropic: [
    [`error schema-root-keyword ${ROOT}/anyOf`, param(text, either), param(either, { not: { required: ['a'] } })],
    [`error property-name ${ROOT}/properties/<a>`, one(open({ '<a>': text })), one(open({ 'a.b': open({ '<a>': text }) }))],
  ],
  'anthropic strict': [
    [`error schema-unsupported-keyword ${A}/minimum`, strictParam({ minimum: 1 }), one(closed({ minimum: text }))],
    [`error schema-unsupported-keyword ${A}/oneOf`, strictParam({ oneOf: [{ minimum: 1 }] }), strictParam({ anyOf: [text] })],
    [`error schema-unsupported-keyword ${A}/minItems`, strictParam(list({ minItems: 2 })), strictParam(list({ minItems: 1 }))],
    [`error schema-unsupported-keyword ${A}/format`, strictParam({ format: 'byte' }), strictParam({ format: 'uri' })],
    [`error schema-enum-values ${A}/enum`, strictParam({ enum: [{}] }), strictParam({ enum: [1, null] })],
    [`error schema-combinator ${A}/allOf`, strictParam({ allOf: [ref, text] }, defs(text)), strictParam({ allOf: [ref] }, defs(text))],
    [`error schema-combinator ${A}/allOf`, strictParam({ allOf: [text, { type: 'number' }] }), strictParam({ allOf: [{ type: 'integer' }, { type: 'number' }] })],
    [`error schema-no-refs ${ROOT}/$defs/B/items/$ref`, strictParam(ref, defs(list({ items: ref }))), one(closed({ a: ref, b: { ...ref } }, defs(text)))],
    ['error parameter-count', unions(17), unions(16)],
  ],
  openai: [
    ['warning description-length /0/description', described('a'.repeat(1025)), described('😀'.repeat(1024))],
    ['warning tool-count', many(129), many(128)],
    [`error schema-root-keyword ${ROOT}/not`, param(text, { not: { required: ['a'] } }), param({ not: text })],
    [`error schema-array-items ${A}`, param({ type: ['array', 'null'] }), param(list({ items: {} }))],
    [`error schema-root-properties ${ROOT}`, one({ type: 'object' }), param({ type: 'object' })],
    [`error schema-pattern ${A}/pattern`, param({ pattern: '(?!a)\\p{L}' }), param({ pattern: '[(?!]' })],
  ],
  'openai strict': [
    [`error schema-pattern ${A}/pattern`, strictParam({ pattern: '(?!a)' }), strictParam({ pattern: 'a', minLength: 1, maximum: 1 })],
    [`error schema-additional-properties ${A}/additionalProperties`, strictParam({ type: 'object', additionalProperties: text }), strictParam(closed({}))],
    [`error schema-all-required ${ROOT}/required`, optionals(1), strictParam(ref, defs(list({ items: ref })))],
    [`error schema-unsupported-keyword ${A}/if`, strictParam({ if: text, else: text }), strictParam({ anyOf: [text] })],
    [`error schema-unsupported-keyword ${A}/format`, strictParam({ format: 'uri' }), strictParam({ format: 'uuid' })],
    [`error schema-max-depth ${ROOT}${'/properties/a'.repeat(11)}`, one(nested(11)), one(nested(10))],
    [`error schema-size ${ROOT}`, flags(5001), flags(5000)],
    [`error schema-size ${ROOT}`, strictParam(values(200, 601)), strictParam(values(200, 599))],
    [`error schema-size ${A}/enum`, strictParam(values(251, 70)), strictParam(values(250, 70))],
  ],
  gemini: [
    [`warning schema-enum-values ${A}/enum`, param({ ...text, enum: ['x', ''] }), param({ ...text, enum: ['x', ' '] })],
    [`error schema-unsupported-keyword ${A}/properties`, param({ ...text, properties: { b: text } }), param({ ...text, properties: {} })],
    [`error schema-unsupported-keyword ${A}/required`, param(list({ required: ['b'] })), param(list({ items: open({ b: text }, { required: ['b'] }) }))],
    ['error name-pattern /0/name', named('1a'), named('_a.b')],
    ['warning name-length /0/name', long(65), long(64)],
    ['error tool-count', loosely(513), loosely(512)],
    [`error schema-unsupported-keyword ${ROOT}/$schema`, param(text, draft(7)), param({ ...text, pattern: 'a', minLength: 1, default: 'a' })],
    [`error schema-unsupported-keyword ${ROOT}/additionalProperties`, strictParam(text), param({ anyOf: [text] })],
    [`error schema-unsupported-keyword ${A}/const`, param({ const: 1 }), one(open({ const: text }))],
    [`error schema-no-refs ${A}/$ref`, one(open({ a: { $ref: '#/properties/b' }, b: text })), param({ ...ref, description: 'B.', default: 'b' }, defs(text))],
  ],
  'gemini-json-schema': [
    [`error schema-no-refs ${A}/$ref`, strictParam({ $ref: '#' }), strictParam({ type: ['string', 'null'] }, draft(7))],
    [`warning schema-no-refs ${A}/$ref`, param({ $ref: '#' }), param(ref, defs(text))],
  ],
  mistral: [
    ['error name-length /0/name', long(65), long(64)],
    [`warning schema-dialect ${A}/additionalItems`, param({ additionalItems: 1 }), param({ prefixItems: [text] })],
  ],
  bedrock: [
    ['error name-pattern /0/name', named('a.b'), named('1a-b')],
    [`warning schema-root-keyword ${ROOT}/anyOf`, param(text, either), param(either)],
  ],
  vscode: [
    ['error name-length /0/name', long(65), named('a.b')],
    ['warning name-length /0/name', long(47), long(46)],
    ['error tool-count', many(129), many(128)],
    [`error schema-array-items ${A}`, param({ type: 'array', prefixItems: [text] }), param(ref, defs({ type: 'array' }))],
    [`error schema-dialect ${A}/exclusiveMinimum`, param({ minimum: 0, exclusiveMinimum: true }, draft(4)), one({ type: 'object' })],
    [`warning schema-root-keyword ${ROOT}/anyOf`, param(text, either), param(either)],
  ],
  cursor: [
    ['error name-length /0/name', long(61), many(41)],
    ['warning name-length /0/name', long(59), long(58)],
  ],
  'claude-code': [
    ['warning name-length /0/name', long(121), long(120)],
    ['warning description-length /0/description', described('a'.repeat(2049)), param(list({ items: [text] }), draft(7))],
  ],
  moonshot: [
    ['error name-pattern /0/name', named('21st_find'), named('find-21')],
    [`error schema-type ${A}`, param({ enum: ['x'] }), param({})],
    [`error schema-type ${A}`, param({ const: 'x' }), param({ anyOf: [text] }, { additionalProperties: {} })],
    [`error schema-type ${A}/anyOf/0/properties/b`, param({ anyOf: [open({ b: { const: 'x' } })] }), param({ oneOf: [open({ b: { const: 'x' } })] })],
    [`error schema-combinator ${A}/anyOf`, param({ ...text, anyOf: [text] }), param({ anyOf: [text] })],
    [`error schema-array-items ${A}/items`, param(list({ items: [text] }), draft(7)), param(list())],
    [`error schema-no-refs ${A}/$ref`, param({ $ref: '#/definitions/B' }, { definitions: { B: text } }), param({ $ref: '#' })],
    [`warning schema-no-refs ${A}`, param({ ...ref, type: 'string' }, defs(text)), param({ ...ref, description: 'B.' }, defs(text))],
    [`error schema-no-refs ${A}/$ref`, param({ $ref: '#' }, { required: ['a'] }), param(ref, defs(text))],
  ],
  'generic-strict': [
    ['error name-pattern /0/name', named('a.b'), param({ anyOf: [text] })],
    ['error name-length /0/name', long(65), long(64)],
    [`warning schema-unsupported-keyword ${ROOT}/$schema`, param(text, draft(7)), param(text)],
  ],
  'generic-strict strict': [[`error schema-additional-properties ${ROOT}`, param(text, { required: ['a'] }), one(nested(10))]],
}

describe.each(Object.entries(TABLE))('%s', (label, rows) => {
  const [target, mode] = label.split(' ')
  it.each(rows)('%s', (line, raising, nearMiss) => {
    expect(alarms(raising, { targets: [target], mode })).toEqual([line.replace(' ', ' provider/')])
    expect(alarms(nearMiss, { targets: [target], mode })).toEqual([])
  })
})

describe('built-in profiles', () => {
  it('say once what to do when "$schema" is all that Gemini refuses', () => {
    const labelled = (name, a = text) => tool({ name, inputSchema: open({ a }, draft(7)) })
    const notes = (tools, target = 'gemini') =>
      check(tools, { targets: [target] }).filter(({ code }) => code === 'provider/only-sdk-default')
    expect(notes([labelled('a'), labelled('b')])).toMatchObject([
      { severity: 'info', pointer: '', target: 'gemini', fix: expect.stringContaining('gemini-json-schema') },
    ])
    expect(notes([labelled('a'), labelled('b', { ...text, const: 'x' })])).toEqual([])
    expect(notes(one(plain))).toEqual([])
    expect(notes([labelled('a')], 'gemini-json-schema')).toEqual([])
  })

  it('give each constraint a source', () => {
    for (const { source } of BUILT_IN_PROFILES.flatMap(({ constraints }) => constraints)) {
      expect(source).toMatch(/^https:\/\//)
    }
  })

  it('name the tool, the target and the source of the constraint', () => {
    expect(check(named('a.b'), { targets: ['bedrock'] })).toMatchObject([
      { tool: 'a.b', target: 'bedrock', source: expect.stringContaining('docs.aws.amazon.com') },
    ])
  })

  it("use the server's name for a prefix", () => {
    expect(alarms(long(54), { targets: ['cursor', 'vscode'], serverName: 'books' })).toEqual([])
    expect(alarms(long(55), { targets: ['cursor', 'vscode'], serverName: 'books' })).toHaveLength(2)
  })

  it('take an absent description for Bedrock, but not an empty one', () => {
    const codes = (description) => check(described(description), { targets: ['bedrock'] }).map(({ code }) => code)
    expect(codes('')).toContain('provider/description-empty')
    expect(codes(undefined)).not.toContain('provider/description-empty')
  })

  it('note a bound that only strict mode enforces', () => {
    const bounded = strictParam({ ...text, maximum: 1 })
    expect(check(bounded, { targets: ['openai'] })).toMatchObject([{ code: 'provider/schema-unenforced-keyword' }])
    expect(check(bounded, { targets: ['openai'], mode: 'strict' })).toEqual([])
  })

  it('do not repeat an error that holds for every client', () => {
    const found = alarms(param({ type: 'number', exclusiveMinimum: true }), {
      targets: ['anthropic', 'gemini', 'vscode'],
    })
    expect(found).toEqual([`error tool/input-schema-valid ${A}/exclusiveMinimum`])
  })
})
