import { byText } from '../../compare/values.ts'
import type { Health } from '../health.ts'
import type { Service } from '../service.ts'
import { addTo, type Counts, type PageOfMonitors, type PageQuery } from '../store.ts'
import type { Listing } from './listing.ts'
import { worstMonitorsFirst } from './order.ts'

/** The most tags that an answer counts. */
const MAX_TAGS = 100

export interface MonitorQuery extends PageQuery {
  /** Any of these. */
  health?: Health[]
  /** All of these. */
  tags?: string[]
  /** Words that must each be in the name, the endpoint, the key, the id or a tag, in any case. */
  q?: string
  approved?: boolean
  public?: true
  order?: 'id' | 'worst'
}

export interface FoundMonitors extends PageOfMonitors {
  /** The monitors that match, on all pages. */
  total: number
  /** All that the instance has. */
  indexed: number
  /** These leave `health` and `approved` out of the search, so that a page can offer them as choices. */
  counts: Record<Health | 'unapproved', number>
  tags: { tag: string; monitors: number }[]
}

/** A cursor is the last id or, with the worst first, a count. A name may be private, so it holds none. */
function pageOf(listings: Listing[], { order, cursor = '', limit }: MonitorQuery): { ids: string[]; next?: string } {
  if (order === 'worst') {
    const start = Math.max(0, Number.parseInt(cursor, 10) || 0)
    const end = start + limit
    const ids = worstMonitorsFirst(listings, (one) => one)
      .slice(start, end)
      .map(({ id }) => id)
    return { ids, next: end < listings.length ? String(end) : undefined }
  }
  const following = listings.flatMap(({ id }) => (id > cursor ? id : [])).sort()
  return { ids: following.slice(0, limit), next: following.length > limit ? following[limit - 1] : undefined }
}

function searchFor({ tags = [], q = '', public: onlyPublic }: MonitorQuery): (listing: Listing) => boolean {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean)
  return ({ id, name, endpoint, key, tags: own = [], public: isPublic }) => {
    if ((onlyPublic && !isPublic) || !tags.every((tag) => own.includes(tag))) return false
    if (words.length === 0) return true
    const text = [name, endpoint, key, ...own].join(' ').toLowerCase()
    // A short word such as "db" is in many a random id, so an id is matched from its start.
    return words.every((word) => text.includes(word) || (word.startsWith('mon_') && id.startsWith(word)))
  }
}

function summaryOf(listings: Listing[]): Pick<FoundMonitors, 'counts' | 'tags'> {
  const counts = { healthy: 0, degraded: 0, down: 0, paused: 0, stale: 0, unapproved: 0 }
  const byTag: Counts<string> = Object.create(null)
  for (const { health, approved, tags = [] } of listings) {
    counts[health]++
    if (approved === false) counts.unapproved++
    for (const tag of tags) addTo(byTag, tag)
  }
  const tags = Object.entries(byTag).map(([tag, monitors = 0]) => ({ tag, monitors }))
  return { counts, tags: tags.sort((a, b) => b.monitors - a.monitors || byText(a.tag, b.tag)).slice(0, MAX_TAGS) }
}

/** Searches the store's index, and then reads the monitors of one page. No snapshot is read. */
export async function findMonitors({ store, now }: Service, query: MonitorQuery): Promise<FoundMonitors> {
  const { health, approved } = query
  const listings = await store.listings(now())
  const searched = listings.filter(searchFor(query))
  const matching = searched
    .filter((one) => !health?.length || health.includes(one.health))
    .filter((one) => approved === undefined || one.approved === approved)
  const { ids, next } = pageOf(matching, query)
  const loaded = ids.length > 0 ? await store.loadMany(ids) : []
  return {
    // The index may lag behind a monitor that has just been made private.
    monitors: loaded.filter((one) => one !== undefined).filter(({ monitor }) => !query.public || monitor.public),
    nextCursor: next,
    total: matching.length,
    indexed: listings.length,
    ...summaryOf(searched),
  }
}
