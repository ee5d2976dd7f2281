import { plural } from '../../lib/base/text.ts'
import { DAY_SECONDS } from '../../lib/base/time.ts'
import type { WordRun } from '../../lib/compare/types.ts'
import { leadOf } from '../../lib/format/comparison.ts'
import type { MonitorChange } from '../../lib/monitor/change.ts'
import { REASON_TITLES } from '../../lib/monitor/health.ts'
import type { MonitorEvent } from '../../lib/monitor/records.ts'
import { TONE_OF, type Tone } from './tones.ts'

export interface TimelineItem {
  tone: Tone
  /** An impact or a severity. Absent for a plain remark. */
  label?: string
  text: string
  words?: WordRun[]
}

/** All that a page or a feed says of an event. Only `items` hold a server's words. */
export interface TimelineEntry {
  id: string
  at: string
  tone: Tone
  title: string
  items: TimelineItem[]
}

const MAX_CHANGES = 50

const UNITS = [
  ['day', DAY_SECONDS],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const

/** A time in its largest `units` units, such as "2 minutes 30 seconds". It is never rounded up. */
export function durationText(seconds: number, units = 2): string {
  if (seconds < 120) return plural(Math.floor(seconds), 'second')
  const counts = UNITS.map(([unit, size], index) => ({
    unit,
    count: Math.floor((seconds % (UNITS[index - 1]?.[1] ?? Infinity)) / size),
  }))
  const first = counts.findIndex(({ count }) => count > 0)
  const shown = counts.slice(first, first + units).filter(({ count }) => count > 0)
  return shown.map(({ unit, count }) => plural(count, unit)).join(' ')
}

function remark(text: string): TimelineItem {
  return { tone: 'unknown', text }
}

export function changeItem(change: MonitorChange): TimelineItem {
  const { impact, message, words } = change
  const text = leadOf(change)
  return { tone: TONE_OF[impact], label: impact, text, ...(text !== message && { words }) }
}

function describeEvent(event: MonitorEvent): Omit<TimelineEntry, 'id' | 'at'> {
  switch (event.type) {
    case 'server.changed': {
      const { impact, changes, truncated } = event.data
      const items = changes.slice(0, MAX_CHANGES).map(changeItem)
      if (truncated || changes.length > items.length) items.push(remark('There were more changes, none of them worse.'))
      return { tone: TONE_OF[impact], title: `The server changed (${impact})`, items }
    }
    case 'server.down': {
      const { reason, state } = event.data
      return { tone: 'fail', title: 'The server went down', items: [remark(reason ?? `Its state is ${state}.`)] }
    }
    case 'server.recovered': {
      const items = [remark(`It was down for ${durationText(event.data.downtimeSeconds)}.`)]
      return { tone: 'pass', title: 'The server recovered', items }
    }
    case 'server.degraded':
      return { tone: 'warn', title: REASON_TITLES[event.data.reason], items: [remark(event.data.message)] }
    case 'server.restored': {
      const { reason, degradedSeconds } = event.data
      const items = [remark(`It was degraded (${reason}) for ${durationText(degradedSeconds)}.`)]
      return { tone: 'pass', title: 'The server is no longer degraded', items }
    }
    case 'verdict.changed': {
      const { before, after, findings } = event.data
      const items = findings.map(({ severity, code, message }) => ({
        tone: TONE_OF[severity],
        label: severity,
        text: `${code}: ${message}`,
      }))
      return { tone: after, title: `The verdict changed from ${before} to ${after}`, items }
    }
    case 'webhook.test':
      return { tone: 'info', title: 'A test event was sent', items: [] }
  }
}

export function timelineEntry(event: MonitorEvent): TimelineEntry {
  return { id: event.id, at: event.timestamp, ...describeEvent(event) }
}
