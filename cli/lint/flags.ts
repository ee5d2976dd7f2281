import { type Command, Option } from 'commander'
import { REVISIONS, type Revision } from '../../lib/model/revisions.ts'
import { FINDING_FORMATS, type FindingFormat, type OutputFlags, withOutputFlags } from '../output.ts'
import { collect, collectList } from '../repeatable.ts'

export const SEVERITY_NAMES = ['error', 'warning', 'warn', 'info'] as const

/** The flags that choose the rules, for `validate` too. */
export interface RuleFlags {
  target?: string[]
  portable?: boolean
  mode?: 'default' | 'strict'
  profile?: string[]
  rule?: string[]
  config?: string
}

export interface ViewFlags {
  protocolVersion?: Revision
  minSeverity?: (typeof SEVERITY_NAMES)[number]
  expand?: boolean
}

/** `human` is mcpconform's name for `text`. */
export interface LintFlags extends RuleFlags, ViewFlags, OutputFlags<FindingFormat | 'human'> {}

/** None has a default that would hide the config file's. */
export function withRuleFlags(command: Command): Command {
  return command
    .option(
      '--target <a,b>',
      'providers and hosts that the tools must work with, such as anthropic,openai',
      collectList,
    )
    .option('--portable', 'require what every major provider accepts')
    .addOption(new Option('--mode <mode>', "strict adds each target's strict mode").choices(['default', 'strict']))
    .option('--profile <file>', 'add your own profile as a target (repeatable)', collect)
    .option('--rule <code=level>', 'set a rule to error, warn, info or off (repeatable)', collectList)
    .option('--config <file>', 'settings (default: mcp-lookout.config.json or mcpconform.config.json)')
}

/** The flags of `lint` and `inspect`, with `--format` and `--out`. */
export function withLintFlags(command: Command): Command {
  withRuleFlags(command)
    .addOption(new Option('--protocol-version <revision>', 'the MCP revision to judge by').choices(REVISIONS))
    .addOption(new Option('--min-severity <level>', 'hide milder findings').choices(SEVERITY_NAMES))
    .option('--expand', 'list every repeat of a finding')
  return withOutputFlags(command, [...FINDING_FORMATS, 'human'])
}
