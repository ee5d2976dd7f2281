import { pathKeyMasker } from '../../base/path-keys.ts'
import { clip, plural, visible } from '../../base/text.ts'
import type { MonitorChange } from '../change.ts'
import { REASON_TITLES } from '../health.ts'
import type { MonitorEvent } from '../records.ts'
import { isOfKinds } from './select.ts'

const MAX_LINES = 10
const MAX_LINE_LENGTH = 500

/** An event in a few lines, for people who may not own the monitor. Only `title` and `link` are our own words. */
export interface Summary {
  title: string
  name: string
  endpoint: string
  details: string[]
  /** The monitor's page, if this instance knows its own URL. */
  link: string | undefined
}

/** The changes of the kinds that a webhook names come first, since the others may fill its message. */
function wantedFirst(changes: MonitorChange[], kinds: readonly string[]): MonitorChange[] {
  return changes.toSorted((a, b) => Number(isOfKinds(b, kinds)) - Number(isOfKinds(a, kinds)))
}

function describe(event: MonitorEvent, kinds: readonly string[]): Pick<Summary, 'title' | 'details'> {
  switch (event.type) {
    case 'server.changed': {
      const { impact, changes } = event.data
      const details = wantedFirst(changes, kinds).map((change) => `${change.impact}: ${change.message}`)
      return { title: `MCP server changed (${impact})`, details }
    }
    case 'server.down':
      return { title: 'MCP server is down', details: [event.data.reason ?? `Its state is ${event.data.state}.`] }
    case 'server.recovered':
      return { title: 'MCP server recovered', details: [`It was down since ${event.data.since}.`] }
    case 'server.degraded':
      return { title: REASON_TITLES[event.data.reason], details: [event.data.message] }
    case 'server.restored':
      return { title: 'MCP server is no longer degraded', details: [`It was degraded since ${event.data.since}.`] }
    case 'verdict.changed': {
      const { before, after, findings } = event.data
      const details = findings.map(({ code, message }) => `${code}: ${message}`)
      return { title: `MCP server's verdict changed from ${before} to ${after}`, details }
    }
    case 'webhook.test':
      return { title: 'Test event from mcp-lookout', details: ['This webhook works.'] }
  }
}

export function summarize(event: MonitorEvent, kinds: readonly string[], instanceUrl: string | undefined): Summary {
  const { monitorId, name, endpoint } = event.data
  const mask = pathKeyMasker([endpoint])
  const shown = (text: string): string => clip(visible(mask(text)), MAX_LINE_LENGTH)
  const { title, details } = describe(event, kinds)
  const rest = details.length - MAX_LINES
  return {
    title,
    name: shown(name),
    endpoint: shown(endpoint),
    details: [...details.slice(0, MAX_LINES).map(shown), ...(rest > 0 ? [`and ${plural(rest, 'more line')}`] : [])],
    link: instanceUrl && `${instanceUrl}/m/${monitorId}`,
  }
}
