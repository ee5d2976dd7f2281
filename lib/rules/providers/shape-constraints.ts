import { isObject, type JsonObject, objectsOf } from '../../base/json/value.ts'
import { listSome, quote, visible } from '../../base/text.ts'
import { IN_PLACE_KEYWORDS } from '../schema/keywords.ts'
import { declaresType, nodesWith, propertiesOf, type SchemaNode } from '../schema/walk.ts'
import { conflictIn } from './all-of.ts'
import { type ConstraintChecks, hitAt, ofKeyword, ofSchema, optionalNames } from './constraint.ts'
import { matchesName } from './name-pattern.ts'
import { RULES } from './rules.ts'

const TYPE_OR_BRANCHES = ['type', '$ref', 'anyOf', 'oneOf', 'allOf']
/** Keywords that give a node its type, or that stand in for one. */
const TYPING_KEYWORDS = [...TYPE_OR_BRANCHES, 'ref', 'const']

function labelOf({ keyword, key, parent }: SchemaNode): string {
  if (!parent) return 'The root schema'
  if (typeof key === 'string') return `The schema of ${quote(key)}`
  return key === undefined ? `The schema under "${keyword}"` : `Branch ${key} of "${keyword}"`
}

function describesObject({ schema, keyword }: SchemaNode): boolean {
  if (schema.type !== undefined) return declaresType(schema, 'object')
  return isObject(schema.properties) && !IN_PLACE_KEYWORDS.has(keyword)
}

const PLAIN_NESTING = ['properties', 'additionalProperties', 'items', 'anyOf', '$defs']

/** Moonshot's validator drops any other keyword, such as `oneOf`, with all that it holds. */
function isPlainlyNested({ parent, keyword }: SchemaNode): boolean {
  return !parent || (PLAIN_NESTING.includes(keyword) && isPlainlyNested(parent))
}

function present(schema: JsonObject, keywords: string[]): string | undefined {
  return keywords.find((keyword) => schema[keyword] !== undefined)
}

/** Constraints on how objects, arrays and combinators are written. */
export const SHAPE_CONSTRAINTS = {
  'root-properties': ofSchema(RULES.rootProperties, function* ({ root }) {
    if (root.schema.type !== 'object' || root.schema.properties !== undefined) return
    yield hitAt(root, [], 'The root schema has no "properties".')
  }),
  'property-names': ofSchema(RULES.propertyName, function* ({ root }, pattern) {
    for (const key of Object.keys(propertiesOf(root.schema))) {
      if (matchesName(pattern, key)) continue
      yield hitAt(root, ['properties', key], `The parameter ${quote(key)} does not match ${visible(pattern.pattern)}.`)
    }
  }),
  'array-items': ofSchema(RULES.arrayItems, function* (tree, { plainOnly }) {
    for (const node of nodesWith(tree, 'type')) {
      if (!node.parent || node.schema.items !== undefined || !declaresType(node.schema, 'array')) continue
      if (plainOnly && (node.inDefinitions || node.schema.type !== 'array')) continue
      yield hitAt(node, [], `${labelOf(node)} is an array without "items".`)
    }
  }),
  'no-tuples': ofKeyword(RULES.arrayItems, 'items', ({ schema }) => {
    return Array.isArray(schema.items) && '"items" is a list of schemas, a tuple.'
  }),
  'single-type': ofKeyword(RULES.type, 'type', (node) => {
    return Array.isArray(node.schema.type) && `${labelOf(node)} has a list of types.`
  }),
  'typed-nodes': ofSchema(RULES.type, function* ({ nodes }) {
    for (const node of nodes) {
      if (node.parent && !present(node.schema, TYPING_KEYWORDS))
        yield hitAt(node, [], `${labelOf(node)} has no "type".`)
      if (typeof node.schema.items === 'boolean')
        yield hitAt(node, ['items'], 'The schema under "items" has no "type".')
      for (const [key, schema] of Object.entries(propertiesOf(node.schema))) {
        if (typeof schema === 'boolean')
          yield hitAt(node, ['properties', key], `The schema of ${quote(key)} has no "type".`)
      }
    }
  }),
  'typed-properties': ofSchema(RULES.type, function* (tree) {
    for (const node of nodesWith(tree, 'properties').filter(isPlainlyNested)) {
      for (const [key, schema] of Object.entries(propertiesOf(node.schema))) {
        // An empty schema says "any value" on purpose.
        if (isObject(schema) && (Object.keys(schema).length === 0 || present(schema, TYPE_OR_BRANCHES))) continue
        yield hitAt(node, ['properties', key], `The schema of ${quote(key)} has no "type".`)
      }
    }
  }),
  'object-keywords': ofSchema(RULES.unsupportedKeyword, function* (tree) {
    for (const keyword of ['properties', 'required']) {
      for (const node of nodesWith(tree, keyword)) {
        const { type, [keyword]: value } = node.schema
        // Protocol Buffers cannot tell an empty list or map from an absent one.
        if (typeof type !== 'string' || type === 'object' || Object.keys(value ?? {}).length === 0) continue
        const message = `${labelOf(node)} has "${keyword}", but its type is ${quote(type)}, not "object".`
        const fix =
          type === 'array' ? `Move "${keyword}" into "items".` : `Remove "${keyword}", or make the type "object".`
        yield hitAt(node, [keyword], message, fix)
      }
    }
  }),
  'closed-objects': ofSchema(RULES.additionalProperties, function* ({ nodes }) {
    for (const node of nodes) {
      const { additionalProperties } = node.schema
      if (additionalProperties === false || (additionalProperties === undefined && !describesObject(node))) continue
      const inside = additionalProperties === undefined ? [] : ['additionalProperties']
      yield hitAt(node, inside, `${labelOf(node)} does not set "additionalProperties" to false.`)
    }
  }),
  'all-required': ofSchema(RULES.allRequired, function* (tree) {
    for (const node of nodesWith(tree, 'properties')) {
      const optional = optionalNames(node.schema)
      if (optional.length === 0) continue
      yield hitAt(node, ['required'], `"required" leaves out ${listSome(optional.map((key) => quote(key)))}.`)
    }
  }),
  'lone-any-of': ofKeyword(RULES.combinator, 'anyOf', ({ schema }) => {
    const beside = present(schema, ['type', 'properties'])
    return beside && `"anyOf" stands beside "${beside}".`
  }),
  'simple-all-of': ofKeyword(RULES.combinator, 'allOf', ({ schema }) => {
    const branches = objectsOf(schema.allOf)
    if (branches.length < 2) return undefined
    const nested = branches.map((branch) => present(branch, ['$ref', 'anyOf', 'allOf'])).find(Boolean)
    const trouble = nested ? `has several branches, and one holds "${nested}"` : conflictIn(branches)
    return trouble && `"allOf" ${trouble}.`
  }),
} satisfies Partial<ConstraintChecks>
