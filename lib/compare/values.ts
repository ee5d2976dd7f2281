import { sameJson } from '../base/json/equal.ts'
import { isObject, type JsonObject } from '../base/json/value.ts'
import type { ValueChange } from './types.ts'

/** JSON text with sorted keys. The lists under a key for which `isSet` holds are sorted too. */
export function canonical(value: unknown, isSet?: (key: string) => boolean, key = ''): string {
  if (Array.isArray(value)) {
    const items = value.map((item) => canonical(item, isSet))
    return `[${isSet?.(key) ? items.sort() : items}]`
  }
  if (!isObject(value)) return JSON.stringify(value) ?? 'null'
  const keys = Object.keys(value).sort()
  return `{${keys.map((name) => `${JSON.stringify(name)}:${canonical(value[name], isSet, name)}`)}}`
}

/** By code unit, which is the same in every locale. */
export function byText(a: string, b: string): number {
  if (a === b) return 0
  return a < b ? -1 : 1
}

export function sortedUnion(a: Iterable<string>, b: Iterable<string> = []): string[] {
  return [...new Set([...a, ...b])].sort()
}

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {}
}

export function objectsOf(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : []
}

/** The fields whose two values differ. Absent and null are the same. */
export function changedFields(fields: readonly (readonly [string, unknown, unknown])[]): Record<string, ValueChange> {
  const all = fields.map(([field, before, after]) => [field, { before: before ?? null, after: after ?? null }] as const)
  return Object.fromEntries(all.filter(([, { before, after }]) => !sameJson(before, after)))
}

/** EVM addresses differ in case only by their checksum. In the base58 of Solana, case is part of the address. */
export function comparableAddress(address: string): string {
  return /^0x[0-9a-f]+$/i.test(address) ? address.toLowerCase() : address
}
