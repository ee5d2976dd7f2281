import type { Comparison } from '../compare/types.ts'
import { isOfFamily } from '../engine/catalog.ts'
import type { MessageCheck } from '../engine/message.ts'
import { complianceFindings } from '../engine/report/compliance.ts'
import type { Compliance } from '../model/compliance.ts'
import type { Report } from '../model/report.ts'
import { type ChangelogContext, comparisonAsChangelog } from './changelog.ts'
import { briefComparison, comparisonAsFindings, comparisonAsMarkdown, comparisonAsText } from './comparison.ts'
import { briefCompliance, complianceAsMarkdown, complianceAsSuite, complianceAsText } from './compliance.ts'
import { countFindings, findingsAsMarkdown, findingsAsText } from './findings.ts'
import { findingsAsJunit, findingsAsSuite, junitXml } from './junit.ts'
import { asJson, type Renderers } from './render.ts'
import { briefReport, type ReportFilter, reportAsMarkdown, reportAsText, shownFindings } from './report.ts'
import { findingsAsSarif } from './sarif.ts'

// The tables that the CLI, the routes and /mcp render from. Lint's is in lint.ts, so that its command need not load these.

/** Compliance has a suite of its own, so its findings are left out of the first. */
function reportAsJunit(report: Report, view?: ReportFilter): string {
  const { entries, compliance, state } = report
  const others = shownFindings(report, view).filter((finding) => !isOfFamily(finding, 'compliance'))
  const suites = [findingsAsSuite(entries.endpoint, others)]
  return junitXml(compliance && state === 'up' ? [...suites, complianceAsSuite(compliance)] : suites)
}

export const REPORT_RENDERERS = {
  text: reportAsText,
  json: (report, _style?, view?) => asJson({ ...report, findings: shownFindings(report, view) }),
  markdown: reportAsMarkdown,
  sarif: (report, _style?, view?) => findingsAsSarif(shownFindings(report, view), report.entries.endpoint, view),
  junit: (report, _style?, view?) => reportAsJunit(report, view),
  brief: briefReport,
} satisfies Renderers<Report, ReportFilter>

export const COMPLIANCE_RENDERERS = {
  text: complianceAsText,
  json: asJson,
  markdown: complianceAsMarkdown,
  sarif: (compliance) => findingsAsSarif(complianceFindings(compliance), compliance.endpoint),
  junit: (compliance) => junitXml([complianceAsSuite(compliance)]),
  brief: briefCompliance,
} satisfies Renderers<Compliance>

/** `failOn` names the changes that count as errors, and `file` is where SARIF places the changes. */
export const COMPARISON_RENDERERS = {
  text: comparisonAsText,
  json: asJson,
  markdown: comparisonAsMarkdown,
  changelog: (comparison, _style, run) => comparisonAsChangelog(comparison, run),
  sarif: (comparison, _style, run) => findingsAsSarif(comparisonAsFindings(comparison, run?.failOn), run?.file),
  junit: (comparison, _style, run) => findingsAsJunit('compare', comparisonAsFindings(comparison, run?.failOn)),
  brief: briefComparison,
} satisfies Renderers<Comparison, ChangelogContext & { failOn: readonly string[]; file?: string }>

interface MessageRun extends MessageCheck {
  protocolVersion: string
  name: string
  /** Absent for standard input. */
  file?: string
}

const messageSummary = (run: MessageRun): string => `${countFindings(run.findings)} against MCP ${run.protocolVersion}`

export const MESSAGE_RENDERERS = {
  text: (run, style) =>
    `${findingsAsText(run.findings, style)}\n\n${style.bold(run.verdict)}: ${messageSummary(run)}`.trimStart(),
  json: ({ verdict, findings }) => asJson({ verdict, findings }),
  markdown: (run) => `**${run.verdict}**: ${messageSummary(run)}\n\n${findingsAsMarkdown(run.findings)}`,
  sarif: ({ findings, file }) => findingsAsSarif(findings, file),
  junit: ({ findings, name }) => findingsAsJunit(name, findings),
} satisfies Renderers<MessageRun>
