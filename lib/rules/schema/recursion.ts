import { stringsOf } from '../../base/json/value.ts'
import { DEFINITION_KEYWORDS } from './keywords.ts'
import { type Ref, refsOf } from './refs.ts'
import { append, declaresType, type SchemaNode, type SchemaTree } from './walk.ts'

/** Whether every value that the parent accepts must hold a value for this child. */
function isUnavoidable(node: SchemaNode, parent: SchemaNode, required: Map<SchemaNode, Set<string>>): boolean {
  if (node.schema.nullable === true || declaresType(node.schema, 'null')) return false
  const { minItems } = parent.schema
  if (node.keyword === 'items') return typeof minItems === 'number' && minItems > 0
  if (node.keyword !== 'properties') return node.keyword === 'allOf'
  const names = required.get(parent) ?? new Set(stringsOf(parent.schema.required))
  required.set(parent, names)
  return names.has(node.key as string)
}

function edgesOf(tree: SchemaTree, requiredOnly: boolean): Map<SchemaNode, SchemaNode[]> {
  const edges = new Map<SchemaNode, SchemaNode[]>()
  const required = new Map<SchemaNode, Set<string>>()
  for (const node of tree.nodes) {
    if (!node.parent || DEFINITION_KEYWORDS.has(node.keyword)) continue
    if (!requiredOnly || isUnavoidable(node, node.parent, required)) append(edges, node.parent, node)
  }
  for (const { node, target } of refsOf(tree)) if (target) append(edges, node, target)
  return edges
}

/** A reference that closes a loop. With `requiredOnly`, a loop that no optional property or empty list can end. */
export function findRecursion(tree: SchemaTree, requiredOnly: boolean): Ref | undefined {
  const refs = new Map(refsOf(tree).map((ref) => [ref.node, ref]))
  if (refs.size === 0) return undefined
  const edges = edgesOf(tree, requiredOnly)
  const entered = new Set<SchemaNode>()
  const finished = new Set<SchemaNode>()

  // A chain of references can be as long as the input, so the search keeps its own stack.
  for (const start of tree.nodes) {
    const trail = [start]
    for (let node = trail.at(-1); node; node = trail.at(-1)) {
      entered.add(node)
      const next = edges.get(node)?.pop()
      if (!next) finished.add(trail.pop() as SchemaNode)
      else if (!entered.has(next)) trail.push(next)
      else if (!finished.has(next)) return refs.get(trail.findLast((step) => refs.has(step)) as SchemaNode)
    }
  }
  return undefined
}
