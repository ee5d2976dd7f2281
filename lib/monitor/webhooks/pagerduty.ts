import { clip } from '../../base/text.ts'
import { NAME } from '../../base/version.ts'
import type { Impact } from '../../compare/kinds.ts'
import type { MonitorEvent } from '../records.ts'
import type { Summary } from './summary.ts'

const MAX_SUMMARY_LENGTH = 1024

type Severity = 'critical' | 'error' | 'warning' | 'info'

const SEVERITIES: Record<Impact, Severity> = { breaking: 'error', risky: 'warning', safe: 'info' }

/** The alert that an event opens or, without a severity, resolves. Nothing resolves one whose topic is an event's id. */
function alertOf(event: MonitorEvent): { topic: string; severity?: Severity } {
  switch (event.type) {
    case 'server.down':
      return { topic: `outage:${event.data.since}`, severity: 'critical' }
    case 'server.recovered':
      return { topic: `outage:${event.data.since}` }
    case 'server.degraded':
      return { topic: 'degraded', severity: 'warning' }
    case 'server.restored':
      return { topic: 'degraded' }
    case 'verdict.changed':
      return { topic: 'verdict', severity: event.data.after === 'fail' ? 'error' : undefined }
    case 'server.changed':
      return { topic: event.id, severity: SEVERITIES[event.data.impact] }
    case 'webhook.test':
      return { topic: event.id, severity: 'info' }
  }
}

/** The topic that an event shares with others, whose order then decides whether their alert is left open. */
export function sharedTopicOf(event: MonitorEvent): string | undefined {
  const { topic } = alertOf(event)
  return topic === event.id ? undefined : topic
}

/** The body for PagerDuty's Events API v2. */
export function pagerDutyMessage(summary: Summary, event: MonitorEvent, routingKey: string | undefined): object {
  const { title, name, endpoint, details, link } = summary
  const { topic, severity } = alertOf(event)
  const keys = { routing_key: routingKey, dedup_key: `${event.data.monitorId}:${topic}` }
  if (!severity) return { ...keys, event_action: 'resolve' }
  const payload = {
    summary: clip(`${name}: ${title}. ${details[0] ?? ''}`, MAX_SUMMARY_LENGTH),
    source: new URL(event.data.endpoint).host,
    severity,
    timestamp: event.timestamp,
    class: event.type,
    custom_details: { endpoint, details },
  }
  const links = link ? [{ href: link, text: 'Open the monitor' }] : []
  return { ...keys, event_action: 'trigger', payload, client: NAME, links }
}
