import { resolveLocalRef } from '../base/json/path.ts'
import { itemSchemas, propertySchema, readingCost, schemaFit } from '../base/json/schema-fit.ts'
import { dig, isObject, type JsonObject, listOf, objectOf, stringsOf } from '../base/json/value.ts'
import { changeVerbOf, readVerbOf } from '../model/tool-verbs.ts'
import type { StepBudget } from './pattern.ts'
import { largest, numbersAt, sampleNumbers, sampleStrings } from './sample-values.ts'

const STEPS = 30_000
const MAX_DEPTH = 24
const MAX_PARTS = 64
const MAX_ITEMS = 1000
const MAX_MISFITS = 40

/** In order of preference, each with the keywords that imply it when `type` is absent. */
const TYPES: readonly (readonly [type: string, ...keywords: string[]])[] = [
  ['string', 'pattern', 'format', 'minLength', 'maxLength'],
  ['number', 'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ['integer'],
  ['boolean'],
  ['object', 'properties', 'required'],
  ['array', 'items', 'prefixItems', 'minItems'],
  ['null'],
]

/** A position to fill: every schema that its value must satisfy, and its property's name. */
interface Slot {
  schemas: unknown[]
  name: string
  depth: number
  /** For each object that we are inside, its parts that require something. */
  ancestors: JsonObject[][]
}

function typesOf(parts: JsonObject[]): string[] {
  const allows = (type: string): boolean =>
    parts.every((part) => {
      const declared = [part.type ?? type].flat()
      return declared.includes(type) || (type === 'integer' && declared.includes('number'))
    })
  const allowed = TYPES.filter(([type]) => allows(type))
  const implied = allowed.filter(([, ...keywords]) => keywords.some((keyword) => parts.some((part) => keyword in part)))
  const types = [...new Set([...implied, ...allowed])].map(([type]) => type)
  return types.length > 0 ? types : ['string']
}

/** Sorts the values that only read to the front: "list" before "delete" and "archive". */
function safestFirst(values: unknown[], preferred: unknown): unknown[] {
  const rank = (value: unknown): number => {
    const text = typeof value === 'string' ? value.slice(0, 100) : ''
    if (changeVerbOf(text)) return 4
    if (value === preferred) return 0
    if (readVerbOf(text)) return 1
    return value === null ? 3 : 2
  }
  return values
    .map((value) => ({ value, rank: rank(value) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ value }) => value)
}

class ArgumentBuilder {
  private readonly root: unknown
  private readonly fit: ReturnType<typeof schemaFit>
  private readonly budget: StepBudget = { steps: STEPS }

  constructor(root: unknown) {
    this.root = root
    this.fit = schemaFit(root, 2 * STEPS)
  }

  /** Distinct values that fit the slot. If there are none and `orClosest` is set, the first that was tried. */
  *values(slot: Slot, orClosest = true): Generator<unknown> {
    if (slot.depth > MAX_DEPTH) return
    const seen = new Set<string>()
    const misfits: unknown[] = []
    for (const parts of this.readings(slot.schemas, [])) {
      let misses = 0
      for (const value of this.candidates(parts, slot)) {
        const text = JSON.stringify(value)
        this.budget.steps -= 1 + text.length / 8
        if (!seen.has(text) && slot.schemas.every((schema) => this.fit(value, schema ?? true) !== false)) {
          seen.add(text)
          yield value
        } else {
          misfits.push(value)
          if (++misses > MAX_MISFITS) break
        }
        if (this.budget.steps <= 0) break
      }
    }
    if (orClosest && seen.size === 0) yield* misfits.slice(0, 1)
  }

  /** Each way to meet the schemas, as a flat list of parts: `$ref` and `allOf` followed, one branch of each choice taken. */
  private *readings(pending: unknown[], parts: JsonObject[]): Generator<JsonObject[]> {
    this.budget.steps -= 1 + pending.length
    if (this.budget.steps <= 0 || parts.length > MAX_PARTS || pending.includes(false)) return
    const at = pending.findIndex((schema) => isObject(schema) && !parts.includes(schema))
    const schema = pending[at]
    if (!isObject(schema)) {
      yield parts
      return
    }
    this.budget.steps -= readingCost(schema)
    const target = typeof schema.$ref === 'string' ? resolveLocalRef(this.root, schema.$ref) : true
    const rest = [target, ...listOf(schema.allOf).slice(0, MAX_PARTS), ...pending.slice(at + 1)]
    const conditional = 'if' in schema ? [schema.else ?? true, schema.then ?? true] : []
    const choices = [schema.anyOf, schema.oneOf, conditional].map((list) => listOf(list).slice(0, MAX_PARTS))
    const [anyOf = [], oneOf = [], outcomes = []] = choices.map((branches) => (branches.length > 0 ? branches : [true]))
    for (const any of anyOf.toSorted((a, b) => Number(dig(a, 'type') === 'null') - Number(dig(b, 'type') === 'null'))) {
      for (const one of oneOf) {
        for (const outcome of outcomes) {
          if (this.budget.steps <= 0) return
          yield* this.readings([any, one, outcome, ...rest], [...parts, schema])
        }
      }
    }
  }

  private *candidates(parts: JsonObject[], slot: Slot): Generator<unknown> {
    const fixed = parts.find((part) => 'const' in part)
    const members = fixed ? [fixed.const] : parts.map((part) => listOf(part.enum)).find((list) => list.length > 0)
    const preset = parts.map((part) => part.default).find((value) => value !== undefined && value !== null)
    if (members) {
      this.budget.steps -= Math.min(members.length, MAX_ITEMS)
      yield* safestFirst(members.slice(0, MAX_ITEMS), preset)
      return
    }
    // A default URL could send the server to a real host, and a default object may hold more than is required.
    if (preset !== undefined && preset !== '' && typeof preset !== 'object' && !String(preset).includes('://'))
      yield preset
    for (const type of typesOf(parts)) {
      if (type === 'string') yield* sampleStrings(parts, slot.name, this.budget)
      else if (type === 'number' || type === 'integer') yield* sampleNumbers(parts, type === 'integer')
      else if (type === 'boolean') yield* /dry.?run/i.test(slot.name) ? [true, false] : [false, true]
      else if (type === 'object') yield* this.objects(parts, slot)
      else if (type === 'array') yield* this.arrays(parts, slot)
      else yield null
    }
  }

  private neededKeys(parts: JsonObject[]): Set<string> {
    const keys = new Set(parts.flatMap((part) => stringsOf(part.required)))
    const least = Math.min(largest(parts, 'minProperties', 0), MAX_ITEMS)
    if (keys.size < least) {
      const declared = parts.flatMap(({ properties }) => (isObject(properties) ? Object.keys(properties) : []))
      for (let index = 0; keys.size < least; index++) keys.add(declared[index] ?? `example${index}`)
    }
    for (const key of keys) {
      for (const part of parts) {
        for (const other of stringsOf(dig(part, 'dependentRequired', key) ?? dig(part, 'dependencies', key)))
          keys.add(other)
      }
    }
    this.budget.steps -= keys.size
    return keys
  }

  /** The first object has each property's first value. The later ones vary one property at a time. */
  private *objects(parts: JsonObject[], slot: Slot): Generator<JsonObject> {
    const requiring = parts.filter((part) => stringsOf(part.required).length > 0)
    const isSame = (outer: JsonObject[]): boolean =>
      outer.length === requiring.length && outer.every((part) => requiring.includes(part))
    // The least value never nests an object in its own kind, so a recursive `$ref` must take another branch.
    if (requiring.length > 0 && slot.ancestors.some(isSame)) return
    const inside = { depth: slot.depth + 1, ancestors: [...slot.ancestors, requiring] }
    const streams = new Map<string, Generator<unknown>>()
    const first = new Map<string, unknown>()
    for (const name of this.neededKeys(parts)) {
      const stream = this.values({ schemas: parts.map((part) => propertySchema(part, name)), name, ...inside })
      const { done, value } = stream.next()
      // At the top there is no other branch to try, so we send what we have.
      if (done && slot.depth > 0) return
      if (!done) first.set(name, value)
      streams.set(name, stream)
      if (this.budget.steps <= 0) break
    }
    yield Object.fromEntries(first)
    for (const [name, stream] of streams) {
      let tried = 0
      for (const value of stream) {
        yield Object.fromEntries([...first, [name, value]])
        if (++tried >= (streams.size === 1 ? MAX_ITEMS : 8)) break
      }
    }
  }

  private *arrays(parts: JsonObject[], { name, depth, ancestors }: Slot): Generator<unknown[]> {
    const layouts = parts.map(itemSchemas)
    const tupleLength = Math.max(0, ...layouts.map(({ tuple }) => tuple.length))
    const least = Math.min(largest(parts, 'minItems', 0), MAX_ITEMS)
    // Servers often refuse an empty list that their schema allows, so one item is tried first.
    const wanted = Math.min(
      Math.max(least, tupleLength, depth <= 2 ? 1 : 0),
      MAX_ITEMS,
      ...numbersAt(parts, 'maxItems'),
    )
    const unique = parts.some((part) => part.uniqueItems === true)
    const streamAt = (index: number): Generator<unknown> => {
      const contained = index === tupleLength ? parts.map((part) => part.contains) : []
      const schemas = [...layouts.map(({ tuple, rest }) => tuple[index] ?? rest), ...contained]
      return this.values({ schemas, name, depth: depth + 1, ancestors }, index < least)
    }
    const items: unknown[] = []
    const used = new Set<string>()
    let stream: Generator<unknown> | undefined
    while (items.length < wanted) {
      if (!stream || !unique || items.length <= tupleLength + 1) stream = streamAt(items.length)
      let next = stream.next()
      while (unique && !next.done && used.has(JSON.stringify(next.value))) next = stream.next()
      if (next.done) break
      used.add(JSON.stringify(next.value))
      items.push(next.value)
    }
    if (items.length < least) return
    yield items
    if (stream && items.length === wanted) for (const last of stream) yield items.with(-1, last)
    if (items.length > least) yield items.slice(0, least)
  }
}

/**
 * The smallest arguments that a tool's input schema accepts, the same on every run, because most paywalls sit behind argument
 * validation. A schema that cannot be met gets our closest attempt.
 */
export function harmlessArguments(inputSchema: unknown): JsonObject {
  const schemas = [inputSchema, { type: 'object' }]
  const [first] = new ArgumentBuilder(inputSchema).values({ schemas, name: '', depth: 0, ancestors: [] })
  return objectOf(first)
}
