import type { Command } from 'commander'
import { type RuleFlags, withRuleFlags } from '../lint/flags.ts'
import { type LiveFlags, liveOptions, withLiveFlags } from '../live-flags.ts'
import { asJson, emit, exitCodeOf, type OutputFlags, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'

type ValidateFlags = LiveFlags & RuleFlags & OutputFlags

async function run(endpoint: string, flags: ValidateFlags): Promise<void> {
  const { validate } = await import('../../lib/engine/validate.ts')
  const { reportAsMarkdown, reportAsText } = await import('../../lib/format/report.ts')
  const { findingsAsSarif } = await import('../../lib/format/sarif.ts')
  const { findingsAsSuite, junitXml } = await import('../../lib/format/junit.ts')
  const { complianceAsSuite } = await import('../../lib/format/compliance.ts')
  const { loadLintSettings } = await import('../lint/settings.ts')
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

export function addValidateCommand(program: Command): void {
  const command = program
    .command('validate')
    .description('look at a live server: its tools, prices, OAuth, compliance and provider fit')
    .argument('<url>', 'the MCP endpoint')
  withOutputFlags(withRuleFlags(withLiveFlags(command))).action(run)
}
