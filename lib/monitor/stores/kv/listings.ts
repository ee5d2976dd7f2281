import { type Listing, listingOf, type SettingsRow, settingsRow } from '../../fleet/listing.ts'
import { usualCondition } from '../../health.ts'
import { FORMAT_VERSION, type Monitor } from '../../records.ts'
import type { KvClient, Listed } from './client.ts'
import { fitsMetadata, idIn, type MonitorMetadata, type StateMetadata } from './records.ts'

/** The most rows that one search adds, so that it stays within an invocation's operations. */
const MAX_ROWS_ADDED = 25

export const rowKey = (id: string): string => `row:${id}`

/**
 * The settings' rows, by id. A record is read only where its row does not fit the metadata, or where it is from before
 * rows were kept. Such a row then gets a key of its own, since rewriting the record could undo an edit.
 */
async function readRows(kv: KvClient, monitors: Listed<MonitorMetadata>[]): Promise<Map<string, SettingsRow>> {
  const isOld = ({ metadata }: Listed<MonitorMetadata>): boolean => !('endpoint' in metadata || metadata.isLong)
  const copies = monitors.some(isOld) ? await kv.keys<SettingsRow>(rowKey('')) : []
  const copyOf = new Map(copies.map((listed) => [idIn(listed), listed.metadata]))
  let added = 0
  async function rowOf(listed: Listed<MonitorMetadata>): Promise<SettingsRow | undefined> {
    if ('endpoint' in listed.metadata) return listed.metadata
    const id = idIn(listed)
    if (isOld(listed) && copyOf.has(id)) return copyOf.get(id)
    const monitor = await kv.record<Monitor>(listed.name)
    const row = monitor && settingsRow(monitor)
    if (row && isOld(listed) && fitsMetadata(row) && added++ < MAX_ROWS_ADDED) {
      // The search has its answer without this write, which may meet a spent quota.
      await kv.put(rowKey(id), JSON.stringify({ formatVersion: FORMAT_VERSION }), { metadata: row }).catch(() => {})
    }
    return row
  }
  const rows = await Promise.all(monitors.map(async (listed) => [idIn(listed), await rowOf(listed)] as const))
  return new Map(rows.filter((entry): entry is [string, SettingsRow] => entry[1] !== undefined))
}

export async function kvSettingsRows(kv: KvClient, ids: string[]): Promise<(SettingsRow | undefined)[]> {
  const wanted = new Set(ids)
  const monitors = (await kv.keys<MonitorMetadata>('monitor:')).filter((listed) => wanted.has(idIn(listed)))
  const rows = await readRows(kv, monitors)
  return ids.map((id) => rows.get(id))
}

/** The index is the keys' metadata, so a search costs two lists for a thousand monitors. */
export async function kvListings(kv: KvClient, now: number): Promise<Listing[]> {
  const [monitors, states] = await Promise.all([kv.keys<MonitorMetadata>('monitor:'), kv.keys<StateMetadata>('state:')])
  const stateOf = new Map(states.map((listed) => [idIn(listed), listed.metadata]))
  return Array.from(await readRows(kv, monitors), ([id, row]) => {
    const progress = stateOf.get(id)
    const status = progress && { ...progress, condition: progress.condition ?? usualCondition(progress.state) }
    return listingOf(id, row, status, { progress, now })
  })
}
