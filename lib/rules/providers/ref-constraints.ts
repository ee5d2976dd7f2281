import { listSome, quote } from '../../base/text.ts'
import { findRecursion } from '../schema/recursion.ts'
import { type Ref, refsOf } from '../schema/refs.ts'
import { nodesWith } from '../schema/walk.ts'
import { type ConstraintChecks, hitAt, ofSchema } from './constraint.ts'
import type { ConstraintParameters } from './parameters.ts'
import { RULES } from './rules.ts'

function troubleWith({ ref, status }: Ref, { allow }: ConstraintParameters['refs']): string | undefined {
  if (allow === 'none') return `The schema refers to ${quote(ref)}.`
  if (status !== 'local') return `The reference ${quote(ref)} leads out of this schema.`
  if (allow === 'under-defs') {
    return ref === '#' || ref.startsWith('#/$defs/')
      ? undefined
      : `The reference ${quote(ref)} does not start with "#/$defs/".`
  }
  if (allow === 'local' || /^#\/\$?defs\/[^/]+$/.test(ref)) return undefined
  return `The reference ${quote(ref)} does not name an entry of "$defs" at the root.`
}

export const REF_CONSTRAINTS = {
  refs: ofSchema(RULES.noRefs, function* (tree, parameters) {
    for (const ref of refsOf(tree)) {
      const trouble = troubleWith(ref, parameters)
      if (trouble) yield hitAt(ref.node, ['$ref'], trouble)
    }
  }),
  'ref-siblings': ofSchema(RULES.noRefs, function* (tree, { keywords }) {
    for (const { node } of refsOf(tree)) {
      const siblings = Object.keys(node.schema).filter((key) => key !== '$ref' && !keywords.includes(key))
      if (siblings.length === 0) continue
      const message = `The reference has ${listSome(siblings.map((key) => quote(key)))} beside it.`
      yield hitAt(node, [], message, 'Move those keywords into the definition, or write the definition in place.')
    }
  }),
  // mcpconform files this under the same rule as references, and users name that rule in their settings.
  'no-any-of': ofSchema(RULES.noRefs, function* (tree) {
    for (const node of nodesWith(tree, 'anyOf')) {
      yield hitAt(node, ['anyOf'], 'The schema uses "anyOf".', 'Give the value one plain schema.')
    }
  }),
  'no-recursion': ofSchema(RULES.noRefs, function* (tree, { requiredOnly = false }) {
    const loop = findRecursion(tree, requiredOnly)
    if (!loop) return
    const how = requiredOnly ? ', through required properties alone' : ''
    yield hitAt(loop.node, ['$ref'], `The reference ${quote(loop.ref)} makes the schema recursive${how}.`)
  }),
} satisfies Partial<ConstraintChecks>
