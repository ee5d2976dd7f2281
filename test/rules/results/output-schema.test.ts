import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { outputFaults } from '../../../lib/rules/results/output-schema.ts'

const key = fc.constantFrom('a', 'b', 'xy')
const leaf = fc.constantFrom(null, true, 0, 3, 1.5, '', 'ab', 'é😀', '2026-03-04', '2026-03-04T09:30:00', 'a@b.example')

const { schema, value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, leaf, fc.array(tie('value'), { maxLength: 3 }), fc.dictionary(key, tie('value'))),
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.record(
      {
        type: fc.constantFrom('string', 'integer', 'object', 'array', ['string', 'null']),
        format: fc.constantFrom('date', 'date-time', 'email', 'int32', 'uri'),
        pattern: fc.constantFrom('^[a-z]*$', '\\d{4}', '^..$', '^\\p{L}'),
        maxLength: fc.nat(3),
        minimum: fc.nat(3),
        required: fc.uniqueArray(key, { maxLength: 1 }),
      },
      { requiredKeys: [] },
    ),
    fc.record({ properties: fc.dictionary(key, tie('schema')), additionalProperties: fc.boolean() }),
    fc.record({ patternProperties: fc.record({ '^x': tie('schema') }), additionalProperties: tie('schema') }),
    ...['items', 'contains', 'propertyNames', 'not'].map((keyword) => fc.record({ [keyword]: tie('schema') })),
    ...['anyOf', 'oneOf', 'allOf'].map((keyword) => fc.record({ [keyword]: fc.tuple(tie('schema'), tie('schema')) })),
  ),
}))

it("agrees with the official client's validator on whether a value fits", { timeout: 60_000 }, () => {
  const official = new AjvJsonSchemaValidator()
  const agrees = fc.property(schema, fc.array(value, { minLength: 8 }), (inner, values) => {
    const outputSchema = JSON.parse(JSON.stringify({ type: 'object', properties: { a: inner } }))
    const check = official.getValidator(outputSchema)
    for (const a of JSON.parse(JSON.stringify(values))) {
      const faults = [...outputFaults({ structuredContent: { a } }, outputSchema, 'legacy', { left: 1e6 })]
      expect(faults.map(({ rule }) => rule.code)).toEqual(check({ a }).valid ? [] : ['result/output-schema'])
    }
  })
  fc.assert(agrees, { seed: 12, numRuns: 300 })
})
