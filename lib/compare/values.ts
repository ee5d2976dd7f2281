import { sameJson } from '../base/json/equal.ts'
import { isObject } from '../base/json/value.ts'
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

/** The fields whose two values differ. Absent and null are the same. */
export function changedFields(fields: readonly (readonly [string, unknown, unknown])[]): Record<string, ValueChange> {
  const all = fields.map(([field, before, after]) => [field, { before: before ?? null, after: after ?? null }] as const)
  return Object.fromEntries(all.filter(([, { before, after }]) => !sameJson(before, after)))
}
