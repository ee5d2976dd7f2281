import { sameJson, sameMembers } from '../../base/json/equal.ts'
import { isObject, type JsonObject } from '../../base/json/value.ts'
import { byText, canonical } from '../values.ts'
import { isReference } from './keywords.ts'

const SETS = ['required', 'enum', 'type']
const UNORDERED = new Set([...SETS, 'anyOf', 'oneOf', 'allOf'])
/** The keywords that hold values, in which order matters. */
const LITERAL = new Set(['const', 'default', 'examples'])

/** The keywords that give each property a set of other properties. */
const DEPENDENCIES = new Set(['dependentRequired', 'dependencies'])
/** The keywords that label an enum's values by position, such as `enumNames` and `x-enum-descriptions`. */
const LABELS = /enum[\w-]{0,16}(?:names|titles|labels|descriptions)$/i

/** The pairs of a value and its label, in an order that the enum's own does not affect. Undefined for another keyword. */
export function labelsByValue(schema: JsonObject, keyword: string): unknown[][] | undefined {
  const [values, labels] = [schema.enum, schema[keyword]]
  if (!Array.isArray(values) || !Array.isArray(labels) || values.length !== labels.length) return undefined
  if (!LABELS.test(keyword)) return undefined
  const pairs = values.map((value, at) => [value, labels[at]]).map((pair) => [canonical(pair), pair] as const)
  return pairs.sort(([a], [b]) => byText(a, b)).map(([, pair]) => pair)
}

/** A schema with its labels and its lists of dependent properties in one order. */
function inOneOrder(schema: unknown, isDependency = false): unknown {
  if (Array.isArray(schema)) return isDependency ? schema.toSorted() : schema.map((item) => inOneOrder(item))
  if (!isObject(schema)) return schema
  const memberOf = (key: string, value: unknown): unknown => {
    if (isDependency) return inOneOrder(value, Array.isArray(value) && value.every((name) => typeof name === 'string'))
    if (LITERAL.has(key) || key === 'enum') return value
    return labelsByValue(schema, key) ?? inOneOrder(value, DEPENDENCIES.has(key) && isObject(value))
  }
  return Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, memberOf(key, value)]))
}

/** Text that is equal for two schemas which differ only in an order without meaning. */
export function schemaText(schema: unknown): string {
  return canonical(inOneOrder(schema), (key) => UNORDERED.has(key))
}

function sameSet(a: unknown[], b: unknown[]): boolean {
  const [own, other] = [new Set(a), new Set(b)]
  return own.size === other.size && a.every((item) => other.has(item))
}

/** Whether an enum that has labels is written otherwise, so that they may stand for other values. */
function mayRelabel(a: unknown, b: unknown): boolean {
  if (!isObject(a) || a.enum === undefined || !isObject(b) || sameJson(a.enum, b.enum)) return false
  return Object.keys(a).some((key) => LABELS.test(key))
}

/**
 * A quick test that spares most schemas the walk: whether two are written alike.
 *
 * @param isUnchangedRef Whether the target of a reference that both hold is the same too. In two whole schemas it is.
 */
export function sameSchema(
  before: unknown,
  after: unknown,
  isUnchangedRef?: (key: string, ref: unknown) => boolean,
): boolean {
  const alike = (a: unknown, b: unknown, key: string): boolean => {
    if (typeof a !== 'object') return a === b && (!isUnchangedRef || !isReference(key) || isUnchangedRef(key, a))
    if (Array.isArray(a) && Array.isArray(b) && SETS.includes(key)) return sameJson(a, b) || sameSet(a, b)
    return (!LITERAL.has(key) || sameJson(a, b)) && sameMembers(a, b, alike) && !mayRelabel(a, b)
  }
  return alike(before, after, '')
}
