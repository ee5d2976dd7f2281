import { type Finding, verdictOf, worstFirst } from '../findings.ts'
import type { Report } from '../snapshot/report.ts'
import { isComparable, pricedTools, seesMoreLists, wasThrottled } from './sight.ts'

export type Judgement = Pick<Report, 'status' | 'verdict' | 'findings' | 'compliance' | 'targets'>

export function judgementOf({ status, verdict, findings, compliance, targets }: Report): Judgement {
  return { status, verdict, findings, compliance, targets }
}

/** The tool whose call gave a finding. */
function calledTool(finding: Finding, report: Report): string | undefined {
  if (!/^(PAY|PRB)-/.test(finding.code)) return undefined
  const index = /^restrictedCalls\[(\d+)\]/.exec(finding.location)?.[1]
  return finding.tool ?? report.entries.x402.restrictedCalls[Number(index)]?.toolName
}

/**
 * The findings of a full read, with the baseline's in place of those that the read could not derive: of a tool that it
 * could not price, or a probe that it could not verify. Undefined if the read missed too much to say anything.
 */
export function rejudge(base: Report, read: Report): Judgement | undefined {
  if (!isComparable(base, read) || wasThrottled(read) || seesMoreLists(base, read)) return undefined
  const [known, fresh] = [pricedTools(base), pricedTools(read)]
  const listed = new Set(read.entries.tools.map(({ name }) => name))
  const unverified = new Set(
    read.compliance?.results.filter(({ excuse }) => excuse === 'unverified').map(({ id }) => `compliance/${id}`),
  )
  const isUnseen = (finding: Finding, report: Report): boolean => {
    const tool = calledTool(finding, report)
    return tool === undefined ? unverified.has(finding.code) : listed.has(tool) && known.has(tool) && !fresh.has(tool)
  }
  const findings = worstFirst([
    ...read.findings.filter((finding) => !isUnseen(finding, read)),
    ...base.findings.filter((finding) => isUnseen(finding, base)),
  ])
  return { ...judgementOf(read), findings, verdict: verdictOf(findings), status: findings.length === 0 }
}

/** Names a report's errors and warnings, whatever order the server lists its tools in. */
export function faultsOf(report: Report): string[] {
  const faults = report.findings
    .filter(({ severity }) => severity !== 'info')
    .map((finding) => `${finding.code} ${finding.severity} ${finding.tool ?? calledTool(finding, report) ?? ''}`)
  return [...new Set(faults)].sort()
}
