import { type Finding, worstFirst } from '../model/finding.ts'
import { PROVIDER_RULES } from '../rules/providers/rules.ts'
import { TOOL_RULES } from '../rules/tools/rules.ts'

export interface GroupOptions {
  /** Lists every finding by itself. */
  expand?: boolean
  /** Makes one group of an `aggregate` rule's hits in all files. Repeated messages always are. */
  acrossFiles?: boolean
}

/** Findings that are shown as one. */
export interface FindingGroup {
  first: Finding
  others: Finding[]
  /** The rule asks to be shown as a count, so the others need not be listed. */
  collapsed: boolean
}

const MIN_GROUP_SIZE = 3

// Only rules about tools can aggregate, and the whole catalog is slow to load.
const AGGREGATES = new Set([...TOOL_RULES, ...PROVIDER_RULES].flatMap((rule) => (rule.aggregate ? rule.code : [])))

function isAggregate({ code, severity, tool }: Finding): boolean {
  return tool !== undefined && severity !== 'error' && AGGREGATES.has(code)
}

/** A finding's text without its tool's name, and a note's without its numbers, so that repeats compare equal. */
function wording({ message, fix, tool, severity }: Finding): string {
  const text = `${severity === 'info' ? message.replace(/\b\d[\d,]*\b/g, '0') : message}\n${fix}`
  return tool ? text.replaceAll(`"${tool}"`, '""') : text
}

function groupAlike(
  findings: readonly Finding[],
  keyOf: (finding: Finding) => unknown[] | undefined,
  minSize = MIN_GROUP_SIZE,
): FindingGroup[] {
  const alike = new Map<string, Finding[]>()
  const listOfEach = findings.map((finding) => {
    const parts = keyOf(finding)
    if (!parts) return [finding]
    const key = JSON.stringify([finding.code, finding.severity, finding.target, parts])
    const list = alike.get(key) ?? []
    alike.set(key, list)
    list.push(finding)
    return list
  })
  const toolCounts = new Map(Array.from(alike.values(), (list) => [list, countTools(list)]))
  return findings.flatMap((first, index): FindingGroup[] => {
    const list = listOfEach[index] as Finding[]
    const collapsed = isAggregate(first)
    const size = collapsed ? (toolCounts.get(list) ?? 1) : list.length
    if (size < minSize) return [{ first, others: [], collapsed: false }]
    return first === list[0] ? [{ first, others: list.slice(1), collapsed }] : []
  })
}

/** Tools of one name in two files are two tools. */
export function countTools(findings: readonly Finding[]): number {
  return new Set(findings.flatMap(({ file, tool }) => (tool === undefined ? [] : `${file}\n${tool}`))).size
}

export function toolsOf(findings: readonly Finding[]): string[] {
  return [...new Set(findings.flatMap(({ tool }) => tool ?? []))]
}

/** The groups that people see: errors first, with a group for each `aggregate` rule in a file, and each repeated message. */
export function groupRepeats(findings: readonly Finding[], { expand, acrossFiles }: GroupOptions = {}): FindingGroup[] {
  return groupAlike(worstFirst(findings), (finding) => {
    if (expand) return undefined
    return isAggregate(finding) && !acrossFiles ? [finding.file] : [isAggregate(finding) || wording(finding)]
  })
}

/** The groups for programs, which want every place: only the hits of an `aggregate` rule become one. */
export function groupAggregates(findings: readonly Finding[], { expand }: GroupOptions = {}): FindingGroup[] {
  return groupAlike(findings, (finding) => (!expand && isAggregate(finding) ? [finding.file] : undefined))
}

/** The groups of a page, which can unfold one: errors first, with a group for each rule and target. */
export function groupByRule(findings: readonly Finding[]): FindingGroup[] {
  return groupAlike(worstFirst(findings), () => [], 1)
}
