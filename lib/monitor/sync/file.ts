import type * as z from 'zod'
import { type Path, toLocation } from '../../base/json/path.ts'
import { describeType, dig, isObject, type JsonObject, listOf, objectOf } from '../../base/json/value.ts'
import type { Parsed } from '../../base/parse/document.ts'
import { duplicateKeys, parseJson } from '../../base/parse/json.ts'
import { positionsIn } from '../../base/parse/positions.ts'
import { parseYaml } from '../../base/parse/yaml.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { type Finding, InputError } from '../../model/finding.ts'
import { findingAt } from '../../model/rule.ts'
import { resolveProfiles } from '../../rules/providers/index.ts'
import { NewWebhookSchema } from '../settings.ts'
import { type FileMonitor, FileMonitorSchema, withDefaults } from './schema.ts'
import { concealer, type Expansion, expand, type Mistake, type SyncVariables } from './variables.ts'

export interface WantedMonitor {
  settings: FileMonitor
  /** Where the monitor, or one of its fields, stands: `monitors.yaml:3:5`. */
  locationOf(field?: string): string
  /** Hides the values that it took from the environment. */
  conceal(text: string): string
}

const MAX_MISTAKES = 20
const KNOWN_FIELDS = Object.keys({ ...FileMonitorSchema.shape, ...NewWebhookSchema.shape })

function parse(text: string, name: string): Parsed {
  const json = /^\s*[[{/]/.test(text) ? parseJson(text, { comments: true, trailingCommas: true }) : undefined
  if (json?.ok) {
    const [repeat] = duplicateKeys(text)
    return repeat ? { ok: false, offset: repeat.offset, message: 'This field is given twice.' } : json
  }
  if (json && /\.jsonc?$/i.test(name)) return json
  const yaml = parseYaml(text)
  if (yaml.ok || !/[[{,][^\n"']*\$\{/.test(text.slice(Math.max(0, yaml.offset - 200), yaml.offset + 2))) return yaml
  return { ...yaml, fix: `Between [ ] or { }, a value with \${NAME} needs quotes.` }
}

function rootMistakes(root: unknown): Mistake[] {
  if (Array.isArray(root)) return []
  if (!Array.isArray(dig(root, 'monitors'))) {
    return [{ path: ['monitors'], message: 'The file needs a list of monitors here. For none, write "monitors: []".' }]
  }
  const message = 'Only "monitors" and "defaults" belong here. To hold a YAML anchor, begin the name with "x-".'
  return Object.keys(root as object)
    .filter((name) => name !== 'monitors' && name !== 'defaults' && !name.startsWith('x-'))
    .map((name) => ({ path: [name], message, atKey: true }))
}

function mistakesOf(issue: z.core.$ZodIssue, monitor: unknown): Mistake[] {
  const path = issue.path as Path
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((name) => {
      const meant = likelyMeant(name, KNOWN_FIELDS)
      const hint = meant && meant !== name ? ` Did you mean ${meant}?` : ''
      return { path: [...path, name], message: `There is no such field here.${hint}`, atKey: true }
    })
  }
  const value = dig(monitor, ...path)
  if (path[0] === 'key' && value === undefined) {
    return [{ path, message: 'Each monitor needs a key: a stable name by which the next run finds it.' }]
  }
  if (issue.code === 'invalid_type' && issue.expected === 'string' && ['number', 'boolean'].includes(typeof value)) {
    return [{ path, message: `Must be a string, not ${describeType(value)}. Put it in quotes.` }]
  }
  return [{ path, message: issue.message }]
}

function targetMistakes({ targets }: Partial<FileMonitor>): Mistake[] {
  try {
    resolveProfiles({ targets })
    return []
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return error.findings.map(({ message }) => ({ path: ['targets'], message }))
  }
}

/** Settings that monitors share, with their variables filled in. A monitor's own field replaces one of these. */
export interface Defaults {
  fields: JsonObject
  /** The name of each variable that was used, by its value. */
  used: ReadonlyMap<string, string>
}

export const NO_DEFAULTS: Defaults = { fields: {}, used: new Map() }

const DefaultsSchema = FileMonitorSchema.omit({ key: true, endpoint: true })

/** Checks fields against a schema. A field whose variable is missing is not blamed a second time. */
function checkFields<Fields extends Partial<FileMonitor>>(
  schema: z.ZodType<Fields>,
  { value, mistakes: unfilled, used }: Expansion,
  defaults: Defaults,
): { data?: Fields; mistakes: Mistake[] } & Pick<WantedMonitor, 'conceal'> {
  const conceal = concealer(new Map([...defaults.used, ...used]))
  if (!isObject(value)) {
    return { conceal, mistakes: [{ path: [], message: `Must be a monitor's fields, not ${describeType(value)}.` }] }
  }
  const fields = { ...defaults.fields, ...value }
  const { data, error } = schema.safeParse(fields)
  const faulty = new Set(unfilled.map(({ path }) => toLocation(path)))
  const others = error ? error.issues.flatMap((issue) => mistakesOf(issue, fields)) : targetMistakes(data)
  const mistakes = [...unfilled, ...others.filter(({ path }) => !faulty.has(toLocation(path)))]
  return { data, conceal, mistakes: mistakes.map((one) => ({ ...one, message: conceal(one.message) })) }
}

/** One monitor from its own fields, whose variables are filled in already, and the defaults. */
export function readMonitor(
  own: Expansion,
  defaults: Defaults,
): { settings?: FileMonitor; mistakes: Mistake[] } & Pick<WantedMonitor, 'conceal'> {
  const { data, ...rest } = checkFields(FileMonitorSchema, own, defaults)
  return { ...rest, settings: data && withDefaults(data) }
}

interface OpenFile {
  root: unknown
  findings: Finding[]
  note(mistake: Mistake): void
  locationOf(path: Path): string
}

function openFile(text: string, name: string): OpenFile {
  const positionAt = positionsIn(text)
  const locationAt = (offset: number): string => `${name}:${positionAt(offset).line}:${positionAt(offset).column}`
  const parsed = parse(text, name)
  if (!parsed.ok) {
    const rule = parsed.cause === 'limit' ? ARGUMENT_RULES.pastLimit : ARGUMENT_RULES.unreadable
    throw new InputError([findingAt(rule, locationAt(parsed.offset), `${parsed.message} ${parsed.fix ?? ''}`.trim())])
  }
  const { value: root, offsetOf } = parsed.document
  const findings: Finding[] = []
  const note = ({ path, message, atKey }: Mistake): void => {
    if (findings.length === MAX_MISTAKES) return
    const location = locationAt(offsetOf(path, atKey ? 'key' : 'value'))
    findings.push(findingAt(ARGUMENT_RULES.invalid, location, [toLocation(path), message].filter(Boolean).join(': ')))
  }
  return { root, findings, note, locationOf: (path) => locationAt(offsetOf(path)) }
}

/** The defaults at a place in a file, laid over `earlier`. Faulty ones are noted and left out, so that each is said once. */
function defaultsAt({ root, note }: OpenFile, at: Path, environment: SyncVariables, earlier: Defaults): Defaults {
  const own = expand(dig(root, ...at) ?? {}, environment)
  const { mistakes } = checkFields(DefaultsSchema, own, NO_DEFAULTS)
  for (const mistake of mistakes) note({ ...mistake, path: [...at, ...mistake.path] })
  if (mistakes.length > 0) return earlier
  return { fields: { ...earlier.fields, ...objectOf(own.value) }, used: new Map([...earlier.used, ...own.used]) }
}

/** Reads a YAML or JSON file of settings, which stand at its top or under `defaults`. */
export function readDefaultsFile(text: string, name: string, environment: SyncVariables): Defaults {
  const file = openFile(text, name)
  const defaults = defaultsAt(
    file,
    dig(file.root, 'defaults') === undefined ? [] : ['defaults'],
    environment,
    NO_DEFAULTS,
  )
  if (file.findings.length > 0) throw new InputError(file.findings)
  return defaults
}

/** Reads a YAML or JSON file of monitors. Throws an `InputError` that locates each mistake, and quotes no secret. */
export function readMonitorsFile(
  text: string,
  name: string,
  environment: SyncVariables,
  shared = NO_DEFAULTS,
): WantedMonitor[] {
  const file = openFile(text, name)
  const { root, findings, note } = file
  rootMistakes(root).forEach(note)
  const defaults = defaultsAt(file, ['defaults'], environment, shared)

  const listPath = Array.isArray(root) ? [] : ['monitors']
  const wanted = new Map<string, WantedMonitor>()
  for (const [index, written] of listOf(dig(root, ...listPath)).entries()) {
    if (findings.length === MAX_MISTAKES) break
    const at = [...listPath, index]
    const { settings, mistakes, conceal } = readMonitor(expand(written, environment), defaults)
    for (const mistake of mistakes) note({ ...mistake, path: [...at, ...mistake.path] })
    if (!settings) continue
    const locationOf = (field?: string): string => file.locationOf(field ? [...at, field] : at)
    const earlier = wanted.get(settings.key)
    if (earlier) {
      const message = `${quote(conceal(settings.key))} is the key at ${earlier.locationOf('key')} too.`
      note({ path: [...at, 'key'], message })
    } else wanted.set(settings.key, { settings, locationOf, conceal })
  }
  if (findings.length > 0) throw new InputError(findings)
  return [...wanted.values()]
}
