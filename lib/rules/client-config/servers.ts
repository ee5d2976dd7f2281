import { type Path, toLocation, toPointer } from '../../base/json/path.ts'
import { describeType, dig, isObject, type JsonObject, listOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { Repair } from '../../model/repair.ts'
import { isError, type Problem } from '../../model/rule.ts'
import { capitalised, type ServerEntry, textsOf } from './entry.ts'
import type { Format } from './formats.ts'
import { fragmentProblem, holdsOnlyServers } from './fragments.ts'
import { checkInputs, checkKeys } from './keys.ts'
import { checkLaunch } from './launch.ts'
import { checkForEachHost } from './other-hosts.ts'
import {
  holdsServers,
  isPlainlyServer,
  looksLikeServer,
  namesServers,
  projectServerPaths,
  type Stray,
  serversIn,
  straysInServer,
  straysOutside,
  TOP_KEYS,
} from './places.ts'
import { checkReferences } from './references.ts'
import { RULES } from './rules.ts'
import { checkTransport } from './transport.ts'
import { checkSecrets, checkValues } from './values.ts'

/** What is known of a config beyond its value. */
export interface Setting {
  format: Format
  /** The caller named the host. */
  isCertain: boolean
  /** The text lacks its outer braces. */
  isFragment: boolean
  /** The file is VS Code's settings.json, which has its servers one level down. */
  isEditorSettings: boolean
}

/** The top-level keys that hold servers under some host's name for them, or a misspelling of one. */
export function serverKeysOf(config: JsonObject): string[] {
  return Object.keys(config).filter((key) => namesServers(key) && holdsServers(config[key]))
}

/** Where the host looks for its servers. VS Code's settings.json nests the whole config under `mcp`. */
export function serversPath(config: unknown, { host, top }: Format): Path {
  return host === 'vscode' && dig(config, top) === undefined && dig(config, 'mcp', top) ? ['mcp', top] : [top]
}

/** The entries of servers that the host will not see may be another host's, so only their secrets are judged. */
function* secretsOf(servers: Stray['servers'], format: Format): Iterable<Problem> {
  for (const [path, settings] of servers) {
    const entry = { settings, path, format, inputs: new Set() }
    yield* checkSecrets(entry, textsOf(entry))
  }
}

function strayProblem({ path, isMap }: Stray, format: Format): Problem {
  const { top, syntax } = format
  const place = path.length === 1 ? `outside "${top}"` : `inside ${quote(toLocation(path.slice(0, -1)))}`
  const message = isMap
    ? `These servers stand ${place}, but ${format.label} reads only the "${top}" at the top of the file.`
    : `This server stands ${place}, so ${format.label} does not load it.`
  const fix = syntax.toml
    ? `Name each server's table [${top}.NAME].`
    : `Move ${isMap ? 'them' : 'it'} directly into the top-level "${top}". A closing brace may be in the wrong place.`
  const isCodexSlip = syntax.toml && toPointer(path) === '/mcp/servers'
  return {
    rule: RULES.serversKey,
    path,
    message,
    fix,
    ...(isCodexSlip && { repair: { kind: 'rename-tables', key: top } }),
  }
}

function* checkEntry(entry: ServerEntry): Iterable<Problem> {
  const { settings, path, format } = entry
  const texts = textsOf(entry)
  const strays = straysInServer(settings, path, format)
  const strayKeys = new Set(strays.map((stray) => stray.path[path.length]))
  for (const stray of strays) yield strayProblem(stray, format)
  let isRefused = false
  for (const problem of checkTransport(entry)) {
    isRefused ||= isError(problem)
    yield problem
  }
  for (const problem of checkKeys(entry)) {
    isRefused ||= isError(problem)
    if (!strayKeys.has(problem.path[path.length])) yield problem
  }
  if (!format.host && !isRefused) yield* checkForEachHost(entry)
  yield* checkValues(texts)
  yield* checkLaunch(entry, texts)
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

/** opencode's entries have a form of their own, so no other key gives or takes them by a change of name. */
function repairOfTopKey(config: JsonObject, key: string, { format, isEditorSettings }: Setting): Repair | undefined {
  if (key === 'mcp' || format.top === 'mcp' || isEditorSettings || !isObject(config[key])) return undefined
  return { kind: format.syntax.toml ? 'rename-tables' : 'rename', key: format.top }
}

function* checkOtherTopKey(config: JsonObject, key: string, setting: Setting): Iterable<Problem> {
  const { format, isCertain } = setting
  const servers = serversIn(config[key], [key])
  // Visual Studio reads "servers" from a file of the same name as Claude Code's.
  const mayBeVisualStudio = !isCertain && format.host === 'claude-code' && key === 'servers'
  // A file for two hosts lists its servers twice.
  const isRepeated = servers.every(([[, name = '']]) => dig(config, format.top, name) !== undefined)
  const isHarmless = mayBeVisualStudio || (format.top in config && (isRepeated || !format.host))
  const message = `${capitalised(format)} reads its servers from "${format.top}", so it does not load those under ${quote(key)}.`
  const fix = `Move them to "${format.top}"${mayBeVisualStudio ? ', unless the file is for Visual Studio' : ''}.`
  const more = isHarmless ? { severity: 'warning' as const } : { repair: repairOfTopKey(config, key, setting) }
  yield { rule: RULES.serversKey, path: [key], message, fix, ...more }
  yield* secretsOf(servers, format)
}

function* checkWithoutTopKey(config: JsonObject, path: Path, { format, isFragment }: Setting): Iterable<Problem> {
  const rule = RULES.serversKey
  const message = `There is no "${format.top}" key, so ${format.label} does not load the servers at the top of the file`
  const fix = format.syntax.toml ? undefined : `Put { "${format.top}": ... } around them.`
  if (isFragment) yield fragmentProblem('top key', format)
  else if (format.host && format.host !== 'claude-code') yield { rule, path, fix, message: `${message}.` }
  else yield { rule, path, fix, severity: 'warning', message: `${message}, unless it belongs to a Claude Code plugin.` }
  for (const [at, settings] of serversIn(config, []))
    yield* checkEntry({ settings, path: at, format, inputs: new Set() })
}

/** Checks every server of a parsed config, wherever it stands. */
export function* checkServers(config: unknown, setting: Setting): Iterable<Problem> {
  const { format, isFragment } = setting
  const rule = RULES.serversKey
  if (!isObject(config)) {
    yield { rule, path: [], message: `The file holds ${describeType(config)}, but ${format.label} needs an object.` }
    return
  }
  const path = serversPath(config, format)
  const isPresent = dig(config, ...path) !== undefined
  const otherKeys = serverKeysOf(config).filter((key) => key !== path[0])
  const projects = format.host === 'claude-code' ? projectServerPaths(config) : []
  const isBare = !isPresent && otherKeys.length === 0 && projects.length === 0
  if (isBare && isPlainlyServer(config)) {
    yield fragmentProblem('name', format)
    return yield* checkEntry({ settings: config, path: [], format, inputs: new Set() })
  }
  if (isBare && holdsOnlyServers(config)) return yield* checkWithoutTopKey(config, path, setting)
  if (isFragment) yield fragmentProblem(isBare ? 'top key' : 'braces', format)
  if (isPresent) yield* checkServerMap(config, path, format)
  for (const project of projects) yield* checkServerMap(config, project, format)
  for (const key of otherKeys) yield* checkOtherTopKey(config, key, setting)
  const strays = straysOutside(config, [path[0], ...otherKeys], format)
  for (const stray of strays) {
    yield strayProblem(stray, format)
    yield* secretsOf(stray.servers, format)
  }
  if (isBare && strays.length === 0) {
    const fix = `If it is meant to, add them under "${format.top}".`
    yield { rule, path: [], severity: 'info', message: 'The file defines no MCP servers.', fix }
  }
}
