import type { ExampleOptions, RuleExamples } from '../../model/rule-example.ts'
import {
  closed,
  toolExample as example,
  input,
  nested,
  numbered,
  open,
  param,
  TITLE,
  text,
} from '../tools/example-parts.ts'

const DRAFT_07 = { $schema: 'http://json-schema.org/draft-07/schema#' }
const ROOT = '/inputSchema'

const on = (target: string): ExampleOptions => ({ targets: [target] })
const strictOn = (target: string): ExampleOptions => ({ targets: [target], mode: 'strict' })
const SMALL_BUDGET = { targets: ['acme'], profiles: [{ id: 'acme', verified: true, tools: { maxTotalBytes: 200 } }] }

const strictParam = (title: object, more?: object): object => input(closed({ title }, more))
const many = (count: number): object[] =>
  Array.from({ length: count }, (_, at) => ({ name: `t${at}`, inputSchema: closed({}) }))
const optionals = (count: number): object => input({ ...closed(numbered(count, () => text)), required: [] })
const values = (count: number): object => ({ ...text, enum: Array.from({ length: count }, (_, at) => `${at}`) })
const list = (items: object): object => ({ type: 'array', items })
const year = { type: 'integer', description: 'A year.' }

// biome-ignore format: one example a line
export const PROVIDER_EXAMPLES: RuleExamples = {
  'provider/name-pattern': example('/name', { name: 'books.find' }, { name: '1books-find' }, on('anthropic')),
  'provider/name-length': example('/name', { name: 'a'.repeat(65) }, { name: 'a'.repeat(64) }, on('openai')),
  'provider/description-length': example('/description', { description: 'a'.repeat(2049) }, {}, { ...on('claude-code'), severity: 'warning' }),
  'provider/description-empty': example('/description', { description: '' }, {}, on('bedrock')),
  'provider/tool-count': example('', many(21), many(20), strictOn('anthropic')),
  'provider/total-size': example('', [{}, { name: 'find_films', description: 'Finds films.' }], [{}], SMALL_BUDGET),
  'provider/parameter-count': example('', [optionals(25)], [optionals(24)], strictOn('anthropic')),
  'provider/schema-dialect': example(`${TITLE}/items`, param(list([text]), DRAFT_07), param(list(text), DRAFT_07), on('anthropic')),
  'provider/schema-unsupported-keyword': example(`${ROOT}/properties/year/minimum`, input(closed({ year: { ...year, minimum: 1450 } })), input(closed({ year: { ...year, description: 'A year, from 1450.' } })), strictOn('anthropic')),
  'provider/schema-unenforced-keyword': example(`${ROOT}/properties/year/maximum`, input(open({ year: { ...year, maximum: 2100 } })), input(open({ year: { ...year, description: 'A year, up to 2100.' } })), on('openai')),
  'provider/schema-root-keyword': example(`${ROOT}/anyOf`, input(open({ title: text, author: text }, { anyOf: [{ required: ['title'] }, { required: ['author'] }] })), { description: 'Finds books. Give a title or an author.', ...input(open({ title: text, author: text })) }, on('anthropic')),
  'provider/schema-root-properties': example(ROOT, input({ type: 'object' }), input(open({})), on('openai')),
  'provider/property-name': example(`${ROOT}/properties/book-title`, input(open({ 'book-title': text })), input(open({ book_title: text })), { ...on('gemini'), severity: 'warning' }),
  'provider/schema-array-items': example(TITLE, param({ type: 'array' }), param(list(text)), on('gemini')),
  'provider/schema-type': example(`${TITLE}/items`, param(list({})), param(list(text)), on('gemini')),
  'provider/schema-enum-values': example(`${ROOT}/properties/year/enum`, input(open({ year: { ...year, enum: [2025] } })), input(open({ year: { ...year, enum: ['2025'] } })), on('gemini')),
  'provider/schema-pattern': example(`${TITLE}/pattern`, strictParam({ ...text, pattern: '\\bthe' }), strictParam({ ...text, pattern: '^[a-z]{1,9}$' }), strictOn('anthropic')),
  'provider/schema-combinator': example(`${TITLE}/anyOf`, strictParam({ ...text, anyOf: [text] }), strictParam({ anyOf: [text] }), strictOn('anthropic')),
  'provider/schema-additional-properties': example(ROOT, param(text), param(text, { additionalProperties: false }), strictOn('anthropic')),
  'provider/schema-all-required': example(`${ROOT}/required`, strictParam(text, { required: [] }), strictParam({ ...text, type: ['string', 'null'] }), strictOn('openai')),
  'provider/schema-max-depth': example(`${ROOT}${'/properties/a'.repeat(11)}`, input(nested(11)), input(nested(1)), strictOn('openai')),
  'provider/schema-size': example(ROOT, strictParam(values(1001)), strictParam(values(1000)), strictOn('openai')),
  'provider/schema-no-refs': example(`${TITLE}/$ref`, input(open({ title: { $ref: '#/properties/author' }, author: text })), input(open({ title: text, author: text })), on('gemini')),
  'provider/only-sdk-default': example('', [param(text, DRAFT_07)], [{}], on('gemini')),
}
