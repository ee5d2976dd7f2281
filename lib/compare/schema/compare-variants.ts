import { groupBy } from '../../base/collections.ts'
import { sameJson } from '../../base/json/equal.ts'
import { isMultipleOf } from '../../base/json/multiple.ts'
import { isObject } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { canonical, sortedUnion } from '../values.ts'
import { isOpaque, keywordsOf, NOTES } from './keywords.ts'
import type { Delta, Edit, Effect, Walk } from './pair.ts'
import type { Conjunction, SchemaReader } from './reader.ts'
import { labelsByValue } from './spelling.ts'
import {
  BOUNDS,
  type Bound,
  type BoundKeyword,
  boundOf,
  declaredNames,
  propertySchemas,
  requiredNames,
  schemasOfItem,
  tightness,
  tupleLength,
  typesOf,
  type Variant,
} from './variant.ts'

const ANY_NAME = { type: 'string' }

/** A keyword that several parts give is shown as a list. */
function shown(values: readonly unknown[]): unknown {
  return values.length > 1 ? values : values[0]
}

function edit(effect: Effect, keyword: string, before: unknown, after: unknown): Edit {
  return { effect, at: [keyword], before, after }
}

/** The edits for values that a schema no longer admits, and for those that it newly does. */
export function valueEdits(lost: unknown[], gained: unknown[], before: unknown, after: unknown): Edit[] {
  const listed = (verb: string, values: unknown[]): string[] =>
    values.length > 0 ? [`${verb} ${listSome(values.map((value) => quote(value, 40)).sort())}`] : []
  const detail = [...listed('lost', lost), ...listed('gained', gained)].join(' and ')
  const effects = [
    ...(lost.length > 0 ? ['narrowed' as const] : []),
    ...(gained.length > 0 ? ['widened' as const] : []),
  ]
  return effects.map((effect) => ({ ...edit(effect, 'enum', before, after), detail: `it ${detail}` }))
}

function notesOf(parts: Conjunction, keyword: string): unknown {
  const notes = parts.map((part) => part[keyword]).filter((note) => note !== undefined)
  if (keyword !== 'description' && keyword !== 'title') return shown(notes)
  const texts = notes.filter(Boolean).map((note) => (typeof note === 'string' ? note : canonical(note)))
  return sortedUnion(texts).join('\n') || undefined
}

/** The edit to a keyword's value, if there is one. Labels are compared by the values that they stand for. */
function changedNote(keyword: string, before: Conjunction, after: Conjunction): Edit[] {
  const [was, is] = [notesOf(before, keyword), notesOf(after, keyword)]
  const [wasLabelled, isLabelled] = [before, after].map((parts) =>
    parts.flatMap((part) => labelsByValue(part, keyword) ?? []),
  )
  if (!wasLabelled?.length || !isLabelled?.length) return sameJson(was, is) ? [] : [edit('note', keyword, was, is)]
  if (sameJson(wasLabelled, isLabelled)) return []
  return [sameJson(was, is) ? edit('note', keyword, wasLabelled, isLabelled) : edit('note', keyword, was, is)]
}

export function noteEdits(before: Conjunction, after: Conjunction): Edit[] {
  const keywords = [...before, ...after].flatMap((part) => Object.keys(part).filter((key) => NOTES.has(key)))
  return sortedUnion(keywords).flatMap((keyword) => changedNote(keyword, before, after))
}

interface Opaque {
  keyword: string
  value: unknown
  fingerprint: string
}

function opaqueKeywords(reader: SchemaReader, parts: Conjunction): Map<string, Opaque[]> {
  const found = parts.flatMap((part) => {
    const resolves = reader.targetOf(part) !== undefined
    const keywords = Object.keys(part).filter((key) => isOpaque(key, part[key], resolves))
    return keywords.map((keyword) => {
      // What `unevaluatedProperties` and `unevaluatedItems` admit depends on every keyword beside them.
      const meaning = keyword.startsWith('unevaluated')
        ? part
        : { [keyword]: labelsByValue(part, keyword) ?? part[keyword] }
      return { keyword, value: part[keyword], fingerprint: reader.fingerprint(meaning) }
    })
  })
  return groupBy(found, ({ keyword }) => keyword)
}

export function opaqueEdits(walk: Walk, before: Conjunction, after: Conjunction): Edit[] {
  const [was, is] = [opaqueKeywords(walk.before, before), opaqueKeywords(walk.after, after)]
  const meaning = (uses: Opaque[] = []): string => sortedUnion(uses.map(({ fingerprint }) => fingerprint)).join()
  const values = (uses: Opaque[] = []): unknown => shown(uses.map(({ value }) => value))
  return sortedUnion(was.keys(), is.keys())
    .filter((keyword) => meaning(was.get(keyword)) !== meaning(is.get(keyword)))
    .map((keyword) => edit('unclassified', keyword, values(was.get(keyword)), values(is.get(keyword))))
}

/** A pattern or a format can be seen to come or go, but not to be looser than another. */
export function textRuleEdits(before: Variant, after: Variant): Edit[] {
  if (before.family !== 'string' && before.family !== 'number') return []
  const keywords = before.family === 'string' ? (['format', 'pattern'] as const) : (['format'] as const)
  return keywords.flatMap((keyword) => {
    const [was, is] = [new Set(keywordsOf(before.parts, keyword)), new Set(keywordsOf(after.parts, keyword))]
    const came = [...is].some((rule) => !was.has(rule))
    const went = [...was].some((rule) => !is.has(rule))
    if (!came && !went) return []
    // Listed values may well keep to a rule that is new to them.
    const isUnclear = (came && went) || (came ? before : after).values
    const effect = isUnclear ? 'unclassified' : came ? 'narrowed' : 'widened'
    return [edit(effect, keyword, shown(sortedUnion(was)), shown(sortedUnion(is)))]
  })
}

function shownBound(keyword: BoundKeyword, { value, exclusive }: Bound): unknown {
  if (!Number.isFinite(value)) return undefined
  return exclusive ? `${keyword === 'minimum' ? 'above' : 'below'} ${value}` : value
}

function boundEdits(keywords: readonly BoundKeyword[], before: Variant, after: Variant): Edit[] {
  return keywords.flatMap((keyword) => {
    const [was, is] = [boundOf(before, keyword), boundOf(after, keyword)]
    const tighter = tightness(keyword, is, was)
    if (tighter === 0) return []
    return [edit(tighter > 0 ? 'narrowed' : 'widened', keyword, shownBound(keyword, was), shownBound(keyword, is))]
  })
}

function numberEdits(walk: Walk, before: Variant, after: Variant): Edit[] {
  const [was, is] = [keywordsOf(before.parts, 'multipleOf'), keywordsOf(after.parts, 'multipleOf')]
  walk.budget.spend(was.length * is.length)
  const implies = (variant: Variant, steps: number[], wanted: number): boolean =>
    [...steps, ...(variant.integer ? [1] : [])].some((step) => isMultipleOf(step, wanted))
  const edits: Edit[] = []
  if (!is.every((step) => implies(before, was, step))) edits.push(edit('narrowed', 'multipleOf', shown(was), shown(is)))
  if (!was.every((step) => implies(after, is, step))) edits.push(edit('widened', 'multipleOf', shown(was), shown(is)))
  if (before.integer !== after.integer) {
    edits.push(edit(after.integer ? 'narrowed' : 'widened', 'type', typesOf([before])[0], typesOf([after])[0]))
  }
  return edits
}

/** The edits to objects and arrays that are listed under `enum` or `const`. */
function listedEdits({ values: was }: Variant, { values: is }: Variant): Edit[] {
  const [before, after] = [was && [...was.values()], is && [...is.values()]]
  if (!was || !is) return was === is ? [] : [edit(is ? 'narrowed' : 'widened', 'enum', before, after)]
  const onlyIn = (a: typeof was, b: typeof was): unknown[] => [...a].filter(([key]) => !b.has(key)).map(([, v]) => v)
  return valueEdits(onlyIn(was, is), onlyIn(is, was), before, after)
}

function compareItems(walk: Walk, delta: Delta, before: Variant, after: Variant): void {
  const isUnique = ({ parts }: Variant): boolean => keywordsOf(parts, 'uniqueItems').includes(true)
  const [was, is] = [isUnique(before), isUnique(after)]
  if (was !== is) delta.edits.push(edit(is ? 'narrowed' : 'widened', 'uniqueItems', was, is))
  const tuple = Math.max(tupleLength(before), tupleLength(after))
  const most = Math.min(boundOf(before, 'maxItems').value, boundOf(after, 'maxItems').value)
  for (let index = 0; index <= tuple && index < most; index++) {
    const step =
      index < tuple ? { path: ['prefixItems', index], field: `[${index}]` } : { path: ['items'], field: '[]' }
    walk.budget.spend(before.parts.length + after.parts.length)
    walk.linkSchemas(delta, step, schemasOfItem(before, index), schemasOfItem(after, index))
  }
}

function compareProperties(walk: Walk, delta: Delta, before: Variant, after: Variant): void {
  const [wasDeclared, isDeclared] = [declaredNames(before), declaredNames(after)]
  const [wasRequired, isRequired] = [requiredNames(before), requiredNames(after)]
  for (const name of sortedUnion([...wasDeclared, ...wasRequired], [...isDeclared, ...isRequired])) {
    walk.budget.spend(before.parts.length + after.parts.length)
    const [was, is] = [propertySchemas(before, name), propertySchemas(after, name)]
    const at = ['properties', name]
    if (wasDeclared.has(name) && !isDeclared.has(name)) {
      delta.edits.push({ effect: 'removed', at, before: shown(was), after: undefined })
      continue
    }
    if (!wasDeclared.has(name) && !wasRequired.has(name)) {
      delta.edits.push({
        effect: isRequired.has(name) ? 'added-required' : 'added',
        at,
        before: undefined,
        after: shown(is),
      })
      // In a map, this name was in use already, under the schema of the map's values.
      if (!was.some((schema) => isObject(schema) && Object.keys(schema).length > 0)) continue
    } else if (wasRequired.has(name) !== isRequired.has(name)) {
      const now = isRequired.has(name)
      delta.edits.push({ effect: now ? 'required' : 'optional', at: ['required', name], before: !now, after: now })
    }
    walk.linkSchemas(delta, { path: at, field: `.${name}` }, was, is)
  }
  const link = (keyword: 'additionalProperties' | 'propertyNames', field: string, always: unknown[]): void => {
    const [was, is] = [keywordsOf(before.parts, keyword), keywordsOf(after.parts, keyword)]
    walk.linkSchemas(delta, { path: [keyword], field }, [...always, ...was], [...always, ...is])
  }
  link('additionalProperties', '.*', [])
  link('propertyNames', '.(names)', [ANY_NAME])
}

/** Compares two variants of one family, keyword by keyword. */
export function compareVariants(walk: Walk, before: Variant, after: Variant): Delta {
  const { family } = before
  const delta: Delta = {
    edits: [
      ...noteEdits(before.parts, after.parts),
      ...opaqueEdits(walk, before.parts, after.parts),
      ...textRuleEdits(before, after),
      ...listedEdits(before, after),
      ...(family === 'null' || family === 'boolean' ? [] : boundEdits(BOUNDS[family], before, after)),
      ...(family === 'number' ? numberEdits(walk, before, after) : []),
    ],
    links: [],
  }
  if (family === 'array') compareItems(walk, delta, before, after)
  if (family === 'object') compareProperties(walk, delta, before, after)
  return delta
}
