import { sha256Hex } from '../../base/bytes.ts'
import { clip } from '../../base/text.ts'
import { compare } from '../../compare/index.ts'
import { IMPACTS, type Impact, reachesImpact, worstImpact } from '../../compare/kinds.ts'
import type { Diff } from '../../compare/types.ts'
import type { Report } from '../../model/report.ts'
import {
  type Delivery,
  type EventContent,
  FORMAT_VERSION,
  type Monitor,
  type MonitorChange,
  type MonitorEvent,
} from '../records.ts'
import { displayName } from '../view.ts'
import { digestOf, subjectKey } from './fields.ts'
import { mergeRead } from './merge.ts'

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

interface Move {
  before: Report
  after: Report
  /** Every difference between the two. */
  all: MonitorChange[]
}

/** The diff leaves out the subjects with nothing to report. */
function diffOf(reported: MonitorChange[], { before, after, all }: Move): Diff {
  const subjects = new Set(reported.map(subjectKey))
  const quiet = all.filter((change) => !subjects.has(subjectKey(change)))
  return compare({ before, after: mergeRead(before, after, quiet) }).diff
}

export function changedContent(reported: MonitorChange[], move: Move): EventContent {
  const changes = reported.toSorted((a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact))
  const data = { impact: worstImpact(changes) as Impact, changes, diff: diffOf(reported, move) }
  return { type: 'server.changed', data }
}

function withinLimit(content: EventContent, emptyDiff: () => Diff): EventContent {
  if (content.type !== 'server.changed' || JSON.stringify(content).length <= MAX_EVENT_LENGTH) return content
  const { impact, changes } = content.data
  const some = changes.slice(0, CHANGES_IN_SHORT_EVENT).map(shortened)
  return { type: content.type, data: { impact, changes: some, diff: emptyDiff(), truncated: true } }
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

interface Occasion {
  monitor: Monitor
  /** Of the baseline that the check began with. */
  revision: number
  read: Report
  at: number
}

/** Checks that race from one baseline give the same ids, and a change that recurs meets a later revision. */
export function eventsOf(contents: EventContent[], { monitor, revision, read, at }: Occasion): Promise<MonitorEvent[]> {
  const emptyDiff = (): Diff => compare({ before: read, after: read }).diff
  return Promise.all(
    contents.map(async (content, index) => {
      const changed = content.type === 'server.changed' ? await digestOf(content.data.changes) : ''
      const verdict = content.type === 'verdict.changed' ? content.data.after : ''
      const digest = await sha256Hex([monitor.id, revision, content.type, changed, verdict].join(' '))
      // A millisecond apart, so that their times give their order.
      return eventOf(monitor, withinLimit(content, emptyDiff), `evt_${digest.slice(0, 32)}`, at + index)
    }),
  )
}

export function deliveriesOf(monitor: Monitor, events: MonitorEvent[], dueAt: number): Delivery[] {
  return events.flatMap((event) =>
    monitor.webhooks
      .filter(({ minImpact }) => event.type !== 'server.changed' || reachesImpact(event.data.impact, minImpact))
      .map(({ id }): Delivery => {
        const ref = { monitorId: monitor.id, webhookId: id, eventId: event.id }
        return { formatVersion: FORMAT_VERSION, ...ref, event, attempts: 0, dueAt }
      }),
  )
}
