import { sha256Hex } from '../../base/bytes.ts'
import { clip } from '../../base/text.ts'
import { IMPACTS, type Impact, worstImpact } from '../../compare/kinds.ts'
import type { Report } from '../../model/report.ts'
import type { MonitorChange } from '../change.ts'
import { type EventContent, FORMAT_VERSION, type Monitor, type MonitorEvent } from '../records.ts'
import { displayName } from '../view.ts'
import type { Delivery } from '../webhooks/delivery-records.ts'
import { routeOf, wantsEvent } from '../webhooks/select.ts'
import { differenceOfReads } from './coverage.ts'
import { digestOfChanges, subjectKey } from './fields.ts'
import { type Merge, mergeRead } from './merge.ts'

/** Past this many characters of JSON an event is shortened, since receivers limit what they take. */
const MAX_EVENT_LENGTH = 256 * 1024
const CHANGES_IN_SHORT_EVENT = 100
const MAX_FINDINGS = 20

function shortened(change: MonitorChange): MonitorChange {
  const ifSmall = (value: unknown): unknown => (JSON.stringify(value ?? null).length > 300 ? null : value)
  const { kind, impact, subjectType, subject, path, before, after, message } = change
  const text = { subject: clip(subject, 300), path: clip(path, 300), message: clip(message, 600) }
  return { kind, impact, subjectType, ...text, before: ifSmall(before), after: ifSmall(after) }
}

/** The content of a `server.changed` event. Its diff leaves out the subjects with nothing to report. */
export function changedContent(reported: MonitorChange[], before: Report, merge: Merge): EventContent {
  const subjects = new Set(reported.map(subjectKey))
  const quiet = merge.changes.filter((change) => !subjects.has(subjectKey(change)))
  const { diff } = differenceOfReads(before, mergeRead(before, merge.merged, quiet))
  const changes = reported.toSorted((a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact))
  return { type: 'server.changed', data: { impact: worstImpact(changes) as Impact, changes, diff } }
}

function trimEvent(content: EventContent, read: Report | undefined): EventContent {
  if (content.type !== 'server.changed' || !read || JSON.stringify(content).length <= MAX_EVENT_LENGTH) return content
  const { impact, changes } = content.data
  const some = changes.slice(0, CHANGES_IN_SHORT_EVENT).map(shortened)
  const { diff } = differenceOfReads(read, read)
  return { type: content.type, data: { impact, changes: some, diff, truncated: true } }
}

export function verdictContent(before: Report, after: Report): EventContent {
  const findings = after.findings.filter(({ severity }) => severity !== 'info').slice(0, MAX_FINDINGS)
  return { type: 'verdict.changed', data: { before: before.verdict, after: after.verdict, findings } }
}

export function eventOf(monitor: Monitor, content: EventContent, id: string, at: number): MonitorEvent {
  const about = { monitorId: monitor.id, name: displayName(monitor), endpoint: monitor.endpoint }
  const event = { formatVersion: FORMAT_VERSION, id, type: content.type, timestamp: new Date(at).toISOString() }
  return { ...event, data: { ...about, ...content.data } } as MonitorEvent
}

/**
 * An event's id is made from the `revision` that the check began with. So checks that race give the same ids, and a
 * change that recurs gets a new one.
 */
export function eventsOf(
  contents: EventContent[],
  { monitor, read }: { monitor: Monitor; read?: Report },
  revision: number,
  at: number,
): Promise<MonitorEvent[]> {
  return Promise.all(
    contents.map(async (content, index) => {
      const changed = content.type === 'server.changed' ? await digestOfChanges(content.data.changes) : ''
      const verdict = content.type === 'verdict.changed' ? content.data.after : ''
      const digest = await sha256Hex([monitor.id, revision, content.type, changed, verdict].join(' '))
      // The events are a millisecond apart, so that their times give their order.
      return eventOf(monitor, trimEvent(content, read), `evt_${digest.slice(0, 32)}`, at + index)
    }),
  )
}

export function deliveriesOf(monitor: Monitor, events: MonitorEvent[], dueAt: number): Delivery[] {
  return events.flatMap((event) =>
    monitor.webhooks
      .filter((webhook) => wantsEvent(webhook, event))
      .map((webhook): Delivery => {
        const ref = { monitorId: monitor.id, webhookId: webhook.id, eventId: event.id }
        return { formatVersion: FORMAT_VERSION, ...ref, route: routeOf(webhook), event, attempts: 0, dueAt }
      }),
  )
}
