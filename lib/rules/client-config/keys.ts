import type { Path } from '../../base/json/path.ts'
import { describeType, dig, isObject, type JsonObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { capitalised, type Entry, nestedCommand } from './entry.ts'
import type { Format, Keys, Kind } from './formats.ts'
import { RULES } from './rules.ts'
import { secretsIn } from './secrets.ts'
import { intendedName } from './spelling.ts'
import { impliedTransport } from './transport.ts'

const KIND_NAMES: Record<Exclude<Kind, 'any'>, [type: string, wanted: string]> = {
  string: ['a string', 'a string'],
  strings: ['an array', 'an array of strings'],
  map: ['an object', 'an object of strings'],
  number: ['a number', 'a number'],
  boolean: ['a boolean', 'true or false'],
  object: ['an object', 'an object'],
}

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
const COMMENT_KEY = /^(\/\/|[_$#]|comment)/
const LABEL_KEY = /^(description|name|notes?)$/
const ZED_COMMAND: Keys = { path: 'string', args: 'strings', env: 'map', timeout: 'any' }

function* checkItems(items: object, path: Path, rule: Problem['rule'], format: Format): Iterable<Problem> {
  const lenient = format.host === 'vscode' && path.at(-1) === 'env'
  for (const [key, item] of Array.isArray(items) ? items.entries() : Object.entries(items)) {
    if (typeof item === 'string' || (lenient && (item === null || typeof item === 'number'))) continue
    const message = `This value in ${quote(path.at(-1))} is ${describeType(item)}, but ${format.label} takes only strings there.`
    yield { rule, path: [...path, key], message }
  }
}

function* checkKind(value: unknown, kind: Kind, path: Path, format: Format): Iterable<Problem> {
  // Zed's settings read null as absent.
  if (kind === 'any' || (value === null && format.host === 'zed')) return
  const key = path.at(-1)
  const isArguments = kind === 'strings' && (key === 'args' || key === 'command')
  const rule = isArguments ? RULES.args : kind === 'map' ? RULES.env : RULES.valueType
  const [type, wanted] = KIND_NAMES[kind]
  if (describeType(value) !== type) {
    yield { rule, path, message: `"${key}" is ${describeType(value)}, but ${format.label} needs ${wanted}.` }
  } else if (kind === 'strings' || kind === 'map') yield* checkItems(value as object, path, rule, format)
}

function fixFor(key: string, known: readonly string[], { host }: Format): string | undefined {
  if (host === 'opencode' && key === 'args') return 'Put the arguments in the "command" array, after the program.'
  if (key === 'disabled' && known.includes('enabled')) return 'Set "enabled" to false to turn the server off.'
  const synonym = SYNONYMS.find((names) => names.includes(key))?.find((name) => known.includes(name))
  const intended = synonym ?? intendedName(key, known)
  return intended && `Use "${intended}".`
}

function* checkAgainst(settings: JsonObject, known: Keys, parent: Path, format: Format): Iterable<Problem> {
  for (const [key, value] of Object.entries(settings)) {
    const path = [...parent, key]
    const kind = dig(known, key) as Kind | undefined
    if (kind) yield* checkKind(value, kind, path, format)
    else if (!COMMENT_KEY.test(key)) {
      const shown = secretsIn(key).length > 0 ? 'this key' : quote(key)
      yield {
        rule: RULES.knownKeys,
        path,
        message: `${capitalised(format)} does not read ${shown} in a server, so it has no effect.`,
        fix: fixFor(key, Object.keys(known), format),
        ...(LABEL_KEY.test(key) && { severity: 'info' }),
      }
    }
  }
}

function* checkOtherTransportsKeys(entry: Entry): Iterable<Problem> {
  const { settings, path, format } = entry
  const transport = impliedTransport(entry)
  if (!transport) return
  const other = transport === 'local' ? 'remote' : 'local'
  for (const key of Object.keys(format.keys[other])) {
    const value = settings[key]
    if (!value || (typeof value === 'object' && Object.keys(value).length === 0)) continue
    const message = `"${key}" is a setting of ${other} servers in ${format.label}, and this one is ${transport}.`
    yield { rule: RULES.knownKeys, path: [...path, key], message, fix: 'Remove it.' }
  }
}

export function* checkKeys(entry: Entry): Iterable<Problem> {
  const { settings, path, format } = entry
  const { local, remote, shared } = format.keys
  const nested = nestedCommand(entry)
  yield* checkAgainst(settings, { ...local, ...remote, ...shared, ...(nested && { command: 'any' }) }, path, format)
  yield* checkOtherTransportsKeys(entry)
  if (!nested) return
  yield* checkAgainst(nested, ZED_COMMAND, [...path, 'command'], format)
  if (!nested.path) {
    const message = 'The command has no "path", so Zed has no program to start.'
    yield { rule: RULES.oneTransport, path: [...path, 'command', 'path'], message }
  }
}

/** VS Code's `inputs`, which `${input:id}` refers to. */
export function* checkInputs(inputs: unknown, path: Path, format: Format): Iterable<Problem> {
  if (inputs === undefined) return
  const rule = RULES.valueType
  if (!Array.isArray(inputs)) {
    yield { rule, path, message: `"inputs" is ${describeType(inputs)}, but VS Code needs an array.` }
    return
  }
  for (const [index, input] of inputs.entries()) {
    if (!isObject(input)) {
      yield { rule, path: [...path, index], message: `An input is ${describeType(input)}, but must be an object.` }
      continue
    }
    for (const key of ['id', 'type']) yield* checkKind(input[key], 'string', [...path, index, key], format)
    if ('password' in input) yield* checkKind(input.password, 'boolean', [...path, index, 'password'], format)
  }
}
