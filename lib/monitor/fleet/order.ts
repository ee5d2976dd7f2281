import { byText } from '../../compare/values.ts'
import type { Health } from '../health.ts'

const RANKS = { down: 0, degraded: 1, stale: 2, unapproved: 3, healthy: 4, paused: 5 }

interface Standing {
  id: string
  name: string
  health: Health
  approved: boolean | null
}

/** Sorts the worst first, and then by name. */
export function worstMonitorsFirst<Item>(items: readonly Item[], standingOf: (item: Item) => Standing): Item[] {
  const keyOf = ({ id, name, health, approved }: Standing): string =>
    `${RANKS[health === 'healthy' && approved === false ? 'unapproved' : health]}${name.toLowerCase()} ${id}`
  return items
    .map((item) => ({ item, key: keyOf(standingOf(item)) }))
    .sort((a, b) => byText(a.key, b.key))
    .map(({ item }) => item)
}
