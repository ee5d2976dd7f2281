import { clip, plural, visible } from '../../base/text.ts'
import { REASON_TITLES } from '../health.ts'
import type { MonitorEvent } from '../records.ts'

const MAX_LINES = 10
/** Discord takes 2,000 characters. */
const MAX_TEXT_LENGTH = 1900

function summarize(event: MonitorEvent): { title: string; details: string[] } {
  switch (event.type) {
    case 'server.changed': {
      const { impact, changes } = event.data
      const details = changes.map((change) => `${change.impact}: ${change.message}`)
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

/** The title is ours. The body holds other people's text, in which a zero-width space keeps each @ from being a mention. */
function textOf(event: MonitorEvent): { title: string; body: string } {
  const { title, details } = summarize(event)
  const rest = details.length - MAX_LINES
  const lines = [
    `${event.data.name} (${event.data.endpoint})`,
    ...details.slice(0, MAX_LINES).map((detail) => `• ${detail}`),
    ...(rest > 0 ? [`and ${plural(rest, 'more line')}`] : []),
  ]
  const body = lines.map((line) => clip(visible(line), 500)).join('\n')
  return { title, body: clip(body.replaceAll('@', '@\u200b'), MAX_TEXT_LENGTH) }
}

/** The body for a Slack incoming webhook, where every mention and link begins with a `<`. */
export function slackMessage(event: MonitorEvent): object {
  const { title, body } = textOf(event)
  const escaped = body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return { text: `${title}\n${escaped}`, mrkdwn: false, unfurl_links: false, unfurl_media: false }
}

/** The body for a Discord webhook. Inside a code block that it cannot end, the text is neither markup nor a link. */
export function discordMessage(event: MonitorEvent): object {
  const { title, body } = textOf(event)
  return { content: `**${title}**\n\`\`\`\n${body.replaceAll('`', "'")}\n\`\`\``, allowed_mentions: { parse: [] } }
}
