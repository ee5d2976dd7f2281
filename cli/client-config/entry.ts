import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { isObject, type JsonObject, objectOf, stringsOf } from '../../lib/base/json/value.ts'
import { quote } from '../../lib/base/text.ts'
import { UsageError } from '../output.ts'
import { type Environment, type Launch, readEnvFile } from '../stdio/launch.ts'
import type { ClientConfig } from './read.ts'
import { type Variables, withHome } from './variables.ts'

// What one entry of a client config means, in the spelling of any host.

const MAX_STARTUP_MS = 600_000

export interface Remote {
  endpoint: string
  headers: Record<string, string>
}

/** The key that holds the server's address, if it is a remote one. */
export function addressKeyOf(entry: JsonObject, { format }: ClientConfig): string | undefined {
  return entry.command ? undefined : format.addresses.find((key) => key in entry)
}

/** Whether the host offers a tool of this server to the model. */
export function toolFilterOf(entry: JsonObject): (name: unknown) => boolean {
  const included = entry.includeTools ?? entry.enabled_tools
  const excluded = new Set<unknown>(stringsOf(entry.excludeTools ?? entry.disabled_tools ?? entry.disabledTools))
  // Gemini CLI lets arguments follow a name, as in "find(title)".
  const names = new Set<unknown>(stringsOf(included).map((name) => name.split('(')[0]))
  return (name) => !excluded.has(name) && (!Array.isArray(included) || names.has(name))
}

/** The milliseconds that Codex is told to wait for the server to start. */
export function startupMsOf({ startup_timeout_sec: seconds, startup_timeout_ms: ms }: JsonObject): number | undefined {
  const given = typeof seconds === 'number' ? seconds * 1000 : ms
  return typeof given === 'number' && given > 0 ? Math.min(given, MAX_STARTUP_MS) : undefined
}

export function remoteOf(entry: JsonObject, addressKey: string, { expand, lookUp, unset }: Variables): Remote {
  const written = Object.entries({ ...objectOf(entry.headers), ...objectOf(entry.http_headers) })
  const headers = new Map(written.flatMap(([name, value]) => (value === null ? [] : [[name, expand(value)]])))
  // Codex leaves out a header whose variable is unset, but does not connect without its bearer token.
  for (const [name, variable] of Object.entries(objectOf(entry.env_http_headers))) {
    const value = lookUp(String(variable))
    if (value) headers.set(name, value)
  }
  if (typeof entry.bearer_token_env_var === 'string') {
    const token = lookUp(entry.bearer_token_env_var)
    if (token) headers.set('Authorization', `Bearer ${token}`)
    else unset.add(entry.bearer_token_env_var)
  }
  return { endpoint: expand(entry[addressKey]).trim(), headers: Object.fromEntries(headers) }
}

/** Cursor splits a command at the spaces outside its quotes, unless a file has that very name. */
function wordsForCursor(command: string, cwd: string): string[] {
  if (existsSync(resolve(cwd, command))) return [command]
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [command]
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

/** `overrides` replace the entry's own variables. */
export async function launchOf(
  [name, entry]: [string, JsonObject],
  { project, format, hostEnvironment }: ClientConfig,
  { expand }: Variables,
  overrides: Environment = {},
): Promise<Launch> {
  const home = (word: string): string => (format.mayExpandHome ? withHome(word) : word)
  const inProject = (path: unknown): string => resolve(project, home(expand(path)))
  // Zed's older form nests the process in `command`, and opencode puts the arguments there.
  const settings = isObject(entry.command) ? { ...entry.command, command: entry.command.path } : entry
  const { command, args = [], env, environment, envFile, cwd } = settings as JsonObject
  const [program, ...rest] = Array.isArray(args) ? [command, args].flat() : []
  if (typeof program !== 'string' || program === '') {
    throw new UsageError(`${quote(name)} has no usable "command" and "args". Lint the file to see why.`)
  }
  const variables = Object.entries({ ...objectOf(env), ...objectOf(environment) })
  const own = variables.filter(([key, value]) => value !== null && !Object.hasOwn(overrides, key))
  const folder = inProject(cwd ?? '.')
  const first = format.host === 'cursor' ? wordsForCursor(home(expand(program)), folder) : [expand(program)]
  const words = [...first, ...rest.map(expand)].map(home)
  return {
    command: words[0] as string,
    args: words.slice(1),
    cwd: folder,
    env: {
      ...hostEnvironment,
      ...(typeof envFile === 'string' && (await readEnvFile(inProject(envFile)))),
      ...Object.fromEntries(own.map(([key, value]) => [key, expand(value)])),
      ...overrides,
    },
  }
}
