import { isOfFamily } from '../../engine/catalog.ts'
import { type Finding, verdictOf, worstFirst } from '../../model/finding.ts'
import type { CheckContext, CheckUpdate } from './context.ts'
import { paidTools, pricedTools } from './coverage.ts'

// A verdict that starts afresh, under new settings or new rules, may lack the tools that its check did not get to.
// What a later check finds about those is no change of the server.

function unheard({ baseline, reader, read }: CheckContext): string[] {
  const priced = pricedTools(read)
  const paid = baseline.report ? paidTools(baseline.report) : []
  const unclear = new Set(read.coverage.inconclusive.map(({ name }) => name))
  return [...new Set([...reader.first.unfinished, ...paid.filter((name) => unclear.has(name) && !priced.has(name))])]
}

/** The context with the first findings about such tools already in its baseline, so that they move the verdict quietly. */
export function withFirstFindings(context: CheckContext): CheckContext {
  const { baseline, read, full } = context
  const { report, unjudged } = baseline
  if (!full || !report || !unjudged || read.state !== 'up') return context
  const [called, waiting] = [new Set(read.coverage.probed), new Set(unheard(context))]
  const heard = new Set<unknown>(unjudged.filter((name) => called.has(name) && !waiting.has(name)))
  const isFirst = (finding: Finding): boolean =>
    heard.has(finding.tool) && isOfFamily(finding, 'payment', 'tool-call', 'result')
  const findings = worstFirst([...report.findings.filter((one) => !isFirst(one)), ...read.findings.filter(isFirst)])
  const judged = { ...report, findings, verdict: verdictOf(findings), status: findings.length === 0 }
  const left = unjudged.filter((name) => !heard.has(name))
  return { ...context, baseline: { ...baseline, report: judged, unjudged: left.length > 0 ? left : undefined } }
}

/** Notes the tools that are left out, if the update has started a verdict afresh. */
export function noteUnjudged(context: CheckContext, update: CheckUpdate): CheckUpdate {
  if (!context.full || update.baseline?.policyVersion === undefined) return {}
  const unjudged = unheard(context)
  return { baseline: { unjudged: unjudged.length > 0 ? unjudged : undefined } }
}
