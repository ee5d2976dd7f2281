import type { Path } from '../../base/json/path.ts'
import { describeType, dig, type JsonObject } from '../../base/json/value.ts'
import { secretsIn } from '../../base/secret-spans.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import type { Repair } from '../../model/repair.ts'
import type { Problem } from '../../model/rule.ts'
import { anything, arrayOf, boolean, object, string } from '../../model/shape/shapes.ts'
import { type Cursor, type Fields, type FixedShape, visit, type Wording } from '../../model/shape/walk.ts'
import { repairOfCommandString } from './command-line.ts'
import { capitalised, nestedCommand, type ServerEntry } from './entry.ts'
import { type Format, ONLY_STRINGS, ZED_COMMAND } from './formats.ts'
import { RULES } from './rules.ts'
import { impliedTransport } from './transport.ts'

/** Names that hosts give to one setting. */
const SYNONYMS = [
  ['env', 'environment', 'environmentVariables', 'envVars'],
  ['args', 'arguments'],
  ['command', 'cmd'],
  ['url', 'serverUrl', 'httpUrl', 'uri', 'endpoint', 'baseUrl'],
  ['headers', 'http_headers'],
  ['type', 'transport', 'transportType'],
  ['cwd', 'workingDirectory'],
  ['includeTools', 'enabled_tools'],
  ['excludeTools', 'disabled_tools'],
  ['timeout', 'tool_timeout_sec'],
  ['bearer_token', 'bearer_token_env_var'],
]
/** Keys whose value means something else under another host's name: other units, or a variable in place of a secret. */
const CONVERTED_KEY = /^(timeout|tool_timeout_sec|bearer_token(_env_var)?)$/
const COMMENT_KEY = /^(\/\/|[_$#]|comment)/
const LABEL_KEY = /^(description|name|notes?)$/
const INPUTS = arrayOf(object({ id: string, type: string }, { password: boolean }))

function* mismatchesIn({ host, label }: Format, value: unknown, shape: FixedShape, path: Path): Iterable<Problem> {
  const at = { rule: shape.rule ?? RULES.valueType, path }
  const found = describeType(value)
  if (shape.expected === ONLY_STRINGS) {
    yield { ...at, message: `This value in ${quote(path.at(-2))} is ${found}, but ${label} takes only strings there.` }
  } else if (path.at(-2) === 'inputs' && typeof path.at(-1) === 'number') {
    yield { ...at, message: `An input is ${found}, but must be an object.` }
  } else if (value !== null || host !== 'zed') {
    // Zed's settings read null as absent.
    const isCommandString = host === 'opencode' && path.at(-1) === 'command' && typeof value === 'string'
    const repair = isCommandString ? repairOfCommandString(value) : undefined
    yield { ...at, message: `"${path.at(-1)}" is ${found}, but ${label} needs ${shape.expected}.`, repair }
  }
}

function cursorAt(path: Path, format: Format): Cursor {
  const wording: Wording = {
    mismatch: ({ value, shape }, at) => mismatchesIn(format, value, shape, at.path),
    absent: ({ key, shape, isRequired }, at) =>
      isRequired ? mismatchesIn(format, undefined, shape, [...at.path, key]) : [],
  }
  return { path, wording, revision: '' }
}

function fixFor(key: string, known: readonly string[], { host }: Format): string | undefined {
  if (host === 'opencode' && key === 'args') return 'Put the arguments in the "command" array, after the program.'
  if (key === 'disabled' && known.includes('enabled')) return 'Set "enabled" to false to turn the server off.'
  const [intended] = meaningsOf(key, known)
  return intended && `Use "${intended}".`
}

/** The known keys that an unknown one may stand for. */
function meaningsOf(key: string, known: readonly string[]): string[] {
  const synonyms = SYNONYMS.find((names) => names.includes(key))?.filter((name) => known.includes(name)) ?? []
  const likeliest = synonyms.length > 0 ? undefined : likelyMeant(key, known)
  return likeliest ? [likeliest, ...known.filter((name) => name !== likeliest && likelyMeant(key, [name]))] : synonyms
}

/** A key is renamed if it has one meaning, and its value is right under that name in this server. */
function repairOfKey(key: string, settings: JsonObject, known: Fields, format: Format): Repair | undefined {
  const meanings = meaningsOf(key, Object.keys(known))
  // Windsurf reads either name.
  const [intended = '', another] = format.host === 'windsurf' ? meanings.slice(0, 1) : meanings
  if (!intended || another || CONVERTED_KEY.test(key)) return undefined
  const value = settings[key]
  const hasAddress = format.addresses.some((name) => name in settings)
  const isOfOtherTransport =
    'command' in settings ? intended in format.keys.remote : hasAddress && intended in format.keys.local
  const isSecondAddress = hasAddress && format.addresses.includes(intended)
  if (isOfOtherTransport || isSecondAddress) return undefined
  if (intended === 'type' && (typeof value !== 'string' || !dig(format.types, value))) return undefined
  const [mismatch] = visit(known[intended], value, cursorAt([intended], format))
  return mismatch ? undefined : { kind: 'rename', key: intended }
}

function* checkAgainst(settings: JsonObject, known: Fields, parent: Path, format: Format): Iterable<Problem> {
  for (const [key, value] of Object.entries(settings)) {
    const path = [...parent, key]
    if (Object.hasOwn(known, key)) yield* visit(known[key], value, cursorAt(path, format))
    else if (!COMMENT_KEY.test(key)) {
      const shown = secretsIn(key).length > 0 ? 'this key' : quote(key)
      const message = `${capitalised(format)} does not read ${shown} in a server, so it has no effect.`
      const fix = fixFor(key, Object.keys(known), format)
      const repair = repairOfKey(key, settings, known, format)
      yield {
        rule: RULES.knownKeys,
        path,
        atKey: true,
        message,
        fix,
        repair,
        ...(LABEL_KEY.test(key) && { severity: 'info' }),
      }
    }
  }
}

function* checkOtherTransportsKeys(entry: ServerEntry): Iterable<Problem> {
  const { settings, path, format } = entry
  const transport = impliedTransport(entry)
  if (!transport) return
  const other = transport === 'local' ? 'remote' : 'local'
  for (const key of Object.keys(format.keys[other])) {
    const value = settings[key]
    if (!value || (typeof value === 'object' && Object.keys(value).length === 0)) continue
    const message = `"${key}" is a setting of ${other} servers in ${format.label}, and this one is ${transport}.`
    yield { rule: RULES.knownKeys, path: [...path, key], atKey: true, message, fix: 'Remove it.' }
  }
}

export function* checkKeys(entry: ServerEntry): Iterable<Problem> {
  const { settings, path, format } = entry
  const { local, remote, shared } = format.keys
  const nested = nestedCommand(entry)
  yield* checkAgainst(settings, { ...local, ...remote, ...shared, ...(nested && { command: anything }) }, path, format)
  yield* checkOtherTransportsKeys(entry)
  if (!nested) return
  yield* checkAgainst(nested, ZED_COMMAND, [...path, 'command'], format)
  if (!nested.path) {
    const message = 'The command has no "path", so Zed has no program to start.'
    yield { rule: RULES.oneTransport, path: [...path, 'command', 'path'], message }
  }
}

/** VS Code's `inputs`, which `${input:id}` refers to. */
export function checkInputs(inputs: unknown, path: Path, format: Format): Iterable<Problem> {
  return inputs === undefined ? [] : visit(INPUTS, inputs, cursorAt(path, format))
}
