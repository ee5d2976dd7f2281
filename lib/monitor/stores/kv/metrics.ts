import { usualCondition } from '../../health.ts'
import { conditionAt, dueAt } from '../../schedule.ts'
import { addTo, type StoreStats } from '../../store.ts'
import type { Attempt } from '../../webhooks/delivery-records.ts'
import type { KvClient, Listed } from './client.ts'
import { idIn, type MonitorMetadata, type StateMetadata } from './records.ts'

/** The most keys of one kind to list. That takes a tenth of an invocation's operations at most, and fits its memory. */
const MAX_KEYS = 20_000

function byId<Metadata>(keys: Listed<Metadata>[]): Map<string, Metadata> {
  return new Map(keys.map((listed) => [idIn(listed), listed.metadata]))
}

/** The figures come from lists alone, which cost one operation for a thousand monitors. */
export async function kvStats(kv: KvClient, now: number): Promise<StoreStats> {
  const [monitors, states, tombstones, outbox, attempts] = await Promise.all([
    kv.keys<MonitorMetadata>('monitor:', MAX_KEYS).then(byId),
    kv.keys<StateMetadata>('state:', MAX_KEYS).then(byId),
    kv.keys<Pick<StateMetadata, 'tally'> | undefined>('deleted:', MAX_KEYS).then(byId),
    kv.keys('outbox:', MAX_KEYS),
    kv.keys<Attempt>('attempt:', MAX_KEYS),
  ])
  const stats: StoreStats = {
    monitors: {},
    conditions: {},
    dueChecks: 0,
    overdueSince: undefined,
    pendingDeliveries: outbox.length,
    checks: {},
    attempts: { of: 'log', tally: {} },
  }
  for (const [id, schedule] of monitors) {
    if (tombstones.has(id)) continue
    const progress = states.get(id)
    const current = progress?.targetVersion === schedule.targetVersion ? progress : undefined
    const state = current?.state
    addTo(stats.conditions, conditionAt(schedule, current, current?.condition ?? usualCondition(state), now))
    addTo(stats.monitors, schedule.paused ? 'paused' : (state ?? 'unchecked'))
    const at = dueAt(schedule, progress)
    if (at > now) continue
    stats.dueChecks++
    if (at > 0) stats.overdueSince = Math.min(stats.overdueSince ?? at, at)
  }
  for (const metadata of new Map([...states, ...tombstones]).values()) {
    for (const [state, count] of Object.entries(metadata?.tally ?? {})) addTo<string>(stats.checks, state, count)
  }
  for (const { metadata } of attempts) addTo(stats.attempts.tally, metadata.status)
  return stats
}
