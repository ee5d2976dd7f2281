import { resolveLocalRef } from '../../base/json/path.ts'
import { isObject } from '../../base/json/value.ts'
import { dialectOfUri } from './dialect.ts'
import { nodesWith, type SchemaNode, type SchemaTree } from './walk.ts'

export interface Ref {
  node: SchemaNode
  ref: string
  /** `meta`: a JSON Schema meta-schema, which validators carry with them. */
  status: 'local' | 'dangling' | 'external' | 'meta'
  /** Absent for a boolean schema, and for one that stands under no schema keyword. */
  target?: SchemaNode
}

/** The root, or a subschema with an `$id` of its own. References and anchors are relative to it. */
interface Resource {
  node: SchemaNode
  uri: string
  anchors: Map<string, SchemaNode>
}

const NO_BASE = 'schema://tool/'
const MAX_URI_LENGTH = 2048

function absolute(uri: string, base: string): string | undefined {
  try {
    const { href } = new URL(uri, base)
    return href.length > MAX_URI_LENGTH ? undefined : href
  } catch {
    return undefined
  }
}

function splitFragment(uri: string): [string, string] {
  const at = uri.indexOf('#')
  return at === -1 ? [uri, ''] : [uri.slice(0, at), uri.slice(at + 1)]
}

function indexResources({ root, nodes }: SchemaTree): Map<SchemaNode, Resource> {
  const outermost: Resource = { node: root, uri: NO_BASE, anchors: new Map() }
  const resources = new Map<SchemaNode, Resource>()
  for (const node of nodes) {
    const { $id, id, $anchor, $dynamicAnchor } = node.schema
    const identifier = $id ?? id
    const [address, fragment] = splitFragment(typeof identifier === 'string' ? identifier : '')
    const enclosing = (node.parent && resources.get(node.parent)) ?? outermost
    const uri = address && absolute(address, enclosing.uri)
    const resource: Resource = uri ? { node, uri, anchors: new Map() } : enclosing
    resources.set(node, resource)
    for (const anchor of [fragment, $anchor, $dynamicAnchor]) {
      if (anchor && typeof anchor === 'string') resource.anchors.set(anchor, node)
    }
  }
  return resources
}

function lookUp({ node, anchors }: Resource, fragment: string): unknown {
  const isPointer = fragment === '' || fragment.startsWith('/')
  return isPointer ? resolveLocalRef(node.schema, `#${fragment}`) : anchors.get(fragment)?.schema
}

function resolveAll(tree: SchemaTree): Ref[] {
  const resources = indexResources(tree)
  const byUri = new Map([...resources.values()].map((resource) => [resource.uri, resource]))
  const bySchema = new Map<unknown, SchemaNode>(tree.nodes.map((node) => [node.schema, node]))
  const outermost = resources.get(tree.root) as Resource

  function resolve(node: SchemaNode, ref: string): Ref {
    const [address, fragment] = splitFragment(ref)
    const own = resources.get(node) as Resource
    const uri = address ? absolute(address, own.uri) : own.uri
    const resource = address ? byUri.get(uri ?? '') : own
    if (!resource) {
      if (dialectOfUri(address)) return { node, ref, status: 'meta' }
      return { node, ref, status: uri && !uri.startsWith(NO_BASE) ? 'external' : 'dangling' }
    }
    // Generators put an $id on subschemas and still point from the root, and many readers let them.
    const found = lookUp(resource, fragment) ?? (address ? undefined : lookUp(outermost, fragment))
    const isSchema = isObject(found) || typeof found === 'boolean'
    return { node, ref, status: isSchema ? 'local' : 'dangling', target: bySchema.get(found) }
  }

  return nodesWith(tree, '$ref').flatMap((node) =>
    typeof node.schema.$ref === 'string' ? [resolve(node, node.schema.$ref)] : [],
  )
}

const resolved = new WeakMap<SchemaTree, Ref[]>()

/** Every `$ref` of a schema, with what it names. Nothing is fetched. */
export function refsOf(tree: SchemaTree): readonly Ref[] {
  if (!tree.byKeyword.has('$ref')) return []
  const refs = resolved.get(tree) ?? resolveAll(tree)
  resolved.set(tree, refs)
  return refs
}
