import { resolve } from 'node:path'
import { isObject, type JsonObject, objectOf, stringsOf } from '../../lib/base/json/value.ts'
import { quote } from '../../lib/base/text.ts'
import { UsageError } from '../output.ts'
import { type Environment, type Launch, readEnvFile } from '../stdio/launch.ts'
import type { ClientConfig } from './read.ts'
import type { Variables } from './variables.ts'

// What one entry of a client config means, in the spelling of any host.

export interface Remote {
  endpoint: string
  headers: Record<string, string>
}

export function isDisabled(entry: JsonObject): boolean {
  return entry.disabled === true || entry.enabled === false
}

/** The key that holds the server's address, if it is a remote one. */
export function addressKeyOf(entry: JsonObject, { format }: ClientConfig): string | undefined {
  return entry.command ? undefined : format.addresses.find((key) => key in entry)
}

/** Whether the host offers a tool of this server to the model. */
export function toolFilterOf(entry: JsonObject): (name: unknown) => boolean {
  const included = entry.includeTools ?? entry.enabled_tools
  const excluded = new Set<unknown>(stringsOf(entry.excludeTools ?? entry.disabled_tools ?? entry.disabledTools))
  return (name) => !excluded.has(name) && (!Array.isArray(included) || included.includes(name))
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

/** `overrides` replace the entry's own variables. */
export async function launchOf(
  [name, entry]: [string, JsonObject],
  { project }: ClientConfig,
  { expand }: Variables,
  overrides: Environment = {},
): Promise<Launch> {
  const inProject = (path: unknown): string => resolve(project, expand(path))
  // Zed's older form nests the process in `command`, and opencode puts the arguments there.
  const settings = isObject(entry.command) ? { ...entry.command, command: entry.command.path } : entry
  const { command, args = [], env, environment, envFile, cwd } = settings as JsonObject
  const [program, ...rest] = Array.isArray(args) ? [command, args].flat() : []
  if (typeof program !== 'string' || program === '') {
    throw new UsageError(`${quote(name)} has no usable "command" and "args". Lint the file to see why.`)
  }
  const variables = Object.entries({ ...objectOf(env), ...objectOf(environment) })
  const own = variables.filter(([key, value]) => value !== null && !Object.hasOwn(overrides, key))
  return {
    command: expand(program),
    args: rest.map(expand),
    cwd: inProject(cwd ?? '.'),
    env: {
      ...(typeof envFile === 'string' && (await readEnvFile(inProject(envFile)))),
      ...Object.fromEntries(own.map(([key, value]) => [key, expand(value)])),
      ...overrides,
    },
  }
}
