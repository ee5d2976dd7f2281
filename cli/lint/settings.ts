import { existsSync } from 'node:fs'
import { visible } from '../../lib/base/text.ts'
import { NAME } from '../../lib/base/version.ts'
import { type LintSetup, setupOf } from '../../lib/engine/lint/setup.ts'
import type { LintOptions } from '../../lib/engine/lint/types.ts'
import { type Finding, SEVERITIES, type Severity } from '../../lib/model/finding.ts'
import { finish, type Overrides } from '../../lib/model/finish.ts'
import type { Problem } from '../../lib/model/rule.ts'
import { chooseProfiles } from '../../lib/rules/providers/choose.ts'
import { UsageError } from '../output.ts'
import type { LintConfig } from './config.ts'
import type { LintFlags } from './flags.ts'

/** The flags laid over the config file. */
export interface LintSettings {
  options: LintOptions
  setup: LintSetup
  /** Warnings of misspelt names. They are on standard error already, and a program finds them among the findings. */
  aboutOptions: Finding[]
  /** The severities to print. */
  shown: readonly Severity[]
  expand: boolean
  /** The revision of `--protocol-version`. It overrides what a file or a server says. */
  protocolVersion?: string
  /** The revision of the config file. It yields to what a file or a server says. */
  baseline?: string
  /** The fewest tools that `inspect` accepts. */
  minTools?: number
}

const CONFIG_NAMES = ['mcp-lookout.config.json', 'mcpconform.config.json']

export function printNotice(message: string): void {
  process.stderr.write(`${NAME}: ${visible(message)}\n`)
}

/** The catalog is slow to load, and most runs set no rule. */
async function unknownRulesIn(rules: Overrides): Promise<Problem[]> {
  if (Object.keys(rules).length === 0) return []
  return (await import('../../lib/engine/unknown-rules.ts')).unknownRules(rules)
}

/** The code that checks a config or a profile is slow to load, and most runs have neither. */
async function configOf({ config, profile }: LintFlags): Promise<LintConfig> {
  const path = config ?? CONFIG_NAMES.find((name) => existsSync(name))
  if (path === undefined && !profile?.length) return {}
  const { loadConfig } = await import('./config.ts')
  return loadConfig(path, profile)
}

/** Reads the config file and the profiles. A command calls it first, so that a mistake in them costs no work. */
export async function loadLintSettings(flags: LintFlags): Promise<LintSettings> {
  // The lint command starts without the library's checks, and a limit that is no number would let everything pass.
  const { maxTokens = 1 } = flags
  if (!Number.isSafeInteger(maxTokens) || maxTokens < 1) {
    throw new UsageError('--max-tokens takes a whole number above 0, such as 10000.')
  }
  const { own, ownTargets = [], misspelt = [], ...config } = await configOf(flags)
  const merged = { ...config, ...flags }
  const rules = { ...config.rules, ...flags.rules }
  const aboutOptions = finish([...misspelt, ...(await unknownRulesIn(rules))], { overrides: rules })
  for (const { message } of aboutOptions) printNotice(message)
  const floor = merged.minSeverity ?? 'info'
  const targets = [...new Set([...(flags.targets?.length ? flags.targets : (config.targets ?? [])), ...ownTargets])]
  const options: LintOptions = { ...merged, targets, rules }
  const setup = setupOf(chooseProfiles(options, own), options)
  if (flags.mode === 'strict' && setup.targets.length === 0) {
    printNotice('--mode strict does nothing without a target. Add one, such as --target openai.')
  }
  return {
    options,
    setup,
    aboutOptions,
    shown: SEVERITIES.slice(0, SEVERITIES.indexOf(floor === 'warn' ? 'warning' : floor) + 1),
    expand: merged.expand ?? false,
    protocolVersion: flags.protocolVersion,
    baseline: config.specBaseline?.replace(/^mcp-/, ''),
    minTools: config.minTools ?? undefined,
  }
}
