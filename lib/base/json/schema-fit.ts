import { sameJson } from './equal.ts'
import { resolveLocalRef } from './path.ts'
import { dig, isObject, type JsonObject, listOf, stringsOf } from './value.ts'

/**
 * Whether a value passes a schema. Undefined when that cannot be told: a keyword that is not
 * evaluated, a broken `$ref`, or too much work.
 */
export type SchemaFit = boolean | undefined

const MAX_DEPTH = 64
const NOT_EVALUATED = [
  'pattern',
  'format',
  'patternProperties',
  'propertyNames',
  'contains',
  'dependencies',
  'dependentSchemas',
  'unevaluatedProperties',
  'unevaluatedItems',
]

export type FitCheck = (value: unknown, schema: unknown) => SchemaFit

/** The work that may still be done. */
export interface FitBudget {
  left: number
}

/** Evaluates the keywords of `NOT_EVALUATED`, for a caller that can afford the libraries which they need. */
export type MoreKeywords = (value: unknown, schema: JsonObject, visit: FitCheck) => Iterable<SchemaFit>

export function isOfType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value)
  if (value === null) return type === 'null'
  return type === (Array.isArray(value) ? 'array' : typeof value)
}

function within(size: number, least: unknown, most: unknown): boolean {
  return !(typeof least === 'number' && size < least) && !(typeof most === 'number' && size > most)
}

function every(fits: Iterable<SchemaFit>): SchemaFit {
  let all: SchemaFit = true
  for (const fit of fits) {
    if (fit === false) return false
    if (fit === undefined) all = undefined
  }
  return all
}

/** The schemas of a tuple's first items and of the rest, in either dialect. */
export function itemSchemas(schema: JsonObject): { tuple: unknown[]; rest: unknown } {
  if (Array.isArray(schema.items)) return { tuple: schema.items, rest: schema.additionalItems }
  return { tuple: listOf(schema.prefixItems), rest: schema.items }
}

/** The schema of one property, or undefined if any value will do. */
export function propertySchema(schema: JsonObject, key: string): unknown {
  return dig(schema, 'properties', key) ?? (schema.patternProperties ? undefined : schema.additionalProperties)
}

function* fitsOfKind(value: unknown, schema: JsonObject, visit: FitCheck): Generator<SchemaFit> {
  if (typeof value === 'number') {
    const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema
    yield within(value, minimum, maximum) && within(value, above, below)
    yield value !== (above === true ? minimum : above) && value !== (below === true ? maximum : below)
    yield typeof multipleOf !== 'number' || multipleOf <= 0 || Number.isInteger(value / multipleOf)
  } else if (typeof value === 'string') {
    const bounded = 'minLength' in schema || 'maxLength' in schema
    yield !bounded || within([...value].length, schema.minLength, schema.maxLength)
  } else if (Array.isArray(value)) {
    yield within(value.length, schema.minItems, schema.maxItems)
    yield schema.uniqueItems !== true || new Set(value.map((item) => JSON.stringify(item))).size === value.length
    const { tuple, rest } = itemSchemas(schema)
    for (const [index, item] of value.entries()) yield visit(item, tuple[index] ?? rest)
  } else if (isObject(value)) {
    const keys = Object.keys(value)
    const hasAll = (names: unknown): boolean => stringsOf(names).every((name) => Object.hasOwn(value, name))
    yield hasAll(schema.required) && within(keys.length, schema.minProperties, schema.maxProperties)
    for (const key of keys)
      yield hasAll(dig(schema, 'dependentRequired', key)) && visit(value[key], propertySchema(schema, key))
  }
}

function* fitsOfCombinators(value: unknown, schema: JsonObject, visit: FitCheck): Generator<SchemaFit> {
  for (const part of listOf(schema.allOf)) yield visit(value, part)
  for (const keyword of ['anyOf', 'oneOf']) {
    const fits = listOf(schema[keyword]).map((branch) => visit(value, branch))
    const matches = fits.filter(Boolean).length
    if (keyword === 'oneOf' && matches > 1) yield false
    else if (keyword === 'anyOf' && matches > 0) yield true
    else yield fits.includes(undefined) ? undefined : matches > 0 || fits.length === 0
  }
  if ('not' in schema) {
    const fit = visit(value, schema.not)
    yield fit === undefined ? undefined : !fit
  }
  if ('if' in schema) {
    const fit = visit(value, schema.if)
    yield fit === undefined ? undefined : visit(value, fit ? schema.then : schema.else)
  }
}

function walksValue(schema: JsonObject): boolean {
  return 'const' in schema || 'enum' in schema || schema.uniqueItems === true
}

/** The work of going once through a value, but not through its children. */
function breadth(value: unknown): number {
  if (typeof value === 'string') return value.length / 16
  if (Array.isArray(value)) return value.length
  return isObject(value) ? Object.keys(value).length : 0
}

/** The work of reading a schema, but not its subschemas. A `$ref` can have us read a big one many times. */
export function readingCost(schema: JsonObject): number {
  const dependents = [schema.dependentRequired, schema.dependencies].filter(isObject).flatMap(Object.values)
  const parts = [...Object.values(schema), ...listOf(schema.enum), ...dependents]
  return parts.reduce<number>((sum, part) => sum + breadth(part), parts.length) / 8
}

/**
 * Checks values against someone else's JSON Schema, or a part of it, without compiling code or running its regular
 * expressions. All calls of the returned function share one budget of work.
 */
export function schemaFit(
  root: unknown,
  work: number | FitBudget = 100_000,
  moreKeywords?: MoreKeywords,
): (value: unknown, schema?: unknown) => SchemaFit {
  const budget = typeof work === 'number' ? { left: work } : work
  let depth = 0

  function* fits(value: unknown, schema: JsonObject): Generator<SchemaFit> {
    // The official client reads OpenAPI's `nullable`.
    const isAllowedNull = value === null && schema.nullable === true
    if (schema.type !== undefined && !isAllowedNull) yield [schema.type].flat().some((type) => isOfType(value, type))
    if ('const' in schema) yield sameJson(value, schema.const)
    if (Array.isArray(schema.enum)) yield schema.enum.some((member) => sameJson(value, member))
    if (typeof schema.$ref === 'string') {
      const target = resolveLocalRef(root, schema.$ref)
      yield target === undefined ? undefined : visit(value, target)
    }
    yield* fitsOfKind(value, schema, visit)
    yield* fitsOfCombinators(value, schema, visit)
    if (NOT_EVALUATED.some((keyword) => keyword in schema)) yield* moreKeywords?.(value, schema, visit) ?? [undefined]
  }

  function visit(value: unknown, schema: unknown): SchemaFit {
    if (!isObject(schema)) return schema !== false
    if (budget.left <= 0 || depth >= MAX_DEPTH) return undefined
    budget.left -=
      1 +
      readingCost(schema) +
      (walksValue(schema) && typeof value === 'object' ? JSON.stringify(value).length / 16 : breadth(value))
    depth++
    const fit = every(fits(value, schema))
    depth--
    return fit
  }

  return (value, schema = root) => visit(value, schema)
}
