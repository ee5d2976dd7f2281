import { utf8 } from '../../base/bytes.ts'
import { chunks } from '../../base/chunks.ts'
import { byText } from '../../compare/values.ts'
import { FORMAT_VERSION } from '../records.ts'
import { EVENTS_AT_ONCE, type MonitorCore, type Store } from '../store.ts'
import { checksumOf, type EntryContent, type ExportPage, PAGE } from './page.ts'

const MAX_PAGE_MONITORS = Math.floor(PAGE.cost / PAGE.coreCost)

/** A cursor is a monitor's id. If the last page ended within that monitor, the position of its last item follows. */
export const EXPORT_CURSOR = /^(mon_[0-9a-f]{24})(?:\.([\w.]+))?$/

/** One record of a page. Positions ascend within a monitor, and stay the same while others come and go. */
interface Item {
  position: string
  cost: number
  value: unknown
  addTo(entry: EntryContent): void
}

const CORE_POSITION = '0'
const eventPosition = (eventId: string): string => `2.${eventId}`

function inOrder<Value>(values: Value[], positionOf: (value: Value) => string, after: string): [string, Value][] {
  return values
    .map((value): [string, Value] => [positionOf(value), value])
    .filter(([position]) => position > after)
    .sort(([a], [b]) => byText(a, b))
}

function textItem(position: string, list: 'deliveries' | 'events', record: object): Item {
  const value = JSON.stringify(record)
  return { position, cost: 1, value, addTo: (entry) => entry[list].push(value) }
}

/** A grant that was given after the settings were read is left out, since it would never fit them. */
async function coreOf(store: Store, id: string): Promise<MonitorCore | undefined> {
  const stored = await store.archive.core(id)
  const core = stored?.settings.approved ? { ...stored, approvals: await store.history.approvals(id) } : stored
  if (!core?.settings.oauth) return core
  const grant = await store.grants.load(id)
  return grant && grant.setAt <= core.settings.oauth.setAt ? { ...core, grant } : core
}

/** The core is read first. An event that comes meanwhile is then either in the export, or found again after it. */
async function* itemsOf(store: Store, id: string, after: string): AsyncGenerator<Item> {
  if (after < CORE_POSITION) {
    const core = await coreOf(store, id)
    if (!core) return
    yield {
      position: CORE_POSITION,
      cost: PAGE.coreCost,
      value: core,
      addTo: (entry) => Object.assign(entry, { core }),
    }
  }
  // Events are read before deliveries for the same reason: a store does not queue an event that it has already.
  const [eventIds, attempts] = await Promise.all([store.archive.eventIds(id), store.attempts(id)])
  const pending = await store.archive.pending(id)
  for (const [position, ref] of inOrder(pending, ({ webhookId, eventId }) => `1.${webhookId}.${eventId}`, after)) {
    const delivery = await store.archive.delivery(ref)
    if (delivery) yield textItem(position, 'deliveries', delivery)
  }
  const unread = inOrder(eventIds, eventPosition, after).map(([, eventId]) => eventId)
  for (const some of chunks(unread, EVENTS_AT_ONCE)) {
    for (const event of await store.archive.events(id, some)) yield textItem(eventPosition(event.id), 'events', event)
  }
  const logged = inOrder(attempts, (one) => `3.${Date.parse(one.at)}.${one.webhookId}.${one.eventId}`, after)
  for (const [position, value] of logged)
    yield { position, cost: 1, value, addTo: (entry) => entry.attempts.push(value) }
  for (const [position, version] of inOrder(await store.history.snapshotIds(id), (one) => `4.${one}`, after)) {
    const gzip = await store.history.snapshot(id, version)
    if (!gzip) continue
    const value = { version, gzip }
    const addTo: Item['addTo'] = (entry) => Object.assign(entry, { versions: [...(entry.versions ?? []), value] })
    yield { position, cost: 1, value, addTo }
  }
}

async function fill(store: Store, cursor: string): Promise<{ entries: EntryContent[]; nextCursor?: string }> {
  const [, lastId = '', lastPosition] = EXPORT_CURSOR.exec(cursor) ?? []
  const following = await store.archive.ids(lastId, MAX_PAGE_MONITORS + 1)
  const ids = lastPosition ? [lastId, ...following] : following
  const entries: EntryContent[] = []
  const used = { bytes: 0, cost: 0 }
  let reached = cursor
  for (const id of ids.slice(0, MAX_PAGE_MONITORS)) {
    const entry: EntryContent = { id, deliveries: [], events: [], attempts: [] }
    for await (const item of itemsOf(store, id, (id === lastId && lastPosition) || '')) {
      used.bytes += utf8(JSON.stringify(item.value)).length
      used.cost += item.cost
      if (entries.length > 0 && (used.bytes > PAGE.bytes || used.cost > PAGE.cost)) {
        return { entries, nextCursor: reached }
      }
      if (entries.at(-1) !== entry) entries.push(entry)
      item.addTo(entry)
      reached = `${id}.${item.position}`
    }
    reached = id
  }
  return { entries, nextCursor: ids.length > MAX_PAGE_MONITORS ? reached : undefined }
}

/** One page of all that is stored, with the secrets as they are: encrypted. */
export async function exportPage(
  store: Store,
  { cursor = '', now }: { cursor?: string; now: number },
): Promise<ExportPage> {
  const { entries, nextCursor } = await fill(store, cursor)
  const monitors = await Promise.all(entries.map(async (entry) => ({ ...entry, checksum: await checksumOf(entry) })))
  return { formatVersion: FORMAT_VERSION, exportedAt: new Date(now).toISOString(), nextCursor, monitors }
}
