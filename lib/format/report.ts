import { clip, plural, thousands, visible } from '../base/text.ts'
import type { Report } from '../model/report.ts'
import { briefFindings, briefSection } from './brief.ts'
import { countFindings, findingsAsMarkdown, findingsAsText } from './findings.ts'
import { fitAsMarkdown, fitAsText } from './fit.ts'
import { markdownCode, markdownTable, markdownText } from './markdown.ts'
import { headline, serverFacts, type ToolRow, toolRows } from './overview.ts'
import { fitOf } from './report-fit.ts'
import { toolSize } from './size.ts'
import { type Style, TONES } from './style.ts'

const MAX_TOOLS = 100
const MAX_NAME_LENGTH = 64

function shownTools(report: Report): { rows: ToolRow[]; notes: string[] } {
  const all = toolRows(report)
  const more = all.length > MAX_TOOLS && `The JSON report lists ${plural(all.length - MAX_TOOLS, 'more tool')}.`
  return {
    rows: all.slice(0, MAX_TOOLS),
    notes: [more, report.coverage.hint].filter((note) => typeof note === 'string'),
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
  return [style.bold('Tools'), ...lines, ...notes.map((note) => `  ${style.dim(note)}`)].join('\n')
}

/** The verdict first, then what the server is, its tools and prices, and the findings with their fixes. */
export function reportAsText(report: Report, style: Style): string {
  const { verdict, entries, findings } = report
  const fit = fitAsText(fitOf(report), style)
  const sections = [
    `${style.bold(style[TONES[verdict]](verdict.toUpperCase()))}  ${visible(entries.endpoint)}\n${headline(report)}`,
    serverFacts(report)
      .map(([label, text]) => `${style.dim(label.padEnd(12))}${visible(text)}`)
      .join('\n'),
    toolsAsText(report, style),
    fit && `${style.bold('Targets')}\n${fit}`,
    findings.length > 0
      ? `${style.bold(`Findings: ${countFindings(findings)}`)}\n\n${findingsAsText(findings, style)}`
      : 'No findings.',
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

export function reportAsMarkdown(report: Report): string {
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
      ['### Tools', markdownTable(['Tool', 'Price', 'Tokens (estimate)'], prices), ...notes].join('\n\n'),
    fit && `### Targets\n\n${fit}`,
    findings.length > 0
      ? `### Findings: ${countFindings(findings)}\n\n${findingsAsMarkdown(findings)}`
      : 'No findings.',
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
    ...briefFindings(report.findings),
    ...briefSection('Tools:', tools, 'tool'),
  ].join('\n')
}
