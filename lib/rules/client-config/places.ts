import type { Path } from '../../base/json/path.ts'
import { dig, isObject, type JsonObject, objectOf, stringsOf } from '../../base/json/value.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { RUNNER } from './command-line.ts'
import { ANY_HOST, FORMATS, type Format } from './formats.ts'

// How a server is told from the other settings of a file, wherever it stands.

export const TOP_KEYS = [...new Set(Object.values(FORMATS).map(({ top }) => top))]
const SERVER_KEYS = new Set([...Object.keys(ANY_HOST.keys.shared), 'environment', 'enabled', 'name', 'source'])
/** Settings that hold commands or URLs of other kinds, or servers that the host does read. */
const OTHER_SECTION =
  /^(?:hooks|lsp|formatter|agent_servers|acp|languages|language_models|terminal|command|(?:model_)?providers?|projects|profiles|plugins|statusLine|otel|telemetry|agents?|tasks|dap|scripts)$|\./
const SERVERS_OWN_SECTION = /^(?:command|settings|dev|o?auth|tools|transport|sandbox)$/
/** People park servers under such a key on purpose. */
const PARKED = /^(?:\/\/|[_$#])|disabled|inactive|unused|backup|example|comment/i

export function looksLikeServer(value: unknown): boolean {
  return isObject(value) && ['command', 'url', 'httpUrl', 'serverUrl'].some((key) => key in value)
}

export function holdsServers(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.values(value).some(looksLikeServer)
}

/** Whether a key is some host's name for its servers, or a misspelling of one. */
export function namesServers(key: string): boolean {
  // Any three letters are one slip from some word, so `mcp` must be exact.
  return key === 'mcp' || (key.length > 4 && likelyMeant(key, TOP_KEYS) !== undefined)
}

/** Whether a value is an MCP server by its own looks, with nothing around it to say so. */
export function isPlainlyServer(value: unknown): boolean {
  if (!isObject(value) || !looksLikeServer(value)) return false
  const keys = Object.keys(value)
  if (keys.filter((key) => SERVER_KEYS.has(key)).length * 2 <= keys.length) return false
  const { command, args, env } = value
  const type = stringsOf([value.type])
  const words = stringsOf([command, args].flat())
  if (words.length > 0) {
    const [program = ''] = (words[0] ?? '').split(' ', 1)
    return Array.isArray(args) || isObject(env) || RUNNER.test(program) || /mcp|stdio/i.test(`${words} ${type}`)
  }
  const address = stringsOf(ANY_HOST.addresses.map((key) => value[key]))
  return address.length > 0 && /mcp|\bsse\b|^(?:http|remote|streamable\S*) /i.test(`${type} ${address}`)
}

/** Where Claude Code's `.claude.json` has servers for single folders. */
export function projectServerPaths(config: unknown): Path[] {
  const paths = Object.keys(objectOf(dig(config, 'projects'))).map((folder) => ['projects', folder, 'mcpServers'])
  return paths.filter((path) => dig(config, ...path) !== undefined)
}

export interface Stray {
  path: Path
  /** The servers there, each with its path. */
  servers: [Path, JsonObject][]
  /** The path names an object of servers, and not one server. */
  isMap: boolean
}

export function serversIn(map: unknown, path: Path): [Path, JsonObject][] {
  return Object.entries(map ?? {}).flatMap(([name, value]): [Path, JsonObject][] =>
    isObject(value) ? [[[...path, Array.isArray(map) ? Number(name) : name], value]] : [],
  )
}

/** The servers at any depth below an object. `isSkipped` names the keys of that object that are not searched. */
function* straysBelow(
  holder: JsonObject,
  at: Path,
  format: Format,
  isSkipped: (key: string) => boolean,
): Iterable<Stray> {
  const isOther = (key: string): boolean => !format.holdsLittleElse && OTHER_SECTION.test(key)
  for (const [key, value] of Object.entries(holder)) {
    if (!isObject(value) || isSkipped(key) || PARKED.test(key)) continue
    const path = [...at, key]
    const isServer = isPlainlyServer(value) || (format.holdsLittleElse && typeof value.command === 'string')
    if (isServer && !isOther(key)) yield { path, servers: [[path, value]], isMap: false }
    else if (namesServers(key) && holdsServers(value)) yield { path, servers: serversIn(value, path), isMap: true }
    else if (!isOther(key)) yield* straysBelow(value, path, format, () => false)
  }
}

/** The servers of a file that stand outside the top-level keys given. */
export function straysOutside(config: JsonObject, keys: readonly unknown[], format: Format): Stray[] {
  return [...straysBelow(config, [], format, (key) => keys.includes(key))]
}

export function straysInServer(settings: JsonObject, path: Path, format: Format): Stray[] {
  return [...straysBelow(settings, path, format, (key) => SERVERS_OWN_SECTION.test(key))]
}
