import { type Path, toLocation } from '../../base/json/path.ts'
import { describeType, isObject, type JsonObject, objectOf } from '../../base/json/value.ts'
import { likelyMeant } from '../../base/spelling.ts'
import type { Problem } from '../../model/rule.ts'
import { LOADING } from './rules.ts'

// Reads values into typed shapes as Go's encoding/json does: nothing is coerced, null always fits, keys match in any
// case, and unknown keys are passed over.

export const MAX_FINDINGS = 5000
/** Each mapping costs several objects here, so their number is bounded on its own. */
export const MAX_MAPPINGS = 100_000

/** An unknown key, at `path`, that is close to an absent one. */
export interface Misspelling {
  path: Path
  meant: string
}

export interface DecodeLog {
  problems: Problem[]
  misspellings: Misspelling[]
  mappings: number
}

export interface Reader<Value> {
  expected: string
  fixForScalar?: string
  fits(value: unknown): boolean
  /** The value as Go holds it: its type's zero value if it is undefined. */
  read(value: unknown, path: Path, log: DecodeLog): Value
}

export interface Decoded {
  path: Path
  /** The keys as written, where their case differs. */
  spellings?: Record<string, string>
  /** The keys whose value could not be read, so that no other rule takes them as absent. */
  mistyped?: readonly string[]
  /** The absent keys that an unknown one was probably meant to be. */
  misspelt?: readonly Misspelling[]
}

export type DecodedValue<Read> = Read extends Reader<infer Value> ? Value : never

export function pathOfKey<Holder extends Decoded>(holder: Holder, key: keyof Holder & string): Path {
  return [...holder.path, holder.spellings?.[key] ?? key]
}

export function isMistyped<Holder extends Decoded>(holder: Holder, ...keys: (keyof Holder & string)[]): boolean {
  return keys.some((key) => holder.mistyped?.includes(key))
}

/** Whether one of these keys has a finding already, so that its empty value says nothing of what was meant. */
export function isUnread<Holder extends Decoded>(holder: Holder, ...keys: (keyof Holder & string)[]): boolean {
  return isMistyped(holder, ...keys) || keys.some((key) => holder.misspelt?.some(({ meant }) => meant === key))
}

/** The items that leave `key` empty, and have no finding for it yet. */
export function lacking<Item extends Decoded>(items: readonly Item[], key: keyof Item & string): Item[] {
  return items.filter((item) => !item[key] && !isUnread(item, key))
}

/** Each item whose key an earlier one has, with that earlier one. Empty keys are left out. */
export function* repeats<Item>(items: readonly Item[], keyOf: (item: Item) => string): Generator<[Item, Item]> {
  const firsts = new Map<string, Item>()
  for (const item of items) {
    const key = keyOf(item)
    const first = firsts.get(key)
    if (first) yield [item, first]
    else if (key) firsts.set(key, item)
  }
}

export function describeYaml(value: unknown): string {
  if (Array.isArray(value)) return 'a list'
  return isObject(value) ? 'a mapping' : describeType(value)
}

function isMisfit(reader: Reader<unknown>, value: unknown): boolean {
  return value !== undefined && value !== null && !reader.fits(value)
}

export function decode<Value>(reader: Reader<Value>, value: unknown, path: Path, log: DecodeLog): Value {
  if (isMisfit(reader, value) && log.problems.length <= MAX_FINDINGS) {
    const message = `${toLocation(path)} is ${describeYaml(value)}, but Higress only loads ${reader.expected} there.`
    const fix = typeof value === 'object' ? undefined : reader.fixForScalar
    log.problems.push({ rule: LOADING.wrongType, path, message, fix })
  }
  return reader.read(value ?? undefined, path, log)
}

function simple<Value>(expected: string, fits: (value: unknown) => boolean, zero: Value): Reader<Value> {
  return { expected, fits, read: (value) => (fits(value) ? (value as Value) : zero) }
}

export const text: Reader<string> = {
  ...simple('a string', (value) => typeof value === 'string', ''),
  fixForScalar: 'Put it in quotes.',
}
export const flag: Reader<boolean> = {
  ...simple('true or false', (value) => typeof value === 'boolean', false),
  fixForScalar: 'Write true or false, without quotes.',
}
export const anything: Reader<unknown> = simple<unknown>('anything', () => true, undefined)
export const anyList: Reader<readonly unknown[]> = simple('a list', Array.isArray, [])
export const anyMapping: Reader<JsonObject | undefined> = simple('a mapping', isObject, undefined)

export function sliceOf<Item>(item: Reader<Item>): Reader<Item[]> {
  return {
    expected: 'a list',
    fits: Array.isArray,
    read: (value, path, log) => (Array.isArray(value) ? decodeItems(item, value, path, log) : []),
  }
}

/** Decodes a list. At the top of a config, Higress takes any other value but null for a list of one. */
export function decodeItems<Item>(item: Reader<Item>, value: unknown, path: Path, log: DecodeLog): Item[] {
  if (!Array.isArray(value)) return value === undefined || value === null ? [] : [decode(item, value, path, log)]
  const items: Item[] = []
  for (const [index, each] of value.entries()) {
    if (log.mappings > MAX_MAPPINGS) break
    items.push(decode(item, each, [...path, index], log))
  }
  return items
}

export function misspellingsIn(path: Path, unknown: readonly string[], absent: readonly string[]): Misspelling[] {
  return unknown.flatMap((key) => {
    const meant = likelyMeant(key, absent)
    return meant ? [{ path: [...path, key], meant }] : []
  })
}

/** Go folds the Kelvin sign and the long s too. */
function fold(key: string): string {
  return key.toLowerCase().replaceAll('\u017f', 's')
}

type Fields = Record<string, Reader<unknown>>
export type Struct<Readers extends Fields> = Decoded & { [Key in keyof Readers]: DecodedValue<Readers[Key]> }

export function struct<Readers extends Fields>(fields: Readers): Reader<Struct<Readers>> {
  const names = Object.keys(fields)
  const byFold = new Map(Object.entries(fields).map((field) => [fold(field[0]), field]))

  function read(value: unknown, path: Path, log: DecodeLog): Struct<Readers> {
    log.mappings++
    const given = objectOf(value)
    const result: Decoded & JsonObject = { path }
    if (value !== undefined && !isObject(value)) result.mistyped = names
    const unknown: string[] = []
    // Go writes the JSON with sorted keys, so of "Name" and "name" the second wins.
    for (const key of Object.keys(given).sort()) {
      const [name, reader] = byFold.get(fold(key)) ?? []
      if (name === undefined || !reader) unknown.push(key)
      else if (given[key] !== null) {
        result[name] = decode(reader, given[key], [...path, key], log)
        if (key !== name || result.spellings?.[name]) result.spellings = { ...result.spellings, [name]: key }
        if (isMisfit(reader, given[key])) result.mistyped = [...(result.mistyped ?? []), name]
      }
    }
    const absent = names.filter((name) => !(name in result))
    if (unknown.length > 0 && log.misspellings.length <= MAX_FINDINGS) {
      result.misspelt = misspellingsIn(path, unknown, absent)
      for (const misspelling of result.misspelt) log.misspellings.push(misspelling)
    }
    for (const name of absent) result[name] = fields[name]?.read(undefined, [...path, name], log)
    return result as Struct<Readers>
  }

  return { expected: 'a mapping', fits: isObject, read }
}
