import type { Path } from '../../base/json/path.ts'
import { isObject, type JsonObject, objectOf } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { DEFINITION_KEYWORDS, holdsSchemas } from './keywords.ts'

/** A schema object, and where it stands. */
export interface SchemaNode {
  schema: JsonObject
  parent?: SchemaNode
  /** The parent's keyword that holds it. Empty for the root. */
  keyword: string
  /** Its name or index under that keyword. */
  key?: string | number
  /** Schemas between it and the root. */
  depth: number
  inDefinitions: boolean
}

/** One walk of a schema, which all rules share. */
export interface SchemaTree {
  root: SchemaNode
  /** In document order, so a parent comes before its children. */
  nodes: SchemaNode[]
  /** The nodes that use each keyword. */
  byKeyword: Map<string, SchemaNode[]>
  /** Whether the walk left out what is nested past the limit. */
  tooDeep: boolean
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}

/**
 * Walks a schema as a schema: a property named `anyOf` is no keyword, and the contents of `default`, `const`, `enum`
 * and `examples` are data. References are not followed, so each node is visited once.
 */
export function walkSchema(schema: JsonObject): SchemaTree {
  const root: SchemaNode = { schema, keyword: '', depth: 0, inDefinitions: false }
  const tree: SchemaTree = { root, nodes: [], byKeyword: new Map(), tooDeep: false }

  function enter(child: unknown, parent: SchemaNode, keyword: string, key?: string | number): void {
    if (!isObject(child)) return
    const inDefinitions = parent.inDefinitions || DEFINITION_KEYWORDS.has(keyword)
    if (parent.depth >= LIMITS.nesting) tree.tooDeep = true
    else visit({ schema: child, parent, keyword, key, depth: parent.depth + 1, inDefinitions })
  }

  function visit(node: SchemaNode): void {
    tree.nodes.push(node)
    for (const keyword of Object.keys(node.schema)) {
      const value = node.schema[keyword]
      if (value !== undefined) append(tree.byKeyword, keyword, node)
      if (typeof value !== 'object' || value === null) continue
      const holds = holdsSchemas(keyword, value)
      if (holds === 'itself') enter(value, node, keyword)
      if (holds !== 'members') continue
      const keys = Array.isArray(value) ? value.keys() : Object.keys(value)
      for (const key of keys) enter((value as JsonObject)[key], node, keyword, key)
    }
  }

  visit(root)
  return tree
}

export function nodesWith(tree: SchemaTree | undefined, keyword: string): readonly SchemaNode[] {
  return tree?.byKeyword.get(keyword) ?? []
}

/** The path from the schema's root to a node, or to a place inside it. */
export function pathOf(node: SchemaNode, ...inside: Path): Path {
  const reversed: (string | number)[] = []
  for (let at = node; at.parent; at = at.parent) {
    if (at.key !== undefined) reversed.push(at.key)
    reversed.push(at.keyword)
  }
  return [...reversed.reverse(), ...inside]
}

export function declaresType({ type }: JsonObject, name: string): boolean {
  return Array.isArray(type) ? type.includes(name) : type === name
}

export function propertiesOf({ properties }: JsonObject): JsonObject {
  return objectOf(properties)
}
