import { html } from 'hono/html'
import { fitForXml } from '../../lib/base/text.ts'
import { NAME } from '../../lib/base/version.ts'
import { wordsAsLine } from '../../lib/compare/words.ts'
import type { StatusPage } from './monitor-status.ts'
import type { TimelineEntry, TimelineItem } from './timeline.ts'

export const ATOM_TYPE = 'application/atom+xml'

export function feedPath(id: string): string {
  return `/m/${id}/feed.atom`
}

function lineOf({ label, text, words }: TimelineItem): string {
  return fitForXml([label && `${label}:`, text, words && wordsAsLine(words)].filter(Boolean).join(' '))
}

function entryXml({ id, at, title, items }: TimelineEntry, pageUrl: string): ReturnType<typeof html> {
  return html`
  <entry>
    <id>urn:${NAME}:${id}</id>
    <title type="text">${title}</title>
    <updated>${at}</updated>
    <link rel="alternate" type="text/html" href="${pageUrl}#${id}"/>
    <content type="text">${items.map(lineOf).join('\n')}</content>
  </entry>`
}

/** `base` is this instance's URL, without a trailing slash. */
export function atomFeed({ id, name, address, createdAt, timeline }: StatusPage, base: string): string {
  const pageUrl = `${base}/m/${id}`
  return html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:${NAME}:${id}</id>
  <title type="text">${fitForXml(name)}</title>
  <subtitle type="text">Changes and outages of the MCP server at ${address}</subtitle>
  <updated>${timeline[0]?.at ?? createdAt}</updated>
  <author><name>${NAME}</name></author>
  <link rel="self" type="${ATOM_TYPE}" href="${base}${feedPath(id)}"/>
  <link rel="alternate" type="text/html" href="${pageUrl}"/>${timeline.map((entry) => entryXml(entry, pageUrl))}
</feed>
`.toString()
}
