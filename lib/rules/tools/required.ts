import { isObject, listOf, stringsOf } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { defineRules, type Hit } from '../../model/rule.ts'
import { DEFINITION_KEYWORDS, IN_PLACE_KEYWORDS } from '../schema/keywords.ts'
import { refsOf } from '../schema/refs.ts'
import { nodesWith, pathOf, propertiesOf, type SchemaNode, type SchemaTree } from '../schema/walk.ts'
import type { SchemaField, ToolSubject } from './subject.ts'

/** The properties of one value, gathered from every schema that applies to it through combinators and references. */
interface Scope {
  names: Set<string>
  /** Some properties are described without being named. */
  open: boolean
}

/** Union-find, so that shared and circular references cost nothing extra. Gives each node its group's leader. */
function groupByValue(tree: SchemaTree): (node: SchemaNode) => SchemaNode {
  const links = new Map<SchemaNode, SchemaNode>()
  function leaderOf(node: SchemaNode): SchemaNode {
    let at = node
    for (let next = links.get(at); next; next = links.get(at)) {
      const skip = links.get(next) ?? next
      links.set(at, skip)
      at = skip
    }
    return at
  }
  function join(a: SchemaNode, b: SchemaNode): void {
    if (leaderOf(a) !== leaderOf(b)) links.set(leaderOf(a), leaderOf(b))
  }
  for (const node of tree.nodes) if (node.parent && IN_PLACE_KEYWORDS.has(node.keyword)) join(node, node.parent)
  for (const { node, target } of refsOf(tree)) if (target) join(node, target)
  return leaderOf
}

function scopesOf(tree: SchemaTree): (node: SchemaNode) => Scope {
  const leaderOf = groupByValue(tree)
  const scopes = new Map<SchemaNode, Scope>()
  function scopeOf(node: SchemaNode): Scope {
    const scope = scopes.get(leaderOf(node)) ?? { names: new Set(), open: false }
    scopes.set(leaderOf(node), scope)
    return scope
  }
  for (const node of tree.nodes) {
    const scope = scopeOf(node)
    const { properties = {}, patternProperties, additionalProperties, $dynamicRef } = node.schema
    for (const name of Object.keys(propertiesOf(node.schema))) scope.names.add(name)
    if (!isObject(properties) || patternProperties || isObject(additionalProperties) || $dynamicRef) scope.open = true
  }
  for (const { node, target } of refsOf(tree)) if (!target) scopeOf(node).open = true
  return scopeOf
}

/** Whether the node only adds to a nested object that is described elsewhere, as under `then.properties`. */
function isRefinement(node: SchemaNode): boolean {
  let stepped = false
  for (let at = node; at.parent && !DEFINITION_KEYWORDS.has(at.keyword); at = at.parent) {
    if (!IN_PLACE_KEYWORDS.has(at.keyword)) stepped = true
    else if (at.keyword === 'not') return true
    else if (stepped && (node.schema.type === undefined || at.keyword === 'allOf')) return true
  }
  return false
}

function* unknownRequired(field: SchemaField, tree: SchemaTree): Iterable<Hit> {
  let scopeOf: ((node: SchemaNode) => Scope) | undefined
  for (const node of nodesWith(tree, 'required')) {
    const undeclared = stringsOf(node.schema.required).filter((name) => !Object.hasOwn(propertiesOf(node.schema), name))
    if (undeclared.length === 0 || isRefinement(node)) continue
    // A result may be one of several kinds, and a branch may tell its kind by the required names alone.
    if (field === 'outputSchema' && IN_PLACE_KEYWORDS.has(node.keyword) && !node.schema.properties) continue
    scopeOf ??= scopesOf(tree)
    const { names, open } = scopeOf(node)
    // A nested object that names no property at all is free-form on purpose.
    if (open || (names.size === 0 && node.parent)) continue
    const unknown = undeclared.filter((name) => !names.has(name))
    if (unknown.length === 0) continue
    const effect =
      node.schema.additionalProperties === false
        ? 'No other property is allowed, so no value can pass.'
        : 'A model cannot know what belongs there, and some hosts drop the name.'
    const message = `"required" names ${listSome(unknown.map((name) => quote(name)))}, which "properties" does not describe. ${effect}`
    yield { path: [field, ...pathOf(node, 'required', listOf(node.schema.required).indexOf(unknown[0]))], message }
  }
}

export const REQUIRED_RULES = defineRules(
  { family: 'tool' },
  {
    requiredReferencesProperties: {
      code: 'tool/required-references-properties',
      severity: 'warning',
      title: 'A required property is not described',
      source: 'https://json-schema.org/understanding-json-schema/reference/object#required',
      fix: 'Describe the property under "properties", correct its spelling, or take it out of "required".',
      *check({ schemas }: ToolSubject) {
        for (const [field, tree] of schemas) yield* unknownRequired(field, tree)
      },
    },
  },
)
