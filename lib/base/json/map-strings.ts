import { isObject } from './value.ts'

/** `item` with `change` applied to each string. It copies only what changes, since a second copy of a large report would not fit in a Worker's memory. */
export function mapStrings(item: unknown, change: (text: string) => string): unknown {
  if (typeof item === 'string') return change(item)
  if (Array.isArray(item)) {
    const mapped = item.map((inner) => mapStrings(inner, change))
    return mapped.every((inner, index) => inner === item[index]) ? item : mapped
  }
  if (!isObject(item)) return item
  const entries = Object.entries(item).map(
    // Our own keys and JSON Schema's are short words, and a weak password must not rename them.
    ([key, inner]) => [/^[a-z]+$/i.test(key) ? key : change(key), mapStrings(inner, change)] as const,
  )
  const keys = Object.keys(item)
  return entries.every(([key, inner], index) => key === keys[index] && inner === item[key])
    ? item
    : Object.fromEntries(entries)
}
