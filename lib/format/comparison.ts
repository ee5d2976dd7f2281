import { groupBy } from '../base/collections.ts'
import { plural, thousands, visible } from '../base/text.ts'
import { IMPACTS } from '../compare/kinds.ts'
import { leavesListsUnread } from '../compare/rules.ts'
import { isSelected } from '../compare/select.ts'
import type { Change, Comparison, Impact } from '../compare/types.ts'
import { wordsAsLine } from '../compare/words.ts'
import type { Finding } from '../model/finding.ts'
import { briefFindings, briefSection } from './brief.ts'
import { findingsAsMarkdown, findingsAsText } from './findings.ts'
import { markdownCode, markdownText } from './markdown.ts'
import { comparedSize } from './size.ts'
import type { Style } from './style.ts'

export const IMPACT_TONES: Record<Impact, keyof Style> = { breaking: 'red', risky: 'yellow', safe: 'green' }
export const HEADINGS: Record<Impact, string> = { breaking: 'Breaking', risky: 'Risky', safe: 'Safe' }

function byImpact(changes: readonly Change[]): [Impact, Change[]][] {
  const groups = groupBy(changes, ({ impact }) => impact)
  return IMPACTS.filter((impact) => groups.has(impact)).map((impact) => [impact, groups.get(impact) ?? []])
}

/** "3 changes: 1 breaking, 2 safe." It never says that nothing changed where nothing could be seen. */
export function comparisonSummary({ changes, findings, ignored }: Comparison): string {
  const isPartial = findings.some(leavesListsUnread)
  const besides = ignored ? ` besides ${thousands(ignored)} ignored` : ''
  if (changes.length === 0)
    return isPartial ? `No changes seen${besides}, but not all could be compared.` : `No changes${besides}.`
  const counts = byImpact(changes).map(([impact, own]) => `${thousands(own.length)} ${impact}`)
  return `${plural(changes.length, 'change')}${besides}: ${counts.join(', ')}.${isPartial ? ' Not all could be compared.' : ''}`
}

/** A message without the word diff that ends it, which each format shows in its own way. */
export function leadOf({ message, words }: Pick<Change, 'message' | 'words'>): string {
  const line = words ? wordsAsLine(words) : ''
  return line && message.endsWith(line) ? message.slice(0, -line.length).trimEnd() : message
}

function changeAsText(change: Change, style: Style): string {
  const { impact, kind, path, words } = change
  const heading = [style.bold(style[IMPACT_TONES[impact]](impact)), style.bold(kind), path && style.dim(visible(path))]
  const lines = [heading.filter(Boolean).join('  '), `  ${visible(leadOf(change))}`]
  if (words) lines.push(`    ${wordsAsLine(words, { removed: style.red, added: style.green })}`)
  return lines.join('\n')
}

export function comparisonAsText(comparison: Comparison, style: Style): string {
  const blocks = [
    ...comparison.changes.map((change) => changeAsText(change, style)),
    findingsAsText(comparison.findings, style),
    comparedSize(comparison.tokens),
    style.bold(comparisonSummary(comparison)),
  ]
  return blocks.filter(Boolean).join('\n\n')
}

function changeAsMarkdown(change: Change): string {
  const item = `- ${markdownCode(change.kind)} ${markdownText(leadOf(change))}`
  return change.words ? `${item} ${markdownCode(wordsAsLine(change.words))}` : item
}

export function comparisonAsMarkdown(comparison: Comparison): string {
  const { changes, findings } = comparison
  const sections = byImpact(changes).map(
    ([impact, own]) => `### ${HEADINGS[impact]}\n\n${own.map(changeAsMarkdown).join('\n')}`,
  )
  if (findings.length > 0) sections.push(`### Notes\n\n${findingsAsMarkdown(findings)}`)
  const size = markdownText(comparedSize(comparison.tokens))
  return ['## MCP server comparison', comparisonSummary(comparison), size, ...sections].filter(Boolean).join('\n\n')
}

/** The changes as findings, for SARIF and JUnit. A change is an error exactly if it fails the run. */
export function comparisonAsFindings(
  { changes, findings }: Pick<Comparison, 'changes' | 'findings'>,
  failOn: readonly string[] = ['breaking'],
): Finding[] {
  const asFinding = (change: Change): Finding => ({
    code: change.kind,
    severity: isSelected(change, failOn) ? 'error' : change.impact === 'safe' ? 'info' : 'warning',
    location: [change.subject, change.path].filter(Boolean).join(' '),
    message: change.message,
    ...(change.subjectType === 'tool' && { tool: change.subject }),
  })
  return [...changes.map(asFinding), ...findings]
}

export function briefComparison({ impact, changes, findings, tokens }: Comparison): string {
  const lines = byImpact(changes)
    .flatMap(([, own]) => own)
    .map((change) => `${change.impact} ${change.kind} (${change.subject}): ${change.message}`)
  return [
    `Impact: ${impact}. ${plural(changes.length, 'change')}. ${comparedSize(tokens)}`.trimEnd(),
    ...briefSection('Changes:', lines, 'change'),
    ...briefFindings(findings),
  ].join('\n')
}
