import type { RuleExamples } from '../../model/rule-example.ts'
import { closed, toolExample as example, input, nested, open, param, TITLE, text } from './example-parts.ts'

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#'
const VIEW = 'ui://books/card.html'
const ICON = 'https://books.example/icon'
const MODERN = { protocolVersion: '2026-07-28' }

const result = closed({ count: { type: 'integer' } })
const output = (outputSchema: object): object => ({ outputSchema })
const paid = (outputSchema: object): object => ({ outputSchema, _meta: { x402: { amount: '20000' } } })
const ui = (fields: object, more: object = {}): object => ({ _meta: { ui: fields, ...more } })
const icons = (...sources: string[]): object => ({ icons: sources.map((src) => ({ src })) })
const header = (name: string): object => ({ ...text, 'x-mcp-header': name })
const units = { type: 'string', description: 'celsius or fahrenheit' }
const defs = { $defs: { Title: text } }

// biome-ignore format: one example a line
export const TOOL_EXAMPLES: RuleExamples = {
  'tool/name-required': example('/name', { name: '' }, {}),
  'tool/name-unique': example('/1/name', [{}, { description: 'Finds films.' }], [{}, { name: 'find_films', description: 'Finds films.' }]),
  'tool/name-charset': example('/name', { name: 'find books' }, { name: 'Books.find-all_2' }),
  'tool/name-length': example('/name', { name: 'a'.repeat(129) }, { name: 'a'.repeat(128) }),
  'tool/title-redundant': example('/title', { title: 'find_books' }, { title: 'Find books' }),
  'tool/field-type': example('/annotations/openWorldHint', { annotations: { openWorldHint: 'no' } }, { annotations: { openWorldHint: false } }),
  'tool/execution-tasksupport-enum': example('/execution/taskSupport', { execution: { taskSupport: 'maybe' } }, { execution: { taskSupport: 'forbidden' } }),
  'tool/icon-mime': example('/icons', icons(`${ICON}.svg`), icons(`${ICON}.svg`, 'data:image/png;base64,AA')),
  'tool/icon-source': example('/icons/0/src', icons('file:///icon.png'), icons(`${ICON}.png`)),
  'tool/description-present': example('/description', { description: ' ' }, {}),
  'tool/description-length': example('/description', { description: 'a'.repeat(2049) }, { description: 'a'.repeat(2048) }),
  'tool/property-descriptions': example(TITLE, param({ type: 'string' }), param(text)),
  'tool/enum-for-closed-set': example('/inputSchema/properties/units', input(open({ units })), input(open({ units: { ...units, enum: ['celsius', 'fahrenheit'] } }))),
  'tool/input-schema-required': example('/inputSchema', input(null), input({ type: 'object' })),
  'tool/input-schema-root-object': example('/inputSchema/type', input({ type: 'dict' }), input(open({})), MODERN),
  'tool/output-schema-root-object': example('/outputSchema/type', output({ type: 'array' }), output(open({ books: { type: 'array' } }))),
  'tool/boolean-property-schema': example(TITLE, param(true), param({ description: 'Any value.' })),
  'tool/no-params-shape': example('/inputSchema', input({ type: 'object' }), input({ type: 'object', additionalProperties: false })),
  'tool/input-schema-valid': example(`${TITLE}/type`, param({ ...text, type: 'str' }), param(text)),
  'tool/output-schema-valid': example('/outputSchema/required', output({ ...result, required: true }), output(result)),
  'tool/schema-dialect': example('/inputSchema/$schema', param(text, { $schema: 'https://books.example/own' }), param(text, { $schema: DRAFT_07 })),
  'tool/schema-ref-unresolved': example(`${TITLE}/$ref`, param({ $ref: '#/$defs/Title' }), param({ $ref: '#/$defs/Title' }, defs)),
  'tool/schema-ref-external': example(`${TITLE}/$ref`, param({ $ref: 'https://books.example/title.json' }), param({ $ref: '#/$defs/Title' }, defs)),
  'tool/schema-pattern-syntax': example(`${TITLE}/pattern`, param({ ...text, pattern: '(?P<word>\\w+)' }), param({ ...text, pattern: '(?<word>\\w+)' })),
  'tool/schema-enum-values': example(`${TITLE}/enum`, param({ ...text, enum: ['Emma', 'Emma'] }), param({ ...text, enum: ['Emma', 'Persuasion'] })),
  'tool/schema-too-deep': example('/inputSchema', input(nested(200)), input(nested(1)), { note: 'A file that is this deep is refused sooner, with `VAL-216`.' }),
  'tool/required-references-properties': example('/inputSchema/required/0', param(text, { required: ['name'] }), param(text, { required: ['title'] })),
  'tool/output-schema-implies-structured': example('/outputSchema', output(result), {}, { note: 'The first is no fault if every result has `structuredContent` that fits.' }),
  'tool/output-schema-hides-payment': example('/outputSchema', paid(result), paid({ type: 'object', anyOf: [result, { required: ['x402Version', 'accepts'] }] })),
  'tool/header-annotation': example(`${TITLE}/x-mcp-header`, param(header('Book Title')), param(header('Book-Title')), MODERN),
  'tool/header-sensitive': example('/inputSchema/properties/apiKey/x-mcp-header', input(open({ apiKey: header('Key') })), input(open({ apiKey: text })), MODERN),
  'tool/destructive-needs-annotation': example('/annotations', { name: 'delete_book', description: 'Deletes a book.' }, { name: 'delete_book', description: 'Deletes a book.', annotations: { destructiveHint: true } }),
  'tool/annotations-consistency': example('/annotations/destructiveHint', { annotations: { readOnlyHint: true, destructiveHint: true } }, { annotations: { readOnlyHint: true, destructiveHint: false } }),
  'tool/meta-reserved-keys': example('/_meta/dev.mcp~1shelf', { _meta: { 'dev.mcp/shelf': 1 } }, { _meta: { 'com.example.mcp/shelf': 1 } }),
  'tool/meta-namespacing': example('/_meta/shelf', { _meta: { shelf: 1 } }, { _meta: { 'com.example/shelf': 1 } }),
  'tool/app-resource-uri': example('/_meta/ui/resourceUri', ui({ resourceUri: 'https://books.example/card' }), ui({ resourceUri: VIEW })),
  'tool/app-visibility': example('/_meta/ui/visibility', ui({ visibility: 'app' }), ui({ visibility: ['app'] })),
  'tool/app-meta': example('/_meta/ui/resource_uri', ui({ resource_uri: VIEW }), ui({ resourceUri: VIEW })),
  'tool/app-flat-key': example('/_meta/ui~1resourceUri', ui({}, { 'ui/resourceUri': VIEW }), ui({ resourceUri: VIEW }, { 'ui/resourceUri': VIEW })),
  'tool/max-tokens': example('', [{}, { name: 'find_films', description: 'Finds films.' }], [{}], { maxTokens: 50 }),
}
