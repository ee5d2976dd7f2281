import type { Command } from 'commander'
import { VALIDATE_OPTIONS } from '../../lib/engine/option-table.ts'
import { REPORT_RENDERERS } from '../../lib/format/renderers.ts'
import type { Report } from '../../lib/model/report.ts'
import { type LintFlags, withRuleFlags, withViewFlags } from '../lint/flags.ts'
import { loadLintSettings } from '../lint/settings.ts'
import { type LoginFlags, loginFor, withLoginFlags } from '../login/flags.ts'
import { validate } from '../node.ts'
import { emit, exitCodeOf, UsageError, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'
import { chooseServer, type LaunchFlags, splitOperands, withLaunchFlags } from '../stdio/flags.ts'

const RENDERERS = {
  ...REPORT_RENDERERS,
  // The pages' components and styles are loaded for this format alone.
  html: async (report: Report) => (await import('../report-file.ts')).reportAsHtml(report),
}

async function run(operands: string[], flags: LintFlags & LaunchFlags & LoginFlags): Promise<void> {
  const { options, shown, expand } = await loadLintSettings(flags)
  const server = await chooseServer(splitOperands(operands), flags)
  if (!server) throw new UsageError('Give the URL of a server, or -- and then the command that starts it.')
  const login = await loginFor('endpoint' in server ? server.endpoint : undefined, flags)
  const report = await withProgress('Validating', (runtime) =>
    validate({ ...flags, ...options, ...runtime, ...server, ...login }),
  )
  await emit(flags, RENDERERS, report, { shown, expand })
  process.exitCode = exitCodeOf(report.verdict)
}

export function define(command: Command): void {
  command
    .description('check a live server: its tools, prices, OAuth, compliance and provider fit')
    .usage('[options] <url> | [options] -- <command...> | [options] --from <file> [--name <name>]')
    .argument('[server...]', 'the MCP endpoint, or after -- the command of a stdio server')
  withLoginFlags(withLaunchFlags(command))
  withOutputFlags(withViewFlags(withRuleFlags(command, VALIDATE_OPTIONS)), RENDERERS).action(run)
}
