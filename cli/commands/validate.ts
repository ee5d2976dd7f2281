import type { Command } from 'commander'
import { VALIDATE_OPTIONS } from '../../lib/engine/option-table.ts'
import { validate } from '../../lib/engine/validate.ts'
import { REPORT_RENDERERS } from '../../lib/format/renderers.ts'
import { type LintFlags, withRuleFlags } from '../lint/flags.ts'
import { loadLintSettings } from '../lint/settings.ts'
import { emit, exitCodeOf, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'

async function run(endpoint: string, flags: LintFlags): Promise<void> {
  const { options } = await loadLintSettings(flags)
  const report = await withProgress('Validating', (runtime) => validate({ ...flags, ...options, ...runtime, endpoint }))
  await emit(flags, REPORT_RENDERERS, report)
  process.exitCode = exitCodeOf(report.verdict)
}

export function define(command: Command): void {
  command
    .description('check a live server: its tools, prices, OAuth, compliance and provider fit')
    .argument('<url>', 'the MCP endpoint')
  withOutputFlags(withRuleFlags(command, VALIDATE_OPTIONS), REPORT_RENDERERS).action(run)
}
