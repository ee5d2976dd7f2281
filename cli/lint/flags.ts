import { type Command, Option } from 'commander'
import type { LintOptions } from '../../lib/engine/lint/types.ts'
import { LINT_OPTIONS, type OptionTable } from '../../lib/engine/option-table.ts'
import { LINT_RENDERERS } from '../../lib/format/lint.ts'
import { collect, withOptionFlags } from '../flags.ts'
import { type OutputFlags, withOutputFlags } from '../output.ts'

export const SEVERITY_NAMES = ['error', 'warning', 'warn', 'info'] as const

/** The flags of `lint` and `inspect`. `validate` has those that choose the rules and the findings to print. */
export interface LintFlags extends LintOptions, OutputFlags {
  profile?: string[]
  config?: string
  protocolVersion?: string
  minSeverity?: (typeof SEVERITY_NAMES)[number]
  expand?: boolean
}

/** Adds the flags of a table that holds the lint options, and those that read such options from files. */
export function withRuleFlags(command: Command, table: OptionTable): Command {
  return withOptionFlags(command, table)
    .option('--profile <file>', 'add your own profile as a target (repeatable)', collect)
    .option('--config <file>', 'settings (default: mcp-lookout.config.json or mcpconform.config.json)')
}

/** Adds the flags that choose which findings are printed. */
export function withViewFlags(command: Command): Command {
  return command
    .addOption(new Option('--min-severity <level>', 'hide milder findings').choices(SEVERITY_NAMES))
    .option('--expand', 'list every repeat of a finding')
}

export function withLintFlags(command: Command, table: OptionTable): Command {
  withViewFlags(withRuleFlags(command, { ...table, ...LINT_OPTIONS }))
  // `human` is mcpconform's name for `text`.
  return withOutputFlags(command, { ...LINT_RENDERERS, human: LINT_RENDERERS.text })
}
