import { chunks } from '../../../base/chunks.ts'
import type { State } from '../../../model/report.ts'
import { type Condition, conditionOf, usualCondition } from '../../health.ts'
import type { CheckState } from '../../records.ts'
import { conditionAt } from '../../schedule.ts'
import { addTo, type Counts, type StoredMonitor, type StoreStats } from '../../store.ts'
import type { RedisClient } from './client.ts'
import { SHARED_KEYS } from './keys.ts'

/** KEYS: the counters, the due checks and the due deliveries. ARGV: the time now. A score of 0 means "at once". */
const READ_STATS = `return {
  redis.call('HGETALL', KEYS[1]),
  redis.call('ZCOUNT', KEYS[2], '-inf', ARGV[1]),
  redis.call('ZRANGEBYSCORE', KEYS[2], '(0', ARGV[1], 'WITHSCORES', 'LIMIT', 0, 1),
  redis.call('ZCARD', KEYS[3]),
}`

/** The sizes of the pages in which overdue monitors are read, to find the stale ones. */
const STALE_PAGES = [10, 90, 300, 300, 300]

type LoadMany = (ids: string[]) => Promise<(StoredMonitor | undefined)[]>

/** The name that a monitor is counted under: its state, and then its condition unless the state implies it. */
export function statusName(status: CheckState['status']): string {
  const [state, condition] = [status.state ?? 'unchecked', conditionOf(status)]
  return condition === usualCondition(status.state) ? state : `${state} ${condition}`
}

function countMonitors(byName: Counts<string>): Pick<StoreStats, 'monitors' | 'conditions'> {
  const counts: Pick<StoreStats, 'monitors' | 'conditions'> = { monitors: {}, conditions: {} }
  for (const [name, count = 0] of Object.entries(byName)) {
    const [state, condition] = name.split(' ') as [State | 'unchecked' | 'paused', Condition?]
    const usual = state === 'paused' ? state : usualCondition(state === 'unchecked' ? null : state)
    addTo(counts.monitors, state, count)
    addTo(counts.conditions, condition ?? usual, count)
  }
  return counts
}

/**
 * No write marks a monitor as stale, so this reads the longest overdue ones for as long as it finds any, and gives the
 * condition that each stale one is counted under.
 */
async function staleMonitors(client: RedisClient, now: number, load: LoadMany): Promise<Condition[]> {
  const stale: Condition[] = []
  let offset = 0
  for (const size of STALE_PAGES) {
    const ids = await client.command<string[]>('ZRANGEBYSCORE', SHARED_KEYS.dueChecks, '(0', now, 'LIMIT', offset, size)
    const found = (ids.length > 0 ? await load(ids) : []).flatMap((stored) => {
      if (!stored?.state) return []
      const checked = conditionOf(stored.state.status)
      return conditionAt(stored.monitor, stored.state, checked, now) === 'stale' ? [checked] : []
    })
    stale.push(...found)
    if (found.length === 0 || ids.length < size) break
    offset += size
  }
  return stale
}

/** Every write keeps the counters, so the figures cost four commands while no check is overdue. */
export async function redisStats(client: RedisClient, now: number, load: LoadMany): Promise<StoreStats> {
  const keys = [SHARED_KEYS.counters, SHARED_KEYS.dueChecks, SHARED_KEYS.dueDeliveries]
  const answer = await client.script<[string[], number, string[], number]>(READ_STATS, keys, [now])
  const [fields, dueChecks, [, oldest], pendingDeliveries] = answer
  const counters = new Map(chunks(fields, 2).map(([name = '', count]) => [name, Number(count)]))
  const tallyOf = (prefix: string): Counts<string> => {
    const own = [...counters].filter(([name]) => name.startsWith(prefix))
    return Object.fromEntries(own.map(([name, count]) => [name.slice(prefix.length), count]))
  }
  const { monitors, conditions } = countMonitors(tallyOf('monitors:'))
  for (const checked of oldest === undefined ? [] : await staleMonitors(client, now, load)) {
    // A record of an earlier release may be counted under another condition.
    if (!conditions[checked]) continue
    addTo(conditions, checked, -1)
    addTo(conditions, 'stale')
  }
  return {
    monitors,
    conditions,
    dueChecks,
    overdueSince: oldest === undefined ? undefined : Number(oldest),
    lastCheckLagMs: counters.get('lagMs') ?? 0,
    pendingDeliveries,
    checks: tallyOf('checks:'),
    attempts: { of: 'all', tally: tallyOf('deliveries:') },
  }
}
