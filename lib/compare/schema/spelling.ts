import { canonical, sameJson, sameMembers } from '../values.ts'
import { isReference } from './keywords.ts'

const SETS = ['required', 'enum', 'type']
const UNORDERED = new Set([...SETS, 'anyOf', 'oneOf', 'allOf'])
/** These hold values, in which every order counts. */
const LITERAL = new Set(['const', 'default', 'examples'])

/** Text that is equal for two schemas which differ only in an order without meaning. */
export function schemaText(schema: unknown): string {
  return canonical(schema, (key) => UNORDERED.has(key))
}

function sameSet(a: unknown[], b: unknown[]): boolean {
  const [own, other] = [new Set(a), new Set(b)]
  return own.size === other.size && a.every((item) => other.has(item))
}

function alike(a: unknown, b: unknown, key: string, next: typeof sameSchema): boolean {
  if (typeof a !== 'object') return a === b
  if (Array.isArray(a) && Array.isArray(b) && SETS.includes(key)) return sameJson(a, b) || sameSet(a, b)
  return (!LITERAL.has(key) || sameJson(a, b)) && sameMembers(a, b, next)
}

/** A quick test that spares most schemas the walk: whether two whole schemas are written alike. */
export function sameSchema(a: unknown, b: unknown, key = ''): boolean {
  return alike(a, b, key, sameSchema)
}

/** The same for two parts of schemas. One with a reference fails it, since its target may have changed. */
export function sameSubschema(a: unknown, b: unknown, key = ''): boolean {
  return !isReference(key) && alike(a, b, key, sameSubschema)
}
