import { clip, plural, visible } from '../base/text.ts'
import type { Comparison } from '../compare/types.ts'
import type { LintResult } from '../engine/lint/types.ts'
import type { Compliance } from '../model/compliance.ts'
import { type Finding, worstFirst } from '../model/finding.ts'
import type { Report } from '../model/report.ts'
import { complianceVerdict } from './compliance.ts'
import { countFindings, placeOf } from './findings.ts'
import { groupRepeats } from './groups.ts'
import { headline, STATE_SENTENCES, serverFacts, summaryOf, toolRows } from './overview.ts'

// Results for a model: the worst first, one line each, and a bounded length whatever the input.

const MAX_LINE_LENGTH = 450
const SECTION_BUDGET = 3000

function section(title: string, items: readonly string[], noun: string): string[] {
  const lines: string[] = []
  let length = 0
  for (const item of items) {
    const line = `- ${clip(visible(clip(item, MAX_LINE_LENGTH)), MAX_LINE_LENGTH)}`
    length += line.length
    if (length > SECTION_BUDGET) break
    lines.push(line)
  }
  const rest = items.length > lines.length ? [`- and ${plural(items.length - lines.length, `more ${noun}`)}`] : []
  return items.length > 0 ? ['', title, ...lines, ...rest] : []
}

function findingLines(findings: readonly Finding[]): string[] {
  const lines = groupRepeats(worstFirst(findings)).map(({ first, others }) => {
    const places = `${placeOf(first)}${others.length > 0 ? ` and ${plural(others.length, 'more place')}` : ''}`
    const target = first.target ? ` for ${first.target}` : ''
    const fix = first.fix && first.severity !== 'info' ? ` Fix: ${first.fix}` : ''
    return `${first.severity} ${first.code}${target} at ${places}: ${clip(first.message, 240)}${fix}`
  })
  return section(`Findings (${countFindings(findings)}):`, lines, 'finding')
}

export function briefReport(report: Report): string {
  const tools = toolRows(report).map(({ name, lines }) => `${clip(name, 64)}: ${lines.join('; ')}`)
  return [
    `Verdict: ${report.verdict}. State: ${report.state}. ${headline(report)}`,
    ...serverFacts(report).map(([label, text]) => `${label}: ${visible(text)}`),
    ...findingLines(report.findings),
    ...section('Tools:', tools, 'tool'),
  ].join('\n')
}

export function briefCompliance(compliance: Compliance): string {
  const { state, results } = compliance
  const misses = ['fail', 'warn'].flatMap((worst) => results.filter(({ status }) => status === worst))
  return [
    `Verdict: ${complianceVerdict(compliance)}. ${summaryOf(compliance)}.${state === 'up' ? '' : ` ${STATE_SENTENCES[state]}`}`,
    ...section(
      'Probes that did not pass:',
      misses.map(({ status, id, message }) => `${status} ${id}: ${message}`),
      'probe',
    ),
  ].join('\n')
}

export function briefComparison({ impact, changes, findings }: Comparison): string {
  const lines = ['breaking', 'risky', 'safe']
    .flatMap((worst) => changes.filter((change) => change.impact === worst))
    .map((change) => `${change.impact} ${change.kind} (${change.subject}): ${change.message}`)
  return [
    `Impact: ${impact}. ${plural(changes.length, 'change')}.`,
    ...section('Changes:', lines, 'change'),
    ...findingLines(findings),
  ].join('\n')
}

export function briefLint({ verdict, type, findings }: LintResult): string {
  return [`Verdict: ${verdict}. Checked as ${type}, with ${countFindings(findings)}.`, ...findingLines(findings)].join(
    '\n',
  )
}
