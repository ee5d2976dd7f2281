import { groupBy } from '../../base/collections.ts'
import { byText, sortedUnion } from '../values.ts'
import type { Delta, Edit, Effect, Walk } from './pair.ts'
import type { SchemaReader, SchemaUnion } from './reader.ts'
import { schemaText } from './spelling.ts'
import { declaredNames, propertySchemas, requiredNames, type Variant, variantsOf } from './variant.ts'

/** A variant of a union, with what tells it from the others. */
interface Branch {
  variant: Variant
  /** Such as `kind="circle"`, or empty. */
  tag: string
  label: string
  text: string
}

const MAY_REFUSE: readonly Effect[] = ['narrowed', 'unclassified', 'removed', 'required', 'added-required']
const MAY_ADMIT: readonly Effect[] = ['widened', 'unclassified', 'removed', 'optional', 'added', 'added-required']

/** Two branches that alone share one of these are the same branch. */
const IDENTITIES: readonly ((branch: Branch) => string)[] = [
  ({ text }) => text,
  ({ label }) => label,
  ({ label, variant }) => `${label} ${sortedUnion(declaredNames(variant))}`,
]

/** The values that a property is limited to, as canonical text. */
function tagValues(reader: SchemaReader, variant: Variant, name: string): string[] | undefined {
  const variants = variantsOf(reader.read(propertySchemas(variant, name)), reader.budget)
  if (variants.length === 0 || !variants.every(({ values }) => values)) return undefined
  return variants.flatMap(({ values }) => [...(values?.keys() ?? [])])
}

/** A property of all these objects whose values tell each from every other. */
function discriminatorOf(
  reader: SchemaReader,
  variants: readonly Variant[],
  mustBeRequired: boolean,
): string | undefined {
  const [first] = variants
  if (first?.family !== 'object') return undefined
  const nameSets = variants.map(mustBeRequired ? requiredNames : declaredNames)
  return sortedUnion(declaredNames(first)).find((name) => {
    if (!nameSets.every((names) => names.has(name))) return false
    const lists = variants.map((variant) => tagValues(reader, variant, name))
    const all = lists.flat()
    return lists.every(Boolean) && new Set(all).size === all.length
  })
}

function areDisjoint(reader: SchemaReader, variants: Variant[]): boolean {
  const open = variants.filter(({ values }) => !values)
  if (variants.length < 2 || discriminatorOf(reader, variants, true) !== undefined) return true
  const listed = variants.flatMap(({ values }) => [...(values ?? [])])
  if (open.length > 1 || new Map(listed).size < listed.length) return false
  return open.every((variant) => !listed.some(([, value]) => variant.withinBounds(value)))
}

/** Whether a value may match two branches of a `oneOf`, which then refuses it. */
export function mayOverlap(reader: SchemaReader, reading: SchemaUnion, variants: Variant[]): boolean {
  if (!reading.exclusive) return false
  const families = [...groupBy(variants, ({ family }) => family).values()]
  return reading.repeated || !families.every((family) => areDisjoint(reader, family))
}

function branchesOf(walk: Walk, reader: SchemaReader, variants: Variant[], tagName: string | undefined): Branch[] {
  const branches = variants.map((variant) => {
    const values = tagName === undefined ? undefined : tagValues(reader, variant, tagName)
    const tag = values ? `${tagName}=${values.sort().join()}` : ''
    // A part that holds the whole union says nothing about one branch.
    const own = variant.parts.filter((part) => !part.anyOf && !part.oneOf)
    const text = schemaText({ allOf: own })
    walk.budget.spend(text.length >> 4)
    return { variant, tag, label: tag || sortedUnion(requiredNames(variant)).join(), text }
  })
  return branches.sort((a, b) => byText(a.label, b.label) || byText(a.text, b.text))
}

/** The branch that shares the most properties, if any can be the same branch after an edit. */
function mostAlike(walk: Walk, branch: Branch, candidates: Iterable<Branch>): Branch | undefined {
  const names = declaredNames(branch.variant)
  let best: { other: Branch; shared: number } | undefined
  for (const other of candidates) {
    const theirs = [...declaredNames(other.variant)]
    walk.budget.spend(theirs.length + 1)
    const shared = theirs.filter((name) => names.has(name)).length
    const isOther = (branch.tag !== '' && other.tag !== '') || (shared === 0 && names.size > 0 && theirs.length > 0)
    if (!isOther && (!best || shared > best.shared)) best = { other, shared }
  }
  return best?.other
}

/** Pairs the variants of one family across two unions, whatever their order, and reports those left over. */
export function compareBranches(walk: Walk, delta: Delta, before: Variant[], after: Variant[]): void {
  const tagName =
    before.length > 1 ? discriminatorOf(walk.before, before, false) : discriminatorOf(walk.after, after, false)
  const [was, is] = [branchesOf(walk, walk.before, before, tagName), branchesOf(walk, walk.after, after, tagName)]
  const [gone, come] = [new Set(was), new Set(is)]
  const pair = (old: Branch, next: Branch | undefined): void => {
    if (!next) return
    gone.delete(old)
    come.delete(next)
    const step = old.tag ? { path: ['anyOf', old.tag], field: `(${old.tag})` } : { path: [], field: '' }
    delta.links.push({ step, pair: walk.pairOfVariants(old.variant, next.variant) })
  }
  const isFreeOf = (old: Branch, next: Branch, effects: readonly Effect[]): boolean => {
    walk.budget.spend(1)
    const isOther = old.tag !== '' && next.tag !== '' && !old.tag.includes(',') && !next.tag.includes(',')
    return !(isOther && old.tag !== next.tag) && walk.isFreeOf(walk.pairOfVariants(old.variant, next.variant), effects)
  }

  for (const keyOf of IDENTITIES) {
    const candidates = groupBy(come, keyOf)
    for (const [key, [old, ...twins]] of groupBy(gone, keyOf)) {
      if (old && twins.length === 0 && candidates.get(key)?.length === 1) pair(old, candidates.get(key)?.[0])
    }
  }
  for (const effects of [[...MAY_REFUSE, ...MAY_ADMIT], MAY_REFUSE]) {
    for (const old of gone) {
      const match = [...come].find((next) => isFreeOf(old, next, effects))
      pair(old, match)
    }
  }
  for (const old of gone) if (is.some((next) => isFreeOf(old, next, MAY_REFUSE))) gone.delete(old)
  for (const old of gone) pair(old, mostAlike(walk, old, come))
  for (const next of come) if (was.some((old) => isFreeOf(old, next, MAY_ADMIT))) come.delete(next)

  for (const branch of gone) delta.edits.push(leftoverEdit(branch, 'lost'))
  for (const branch of come) delta.edits.push(leftoverEdit(branch, 'gained'))
}

function leftoverEdit({ variant: { family, parts }, label }: Branch, verb: 'lost' | 'gained'): Edit {
  const at = ['anyOf', label || family]
  const detail = `it ${verb} the ${family} alternative${label && ` with ${label}`}`
  return verb === 'lost'
    ? { effect: 'narrowed', at, before: parts.at(-1), after: undefined, detail }
    : { effect: 'widened', at, before: undefined, after: parts.at(-1), detail }
}
