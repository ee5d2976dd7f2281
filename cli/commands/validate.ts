import type { Command } from 'commander'
import { VALIDATE_OPTIONS } from '../../lib/engine/option-table.ts'
import type { Report } from '../../lib/model/report.ts'
import { type LintFlags, withRuleFlags, withViewFlags } from '../lint/flags.ts'
import { loadLintSettings } from '../lint/settings.ts'
import { type LoginFlags, loginFor, withLoginFlags } from '../login/flags.ts'
import { exitCodeOf, UsageError, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'
import { chooseServer, type LaunchFlags, splitOperands, withLaunchFlags } from '../stdio/flags.ts'
import { planInspection } from '../stdio/plan.ts'
import type * as parts from '../validate-parts.ts'

const FORMATS: Record<parts.ReportFormat, true> = {
  text: true,
  json: true,
  markdown: true,
  sarif: true,
  junit: true,
  html: true,
}

const loadParts = (): Promise<typeof parts> => import('../validate-parts.ts')

/** The rules take about as long to load as a server to start, so both happen at once. The options are checked first. */
async function validateCommand(options: object): Promise<Report> {
  const planned = planInspection(options, true)
  planned.connector.startEarly()
  try {
    return await (await loadParts()).runInspection(planned)
  } catch (error) {
    await planned.connector.closeAll()
    throw error
  }
}

async function run(operands: string[], flags: LintFlags & LaunchFlags & LoginFlags): Promise<void> {
  const { options, shown, expand } = await loadLintSettings(flags)
  const server = await chooseServer(splitOperands(operands), flags)
  if (!server) throw new UsageError('Give the URL of a server, or -- and then the command that starts it.')
  const login = await loginFor('endpoint' in server ? server.endpoint : undefined, flags)
  const report = await withProgress('Validating', async (runtime) => {
    const given = { ...flags, ...options, ...runtime, ...login }
    if ('command' in server) return validateCommand({ ...given, ...server })
    return (await loadParts()).validate({ ...given, ...server })
  })
  await (await loadParts()).printReport(flags, report, { shown, expand })
  process.exitCode = exitCodeOf(report.verdict)
}

export function define(command: Command): void {
  command
    .description('check a live server: its tools, prices, OAuth, compliance and provider fit')
    .usage('[options] <url> | [options] -- <command...> | [options] --from <file> [--name <name>]')
    .argument('[server...]', 'the MCP endpoint, or after -- the command of a stdio server')
  withLoginFlags(withLaunchFlags(command))
  withOutputFlags(withViewFlags(withRuleFlags(command, VALIDATE_OPTIONS)), FORMATS).action(run)
}
