import { readdir } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import { toLocation } from '../../lib/base/json/path.ts'
import { dig } from '../../lib/base/json/value.ts'
import { parseJson } from '../../lib/base/parse/json.ts'
import { positionsIn } from '../../lib/base/parse/positions.ts'
import { LINT_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'
import { misspeltOptions } from '../../lib/engine/unknown-options.ts'
import type { Problem } from '../../lib/model/rule.ts'
import { parseOwnProfiles } from '../../lib/rules/providers/own-profiles.ts'
import type { Profile } from '../../lib/rules/providers/profile.ts'
import { readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import { SEVERITY_NAMES } from './flags.ts'

const ConfigSchema = optionsSchema(LINT_OPTIONS).extend({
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

/** The config file, with every profile that it or `--profile` brings under `profiles`. */
export interface LintConfig extends z.output<typeof ConfigSchema> {
  /** `profiles`, checked. */
  own?: Profile[]
  /** The ids of the profiles from `--profile`. */
  ownTargets?: string[]
  misspelt?: Problem[]
}

async function readJsonFile(path: string): Promise<unknown> {
  const { text } = await readInput(path)
  const parsed = parseJson(text, { comments: true, trailingCommas: true })
  if (parsed.ok) return parsed.document.value
  const { line, column } = positionsIn(text)(parsed.offset)
  throw new UsageError(`${path}:${line}:${column}: ${parsed.message}`)
}

async function readConfig(path: string | undefined): Promise<LintConfig> {
  if (path === undefined) return {}
  const given = await readJsonFile(path)
  const parsed = ConfigSchema.safeParse(given)
  if (parsed.success) return { ...parsed.data, misspelt: misspeltOptions(ConfigSchema, given) }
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

export async function loadConfig(path: string | undefined, profilePaths: readonly string[] = []): Promise<LintConfig> {
  const config = await readConfig(path)
  const folder = path && config.profilesDir && resolve(dirname(path), config.profilesDir)
  const fromFolder = await Promise.all((folder ? await profileFilesIn(folder) : []).map(readJsonFile))
  const fromFlags = await Promise.all(profilePaths.map(readJsonFile))
  const profiles = [...(config.profiles ?? []), ...fromFolder, ...fromFlags]
  const ownTargets = fromFlags.map((profile) => dig(profile, 'id')).filter((id) => typeof id === 'string')
  return { ...config, profiles, own: parseOwnProfiles(profiles), ownTargets }
}
