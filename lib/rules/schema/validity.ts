import type { Path } from '../../base/json/path.ts'
import { isObject, type JsonObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { Dialect } from './dialect.ts'
import { KEYWORDS, type KeywordType } from './keywords.ts'
import { refsOf } from './refs.ts'
import type { SchemaNode, SchemaTree } from './walk.ts'

/** A keyword whose value its dialect does not allow. */
export interface SchemaFault {
  node: SchemaNode
  /** From the node: the keyword, then the member at fault, if it is one member. */
  at: Path
  value: unknown
  /** Continues "must be". */
  expected: string
}

type Mismatch = { key?: string | number; expected: string } | undefined
type TypeCheck = (value: unknown, dialect: Dialect) => Mismatch

const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']
const A_TYPE = `one of ${TYPES.join(', ')}`

function must(holds: boolean, expected: string): Mismatch {
  return holds ? undefined : { expected }
}

function eachMember(members: unknown[] | JsonObject, check: (member: unknown) => Mismatch): Mismatch {
  for (const key of Array.isArray(members) ? members.keys() : Object.keys(members)) {
    const mismatch = check((members as JsonObject)[key])
    if (mismatch) return { key, expected: mismatch.expected }
  }
  return undefined
}

function mapOf(check: TypeCheck): TypeCheck {
  return (value, dialect) =>
    isObject(value) ? eachMember(value, (member) => check(member, dialect)) : { expected: 'an object' }
}

const schema: TypeCheck = (value, dialect) =>
  must(isObject(value) || (typeof value === 'boolean' && dialect !== 'draft-04'), 'a schema')

const schemaList: TypeCheck = (value, dialect) =>
  Array.isArray(value) && value.length > 0
    ? eachMember(value, (member) => schema(member, dialect))
    : { expected: 'a list of one or more schemas' }

const names: TypeCheck = (value, dialect) => {
  if (!Array.isArray(value) || value.some((name) => typeof name !== 'string')) {
    return { expected: 'a list of property names' }
  }
  if (dialect === 'draft-04' && value.length === 0) return { expected: 'a list of one or more property names' }
  return must(new Set(value).size === value.length, 'a list without repeats')
}

const type: TypeCheck = (value) => {
  if (!Array.isArray(value)) return must(TYPES.includes(value as string), A_TYPE)
  return (
    eachMember(value, (member) => must(TYPES.includes(member as string), A_TYPE)) ??
    must(value.length > 0 && new Set(value).size === value.length, 'a list of one or more types without repeats')
  )
}

const boolean: TypeCheck = (value) => must(typeof value === 'boolean', 'true or false')

const anchor: TypeCheck = (value, dialect) => {
  const syntax = dialect === '2019-09' ? /^[A-Za-z][-\w.:]*$/ : /^[A-Za-z_][-\w.]*$/
  return must(typeof value === 'string' && syntax.test(value), 'a plain name that starts with a letter')
}

const TYPE_CHECKS: Record<KeywordType, TypeCheck> = {
  schema,
  'schema-or-boolean': (value) => schema(value, '2020-12'),
  'schema-or-list': (value, dialect) => (Array.isArray(value) ? schemaList : schema)(value, dialect),
  'schema-list': schemaList,
  'schema-map': mapOf(schema),
  dependencies: mapOf((value, dialect) => (Array.isArray(value) ? names : schema)(value, dialect)),
  names,
  'names-map': mapOf(names),
  type,
  array: (value) => must(Array.isArray(value), 'a list'),
  string: (value) => must(typeof value === 'string', 'a string'),
  boolean,
  'boolean-map': mapOf(boolean),
  number: (value) => must(typeof value === 'number', 'a number'),
  positive: (value) => must(typeof value === 'number' && value > 0, 'a number above 0'),
  count: (value) => must(Number.isInteger(value) && (value as number) >= 0, 'a whole number, 0 or more'),
  id: (value) => must(typeof value === 'string' && !/#./s.test(value), 'a URI without a fragment'),
  anchor,
}

/** In draft-04, `exclusiveMinimum` is a flag that changes `minimum`, so it cannot stand alone. */
function flagWithoutBound(node: JsonObject, keyword: string, dialect: Dialect): Mismatch {
  if (dialect !== 'draft-04' || !keyword.startsWith('exclusive')) return undefined
  const bound = keyword === 'exclusiveMinimum' ? 'minimum' : 'maximum'
  return must(bound in node, `used together with ${bound}`)
}

/** The nodes that are schemas in this dialect: under its own keywords, or named by a reference. */
function nodesIn(tree: SchemaTree, dialect: Dialect): SchemaNode[] {
  const keywordTypes = KEYWORDS[dialect]
  const isForeign = ({ parent, keyword, key }: SchemaNode): boolean =>
    parent !== undefined &&
    (!keywordTypes.has(keyword) || (keywordTypes.get(keyword) === 'schema' && key !== undefined))
  if (!tree.nodes.some(isForeign)) return tree.nodes

  const referenced = new Set(refsOf(tree).map(({ target }) => target))
  const live = new Set([tree.root])
  for (const node of tree.nodes) {
    if (referenced.has(node) || (node.parent && live.has(node.parent) && !isForeign(node))) live.add(node)
  }
  return [...live]
}

/** What the dialect's meta-schema would refuse: at most one fault for each keyword of each node. */
export function findFaults(tree: SchemaTree, dialect: Dialect): SchemaFault[] {
  const keywordTypes = KEYWORDS[dialect]
  const faults: SchemaFault[] = []
  for (const node of nodesIn(tree, dialect)) {
    for (const keyword of Object.keys(node.schema)) {
      const keywordType = keywordTypes.get(keyword)
      const value = node.schema[keyword]
      if (!keywordType || value === undefined) continue
      const mismatch = TYPE_CHECKS[keywordType](value, dialect) ?? flagWithoutBound(node.schema, keyword, dialect)
      if (!mismatch) continue
      const { key, expected } = mismatch
      if (key === undefined) faults.push({ node, at: [keyword], value, expected })
      else faults.push({ node, at: [keyword, key], value: (value as JsonObject)[key], expected })
    }
  }
  return faults
}

/** The faults in the first dialect that the others share, for a schema whose dialect is not settled. */
export function findCommonFaults(tree: SchemaTree, first: Dialect, ...others: Dialect[]): SchemaFault[] {
  let faults = findFaults(tree, first)
  for (const dialect of others) {
    if (faults.length === 0) break
    const keywords = new Map<SchemaNode, Set<unknown>>()
    for (const { node, at } of findFaults(tree, dialect))
      keywords.set(node, (keywords.get(node) ?? new Set()).add(at[0]))
    faults = faults.filter(({ node, at }) => keywords.get(node)?.has(at[0]))
  }
  return faults
}

/** A value from the input, in a few words for a message. Containers are not printed, since they may be of any size or depth. */
export function brief(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list'
  if (value === undefined) return 'missing'
  return isObject(value) ? 'an object' : quote(value)
}

/** `"minimum" is "3", but in JSON Schema 2020-12 it must be a number.` */
export function describeFault({ at: [keyword, key], value, expected }: SchemaFault, dialect?: Dialect): string {
  const subject = key === undefined ? quote(keyword) : `Entry ${quote(key)} of ${quote(keyword)}`
  return `${subject} is ${brief(value)}, but in JSON Schema${dialect ? ` ${dialect}` : ''} it must be ${expected}.`
}

/** What to do about the mistakes that generators often make. */
export function fixForFault({ at: [keyword, key], value }: SchemaFault): string | undefined {
  if (key !== undefined) return undefined
  if (keyword === 'items' && Array.isArray(value)) {
    return 'Write a tuple with "prefixItems" and no draft-07 label, or give "items" one schema for all elements.'
  }
  if (typeof value === 'boolean' && (keyword === 'exclusiveMinimum' || keyword === 'exclusiveMaximum')) {
    return `Give the bound itself, as in "${keyword}": 0. The true-or-false form ended with draft-04.`
  }
  if (keyword === 'required' && typeof value === 'boolean') {
    return 'Remove it, and name the required properties in a "required" list on the object that holds them.'
  }
  if (keyword === 'properties' && Array.isArray(value) && value.length === 0) {
    return 'Write {}. PHP encodes an empty array as [], so cast it to an object.'
  }
  return undefined
}
