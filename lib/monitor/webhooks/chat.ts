import { clip } from '../../base/text.ts'
import type { Summary } from './summary.ts'

/** Discord takes 2,000 characters, of which a few go to its markup. */
const MAX_MESSAGE_LENGTH = 1980

/** Other people's text, in which a zero-width space keeps each @ from being a mention. */
function bodyOf({ title, name, endpoint, details, link = '' }: Summary): string {
  const body = [`${name} (${endpoint})`, ...details.map((detail) => `• ${detail}`)].join('\n')
  return clip(body.replaceAll('@', '@\u200b'), MAX_MESSAGE_LENGTH - title.length - link.length)
}

/** The body for a Slack incoming webhook, where every mention and disguised link begins with a `<`. */
export function slackMessage(summary: Summary): object {
  const text = [summary.title, bodyOf(summary), summary.link].filter(Boolean).join('\n')
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return { text: escaped, mrkdwn: false, unfurl_links: false, unfurl_media: false }
}

/** The body for a Discord webhook. Inside a code block that it cannot end, the text is neither markup nor a link. */
export function discordMessage(summary: Summary): object {
  const { title, link } = summary
  const lines = [`**${title}**`, '```', bodyOf(summary).replaceAll('`', "'"), '```', link && `<${link}>`]
  return { content: lines.filter(Boolean).join('\n'), allowed_mentions: { parse: [] } }
}

/** The body for a Teams workflow: an Adaptive Card. A `TextRun`, unlike a `TextBlock`, is never read as Markdown. */
export function teamsMessage(summary: Summary): object {
  const { title, link } = summary
  const lines = bodyOf(summary).split('\n')
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.2',
    body: [
      { type: 'TextBlock', text: title, weight: 'Bolder', wrap: true },
      ...lines.map((text) => ({ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text }] })),
    ],
    actions: link ? [{ type: 'Action.OpenUrl', title: 'Open the monitor', url: link }] : [],
  }
  const attachment = { contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content }
  return { type: 'message', attachments: [attachment] }
}
