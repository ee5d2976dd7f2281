import { existsSync } from 'node:fs'
import { quote, visible } from '../../lib/base/text.ts'
import { NAME } from '../../lib/base/version.ts'
import { type LintSetup, setupOf } from '../../lib/engine/lint/setup-of.ts'
import type { LintOptions, RuleSetting } from '../../lib/engine/lint/types.ts'
import { SEVERITIES, type Severity } from '../../lib/model/finding.ts'
import { chooseProfiles } from '../../lib/rules/providers/choose.ts'
import { UsageError } from '../output.ts'
import type { Config } from './config.ts'
import type { RuleFlags, ViewFlags } from './flags.ts'

/** The flags laid over the config file. */
export interface LintSettings {
  options: LintOptions
  setup: LintSetup
  /** The severities to print. */
  shown: readonly Severity[]
  expand: boolean
  /** From `--protocol-version`. It overrides what a file or a server says. */
  protocolVersion?: string
  /** From the config file. It yields to what a file or a server says. */
  baseline?: string
  /** For `inspect`. */
  minTools?: number
}

const CONFIG_NAMES = ['mcp-lookout.config.json', 'mcpconform.config.json']

export function printNotice(message: string): void {
  process.stderr.write(`${NAME}: ${visible(message)}\n`)
}

function ruleEntry(flag: string): [string, RuleSetting] {
  const [, code, level] = /^(.+)=(error|warning|warn|info|off)$/.exec(flag) ?? []
  if (code) return [code, level as RuleSetting]
  throw new UsageError(`--rule takes CODE=error, warn, info or off, such as tool/name-length=off, not ${quote(flag)}.`)
}

async function noteUnknownRules(codes: readonly string[]): Promise<void> {
  for (const code of codes) {
    const { ruleOf } = await import('../../lib/format/rule-of.ts')
    if (!ruleOf(code)) printNotice(`There is no rule ${quote(code)}, so its setting does nothing.`)
  }
}

/** The code that checks a config or a profile is slow to load, and most runs have neither. */
async function configOf({ config, profile }: RuleFlags): Promise<Config> {
  const path = config ?? CONFIG_NAMES.find((name) => existsSync(name))
  if (path === undefined && !profile?.length) return {}
  const { loadConfig } = await import('./config.ts')
  return loadConfig(path, profile)
}

async function load(flags: RuleFlags & ViewFlags): Promise<LintSettings> {
  const { own, ownTargets = [], ...config } = await configOf(flags)
  const rules = { ...config.rules, ...Object.fromEntries((flags.rule ?? []).map(ruleEntry)) }
  await noteUnknownRules(Object.keys(rules))
  const floor = flags.minSeverity ?? config.minSeverity ?? 'info'
  const options: LintOptions = {
    targets: [...new Set([...(flags.target?.length ? flags.target : (config.targets ?? [])), ...ownTargets])],
    portable: flags.portable ?? config.portable,
    mode: flags.mode ?? config.mode,
    profiles: config.profiles,
    rules,
  }
  const setup = setupOf(chooseProfiles(options, own), options)
  if (flags.mode === 'strict' && setup.targets.length === 0) {
    printNotice('--mode strict does nothing without a target. Add one, such as --target openai.')
  }
  return {
    options,
    setup,
    shown: SEVERITIES.slice(0, SEVERITIES.indexOf(floor === 'warn' ? 'warning' : floor) + 1),
    expand: flags.expand ?? config.expand ?? false,
    protocolVersion: flags.protocolVersion,
    baseline: config.specBaseline?.replace(/^mcp-/, ''),
    minTools: config.minTools ?? undefined,
  }
}

const loaded = new WeakMap<RuleFlags, Promise<LintSettings>>()

/** Reads the config file and the profiles, once for a set of flags, so that a command can check them before its work. */
export function loadLintSettings(flags: RuleFlags & ViewFlags): Promise<LintSettings> {
  const settings = loaded.get(flags) ?? load(flags)
  loaded.set(flags, settings)
  return settings
}
