import { isObject } from '../../base/json/value.ts'
import { DIALECTS, type Dialect } from './dialect.ts'

/** Keywords, their type, and the first and last dialect in which they have it. */
const VOCABULARY = [
  ['not', 'schema'],
  ['contains propertyNames', 'schema', 'draft-06'],
  ['if then else', 'schema', 'draft-07'],
  ['unevaluatedItems unevaluatedProperties contentSchema', 'schema', '2019-09'],
  ['additionalProperties', 'schema-or-boolean'],
  ['additionalItems', 'schema-or-boolean', 'draft-04', '2019-09'],
  ['items', 'schema-or-list', 'draft-04', '2019-09'],
  ['items', 'schema', '2020-12'],
  ['allOf anyOf oneOf', 'schema-list'],
  ['prefixItems', 'schema-list', '2020-12'],
  ['properties patternProperties definitions', 'schema-map'],
  ['$defs dependentSchemas', 'schema-map', '2019-09'],
  ['dependencies', 'dependencies'],
  ['required', 'names'],
  ['dependentRequired', 'names-map', '2019-09'],
  ['type', 'type'],
  ['enum', 'array'],
  ['examples', 'array', 'draft-06'],
  ['$schema $ref title description pattern format', 'string'],
  ['id', 'string', 'draft-04', 'draft-04'],
  ['$id', 'string', 'draft-06', 'draft-07'],
  ['$id', 'id', '2019-09'],
  ['$comment contentEncoding contentMediaType', 'string', 'draft-07'],
  ['$recursiveRef', 'string', '2019-09'],
  ['$dynamicRef', 'string', '2020-12'],
  ['$anchor', 'anchor', '2019-09'],
  ['$dynamicAnchor $recursiveAnchor', 'anchor', '2020-12'],
  ['$recursiveAnchor', 'boolean', '2019-09', '2019-09'],
  ['$vocabulary', 'boolean-map', '2019-09'],
  ['uniqueItems', 'boolean'],
  ['readOnly', 'boolean', 'draft-07'],
  ['writeOnly deprecated', 'boolean', '2019-09'],
  ['minimum maximum', 'number'],
  ['exclusiveMinimum exclusiveMaximum', 'boolean', 'draft-04', 'draft-04'],
  ['exclusiveMinimum exclusiveMaximum', 'number', 'draft-06'],
  ['multipleOf', 'positive'],
  ['minLength maxLength minItems maxItems minProperties maxProperties', 'count'],
  ['minContains maxContains', 'count', '2019-09'],
] as const satisfies [keywords: string, type: string, from?: Dialect, to?: Dialect][]

/** What a keyword's value must be. */
export type KeywordType = (typeof VOCABULARY)[number][1]

function keywordsIn(dialect: Dialect): Map<string, KeywordType> {
  const at = DIALECTS.indexOf(dialect)
  const isWithin = (from: Dialect = 'draft-04', to: Dialect = '2020-12'): boolean =>
    DIALECTS.indexOf(from) <= at && at <= DIALECTS.indexOf(to)
  const rows = VOCABULARY.filter(([, , from, to]) => isWithin(from, to))
  return new Map(rows.flatMap(([keywords, type]) => keywords.split(' ').map((keyword) => [keyword, type] as const)))
}

/** The keywords of each dialect. Any other key is an annotation there, and may hold anything. */
export const KEYWORDS = Object.fromEntries(DIALECTS.map((dialect) => [dialect, keywordsIn(dialect)])) as Record<
  Dialect,
  Map<string, KeywordType>
>

/** The most permissive type of each keyword, so that a walk finds the subschemas of every dialect. */
const ANY_DIALECT = new Map([...KEYWORDS['2020-12'], ...KEYWORDS['draft-07']])

/** How a keyword's value holds subschemas: as itself, by index or name, or not at all. */
export function holdsSchemas(keyword: string, value: object): 'itself' | 'members' | undefined {
  const type = ANY_DIALECT.get(keyword)
  if (!isObject(value)) return type === 'schema-list' || type === 'schema-or-list' ? 'members' : undefined
  if (type === 'schema-map' || type === 'dependencies') return 'members'
  return type === 'schema' || type === 'schema-or-boolean' || type === 'schema-or-list' ? 'itself' : undefined
}

export const DEFINITION_KEYWORDS: ReadonlySet<string> = new Set(['$defs', 'definitions'])

/** Keywords whose subschemas judge the same value as their parent. */
export const IN_PLACE_KEYWORDS: ReadonlySet<string> = new Set(
  'allOf anyOf oneOf not if then else dependentSchemas dependencies'.split(' '),
)
