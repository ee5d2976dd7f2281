import { visible } from '../base/text.ts'

/** Someone else's text as inert inline Markdown: no markup, HTML, link, mention or issue reference. */
export function markdownText(text: string): string {
  // GitHub links URLs and mentions even when they are escaped, but never inside a code span.
  return visible(text)
    .split(/( +)/)
    .map((word) => (/:\/\/|www\.|@|#\d/i.test(word) ? markdownCode(word) : word.replace(/[\\`*_~[\]<>&|#$]/g, '\\$&')))
    .join('')
}

/** A code span that its text cannot end, in a table cell too. */
export function markdownCode(text: string): string {
  const inner = visible(text).replaceAll('|', '¦') || ' '
  const fence = '`'.repeat(longestBacktickRun(inner) + 1)
  return fence.length > 1 ? `${fence} ${inner} ${fence}` : `${fence}${inner}${fence}`
}

/** A fenced block that its text cannot end. */
export function markdownBlock(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1))
  return `${fence}${language}\n${text.split(/\r?\n/).map(visible).join('\n')}\n${fence}`
}

/** The cells are Markdown already. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0)
}
