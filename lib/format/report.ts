import { clip, plural, thousands, visible } from '../base/text.ts'
import { type Finding, SEVERITIES, type Severity } from '../model/finding.ts'
import type { Report } from '../model/report.ts'
import { briefFindings, briefSection } from './brief.ts'
import { countFindings, findingsAsMarkdown, findingsAsText } from './findings.ts'
import { fitAsMarkdown, fitAsText } from './fit.ts'
import { markdownCode, markdownTable, markdownText } from './markdown.ts'
import { headline, serverFacts, type ToolRow, toolRows } from './overview.ts'
import { fitOf } from './report-fit.ts'
import { toolSize } from './size.ts'
import { type Style, TONES } from './style.ts'
import { mayCharge, unseenPrices } from './tried.ts'

const MAX_TOOLS = 100
const MAX_NAME_LENGTH = 64

/** Which findings of a report to print. The verdict and the counts are those of all. */
export interface ReportFilter {
  /** All severities, when absent. */
  shown?: readonly Severity[]
  /** Lists every finding by itself. */
  expand?: boolean
}

export function shownFindings({ findings }: Report, { shown = SEVERITIES }: ReportFilter = {}): Finding[] {
  return findings.filter(({ severity }) => shown.includes(severity))
}

function findingsTitle({ findings }: Report, shown: readonly Finding[]): string {
  const hidden = findings.length - shown.length
  return `Findings: ${countFindings(findings)}${hidden > 0 ? ` (${hidden} not shown)` : ''}`
}

/** The notes about what an official SDK does by default become one line, since the server's author did not cause them. */
function findingsSection(report: Report, style: Style, view: ReportFilter): string {
  if (report.findings.length === 0) return 'No findings.'
  const shown = shownFindings(report, view)
  const excused = report.compliance?.results.filter(({ excuse }) => excuse === 'sdk-default') ?? []
  const isListed = (id: string): boolean =>
    shown.some(({ code, severity }) => code === `compliance/${id}` && severity === 'info')
  const folded = view.expand ? [] : excused.map(({ id }) => id).filter(isListed)
  const listed = shown.filter(({ code }) => !folded.some((id) => code === `compliance/${id}`))
  const line = `${plural(folded.length, 'note is', 'notes are')} about what an official SDK does by default: ${folded.join(', ')}.`
  return [
    style.bold(findingsTitle(report, shown)),
    findingsAsText(listed, style, view),
    folded.length > 0 && `${style.bold(style[TONES.info]('info'))}  ${line}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function shownTools(report: Report): { rows: ToolRow[]; notes: string[] } {
  const all = toolRows(report)
  const more = all.length > MAX_TOOLS && `The JSON report lists ${plural(all.length - MAX_TOOLS, 'more tool')}.`
  return {
    rows: all.slice(0, MAX_TOOLS),
    notes: [more, unseenPrices(report) ?? report.coverage.hint].filter((note) => typeof note === 'string'),
  }
}

function toolsAsText(report: Report, style: Style): string {
  const { rows, notes } = shownTools(report)
  if (rows.length === 0) return ''
  const names = rows.map(({ name }) => visible(clip(name, MAX_NAME_LENGTH)))
  const width = Math.max(...names.map(({ length }) => length))
  const sizes = rows.map(({ tokens }) => toolSize(tokens))
  const sizeWidth = Math.max(...sizes.map(({ length }) => length))
  const labelOf = (row: number): string =>
    `${style.dim(sizes[row]?.padStart(sizeWidth) ?? '')}  ${names[row]?.padEnd(width)}`
  const paints = { paid: style.yellow, free: style.green, unknown: style.dim }
  const lines = rows.flatMap(({ kind, lines: prices }, row) =>
    prices.map(
      (price, index) =>
        `  ${index === 0 ? labelOf(row) : ' '.repeat(width + 2 + sizeWidth)}  ${paints[kind](visible(price))}`,
    ),
  )
  return [style.bold('Tools'), ...lines, ...notes.map((note) => `  ${style.dim(visible(note))}`)].join('\n')
}

/** The verdict first, then what the server is, its tools and prices, and the findings with their fixes. */
export function reportAsText(report: Report, style: Style, view: ReportFilter = {}): string {
  const { verdict, entries } = report
  const fit = fitAsText(fitOf(report), style)
  const sections = [
    `${style.bold(style[TONES[verdict]](verdict.toUpperCase()))}  ${visible(entries.endpoint)}\n${headline(report)}`,
    serverFacts(report)
      .map(([label, text]) => `${style.dim(label.padEnd(12))}${visible(text)}`)
      .join('\n'),
    toolsAsText(report, style),
    fit && `${style.bold('Targets')}\n${fit}`,
    findingsSection(report, style, view),
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

export function reportAsMarkdown(report: Report, _style?: Style, view: ReportFilter = {}): string {
  const shown = shownFindings(report, view)
  const { verdict, entries, findings } = report
  const { rows, notes } = shownTools(report)
  const prices = rows.map(({ name, lines, tokens }) => [
    markdownCode(clip(name, MAX_NAME_LENGTH)),
    lines.map(markdownText).join('; '),
    thousands(tokens),
  ])
  const fit = fitAsMarkdown(fitOf(report))
  const sections = [
    `## ${verdict.toUpperCase()}: ${markdownCode(entries.endpoint)}`,
    headline(report),
    serverFacts(report)
      .map(([label, text]) => `- **${label}:** ${markdownText(text)}`)
      .join('\n'),
    rows.length > 0 &&
      [
        '### Tools',
        markdownTable(['Tool', mayCharge(report) ? 'Price' : 'Call', 'Tokens (estimate)'], prices),
        ...notes.map(markdownText),
      ].join('\n\n'),
    fit && `### Targets\n\n${fit}`,
    findings.length > 0 ? `### ${findingsTitle(report, shown)}\n\n${findingsAsMarkdown(shown, view)}` : 'No findings.',
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

export function briefReport(report: Report): string {
  const tools = toolRows(report).map(
    ({ name, lines, tokens }) => `${clip(name, MAX_NAME_LENGTH)}: ${lines.join('; ')} (${toolSize(tokens)})`,
  )
  return [
    `Verdict: ${report.verdict}. State: ${report.state}. ${headline(report)}`,
    ...serverFacts(report).map(([label, text]) => `${label}: ${visible(text)}`),
    ...[unseenPrices(report) ?? []].flat(),
    ...briefFindings(report.findings),
    ...briefSection('Tools:', tools, 'tool'),
  ].join('\n')
}
