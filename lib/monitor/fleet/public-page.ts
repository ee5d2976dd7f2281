import { logFailure, type Service } from '../service.ts'
import type { Store, StoredMonitor } from '../store.ts'
import { type FoundMonitors, findMonitors } from './find.ts'
import { type SettingsRow, settingsRow } from './listing.ts'

export const PUBLIC_PAGE_LENGTH = 100
/** The least that KV allows. */
const CACHE_SECONDS = 60
/** Up to this many monitors, a page costs little more than its cached copy, and is always up to date. */
const MAX_UNCACHED = 20

export interface PublicPage<Row> extends Pick<FoundMonitors, 'counts' | 'total' | 'nextCursor'> {
  rows: Row[]
  /** The monitors on the pages before. */
  start: number
  /** When it was read, in epoch milliseconds. */
  at: number
}

interface CachedPage<Row> extends PublicPage<Row> {
  /** Each monitor's id, and `faceOf` its settings. */
  faces: [id: string, face: string][]
}

/** The settings that decide what the public sees of a monitor. */
function faceOf(row: SettingsRow | undefined): string {
  return JSON.stringify([row?.public, row?.name, row?.endpoint])
}

const keyOf = (start: number): string => `public-page:${start}`

async function readCached<Row>({ store, now }: Service, start: number): Promise<CachedPage<Row> | undefined> {
  const page: CachedPage<Row> | null = JSON.parse((await store.cached(keyOf(start))) ?? 'null')
  return page && now() - page.at < CACHE_SECONDS * 1000 ? page : undefined
}

/** A monitor that has been made private, renamed or deleted must not stay on show for the cache's minute. */
async function isStillPublic(store: Store, { faces }: CachedPage<unknown>): Promise<boolean> {
  const rows = faces.length > 0 ? await store.settingsRows(faces.map(([id]) => id)) : []
  return faces.every(([, face], index) => face === faceOf(rows[index]))
}

/**
 * The page of public monitors that holds the one at `position`, worst first. Anyone may ask for it, so on all but a small
 * instance it is worked out once a minute. `rowOf` gives what is shown of a monitor, as JSON can hold it.
 */
export async function publicPage<Row>(
  service: Service,
  position: number,
  rowOf: (stored: StoredMonitor) => Row,
): Promise<PublicPage<Row>> {
  const { store, now } = service
  const start = position - (position % PUBLIC_PAGE_LENGTH)
  const cached = await readCached<Row>(service, start)
  if (cached && (await isStillPublic(store, cached))) return cached
  // There is no end of pages past the last, so they share the first one's copy.
  const first = start > 0 ? await publicPage(service, 0, rowOf) : undefined
  if (first && start >= first.total) return { ...first, start, rows: [], nextCursor: undefined }

  const query = { public: true, order: 'worst', limit: PUBLIC_PAGE_LENGTH, cursor: String(start) } as const
  const { monitors, counts, total, nextCursor, indexed } = await findMonitors(service, query)
  const faces = monitors.map(({ monitor }): [string, string] => [monitor.id, faceOf(settingsRow(monitor))])
  const page = { rows: monitors.map(rowOf), start, counts, total, nextCursor, at: now(), faces }
  if (cached || indexed > MAX_UNCACHED) {
    await logFailure(service, keyOf(start), store.cache(keyOf(start), JSON.stringify(page), CACHE_SECONDS))
  }
  return page
}
