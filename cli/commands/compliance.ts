import { type Command, Option } from 'commander'
import { checkCompliance } from '../../lib/engine/compliance.ts'
import { complianceFindings } from '../../lib/engine/report/compliance.ts'
import * as formats from '../../lib/format/compliance.ts'
import { junitXml } from '../../lib/format/junit.ts'
import { findingsAsSarif } from '../../lib/format/sarif.ts'
import type { Compliance, Suite } from '../../lib/model/compliance.ts'
import { connectToInstance } from '../instance.ts'
import { type LiveFlags, liveOptions, withConnectionFlags } from '../live-flags.ts'
import { asJson, emit, exitCodeOf, type OutputFlags, UsageError, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'

interface ComplianceFlags extends LiveFlags, OutputFlags {
  suite?: Suite
  monitor?: string
  server?: string
}

async function check(endpoint: string | undefined, flags: ComplianceFlags): Promise<Compliance> {
  const { monitor, server, suite } = flags
  if (endpoint !== undefined && !monitor && !server) {
    const options = { endpoint, suite, ...liveOptions(flags) }
    return withProgress('Checking', (runtime) => checkCompliance({ ...options, ...runtime }))
  }
  if (endpoint !== undefined || !monitor || !server)
    throw new UsageError('Give either a URL, or --monitor ID with --server URL.')
  if (suite === 'full') throw new UsageError('--monitor runs the core suite. For the full one, give the URL.')
  const call = connectToInstance(server, "the monitor's token")
  return call<Compliance>('POST', `/api/mcp/${encodeURIComponent(monitor)}/inspect/compliance`)
}

async function run(endpoint: string | undefined, flags: ComplianceFlags): Promise<void> {
  const compliance = await check(endpoint, flags)
  await emit(flags, {
    text: (style) => formats.complianceAsText(compliance, style),
    markdown: () => formats.complianceAsMarkdown(compliance),
    json: () => asJson(compliance),
    sarif: () => findingsAsSarif(complianceFindings(compliance), compliance.endpoint),
    junit: () => junitXml([formats.complianceAsSuite(compliance)]),
  })
  process.exitCode = exitCodeOf(formats.complianceVerdict(compliance))
}

export function define(command: Command): void {
  command
    .description('check how a server follows the specification, without calling its tools')
    .argument('[url]', 'the MCP endpoint')
    .addOption(new Option('--suite <suite>', 'six probes, or all that apply (default: core)').choices(['core', 'full']))
    .addOption(
      new Option('--monitor <id>', "check a monitor's endpoint, with its token in MCP_LOOKOUT_TOKEN").conflicts([
        'header',
        'timeout',
        'concurrency',
      ]),
    )
    .option('--server <url>', 'the mcp-lookout instance that has the monitor')
  withOutputFlags(withConnectionFlags(command)).action(run)
}
