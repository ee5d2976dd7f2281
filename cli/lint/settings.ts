import { existsSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import { SEVERITIES, type Severity } from '../../lib/findings.ts'
import { toLocation } from '../../lib/json/path.ts'
import { dig } from '../../lib/json/value.ts'
import { lintOptionFields } from '../../lib/lint/options.ts'
import { type LintSetup, setUpLint } from '../../lib/lint/setup.ts'
import type { LintOptions, RuleSetting } from '../../lib/lint/types.ts'
import { parseJson } from '../../lib/parse/json.ts'
import { positionsIn } from '../../lib/parse/positions.ts'
import { quote, visible } from '../../lib/text.ts'
import { NAME } from '../../lib/version.ts'
import { readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import { type RuleFlags, SEVERITY_NAMES, type ViewFlags } from './flags.ts'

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

const ConfigSchema = z.object({
  ...lintOptionFields,
  profiles: z.array(z.unknown()).optional(),
  minSeverity: z.enum(SEVERITY_NAMES).optional(),
  expand: z.boolean().optional(),
  profilesDir: z.string().optional(),
  specBaseline: z
    .string()
    .regex(/^(mcp-)?\d{4}-\d{2}-\d{2}$/, 'Expected a revision such as "mcp-2025-11-25"')
    .optional(),
  minTools: z.int().min(0).nullish(),
})

export function printNotice(message: string): void {
  process.stderr.write(`${NAME}: ${visible(message)}\n`)
}

async function readJsonFile(path: string): Promise<unknown> {
  const { text } = await readInput(path)
  const parsed = parseJson(text, { comments: true, trailingCommas: true })
  if (parsed.ok) return parsed.document.value
  const { line, column } = positionsIn(text)(parsed.offset)
  throw new UsageError(`${path}:${line}:${column}: ${parsed.message}`)
}

async function readConfig(path: string | undefined): Promise<z.output<typeof ConfigSchema>> {
  if (path === undefined) return {}
  const parsed = ConfigSchema.safeParse(await readJsonFile(path))
  if (parsed.success) return parsed.data
  const lines = parsed.error.issues.map(
    (issue) => `${path}: ${toLocation(issue.path.map(String)) || 'the whole file'}: ${issue.message}`,
  )
  throw new UsageError(lines.join('\n'))
}

async function profileFilesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(({ code }: NodeJS.ErrnoException) => {
    // mcpconform's example config names a folder that most projects lack.
    if (code === 'ENOENT') return []
    throw new UsageError(`Cannot read the profilesDir ${folder} (${code}).`)
  })
  return names
    .filter((name) => name.endsWith('.json') && !name.endsWith('.schema.json'))
    .sort()
    .map((name) => join(folder, name))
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

async function load(flags: RuleFlags & ViewFlags): Promise<LintSettings> {
  const configPath = flags.config ?? CONFIG_NAMES.find((name) => existsSync(name))
  const config = await readConfig(configPath)
  const folder = configPath && config.profilesDir && resolve(dirname(configPath), config.profilesDir)
  const fromFolder = await Promise.all((folder ? await profileFilesIn(folder) : []).map(readJsonFile))
  const fromFlags = await Promise.all((flags.profile ?? []).map(readJsonFile))
  const ownTargets = fromFlags.map((profile) => dig(profile, 'id')).filter((id) => typeof id === 'string')
  const rules = { ...config.rules, ...Object.fromEntries((flags.rule ?? []).map(ruleEntry)) }
  await noteUnknownRules(Object.keys(rules))
  const floor = flags.minSeverity ?? config.minSeverity ?? 'info'
  const options: LintOptions = {
    targets: [...new Set([...(flags.target?.length ? flags.target : (config.targets ?? [])), ...ownTargets])],
    portable: flags.portable ?? config.portable,
    mode: flags.mode ?? config.mode,
    profiles: [...(config.profiles ?? []), ...fromFolder, ...fromFlags],
    rules,
  }
  return {
    options,
    setup: setUpLint(options),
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
