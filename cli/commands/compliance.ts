import { type Command, Option } from 'commander'
import { COMPLIANCE_OPTIONS, LIVE_OPTIONS } from '../../lib/engine/option-table.ts'
import { complianceVerdict } from '../../lib/format/compliance.ts'
import { COMPLIANCE_RENDERERS } from '../../lib/format/renderers.ts'
import type { Compliance, Suite } from '../../lib/model/compliance.ts'
import { withOptionFlags } from '../flags.ts'
import { connectToInstance } from '../instance.ts'
import { type LoginFlags, loginFor, withLoginFlags } from '../login/flags.ts'
import { checkCompliance } from '../node.ts'
import { emit, exitCodeOf, type OutputFlags, UsageError, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'
import { chooseServer, type LaunchFlags, splitOperands, withLaunchFlags } from '../stdio/flags.ts'

interface ComplianceFlags extends OutputFlags, LaunchFlags, LoginFlags {
  suite?: Suite
  monitor?: string
  server?: string
}

async function check(operands: string[], flags: ComplianceFlags): Promise<Compliance> {
  const { monitor, server, suite } = flags
  const live = await chooseServer(splitOperands(operands), flags)
  if (live && !monitor && !server) {
    const login = await loginFor('endpoint' in live ? live.endpoint : undefined, flags)
    return withProgress('Checking', (runtime) => checkCompliance({ ...flags, ...runtime, ...live, ...login }))
  }
  if (live || !monitor || !server)
    throw new UsageError(
      'Give either a URL, or --monitor ID with --server URL. For a stdio server, give its command after --.',
    )
  if (suite === 'full') throw new UsageError('--monitor runs the core suite. For the full one, give the URL.')
  const call = connectToInstance(server, "the monitor's token")
  return call<Compliance>('POST', `/api/mcp/${encodeURIComponent(monitor)}/inspect/compliance`)
}

async function run(operands: string[], flags: ComplianceFlags): Promise<void> {
  const compliance = await check(operands, flags)
  await emit(flags, COMPLIANCE_RENDERERS, compliance)
  process.exitCode = exitCodeOf(complianceVerdict(compliance))
}

export function define(command: Command): void {
  command
    .description('check how a server follows the specification, without calling its tools')
    .usage('[options] <url> | [options] -- <command...> | [options] --from <file> [--name <name>]')
    .argument('[server...]', 'the MCP endpoint, or after -- the command of a stdio server')
    .addOption(
      new Option('--monitor <id>', "check a monitor's endpoint, with its token in MCP_LOOKOUT_TOKEN").conflicts([
        ...Object.keys(LIVE_OPTIONS),
        'clientId',
      ]),
    )
    .option('--server <url>', 'the mcp-lookout instance that has the monitor')
  withLoginFlags(withLaunchFlags(command))
  withOutputFlags(withOptionFlags(command, COMPLIANCE_OPTIONS), COMPLIANCE_RENDERERS).action(run)
}
