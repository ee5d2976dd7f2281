import { chunks } from '../../../base/chunks.ts'
import { type Listing, listingOf, settingsRow, statusRow } from '../../fleet/listing.ts'
import type { CheckState } from '../../records.ts'
import type { Store, StoredMonitor } from '../../store.ts'
import type { RedisClient } from './client.ts'
import { type IndexRows, indexRows, type RedisStatusRow, setRow } from './index-copy.ts'
import { SHARED_KEYS, STATUS_FIELD } from './keys.ts'

/** Monitors in one answer, which keep it under Upstash's 10 MB. */
const MONITORS_AT_ONCE = 300

/** KEYS: the listings and the ids. ARGV: the id and two rows of each monitor. A row that is there is newer. */
const ADD_ROWS = `
  for at = 1, #ARGV, 3 do
    if redis.call('ZSCORE', KEYS[2], ARGV[at]) then
      redis.call('HSETNX', KEYS[1], ARGV[at], ARGV[at + 1])
      redis.call('HSETNX', KEYS[1], ARGV[at] .. '${STATUS_FIELD}', ARGV[at + 2])
    end
  end
  return 'done'`

export function statusRowText(state: CheckState): string {
  const isPutOff = state.notBefore > (state.checkedAt ?? 0) || undefined
  return JSON.stringify({ ...statusRow(state), isPutOff } satisfies RedisStatusRow)
}

async function* loadAll(store: Pick<Store, 'loadMany'>, ids: string[]): AsyncGenerator<StoredMonitor[]> {
  for (const some of chunks(ids, MONITORS_AT_ONCE)) {
    yield (await store.loadMany(some)).filter((stored) => stored !== undefined)
  }
}

/** Indexes the monitors that were stored before there was an index. */
async function addMissingRows(client: RedisClient, store: Pick<Store, 'loadMany'>, rows: IndexRows): Promise<void> {
  const ids = await client.command<string[]>('ZRANGE', SHARED_KEYS.ids, 0, -1)
  const missing = ids.filter((id) => !rows.settings.has(id) || !rows.statuses.has(id))
  for await (const some of loadAll(store, missing)) {
    const added = some.flatMap(({ monitor, state }): [string, string, string][] =>
      state ? [[monitor.id, JSON.stringify(settingsRow(monitor)), statusRowText(state)]] : [],
    )
    for (const [id, settings, status] of added) {
      setRow(rows, id, settings)
      setRow(rows, id + STATUS_FIELD, status)
    }
    await client.script(ADD_ROWS, [SHARED_KEYS.listings, SHARED_KEYS.ids], added.flat())
  }
}

/**
 * Every monitor, from the index. No write marks one as stale, which is three intervals after its last check. That check
 * was at most one interval before the due time, so only a monitor that is two to three intervals overdue must be read.
 */
export async function redisListings(
  client: RedisClient,
  store: Pick<Store, 'loadMany' | 'count'>,
  now: number,
): Promise<Listing[]> {
  const [rows, count, overdue] = await Promise.all([
    indexRows(client),
    store.count(),
    client.command<string[]>('ZRANGEBYSCORE', SHARED_KEYS.dueChecks, '-inf', now, 'WITHSCORES'),
  ])
  if (Math.min(rows.settings.size, rows.statuses.size) < count) await addMissingRows(client, store, rows)
  const dueTimes = new Map(chunks(overdue, 2).map(([id, at]) => [id, Number(at)]))
  const listings = new Map<string, Listing>()
  const unsure: string[] = []
  for (const [id, settings] of rows.settings) {
    const status = rows.statuses.get(id)
    if (!status) continue
    const dueAt = dueTimes.get(id) || now
    const progress = { checkedAt: dueAt, notBefore: 0, targetVersion: status.targetVersion }
    const listing = listingOf(id, settings, status, { progress, now })
    const mayBeStale = listing.condition !== 'stale' && now - dueAt > 2000 * settings.intervalSeconds
    if (mayBeStale || (status.isPutOff && !settings.paused)) unsure.push(id)
    listings.set(id, listing)
  }
  for await (const some of loadAll(store, unsure)) {
    for (const { monitor, state } of some) {
      listings.set(
        monitor.id,
        listingOf(monitor.id, settingsRow(monitor), state && statusRow(state), { progress: state, now }),
      )
    }
  }
  return [...listings.values()]
}
