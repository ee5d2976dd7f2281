import { homedir } from 'node:os'
import { basename, dirname, resolve, sep } from 'node:path'
import { dig, isObject, type JsonObject, listOf, objectOf } from '../../lib/base/json/value.ts'
import { positionsIn } from '../../lib/base/parse/positions.ts'
import { listSome, quote } from '../../lib/base/text.ts'
import type { Format } from '../../lib/rules/client-config/formats.ts'
import { hostOfPath, type McpHost } from '../../lib/rules/client-config/hosts.ts'
import { readConfig } from '../../lib/rules/client-config/reading.ts'
import { REFERENCE, variableOf } from '../../lib/rules/client-config/references.ts'
import { serversPath } from '../../lib/rules/client-config/servers.ts'
import { inputName, readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import { type Environment, type Launch, readEnvFile } from './launch.ts'

export interface ConfigChoice {
  from: string
  name?: string
  host?: McpHost
}

interface Scope {
  format: Format
  project: string
  /** From `--env` and `--env-file`. */
  given: Environment
  inputs: unknown
}

/** The folder that a host would have open, where a config's relative paths start. */
function projectOf(path: string): string {
  const host = hostOfPath(resolve(path))
  if (!host || host === 'claude-desktop') return process.cwd()
  const folder = dirname(resolve(path))
  return /^\.(vscode|cursor|gemini|codex|zed)$/.test(basename(folder)) ? dirname(folder) : folder
}

function inputValue(id: string, { given, inputs }: Scope): string {
  const declared = listOf(inputs).find((input) => dig(input, 'id') === id)
  const value = dig(given, id) ?? dig(declared, 'default')
  if (typeof value === 'string') return value
  throw new UsageError(`The server needs the input ${quote(id)}. Give it with --env ${id}=VALUE.`)
}

function expandReference(reference: string, scope: Scope): string {
  const { format, project, given } = scope
  if (!format.variables?.test(reference)) return reference
  const inner = reference.replace(/^\$?\{?|\}$/g, '')
  const places = {
    workspaceFolder: project,
    workspaceFolderBasename: basename(project),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  }
  if (Object.hasOwn(places, inner)) return places[inner as keyof typeof places]
  if (inner.startsWith('input:')) return inputValue(inner.slice('input:'.length), scope)
  const name = variableOf(reference)
  if (name === undefined) return reference
  const fallback = /:-(.*)$/.exec(inner)?.[1]
  const value = dig(given, name) ?? process.env[name]
  if (fallback !== undefined) return String(value || fallback)
  return String(value ?? (inner.startsWith('env:') ? '' : reference))
}

function chooseServer(servers: unknown, { from, name }: ConfigChoice, { top }: Format): [string, JsonObject] {
  const entries = Object.entries(objectOf(servers))
  if (entries.length === 0) throw new UsageError(`${inputName(from)} has no servers under "${top}".`)
  const chosen = name === undefined && entries.length === 1 ? entries[0] : entries.find(([key]) => key === name)
  if (chosen) return [chosen[0], objectOf(chosen[1])]
  const names = listSome(
    entries.map(([key]) => quote(key)),
    20,
  )
  const problem = name === undefined ? 'has several servers' : `has no server ${quote(name)}`
  throw new UsageError(`${inputName(from)} ${problem}. Give --name with one of ${names}.`)
}

async function launchOf(name: string, entry: JsonObject, scope: Scope): Promise<Launch> {
  const expand = (value: unknown): string => String(value).replace(REFERENCE, (found) => expandReference(found, scope))
  const inProject = (path: unknown): string => resolve(scope.project, expand(path))
  // Zed's older form nests the process in `command`, and opencode puts the arguments there.
  const settings = isObject(entry.command) ? { ...entry.command, command: entry.command.path } : entry
  const { command, args = [], env, environment, envFile, cwd } = settings as JsonObject
  if (!command && scope.format.addresses.some((key) => key in entry)) {
    throw new UsageError(`${quote(name)} is a remote server. Check it with: mcp-lookout validate URL`)
  }
  const [program, ...rest] = Array.isArray(args) ? [command, args].flat() : []
  if (typeof program !== 'string' || program === '') {
    throw new UsageError(`${quote(name)} has no usable "command" and "args". Lint the file to see why.`)
  }
  const variables = Object.entries({ ...objectOf(env), ...objectOf(environment) })
  const own = variables.filter(([key, value]) => value !== null && !Object.hasOwn(scope.given, key))
  return {
    command: expand(program),
    args: rest.map(expand),
    cwd: inProject(cwd ?? '.'),
    env: {
      ...(typeof envFile === 'string' && (await readEnvFile(inProject(envFile)))),
      ...Object.fromEntries(own.map(([key, value]) => [key, expand(value)])),
      ...scope.given,
    },
  }
}

/** How the host of a client config would start one of its servers. `given` overrides the entry's variables. */
export async function launchFromConfig(
  choice: ConfigChoice,
  given: Environment,
): Promise<{ name: string; launch: Launch }> {
  const { from, host } = choice
  const { text } = await readInput(from)
  const { format, lenient } = readConfig({ text, filename: resolve(from), host })
  if (!lenient.ok) {
    const { line, column } = positionsIn(text)(lenient.offset)
    throw new UsageError(`${inputName(from)}:${line}:${column}: ${lenient.message}`)
  }
  const config = lenient.document.value
  const path = serversPath(config, format)
  const [name, entry] = chooseServer(dig(config, ...path), choice, format)
  const inputs = dig(config, ...path.slice(0, -1), 'inputs')
  return { name, launch: await launchOf(name, entry, { format, project: projectOf(from), given, inputs }) }
}
