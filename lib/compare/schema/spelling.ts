import { sameJson, sameMembers } from '../../base/json/equal.ts'
import { canonical } from '../values.ts'
import { isReference } from './keywords.ts'

const SETS = ['required', 'enum', 'type']
const UNORDERED = new Set([...SETS, 'anyOf', 'oneOf', 'allOf'])
/** The keywords that hold values, in which order matters. */
const LITERAL = new Set(['const', 'default', 'examples'])

/** Text that is equal for two schemas which differ only in an order without meaning. */
export function schemaText(schema: unknown): string {
  return canonical(schema, (key) => UNORDERED.has(key))
}

function sameSet(a: unknown[], b: unknown[]): boolean {
  const [own, other] = [new Set(a), new Set(b)]
  return own.size === other.size && a.every((item) => other.has(item))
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
    return (!LITERAL.has(key) || sameJson(a, b)) && sameMembers(a, b, alike)
  }
  return alike(before, after, '')
}
