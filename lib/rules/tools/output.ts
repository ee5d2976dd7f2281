import { resolveLocalRef } from '../../base/json/path.ts'
import { isObject, type JsonObject, stringsOf } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { advertisesPrice } from '../../model/advertised-price.ts'
import { defineRules } from '../../model/rule.ts'
import { declaresType, propertiesOf } from '../schema/walk.ts'
import { TOOLS_SPEC, type ToolSubject } from './subject.ts'

const IN_EVERY_PAYMENT_REQUIRED = ['x402Version', 'accepts']
const PAYMENT_REQUIRED_FIELDS = new Set([...IN_EVERY_PAYMENT_REQUIRED, 'error', 'resource', 'extensions'])

function refusesPaymentRequiredItself(schema: JsonObject): boolean {
  if (schema.type !== undefined && !declaresType(schema, 'object')) return true
  if (stringsOf(schema.required).some((name) => !PAYMENT_REQUIRED_FIELDS.has(name))) return true
  const isClosed = schema.additionalProperties === false && !schema.patternProperties
  return isClosed && IN_EVERY_PAYMENT_REQUIRED.some((name) => !Object.hasOwn(propertiesOf(schema), name))
}

/** Whether an output schema is sure to refuse an x402 payment request. Each subschema is judged once. */
function refusesPaymentRequired(root: JsonObject): boolean {
  const verdicts = new Map<JsonObject, boolean>()
  function refuses(schema: unknown, depth: number): boolean {
    if (!isObject(schema) || depth > LIMITS.nesting) return schema === false
    const known = verdicts.get(schema)
    if (known !== undefined) return known
    verdicts.set(schema, false)
    const { $ref, allOf, anyOf, oneOf } = schema
    const branchRefuses = (branch: unknown): boolean => refuses(branch, depth + 1)
    const verdict =
      refusesPaymentRequiredItself(schema) ||
      (typeof $ref === 'string' && branchRefuses(resolveLocalRef(root, $ref))) ||
      (Array.isArray(allOf) && allOf.some(branchRefuses)) ||
      [anyOf, oneOf].some((branches) => Array.isArray(branches) && branches.every(branchRefuses))
    verdicts.set(schema, verdict)
    return verdict
  }
  return refuses(root, 0)
}

export const OUTPUT_RULES = defineRules(
  { family: 'tool' },
  {
    outputSchemaImpliesStructured: {
      code: 'tool/output-schema-implies-structured',
      severity: 'info',
      title: 'An output schema is a promise about every result',
      source: `${TOOLS_SPEC}#output-schema`,
      fix: 'Return structuredContent that conforms in every successful result, and the same JSON as text for older clients.',
      aggregate: true,
      *check({ outputSchema }: ToolSubject) {
        if (!outputSchema) return
        const message =
          'With an outputSchema, clients fail any successful call that lacks conforming structuredContent.'
        yield { path: ['outputSchema'], message }
      },
    },
    outputSchemaHidesPayment: {
      code: 'tool/output-schema-hides-payment',
      severity: 'warning',
      title: "A paid tool's output schema refuses its own payment request",
      source: 'https://github.com/apify/apify-mcp-server/issues/917',
      fix: 'Allow the payment request too, with an "anyOf" of your result and { "required": ["x402Version", "accepts"] }, or remove outputSchema.',
      *check({ tool, outputSchema }: ToolSubject) {
        if (!outputSchema || !advertisesPrice(tool) || !refusesPaymentRequired(outputSchema.root.schema)) return
        const message =
          'The tool advertises a price, but an x402 payment request does not pass its outputSchema. Clients that check error results too, such as Cursor, show error -32602 and not the price.'
        yield { path: ['outputSchema'], message }
      },
    },
  },
)
