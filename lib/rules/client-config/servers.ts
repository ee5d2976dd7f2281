import type { Path } from '../../base/json/path.ts'
import { describeType, dig, isObject, type JsonObject, listOf, objectOf } from '../../base/json/value.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { capitalised, type Entry, textsOf } from './entry.ts'
import { FORMATS, type Format } from './formats.ts'
import { checkInputs, checkKeys } from './keys.ts'
import { checkReferences } from './references.ts'
import { RULES } from './rules.ts'
import { checkTransport } from './transport.ts'
import { checkSecrets, checkValues } from './values.ts'

const TOP_KEYS = [...new Set(Object.values(FORMATS).map(({ top }) => top))]

function looksLikeServer(value: unknown): boolean {
  return isObject(value) && ['command', 'url', 'httpUrl'].some((key) => key in value)
}

export function holdsServers(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.values(value).some(looksLikeServer)
}

/** The top-level keys that hold servers under some host's name for them, or a misspelling of one. */
export function serverKeysOf(config: JsonObject): string[] {
  // Any three letters are one slip from some word, so `mcp` must be exact.
  const named = (key: string): boolean => key === 'mcp' || (key.length > 4 && likelyMeant(key, TOP_KEYS) !== undefined)
  return Object.keys(config).filter((key) => named(key) && holdsServers(config[key]))
}

/** Where the host looks for its servers. VS Code's settings.json nests the whole config under `mcp`. */
export function serversPath(config: unknown, { host, top }: Format): Path {
  return host === 'vscode' && dig(config, top) === undefined && dig(config, 'mcp', top) ? ['mcp', top] : [top]
}

function* checkEntry(entry: Entry): Iterable<Problem> {
  const texts = textsOf(entry)
  yield* checkTransport(entry)
  yield* checkKeys(entry)
  yield* checkValues(entry, texts)
  yield* checkReferences(entry, texts)
  yield* checkSecrets(entry, texts)
}

function* checkServerMap(config: JsonObject, path: Path, format: Format): Iterable<Problem> {
  const servers = dig(config, ...path)
  if (!isObject(servers)) {
    const message = `"${format.top}" is ${describeType(servers)}, but ${format.label} needs an object with a key for each server.`
    yield { rule: RULES.serversKey, path, message }
    return
  }
  const inputsPath = [...path.slice(0, -1), 'inputs']
  const declared = dig(config, ...inputsPath)
  if (format.host === 'vscode') yield* checkInputs(declared, inputsPath, format)
  const inputs = new Set(listOf(declared).map((input) => dig(input, 'id')))
  for (const [name, settings] of Object.entries(servers)) {
    const entryPath = [...path, name]
    if (!isObject(settings)) {
      const message = `A server is ${describeType(settings)}, but ${format.label} needs an object with a command or a URL.`
      yield { rule: RULES.oneTransport, path: entryPath, message }
    } else if (TOP_KEYS.includes(name) && !looksLikeServer(settings) && holdsServers(settings)) {
      const message = `"${name}" stands inside "${format.top}", so ${format.label} takes it for one server without a command.`
      yield { rule: RULES.serversKey, path: entryPath, message, fix: 'Move its servers up one level.' }
    } else yield* checkEntry({ settings, path: entryPath, format, inputs })
  }
}

/** Servers that the host will not see. Their entries are another host's, so only their secrets are judged. */
function* checkMisplaced(config: JsonObject, key: string, format: Format, certain: boolean): Iterable<Problem> {
  const servers = config[key] as JsonObject
  // Visual Studio reads "servers" from a file of the same name as Claude Code's.
  const mayBeVisualStudio = !certain && format.host === 'claude-code' && key === 'servers'
  const harmless = mayBeVisualStudio || format.top in config
  const message = `${capitalised(format)} reads its servers from "${format.top}", so it does not load those under ${quote(key)}.`
  const fix = `Move them to "${format.top}"${mayBeVisualStudio ? ', unless the file is for Visual Studio' : ''}.`
  yield { rule: RULES.serversKey, path: [key], message, fix, ...(harmless && { severity: 'warning' }) }
  for (const [name, settings] of Object.entries(servers)) {
    const entry = { settings: objectOf(settings), path: [key, name], format, inputs: new Set() }
    yield* checkSecrets(entry, textsOf(entry))
  }
}

/** Checks every server of a parsed config. `certain` says that the caller named the host. */
export function* checkServers(config: unknown, format: Format, certain: boolean): Iterable<Problem> {
  const rule = RULES.serversKey
  if (!isObject(config)) {
    yield { rule, path: [], message: `The file holds ${describeType(config)}, but ${format.label} needs an object.` }
    return
  }
  const path = serversPath(config, format)
  const present = dig(config, ...path) !== undefined
  const misplaced = serverKeysOf(config).filter((key) => key !== path[0])
  if (present) yield* checkServerMap(config, path, format)
  for (const key of misplaced) yield* checkMisplaced(config, key, format, certain)
  if (present || misplaced.length > 0) return
  // Unrelated settings may have a command or a URL too, so the file must hold nothing else.
  const areServers = Object.entries(config).map(([key, value]) => !key.includes('.') && looksLikeServer(value))
  if (areServers.length > 0 && areServers.every(Boolean)) {
    const message = `There is no "${format.top}" key, so ${format.label} does not load the servers at the top of the file`
    const plugin = !format.host || format.host === 'claude-code'
    yield plugin
      ? { rule, path, severity: 'warning', message: `${message}, unless it belongs to a Claude Code plugin.` }
      : { rule, path, message: `${message}.` }
  } else {
    const fix = `If it is meant to, add them under "${format.top}".`
    yield { rule, path: [], severity: 'info', message: 'The file defines no MCP servers.', fix }
  }
}
