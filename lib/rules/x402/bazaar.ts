import { schemaFit } from '../../base/json/schema-fit.ts'
import { describeType, dig, isObject, type JsonObject, stringsOf } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { isAbsent } from './fields.ts'
import { SOURCES } from './sources.ts'

export const BAZAAR_RULES = defineRules(
  { family: 'payment', severity: 'warning', source: SOURCES.bazaar },
  {
    incomplete: {
      code: 'PAY-120',
      title: 'The Bazaar extension lacks its info or its schema',
      fix: 'Send extensions.bazaar as { "info": { "input": ... }, "schema": ... }.',
    },
    misfit: {
      code: 'PAY-121',
      title: "Bazaar's info does not fit its schema",
      fix: "Make schema describe info itself. The tool's own schema belongs in info.input.inputSchema.",
    },
  },
)

const NOT_LISTED = 'so facilitators do not list the tool in the Bazaar.'

/** A facilitator holds `info` against `schema` before it lists a seller. Payments work either way. */
export function bazaarProblem(paymentRequired: JsonObject): Problem | undefined {
  const path = ['extensions', 'bazaar']
  const bazaar = dig(paymentRequired, ...path)
  if (isAbsent(bazaar)) return undefined
  const [info, schema] = [dig(bazaar, 'info'), dig(bazaar, 'schema')]
  if (!isObject(info) || !isObject(schema)) {
    const [key, value] = isObject(info) ? ['schema', schema] : ['info', info]
    const message = `bazaar.${key} is ${describeType(value)}, but must be an object, ${NOT_LISTED}`
    return { rule: BAZAAR_RULES.incomplete, path, message }
  }
  if (schemaFit(schema)(info) !== false) return undefined
  const lacking = stringsOf(schema.required).filter((key) => !Object.hasOwn(info, key))
  const why = lacking.length > 0 ? `, which requires ${listSome(lacking.map((key) => quote(key)))}` : ''
  return { rule: BAZAAR_RULES.misfit, path, message: `bazaar.info does not fit bazaar.schema${why}, ${NOT_LISTED}` }
}
