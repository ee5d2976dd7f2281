import type * as z from 'zod'
import { type Path, toLocation } from '../../base/json/path.ts'
import { describeType, dig, isObject, listOf } from '../../base/json/value.ts'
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
import { concealer, type Environment, expand, type Mistake } from './variables.ts'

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
  const message = 'Only "monitors" belongs here. To hold a YAML anchor, begin the name with "x-".'
  return Object.keys(root as object)
    .filter((name) => name !== 'monitors' && !name.startsWith('x-'))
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

function readMonitor(
  written: unknown,
  environment: Environment,
): { settings?: FileMonitor; mistakes: Mistake[] } & Pick<WantedMonitor, 'conceal'> {
  const { value, mistakes: unfilled, used } = expand(written, environment)
  const conceal = concealer(used)
  if (!isObject(value)) {
    return { conceal, mistakes: [{ path: [], message: `Must be a monitor's fields, not ${describeType(value)}.` }] }
  }
  const { data, error } = FileMonitorSchema.safeParse(value)
  const faulty = new Set(unfilled.map(({ path }) => toLocation(path)))
  const others = error ? error.issues.flatMap((issue) => mistakesOf(issue, value)) : targetMistakes(data)
  const mistakes = [...unfilled, ...others.filter(({ path }) => !faulty.has(toLocation(path)))]
  return {
    settings: data && withDefaults(data),
    conceal,
    mistakes: mistakes.map((one) => ({ ...one, message: conceal(one.message) })),
  }
}

/** Reads a YAML or JSON file of monitors. Throws an `InputError` that locates each mistake, and quotes no secret. */
export function readMonitorsFile(text: string, name: string, environment: Environment): WantedMonitor[] {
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
    findings.push(findingAt(ARGUMENT_RULES.invalid, location, `${toLocation(path)}: ${message}`))
  }
  rootMistakes(root).forEach(note)

  const listPath = Array.isArray(root) ? [] : ['monitors']
  const wanted = new Map<string, WantedMonitor>()
  for (const [index, written] of listOf(dig(root, ...listPath)).entries()) {
    if (findings.length === MAX_MISTAKES) break
    const at = [...listPath, index]
    const { settings, mistakes, conceal } = readMonitor(written, environment)
    for (const mistake of mistakes) note({ ...mistake, path: [...at, ...mistake.path] })
    if (!settings) continue
    const locationOf = (field?: string): string => locationAt(offsetOf(field ? [...at, field] : at))
    const earlier = wanted.get(settings.key)
    if (earlier) {
      const message = `${quote(conceal(settings.key))} is the key at ${earlier.locationOf('key')} too.`
      note({ path: [...at, 'key'], message })
    } else wanted.set(settings.key, { settings, locationOf, conceal })
  }
  if (findings.length > 0) throw new InputError(findings)
  return [...wanted.values()]
}
