import { createLimiter, type Limiter } from '../lib/client/http/limiter.ts'

interface Limits<Item> {
  atOnce: number
  /** The group that an item shares a lower limit with, such as its origin, and that limit. */
  groupOf(item: Item): [name: string, atOnce: number]
}

/** Runs `work` on every item, and gives the results in the items' order. A full group holds up no other. */
export function sideBySide<Item, Result>(
  items: readonly Item[],
  { atOnce, groupOf }: Limits<Item>,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const all = createLimiter(atOnce)
  const groups = new Map<string, Limiter>()
  return Promise.all(
    items.map(async (item) => {
      const [name, limit] = groupOf(item)
      const group = groups.get(name) ?? createLimiter(limit)
      groups.set(name, group)
      const releases = [await group.acquire(), await all.acquire()]
      try {
        return await work(item)
      } finally {
        for (const release of releases) release?.()
      }
    }),
  )
}
