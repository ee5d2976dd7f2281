import { type Command, Option } from 'commander'
import { REVISIONS, type Revision } from '../../lib/revisions.ts'
import { FINDING_FORMATS, type FindingFormat, type OutputFlags, withOutputFlags } from '../output.ts'

export const SEVERITY_NAMES = ['error', 'warning', 'warn', 'info'] as const

/** `human` is mcpconform's name for `text`. */
export interface LintFlags extends OutputFlags<FindingFormat | 'human'> {
  target?: string[]
  portable?: boolean
  mode?: 'default' | 'strict'
  profile?: string[]
  rule?: string[]
  protocolVersion?: Revision
  minSeverity?: (typeof SEVERITY_NAMES)[number]
  expand?: boolean
  config?: string
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

function collectList(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(/[\s,]+/).filter(Boolean)]
}

/** The flags of `lint` and `inspect`, with `--format` and `--out`. None has a default that would hide the config file's. */
export function withLintFlags(command: Command): Command {
  command
    .option(
      '--target <a,b>',
      'providers and hosts that the tools must work with, such as anthropic,openai',
      collectList,
    )
    .option('--portable', 'require what every major provider accepts')
    .addOption(new Option('--mode <mode>', "strict adds each target's strict mode").choices(['default', 'strict']))
    .option('--profile <file>', 'add your own profile as a target (repeatable)', collect)
    .option('--rule <code=level>', 'set a rule to error, warn, info or off (repeatable)', collectList)
    .addOption(new Option('--protocol-version <revision>', 'the MCP revision to judge by').choices(REVISIONS))
    .addOption(new Option('--min-severity <level>', 'hide milder findings').choices(SEVERITY_NAMES))
    .option('--expand', 'list every repeat of a finding')
    .option('--config <file>', 'settings (default: mcp-lookout.config.json or mcpconform.config.json)')
  return withOutputFlags(command, [...FINDING_FORMATS, 'human'])
}
