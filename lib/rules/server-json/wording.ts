import { describeType, dig, type JsonObject } from '../../base/json/value.ts'
import { folded, likelyMeant } from '../../base/spelling.ts'
import { plural, quote } from '../../base/text.ts'
import { transportOfUrl } from '../../base/url-template.ts'
import type { Repair } from '../../model/repair.ts'
import type { Problem } from '../../model/rule.ts'
import { fits, string } from '../../model/shape/shapes.ts'
import { type Cursor, type FixedShape, inside, type UnknownKey, visit, type Wording } from '../../model/shape/walk.ts'
import { fieldOf, hasPlaceholder, problemAtField, snakeCase } from './field.ts'
import { RULES, type SchemaDate } from './rules.ts'

interface TextLimits extends Pick<FixedShape, 'choices' | 'rule'> {
  nonEmpty?: boolean
  maxLength?: number
  form?: { pattern: RegExp; name: string }
}

const CAMEL_CASE_SINCE: SchemaDate = '2025-09-16'

function labelOf({ path }: Cursor): string {
  const [parent, last] = [path.at(-2), path.at(-1)]
  if (last === undefined) return 'The manifest'
  return typeof last === 'number' ? `An item of ${quote(parent)}` : quote(last)
}

function textFault(value: string, { choices, nonEmpty, maxLength, form }: TextLimits): string | undefined {
  if (choices && !choices.includes(value))
    return `is ${quote(value)}, but the registry takes only ${choices.join(', ')}`
  if (nonEmpty && value === '') return 'is empty, which the registry refuses'
  // The schema counts code points, of which there are never more than UTF-16 units.
  const length = maxLength && value.length > maxLength ? [...value].length : 0
  if (maxLength && length > maxLength) {
    return `has ${plural(length, 'character')}, and the registry refuses more than ${maxLength}`
  }
  if (form && !form.pattern.test(value)) return `is not ${form.name}, so the registry refuses it`
  return undefined
}

/** The choice that a value is another spelling of. Client configs call Streamable HTTP `http`. */
function repairOfChoice(value: string, choices: readonly string[] = []): Repair | undefined {
  const choice = choices.find((one) => folded(one) === folded(value === 'http' ? 'streamable-http' : value))
  return choice ? { kind: 'set', value: choice } : undefined
}

/** The `type` that the other fields of a transport or an argument leave no doubt about. */
function repairOfMissingType({ url, name }: JsonObject, { choices }: FixedShape): Repair | undefined {
  const value = typeof name === 'string' && name.startsWith('-') ? 'named' : transportOfUrl(url)
  return value && choices?.includes(value) ? { kind: 'set', value } : undefined
}

/** A string within the registry's limits. */
export function text(limits: TextLimits): FixedShape {
  const { choices, rule } = limits
  function* inspect(value: string, cursor: Cursor): Iterable<Problem> {
    const fault = textFault(value, limits)
    if (fault && rule === RULES.sha && hasPlaceholder(value)) {
      yield problemAtField(cursor, rule, 'The hash is a placeholder, which the release must fill in.', {
        severity: 'info',
      })
    } else if (fault) {
      const repair = repairOfChoice(value, choices)
      yield problemAtField(cursor, rule ?? RULES.schema, `${labelOf(cursor)} ${fault}.`, { repair })
    }
  }
  return { ...string, choices, rule, inspect }
}

function unknownKey({ key, known, required, optional, holder }: UnknownKey, cursor: Cursor): Problem {
  const field = inside(cursor, key)
  const intended = likelyMeant(key, known) ?? likelyMeant(`is${key}`, known)
  const fix = `Rename it to "${intended}".`
  const hasOneMeaning = intended && !known.some((name) => name !== intended && likelyMeant(key, [name]))
  // A value under its old name is checked already. Any other must be right under the new one, unlike one `icon` in `icons`.
  const isRenamed =
    hasOneMeaning &&
    (key === snakeCase(intended) || fits(required[intended] ?? optional[intended] ?? string, holder[key], field))
  const repair: Repair | undefined = isRenamed ? { kind: 'rename', key: intended } : undefined
  if (intended && key === snakeCase(intended)) {
    const refused = cursor.revision >= CAMEL_CASE_SINCE && intended in required && dig(holder, intended) === undefined
    const outcome = refused ? 'so the registry refuses the file' : 'and the registry no longer reads the old name'
    const message = `"${key}" became "${intended}" in schema ${CAMEL_CASE_SINCE}, ${outcome}.`
    return problemAtField(field, RULES.fieldOutdated, message, { fix, repair, ...(refused && { severity: 'error' }) })
  }
  if (key === 'status' && cursor.path.length === 0) {
    const message = '"status" left the schema in 2025-09-29: the registry now sets it.'
    return problemAtField(field, RULES.fieldOutdated, message, { fix: 'Remove it.' })
  }
  const message = `${quote(key)} is not in the schema, so the registry does not keep it.`
  return problemAtField(field, RULES.knownKeys, message, {
    atKey: true,
    ...(intended ? { fix, repair } : { severity: 'info' }),
  })
}

function fixForMissing(key: string, { choices }: FixedShape): string {
  if (key === 'transport') return 'Add it, such as "transport": { "type": "stdio" }.'
  return `Add ${quote(key)}${choices ? `, as one of ${choices.join(', ')}` : ''}.`
}

export const WORDING: Wording = {
  *mismatch({ value, shape }, cursor) {
    const message = `${labelOf(cursor)} is ${describeType(value)}, but the registry requires ${shape.expected}.`
    const quotable = shape.hasType === string.hasType && typeof value !== 'object'
    const advice = quotable ? { fix: 'Put the value in double quotes.' } : {}
    yield problemAtField(cursor, shape.rule ?? RULES.schema, message, advice)
  },
  *absent({ key, shape, isRequired, holder }, cursor) {
    const field = fieldOf({ value: holder, path: cursor.path }, key)
    if (field.value !== undefined) yield* visit(shape, field.value, { ...cursor, path: field.path })
    else if (isRequired) {
      const message = `${quote(key)} is missing, and the registry requires it.`
      const fix = shape.rule ? undefined : fixForMissing(key, shape)
      const repair = key === 'type' ? repairOfMissingType(holder, shape) : undefined
      yield problemAtField(field, shape.rule ?? RULES.schema, message, { fix, repair })
    }
  },
  unknown: (key, cursor) => [unknownKey(key, cursor)],
}
