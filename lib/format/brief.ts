import { clip, plural, visible } from '../base/text.ts'
import type { Finding } from '../model/finding.ts'
import { countFindings, placeOf } from './findings.ts'
import { groupRepeats } from './groups.ts'

// The parts of the `brief` format, which is for a model: the worst first, one line each, and a bounded length.

const MAX_LINE_LENGTH = 450
const SECTION_BUDGET = 3000

export function briefSection(title: string, items: readonly string[], noun: string): string[] {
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

export function briefFindings(findings: readonly Finding[]): string[] {
  const lines = groupRepeats(findings).map(({ first, others }) => {
    const places = `${placeOf(first)}${others.length > 0 ? ` and ${plural(others.length, 'more place')}` : ''}`
    const target = first.target ? ` for ${first.target}` : ''
    const fix = first.fix && first.severity !== 'info' ? ` Fix: ${first.fix}` : ''
    return `${first.severity} ${first.code}${target} at ${places}: ${clip(first.message, 240)}${fix}`
  })
  return briefSection(`Findings (${countFindings(findings)}):`, lines, 'finding')
}
