import fc from 'fast-check'

const KEYWORDS =
  `type enum const required properties patternProperties additionalProperties propertyNames items prefixItems
  additionalItems contains unevaluatedItems unevaluatedProperties allOf anyOf oneOf not if then else $defs definitions
  dependencies dependentRequired dependentSchemas minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength
  maxLength minItems maxItems minContains maxContains minProperties maxProperties uniqueItems pattern format title
  description default examples readOnly writeOnly deprecated $comment $id $anchor $dynamicAnchor $dynamicRef $recursiveRef
  $recursiveAnchor $vocabulary contentEncoding contentMediaType contentSchema $ref x-mcp-header a`.split(/\s+/)

const plain = fc.constantFrom(
  true,
  false,
  null,
  0,
  1,
  -1,
  1.5,
  'string',
  'a',
  '_a',
  'a#b',
  '#',
  [],
  {},
  ['a'],
  ['a', 'a'],
  ['string', 'null'],
)

/** Objects of real keywords, with values that fit them about as often as not. */
export const anySchema = fc.letrec((tie) => ({
  schema: fc.dictionary(fc.constantFrom(...KEYWORDS), tie('value'), { maxKeys: 2, noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: plain, weight: 4 },
    tie('schema'),
    fc.array(tie('schema'), { maxLength: 2 }),
    fc.record({ a: tie('value') }, { noNullPrototype: true }),
  ),
})).schema
