import { type JsonObject, objectsOf } from './json/value.ts'

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

/** The objects of a list, grouped by the string under `key`. Those without one are left out. */
export function groupByKey(list: unknown, key: string): Map<string, [JsonObject, ...JsonObject[]]> {
  const named = objectsOf(list).filter((item) => typeof item[key] === 'string')
  return groupBy(named, (item) => item[key] as string)
}
