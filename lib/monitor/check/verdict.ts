import { sha256Hex } from '../../base/bytes.ts'
import { isOfFamily } from '../../engine/catalog.ts'
import { type Finding, verdictOf, worstFirst } from '../../model/finding.ts'
import type { Report } from '../../model/report.ts'
import { RESULT } from '../../rules/results/rules.ts'
import { missedTooMuch, pricedTools, stoppedEarly } from './coverage.ts'

export type ReportVerdict = Pick<Report, 'status' | 'verdict' | 'findings' | 'compliance' | 'targets'>

export function judgementOf({ status, verdict, findings, compliance, targets }: Report): ReportVerdict {
  return { status, verdict, findings, compliance, targets }
}

/**
 * The findings of a full read, with the baseline's in place of those that the read could not derive: of a tool that it
 * could not price, a result that it could not read, or a probe that it could not verify.
 * Undefined if the read missed too much to say anything.
 */
export function rejudge(base: Report, read: Report): ReportVerdict | undefined {
  if (missedTooMuch(base, read)) return undefined
  const [known, fresh] = [pricedTools(base), pricedTools(read)]
  const listed = new Set(read.entries.tools.map(({ name }) => name))
  const unverified = new Set(
    read.compliance?.results.filter(({ excuse }) => excuse === 'unverified').map(({ id }) => `compliance/${id}`),
  )
  const judged = new Set(read.findings.filter((one) => isOfFamily(one, 'payment', 'tool-call')).map(({ tool }) => tool))
  const isStopped = stoppedEarly(read)
  const unread = new Set(
    read.findings.filter(({ code }) => code === RESULT.unread.code).map(({ location }) => location),
  )
  const faulted = new Set(read.findings.filter((one) => isOfFamily(one, 'result')).map(({ tool }) => tool))
  const isResultUnseen = ({ tool, location }: Finding): boolean =>
    tool === undefined
      ? unread.has(location)
      : listed.has(tool) && known.has(tool) && !fresh.has(tool) && !faulted.has(tool)
  const isUnseen = (finding: Finding): boolean => {
    const { code, tool } = finding
    if (isOfFamily(finding, 'result')) return isResultUnseen(finding)
    if (tool === undefined || !isOfFamily(finding, 'payment', 'tool-call')) return unverified.has(code)
    return listed.has(tool) && !fresh.has(tool) && (known.has(tool) || (isStopped && !judged.has(tool)))
  }
  const findings = worstFirst([
    ...read.findings.filter((finding) => !isUnseen(finding)),
    ...base.findings.filter(isUnseen),
  ])
  return { ...judgementOf(read), findings, verdict: verdictOf(findings), status: findings.length === 0 }
}

/** Whether a new verdict is worth an event. A server that shuffles its tools passes the order probe by chance. */
export function isNews(before: ReportVerdict, after: ReportVerdict): boolean {
  const steady = ({ findings }: ReportVerdict): string =>
    verdictOf(findings.filter(({ code }) => code !== 'compliance/tool_order'))
  return before.verdict !== after.verdict && steady(before) !== steady(after)
}

/** Names the errors and warnings that a routine check can find, whatever order the server lists its tools in. */
export function faultsOf(report: Report): string[] {
  const faults = report.findings
    .filter((finding) => finding.severity !== 'info' && !isOfFamily(finding, 'compliance', 'result'))
    .map(({ code, severity, tool = '' }) => `${code} ${severity} ${tool}`)
  return [...new Set(faults)].sort()
}

export function digestOfFaults(report: Report): Promise<string> {
  return sha256Hex(faultsOf(report).join('\n'))
}
