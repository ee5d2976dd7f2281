import { describe, expect, it } from 'vitest'
import { estimateTokens } from '../../../lib/model/tokens.ts'
import { checkTools } from '../../../lib/rules/tools/index.ts'
import { alarms, check, closed, nested, open, summary, text, tool } from './support.ts'

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#'
const modern = { revision: '2026-07-28' }
const input = (inputSchema) => ({ inputSchema })
const param = (a) => input(open({ a }))
const A = '/inputSchema/properties/a'
const header = (name, type = 'string') => ({ type, 'x-mcp-header': name })
const result = closed({ count: { type: 'integer' } })
const paid = (outputSchema) => ({ outputSchema, _meta: { x402: { amount: '20000' } } })
const VIEW = 'ui://books/card.html'
const ui = (fields, more = {}) => ({ _meta: { ui: fields, ...more } })
const tuple = { type: 'array', items: [text, text] }

/** The cases beyond each rule's example. Severity and rule, where it fires, what raises it, a near miss, and options. */
// biome-ignore format: one case a line
const TABLE = [
  ['warning app-meta', '/_meta/ui/csp', ui({ resourceUri: VIEW, csp: {} }), ui({ resourceUri: VIEW, theme: 'dark' })],
  ['warning app-meta', '/_meta/ui', ui(VIEW), ui({})],
  ['error name-required', '/name', { name: 7 }, { name: '7' }],
  ['error field-type', '/description', { description: null }, { description: undefined }],
  ['error field-type', '/annotations/readOnlyHint', { annotations: { readOnlyHint: 'true' } }, { annotations: { own: 'true' } }],
  ['error field-type', '/icons/0/src', { icons: [{}] }, { icons: [{ src: 'https://a.test/i', sizes: ['any'], theme: 'dark' }] }],
  ['info enum-for-closed-set', A, param({ ...text, description: 'celsius or fahrenheit' }), param({ ...text, description: 'Owner (username or organization)' })],
  ['info enum-for-closed-set', A, param({ ...text, description: 'One of: new, old.' }), param({ ...text, description: 'One of: new, old.', enum: ['new', 'old'] })],
  ['error output-schema-root-object', '/outputSchema', { outputSchema: null }, { outputSchema: { type: 'array' } }, modern],
  ['error boolean-property-schema', A, param(true), param(open({ b: true }))],
  ['warning boolean-property-schema', A, param(false), param({}), modern],
  ['error input-schema-valid', '/inputSchema/properties', input(open([])), input(open({}))],
  ['error input-schema-valid', `${A}/type`, param({ type: 'str' }), param({ default: { type: 'str' }, const: { type: 7 } })],
  ['error input-schema-valid', `${A}/anyOf`, param({ anyOf: text }), input(open({ anyOf: text, type: text, $ref: text }))],
  ['error input-schema-valid', `${A}/items`, param(tuple), input(open({ a: tuple }, { $schema: DRAFT_07 }))],
  ['error input-schema-valid', `${A}/exclusiveMinimum`, param({ minimum: 0, exclusiveMinimum: true }), param(tuple), { revision: '2025-06-18' }],
  ['warning schema-dialect', '/outputSchema/$schema', { outputSchema: { ...result, $schema: DRAFT_07 } }, input({ ...result, $schema: DRAFT_07 })],
  ['error schema-ref-unresolved', `${A}/$ref`, param({ $ref: '#/$defs/constructor' }), input(open({ a: { $ref: '#/properties/b~1c' }, 'b/c': text }))],
  ['error schema-ref-unresolved', `${A}/$ref`, param({ $ref: '#b' }), input(open({ a: { $ref: '#b' }, b: { $anchor: 'b' } }))],
  ['warning schema-ref-external', `${A}/$ref`, param({ $ref: 'https://a.test/b' }), input(open({ a: { $ref: 'https://a.test/b' }, b: { $id: 'https://a.test/b' } }))],
  ['warning schema-pattern-syntax', `${A}/pattern`, param({ pattern: '(?P<n>a)' }), param({ pattern: '^(a+)+_\\p{L}$' })],
  ['warning schema-pattern-syntax', `${A}/pattern`, param({ pattern: '^a\\_b$' }), param({ pattern: '^a\\/[b\\-]$' })],
  ['warning schema-enum-values', `${A}/enum`, param({ enum: [] }), param({ enum: [1, '1'] })],
  ['warning schema-too-deep', '/inputSchema', input(nested(129)), input(nested(128))],
  ['warning required-references-properties', '/inputSchema/required/0', input(open({ a: text }, { required: ['b'] })), input(open({ a: text }, { required: ['b'], allOf: [open({ b: text })] }))],
  ['warning required-references-properties', '/inputSchema/required/0', input(open({}, { required: ['toString'] })), input(open({}, { required: ['b'], $ref: '#/$defs/B', $defs: { B: open({ b: text }) } }))],
  ['warning required-references-properties', '/inputSchema/anyOf/0/required/0', input(open({ a: text }, { anyOf: [{ required: ['b'] }] })), input(open({ a: text }, { anyOf: [{ required: ['a'] }] }))],
  ['warning required-references-properties', `${A}/required/0`, param(open({ c: text }, { required: ['b'] })), param({ type: 'object', required: ['b'] })],
  ['warning output-schema-hides-payment', '/outputSchema', paid({ ...result, required: [] }), { outputSchema: result }],
  ['error header-annotation', `${A}/x-mcp-header`, param(header('N', 'number')), param(header('N', 'integer')), modern],
  ['warning header-annotation', `${A}/x-mcp-header`, param(header('N', ['string', 'null'])), param(header('N', 'boolean')), modern],
  ['error header-annotation', `${A}/items/x-mcp-header`, param({ type: 'array', items: header('R') }), param(open({ b: header('R') })), modern],
  ['error header-annotation', `${A}/x-mcp-header`, input(open({ b: header('r'), a: header('R') })), input(open({ 'x-mcp-header': text })), modern],
  ['warning header-sensitive', '/inputSchema/properties/apiKey/x-mcp-header', input(open({ apiKey: header('K') })), input(open({ page_token: header('K') })), modern],
  ['warning destructive-needs-annotation', '/annotations', { name: 'deleteOrder' }, { name: 'deleteOrder', annotations: { destructiveHint: false } }],
  ['warning destructive-needs-annotation', '/annotations', { name: 'drop_table' }, { name: 'drag_and_drop' }],
  ['warning destructive-needs-annotation', '/annotations', { name: 'find_and_remove' }, { name: 'get_delete_marker' }],
  ['warning meta-reserved-keys', '/_meta/dev.mcp~1a', { _meta: { 'dev.mcp/a': 1 } }, { _meta: { 'com.example.mcp/a': 1, 'io.modelcontextprotocol/ui': {} } }],
  ['info meta-namespacing', '/_meta/_fastmcp', { _meta: { _fastmcp: {} } }, { _meta: { 'com.example/a': 1, ui: {} } }],
]

describe('tool rules', () => {
  it.each(TABLE)('%s at %s', (label, where, raising, nearMiss, options = {}) => {
    const [severity, name] = label.split(' ')
    const found = (fields) => check([tool(fields)], options).filter(({ code }) => code === `tool/${name}`)
    const line = `${severity} tool/${name} /0${where}`
    expect(found(raising).map(summary)).toEqual([line])
    expect(alarms([tool(raising)], options)).toEqual(severity === 'info' ? [] : [line])
    expect(found(nearMiss)).toEqual([])
  })

  it('reports the second of two tools with one name, and minds letter case', () => {
    expect(alarms([tool(), tool({ name: 'FIND_BOOKS' }), tool()])).toEqual(['error tool/name-unique /2/name'])
  })

  it('reports a list that is over maxTokens, and not one that meets it', () => {
    const tools = [tool(), tool({ name: 'find_films' })]
    const { total } = estimateTokens(tools)
    const codes = (maxTokens) =>
      checkTools(tools, { revision: '2025-11-25', profiles: [], mode: 'default', maxTokens }).map(
        ({ rule }) => rule.code,
      )
    expect([codes(total), codes(total - 1)]).toEqual([[], ['tool/max-tokens']])
  })

  it('finds nothing in a careful definition', () => {
    expect(check([tool()])).toEqual([])
  })

  it('names the tool, and leaves x-mcp-header alone before it was specified', () => {
    expect(check([tool({ title: 'find_books' })])[0].tool).toBe('find_books')
    expect(alarms([tool(param(header('')))])).toEqual([])
  })
})
