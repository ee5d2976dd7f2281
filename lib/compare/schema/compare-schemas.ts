import { byText } from '../values.ts'
import { compareBranches, mayOverlap } from './branches.ts'
import { noteEdits, opaqueEdits, textRuleEdits, valueEdits } from './compare-variants.ts'
import { JSON_TYPES, type JsonType } from './keywords.ts'
import type { Delta, Edit, Walk } from './pair.ts'
import { TooComplex } from './reader.ts'
import { typesOf, type Variant, variantsOf } from './variant.ts'

const SAME_VALUE = { path: [], field: '' }

/** The variants of one family. A scalar one with listed values is compared value by value. */
interface Group {
  open: Variant[]
  listed: Map<string, { value: unknown; variant: Variant }>
}

function isOf(family: JsonType): (variant: Variant) => boolean {
  return (variant) => variant.family === family
}

function groupOf(variants: Variant[]): Group {
  const group: Group = { open: [], listed: new Map() }
  for (const variant of variants) {
    if (!variant.values || variant.family === 'object' || variant.family === 'array') group.open.push(variant)
    else for (const [key, value] of variant.values) group.listed.set(key, { value, variant })
  }
  return group
}

/** The listed values of `from` that `to` does not admit. `meet` is told of each two variants that share one. */
function valuesOnlyIn(walk: Walk, from: Group, to: Group, meet: (own: Variant, other: Variant) => void): unknown[] {
  const missing: unknown[] = []
  for (const [key, { value, variant }] of from.listed) {
    walk.budget.spend(to.open.length + 1)
    const holder = to.listed.get(key)?.variant ?? to.open.find((open) => open.withinBounds(value))
    if (holder) meet(variant, holder)
    else missing.push(value)
  }
  return missing
}

/** The listed values, sorted so that the order of an enum makes no difference to a change. */
function listedIn(variants: Variant[]): unknown[] | undefined {
  const listed = variants.filter(({ family }) => family !== 'null').flatMap(({ values }) => [...(values ?? [])])
  if (listed.length === 0) return undefined
  return [...new Map(listed.sort(([a], [b]) => byText(a, b))).values()]
}

function typeEdit(effect: 'narrowed' | 'widened', before: Variant[], after: Variant[]): Edit {
  if (before.length === 0 || after.length === 0) {
    const detail = after.length === 0 ? 'no value is allowed there now' : 'no value was allowed there before'
    return { effect, at: [], before: before.length > 0, after: after.length > 0, detail }
  }
  const shown = (variants: Variant[]): unknown => {
    const types = typesOf(variants)
    return types.length > 1 ? types : types[0]
  }
  return { effect, at: ['type'], before: shown(before), after: shown(after) }
}

function compareUnions(walk: Walk, before: Variant[], after: Variant[]): Delta {
  const delta: Delta = { edits: [], links: [] }
  const shared = JSON_TYPES.filter((family) => before.some(isOf(family)) && after.some(isOf(family)))
  const hasOthers = (variants: Variant[]): boolean => variants.some(({ family }) => !shared.includes(family))
  if (hasOthers(before)) delta.edits.push(typeEdit('narrowed', before, after))
  if (hasOthers(after)) delta.edits.push(typeEdit('widened', before, after))
  if (shared.length === 0 && before[0] && after[0]) delta.edits.push(...noteEdits(before[0].parts, after[0].parts))

  const met = new Map<Variant, Set<Variant>>()
  const meet = (old: Variant, next: Variant): void => {
    if (met.get(old)?.has(next)) return
    met.set(old, (met.get(old) ?? new Set<Variant>()).add(next))
    walk.budget.spend(old.parts.length + next.parts.length)
    // Generators differ in whether the null of an optional value shares its description.
    const notes = old.family === 'null' && shared.length > 1 ? [] : noteEdits(old.parts, next.parts)
    for (const edit of [...notes, ...opaqueEdits(walk, old.parts, next.parts), ...textRuleEdits(old, next)]) {
      delta.edits.push(edit)
    }
  }
  let lost: unknown[] = []
  let gained: unknown[] = []
  for (const family of shared) {
    const [old, next] = [groupOf(before.filter(isOf(family))), groupOf(after.filter(isOf(family)))]
    lost = lost.concat(valuesOnlyIn(walk, old, next, meet))
    gained = gained.concat(valuesOnlyIn(walk, next, old, (own, other) => meet(other, own)))
    const [firstOld, firstNext] = [old.open[0], next.open[0]]
    if (firstOld && firstNext) {
      if (old.open.length + next.open.length > 2) compareBranches(walk, delta, old.open, next.open)
      else delta.links.push({ step: SAME_VALUE, pair: walk.pairOfVariants(firstOld, firstNext) })
    } else if (firstOld || firstNext) {
      const effect = firstOld ? 'narrowed' : 'widened'
      delta.edits.push({ effect, at: ['enum'], before: listedIn(before), after: listedIn(after) })
    }
  }
  if (lost.length + gained.length > 0) delta.edits.push(...valueEdits(lost, gained, listedIn(before), listedIn(after)))
  return delta
}

/** Compares what two lists of schemas admit. What cannot be taken apart is unclassified, if it changed at all. */
export function compareSchemas(walk: Walk, before: readonly unknown[], after: readonly unknown[]): Delta {
  const ifChanged = (at: string[], detail: string): Edit[] =>
    walk.before.fingerprint(before) === walk.after.fingerprint(after)
      ? []
      : [{ effect: 'unclassified', at, before: before.at(-1), after: after.at(-1), detail }]
  try {
    const [was, is] = [walk.before.read(before), walk.after.read(after)]
    const [old, next] = [variantsOf(was, walk.budget), variantsOf(is, walk.budget)]
    const delta = compareUnions(walk, old, next)
    if (mayOverlap(walk.before, was, old) || mayOverlap(walk.after, is, next)) {
      delta.edits.push(...ifChanged(['oneOf'], 'a value may match two branches of its oneOf, which refuses it'))
    }
    return delta
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error
    return { edits: ifChanged([], 'its references and combinators are too involved to follow'), links: [] }
  }
}
