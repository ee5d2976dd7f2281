import Ajv from 'ajv'
import Ajv2019 from 'ajv/dist/2019.js'
import Ajv2020 from 'ajv/dist/2020.js'
import draft06 from 'ajv/dist/refs/json-schema-draft-06.json'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { findFaults } from '../../../lib/rules/schema/validity.ts'
import { walkSchema } from '../../../lib/rules/schema/walk.ts'
import { anySchema } from './arbitrary.ts'

const options = { strict: false, validateFormats: false, allErrors: true }
const META_SCHEMAS = {
  '2020-12': () => new Ajv2020(options).getSchema('https://json-schema.org/draft/2020-12/schema'),
  '2019-09': () => new Ajv2019(options).getSchema('https://json-schema.org/draft/2019-09/schema'),
  'draft-07': () => new Ajv(options).getSchema('http://json-schema.org/draft-07/schema'),
  'draft-06': () => new Ajv(options).addMetaSchema(draft06).getSchema('http://json-schema.org/draft-06/schema'),
}

const isValid = (schema, dialect) => findFaults(walkSchema(schema), dialect).length === 0

/** Ajv's older meta-schemas make a MUST of the advice that an enum has values and no repeats. */
function breaksEnumAdvice(errors) {
  return (errors ?? []).some(({ schemaPath }) => /enum\/(minItems|uniqueItems)$/.test(schemaPath))
}

describe('validity by dialect', () => {
  it.each(Object.keys(META_SCHEMAS))("agrees with Ajv's meta-schema of %s", (dialect) => {
    const validate = META_SCHEMAS[dialect]()
    const verdicts = new Set()
    fc.assert(
      fc.property(anySchema, (schema) => {
        const expected = validate(schema)
        fc.pre(!breaksEnumAdvice(validate.errors))
        verdicts.add(expected)
        return isValid(schema, dialect) === expected
      }),
      { seed: 7, numRuns: 6000 },
    )
    expect(verdicts.size).toBe(2)
  })

  it.each([
    [{ minimum: 0, exclusiveMinimum: true }, true],
    [{ exclusiveMinimum: true }, false],
    [{ minimum: 0, exclusiveMinimum: 0 }, false],
    [{ required: [] }, false],
    [{ items: true }, false],
    [{ additionalProperties: false, additionalItems: false, contains: 7 }, true],
  ])('judges %j by draft-04', (schema, valid) => {
    expect(isValid(schema, 'draft-04')).toBe(valid)
  })

  it('judges what a reference names, even under a keyword that the dialect lacks', () => {
    const $defs = { a: { type: 'str' } }
    expect(isValid({ $defs }, 'draft-07')).toBe(true)
    expect(isValid({ $defs, $ref: '#/$defs/a' }, 'draft-07')).toBe(false)
  })
})
