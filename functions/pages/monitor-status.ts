import { mapStrings } from '../../lib/base/json/map-strings.ts'
import { MIN_KEY_LENGTH, pathKeyMasker } from '../../lib/base/path-keys.ts'
import { anyOfPattern, percentDecoded } from '../../lib/base/text.ts'
import type { Day } from '../../lib/monitor/history/schemas.ts'
import type { CheckRecord, MonitorEvent } from '../../lib/monitor/records.ts'
import type { MonitorView } from '../../lib/monitor/view.ts'
import { type TimelineEntry, timelineEntry } from './timeline.ts'

/** All that a status page or a feed shows. Lists are newest first. */
export interface StatusPage
  extends Pick<MonitorView, 'id' | 'name' | 'paused' | 'intervalSeconds' | 'createdAt' | 'status'> {
  address: string
  checks: CheckRecord[]
  /** Oldest first. */
  days: Day[]
  timeline: TimelineEntry[]
}

export interface MonitorHistory {
  monitor: MonitorView
  checks: CheckRecord[]
  events: MonitorEvent[]
  days?: Day[]
}

export function ownersStatus({ monitor, checks, events, days = [] }: MonitorHistory): StatusPage {
  const { id, name, endpoint, paused, intervalSeconds, createdAt, status } = monitor
  const timeline = events.map(timelineEntry)
  return { id, name, address: endpoint, paused, intervalSeconds, createdAt, status, checks, days, timeline }
}

/** Outside a path, a segment such as `catalogue` is only a word. */
const PLAIN_WORD = /^[a-z]{1,15}$/

/** Gives a function that takes these endpoints' paths out of a text. Many hosted servers keep their key there. */
export function hidingPaths(endpoints: readonly string[]): (text: string) => string {
  const urls = Array.from(new Set(endpoints), (endpoint) => new URL(endpoint))
  const paths = urls.map(({ pathname }) => pathname.replace(/\/+$/, '')).filter(Boolean)
  const segments = paths.flatMap((path) => path.split('/').flatMap((segment) => [segment, percentDecoded(segment)]))
  const secretLike = segments.filter(({ length }) => length >= MIN_KEY_LENGTH)
  const rest = `(?:[^\\s"'<>\`]*[^\\s"'<>\`.,;:)\\]])?`
  const onHost = new RegExp(
    `(${anyOfPattern(urls.map(({ hostname }) => hostname))}(?::\\d+)?)(?:/|\\?(?=\\S))${rest}`,
    'gi',
  )
  // A message may have cut the path short, so the start of a segment is enough.
  const cutShort = `/${anyOfPattern(secretLike.map((segment) => segment.slice(0, MIN_KEY_LENGTH)))}${rest}`
  const keys = anyOfPattern(secretLike.filter((segment) => !PLAIN_WORD.test(segment)))
  const elsewhere = new RegExp(`${anyOfPattern(paths)}(?![\\w-])${rest}|${cutShort}|${keys}`, 'gi')
  const maskKeys = pathKeyMasker(endpoints)
  return (text) => maskKeys(text.replace(onHost, '$1').replace(elsewhere, '…'))
}

/** The public status page. It shows only the origin of the endpoint, and of earlier ones. */
export function publicStatus(past: MonitorHistory): StatusPage {
  const page = ownersStatus(past)
  const hide = hidingPaths([page.address, ...past.events.map(({ data }) => data.endpoint)])
  const maskKeys = pathKeyMasker([page.address])
  // Only a sentence quotes the server. A state or a time must stay as it is, even if the path spells it.
  const status = mapStrings(page.status, (text) => (text.includes(' ') ? hide(text) : maskKeys(text)))
  return {
    ...page,
    // The owner chose the name for all to see, unless it is a pasted URL.
    name: page.name.includes('/') ? hide(page.name) : maskKeys(page.name),
    address: new URL(page.address).origin,
    status: status as StatusPage['status'],
    timeline: page.timeline.map((entry) => ({
      ...entry,
      items: entry.items.map((item) => ({
        ...item,
        text: hide(item.text),
        words: item.words?.map(({ type, text }) => ({ type, text: hide(text) })),
      })),
    })),
  }
}
