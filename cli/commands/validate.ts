import { type Command, Option } from 'commander'
import { collect, type LiveFlags, liveOptions, withLiveFlags } from '../live-flags.ts'
import { asJson, emit, exitCodeOf, type OutputFlags, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'

interface ValidateFlags extends LiveFlags, OutputFlags {
  target?: string[]
  portable?: boolean
  mode?: 'default' | 'strict'
}

async function run(endpoint: string, flags: ValidateFlags): Promise<void> {
  const { validate } = await import('../../lib/validate.ts')
  const { reportAsMarkdown, reportAsText } = await import('../../lib/format/report.ts')
  const { findingsAsSarif } = await import('../../lib/format/sarif.ts')
  const { findingsAsSuite, junitXml } = await import('../../lib/format/junit.ts')
  const { complianceAsSuite } = await import('../../lib/format/compliance.ts')
  const { portable, mode } = flags
  const targets = flags.target?.flatMap((list) => list.split(/[\s,]+/).filter(Boolean))
  const options = { endpoint, ...liveOptions(flags), targets, portable, mode }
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
    .option('--target <a,b>', 'providers and hosts that the tools must work with', collect)
    .option('--portable', 'require what every major provider accepts')
    .addOption(new Option('--mode <mode>', "strict adds each target's strict mode").choices(['default', 'strict']))
  withOutputFlags(withLiveFlags(command)).action(run)
}
