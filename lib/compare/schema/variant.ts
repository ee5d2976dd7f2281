import { isMultipleOf } from '../../base/json/multiple.ts'
import { dig, type JsonObject } from '../../base/json/value.ts'
import { canonical, sortedUnion } from '../values.ts'
import { JSON_TYPES, type JsonType, keywordOf, keywordsOf } from './keywords.ts'
import type { ComparisonBudget, Conjunction, SchemaUnion } from './reader.ts'

interface TypedConjunction {
  family: JsonType
  parts: Conjunction
  integer: boolean
}

/** What one alternative of a schema admits of one type. */
export interface Variant extends TypedConjunction {
  /** Whether a value of its family is within its bounds. */
  withinBounds(value: unknown): boolean
  /** The values by canonical text, if it admits listed values only. */
  values?: Map<string, unknown>
}

/** An absent bound is an infinite one. */
export interface Bound {
  value: number
  exclusive: boolean
}

/** The keywords of the lower and the upper bound. */
export const BOUNDS = {
  number: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
} as const
export type BoundKeyword = (typeof BOUNDS)[keyof typeof BOUNDS][number]

const ALL_VALUES: Partial<Record<JsonType, unknown[]>> = { null: [null], boolean: [false, true] }

function familyOf(value: unknown): string {
  if (value === null) return 'null'
  return Array.isArray(value) ? 'array' : typeof value
}

function allowsType(part: JsonObject, type: string): boolean {
  const types = keywordOf(part, 'type')
  if (types === undefined || (type === 'null' && part.nullable === true)) return true
  return typeof types === 'string' ? types === type : types.includes(type)
}

function listedValues(lists: unknown[][], variant: Variant): Map<string, unknown> {
  const [first = [], ...others] = lists
  const alsoIn = others.map((list) => new Set(list.map((value) => canonical(value))))
  const fitting = first.filter((value) => familyOf(value) === variant.family && variant.withinBounds(value))
  const keyed = fitting.map((value) => [canonical(value), value] as const)
  return new Map(keyed.filter(([key]) => alsoIn.every((keys) => keys.has(key))))
}

function variantsOfConjunction(parts: Conjunction, budget: ComparisonBudget): Variant[] {
  const lists = [...keywordsOf(parts, 'const').map((value) => [value]), ...keywordsOf(parts, 'enum')]
  budget.spend(lists.reduce((steps, list) => steps + list.length, parts.length))
  const variants: Variant[] = []
  for (const family of JSON_TYPES) {
    const whole = parts.every((part) => allowsType(part, family))
    const integer =
      !whole && family === 'number' && parts.every((part) => allowsType(part, 'integer') || allowsType(part, family))
    if (!whole && !integer) continue
    const conjunction = { family, parts, integer }
    const variant: Variant = { ...conjunction, withinBounds: boundsTest(conjunction, budget) }
    const every = ALL_VALUES[family]
    if (every || lists.length > 0) variant.values = listedValues(every ? [every, ...lists] : lists, variant)
    if (variant.values?.size !== 0) variants.push(variant)
  }
  return variants
}

export function variantsOf({ alternatives }: SchemaUnion, budget: ComparisonBudget): Variant[] {
  return alternatives.flatMap((parts) => variantsOfConjunction(parts, budget))
}

export function typesOf(variants: readonly Variant[]): string[] {
  return sortedUnion(variants.map(({ family, integer }) => (integer ? 'integer' : family)))
}

/** Positive if `a` lets less through than `b`. */
export function tightness(keyword: BoundKeyword, a: Bound, b: Bound): number {
  if (a.value === b.value) return Number(a.exclusive) - Number(b.exclusive)
  return a.value > b.value === keyword.startsWith('min') ? 1 : -1
}

function boundsIn(part: JsonObject, keyword: BoundKeyword): Bound[] {
  const value = keywordOf(part, keyword)
  const isNumeric = keyword === 'minimum' || keyword === 'maximum'
  const exclusive = isNumeric && keywordOf(part, keyword === 'minimum' ? 'exclusiveMinimum' : 'exclusiveMaximum')
  const bounds = value === undefined ? [] : [{ value, exclusive: exclusive === true }]
  if (typeof exclusive === 'number') bounds.push({ value: exclusive, exclusive: true })
  return bounds
}

/** The tightest bound, written so that two which admit the same values are equal. */
export function boundOf({ parts, integer }: TypedConjunction, keyword: BoundKeyword): Bound {
  const inward = keyword.startsWith('min') ? 1 : -1
  const none = { value: -inward * Number.POSITIVE_INFINITY, exclusive: false }
  let tightest: Bound = none
  for (const part of parts) {
    for (const bound of boundsIn(part, keyword)) if (tightness(keyword, bound, tightest) > 0) tightest = bound
  }
  const { value, exclusive } = tightest
  // zod 4 bounds every integer by the largest safe one, and zod 3 does not.
  const isIdle = inward === 1 && keyword !== 'minimum' ? value <= 0 : -inward * value >= Number.MAX_SAFE_INTEGER
  if (isIdle) return none
  if (!integer) return { value, exclusive }
  const rounded = inward === 1 ? Math.ceil(value) : Math.floor(value)
  return { value: exclusive && rounded === value ? value + inward : rounded, exclusive: false }
}

/** The test of a scalar against a variant's bounds. Patterns are never run, since one can take exponential time. */
function boundsTest(conjunction: TypedConjunction, budget: ComparisonBudget): Variant['withinBounds'] {
  if (conjunction.family !== 'number' && conjunction.family !== 'string') return () => true
  const bounds = BOUNDS[conjunction.family].map((keyword) => [keyword, boundOf(conjunction, keyword)] as const)
  const steps = [...keywordsOf(conjunction.parts, 'multipleOf'), ...(conjunction.integer ? [1] : [])]
  return (value) => {
    budget.spend(steps.length + (typeof value === 'string' ? value.length >> 5 : 0))
    if (typeof value === 'number' && !steps.every((step) => isMultipleOf(value, step))) return false
    const point = { value: typeof value === 'string' ? [...value].length : Number(value), exclusive: false }
    return bounds.every(([keyword, bound]) => tightness(keyword, point, bound) >= 0)
  }
}

export function declaredNames({ parts }: Variant): Set<string> {
  return new Set(keywordsOf(parts, 'properties').flatMap((properties) => Object.keys(properties)))
}

export function requiredNames({ parts }: Variant): Set<string> {
  return new Set(keywordsOf(parts, 'required').flat())
}

function present(schemas: unknown[]): unknown[] {
  return schemas.filter((schema) => schema !== undefined)
}

/** The schemas that apply to a property. */
export function propertySchemas({ parts }: Variant, name: string): unknown[] {
  return present(
    parts.map((part) => {
      const declared = dig(keywordOf(part, 'properties'), name)
      return declared !== undefined || part.patternProperties ? declared : part.additionalProperties
    }),
  )
}

/** Draft 7 writes a tuple as a list under `items`. */
function tupleOf(part: JsonObject): unknown[] {
  return keywordOf(part, 'prefixItems') ?? (Array.isArray(part.items) ? part.items : [])
}

export function tupleLength({ parts }: Variant): number {
  return parts.reduce((longest, part) => Math.max(longest, tupleOf(part).length), 0)
}

/** The schemas that apply to the item at an index. */
export function schemasOfItem({ parts }: Variant, index: number): unknown[] {
  return present(
    parts.map((part) => tupleOf(part)[index] ?? (Array.isArray(part.items) ? part.additionalItems : part.items)),
  )
}
