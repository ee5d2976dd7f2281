import type { Command } from 'commander'
import { validate } from '../../lib/engine/validate.ts'
import { complianceAsSuite } from '../../lib/format/compliance.ts'
import { findingsAsSuite, junitXml } from '../../lib/format/junit.ts'
import { reportAsMarkdown, reportAsText } from '../../lib/format/report.ts'
import { findingsAsSarif } from '../../lib/format/sarif.ts'
import { type RuleFlags, withRuleFlags } from '../lint/flags.ts'
import { loadLintSettings } from '../lint/settings.ts'
import { type LiveFlags, liveOptions, withLiveFlags } from '../live-flags.ts'
import { asJson, emit, exitCodeOf, type OutputFlags, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'

type ValidateFlags = LiveFlags & RuleFlags & OutputFlags

async function run(endpoint: string, flags: ValidateFlags): Promise<void> {
  const options = { endpoint, ...liveOptions(flags), ...(await loadLintSettings(flags)).options }
  const report = await withProgress('Validating', (runtime) => validate({ ...options, ...runtime }))
  const { findings, entries, compliance, state } = report
  const suites = [
    findingsAsSuite(
      entries.endpoint,
      findings.filter(({ code }) => !code.startsWith('compliance/')),
    ),
  ]
  await emit(flags, {
    text: (style) => reportAsText(report, style),
    markdown: () => reportAsMarkdown(report),
    json: () => asJson(report),
    sarif: () => findingsAsSarif(findings, entries.endpoint),
    junit: () => junitXml(compliance && state === 'up' ? [...suites, complianceAsSuite(compliance)] : suites),
  })
  process.exitCode = exitCodeOf(report.verdict)
}

export function define(command: Command): void {
  command
    .description('look at a live server: its tools, prices, OAuth, compliance and provider fit')
    .argument('<url>', 'the MCP endpoint')
  withOutputFlags(withRuleFlags(withLiveFlags(command))).action(run)
}
