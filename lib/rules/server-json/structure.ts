import { describeType, dig, isObject } from '../../base/json/value.ts'
import { plural, quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { intendedName } from '../client-config/spelling.ts'
import { type Field, fieldOf, hasPlaceholder, itemsOf, problemAt, snakeCase } from './field.ts'
import { RULES, type SchemaDate } from './rules.ts'
import type { ObjectShape, Shape, TextShape } from './shapes.ts'

const TYPE_NAMES = { string: 'a string', boolean: 'a boolean', array: 'an array', object: 'an object' } as const
const CAMEL_CASE_SINCE: SchemaDate = '2025-09-16'

function labelOf({ path }: Field): string {
  const [parent, last] = [path.at(-2), path.at(-1)]
  if (last === undefined) return 'The manifest'
  return typeof last === 'number' ? `An item of ${quote(parent)}` : quote(last)
}

function textFault(value: string, { oneOf, nonEmpty, maxLength, form }: TextShape): string | undefined {
  if (oneOf && !oneOf.includes(value)) return `is ${quote(value)}, but the registry takes only ${oneOf.join(', ')}`
  if (nonEmpty && value === '') return 'is empty, which the registry refuses'
  // The schema counts code points, of which there are never more than UTF-16 units.
  const length = maxLength && value.length > maxLength ? [...value].length : 0
  if (maxLength && length > maxLength) {
    return `has ${plural(length, 'character')}, and the registry refuses more than ${maxLength}`
  }
  if (form && !form.pattern.test(value)) return `is not ${form.name}, so the registry refuses it`
  return undefined
}

function* checkText(field: Field, value: string, shape: TextShape): Iterable<Problem> {
  const fault = textFault(value, shape)
  if (!fault) return
  const rule = shape.rule ?? RULES.schema
  if (rule === RULES.sha && hasPlaceholder(value)) {
    yield problemAt(field, rule, 'The hash is a placeholder, which the release must fill in.', { severity: 'info' })
  } else yield problemAt(field, rule, `${labelOf(field)} ${fault}.`)
}

function unknownKey(parent: Field, key: string, known: Record<string, Shape>, date: SchemaDate): Problem {
  const field = { value: undefined, path: [...parent.path, key] }
  const intended = intendedName(key, Object.keys(known)) ?? intendedName(`is${key}`, Object.keys(known))
  const fix = `Rename it to "${intended}".`
  if (intended && key === snakeCase(intended)) {
    const refused = date >= CAMEL_CASE_SINCE && known[intended]?.required && dig(parent.value, intended) === undefined
    const outcome = refused ? 'so the registry refuses the file' : 'and the registry no longer reads the old name'
    const message = `"${key}" became "${intended}" in schema ${CAMEL_CASE_SINCE}, ${outcome}.`
    return problemAt(field, RULES.fieldOutdated, message, { fix, ...(refused && { severity: 'error' }) })
  }
  if (key === 'status' && parent.path.length === 0) {
    const message = '"status" left the schema in 2025-09-29: the registry now sets it.'
    return problemAt(field, RULES.fieldOutdated, message, { fix: 'Remove it.' })
  }
  const message = `${quote(key)} is not in the schema, so the registry does not keep it.`
  return problemAt(field, RULES.knownKeys, message, intended ? { fix } : { severity: 'info' })
}

function* checkObject(field: Field, { fields, values }: ObjectShape, date: SchemaDate): Iterable<Problem> {
  const known = fields?.(field.value)
  for (const [key, shape] of Object.entries(known ?? {})) yield* checkStructure(fieldOf(field, key), shape, date)
  for (const [key, value] of Object.entries(isObject(field.value) ? field.value : {})) {
    if (values) yield* checkStructure({ value, path: [...field.path, key] }, values, date)
    else if (known && !Object.hasOwn(known, key)) yield unknownKey(field, key, known, date)
  }
}

function fixForMissing(field: Field, shape: Shape): string {
  if (field.path.at(-1) === 'transport') return 'Add it, such as "transport": { "type": "stdio" }.'
  const choices = shape.type === 'string' && shape.oneOf ? `, as one of ${shape.oneOf.join(', ')}` : ''
  return `Add ${labelOf(field)}${choices}.`
}

/** Walks a value and its shape together. */
export function* checkStructure(field: Field, shape: Shape, date: SchemaDate): Iterable<Problem> {
  if (shape.type === 'any') return
  const { value } = field
  const rule = shape.rule ?? RULES.schema
  if (value === undefined) {
    const message = `${labelOf(field)} is missing, and the registry requires it.`
    if (shape.required) yield problemAt(field, rule, message, shape.rule ? {} : { fix: fixForMissing(field, shape) })
  } else if (describeType(value) !== TYPE_NAMES[shape.type]) {
    const message = `${labelOf(field)} is ${describeType(value)}, but the registry requires ${TYPE_NAMES[shape.type]}.`
    const quotable = shape.type === 'string' && typeof value !== 'object'
    yield problemAt(field, rule, message, quotable ? { fix: 'Put the value in double quotes.' } : {})
  } else if (shape.type === 'string') yield* checkText(field, value as string, shape)
  else if (shape.type === 'object') yield* checkObject(field, shape, date)
  else if (shape.type === 'array') for (const item of itemsOf(field)) yield* checkStructure(item, shape.items, date)
}
