import { homedir } from 'node:os'
import { basename, dirname, resolve } from 'node:path'
import type { Path } from '../../lib/base/json/path.ts'
import { dig, listOf, objectOf } from '../../lib/base/json/value.ts'
import { type Position, positionsIn } from '../../lib/base/parse/positions.ts'
import { listSome, quote } from '../../lib/base/text.ts'
import { FORMATS, type Format } from '../../lib/rules/client-config/formats.ts'
import { holdsOnlyServers } from '../../lib/rules/client-config/fragments.ts'
import { hostOfPath, type McpHost } from '../../lib/rules/client-config/hosts.ts'
import { readConfig } from '../../lib/rules/client-config/reading.ts'
import { serversPath } from '../../lib/rules/client-config/servers.ts'
import { inputName } from '../input.ts'
import { UsageError } from '../output.ts'
import type { Environment } from '../stdio/launch.ts'
import { pluginVariables, projectsIn } from './claude-code.ts'

/** A client config, as far as it says how to reach its servers. */
export interface ClientConfig {
  format: Format
  /** The folder that a host would have open, where the config's relative paths start. */
  project: string
  /** VS Code's `inputs`. */
  inputs: unknown
  /** The variables that the host itself defines for the config's references. */
  hostVariables: Environment
  /** The variables that the host sets for each command. */
  hostEnvironment: Environment
  entries: [name: string, settings: unknown][]
  /** The folders whose servers the file has too, but which the host does not load here. */
  otherProjects: string[]
  isSwitchedOff(name: string): boolean
  positionOf(name: string): Position
}

function projectOf(path: string): string {
  const host = hostOfPath(resolve(path))
  const folder = dirname(resolve(path))
  if (basename(folder) === '.agents') return dirname(folder)
  // These hosts run in a terminal, so their files in the home folder serve whichever folder that is in.
  const isUsersOwn = /^\.(gemini|codex)$/.test(basename(folder)) && dirname(folder) === homedir()
  if (!host || FORMATS[host].hasNoProject || isUsersOwn || basename(path) === '.claude.json') return process.cwd()
  return /^\.(vscode|cursor|gemini|codex|zed)$/.test(basename(folder)) ? dirname(folder) : folder
}

/** Gemini CLI switches servers off by two lists beside them. */
function isBarredByGemini(config: unknown, name: string): boolean {
  const allowed = listOf(dig(config, 'mcp', 'allowed'))
  return listOf(dig(config, 'mcp', 'excluded')).includes(name) || (allowed.length > 0 && !allowed.includes(name))
}

/** Throws a `UsageError` for a text that cannot be parsed. */
export function readClientConfig(text: string, path: string, host?: McpHost): ClientConfig {
  const { format, lenient } = readConfig({ text, filename: resolve(path), host })
  const positionAt = positionsIn(text)
  if (!lenient.ok) {
    const { line, column } = positionAt(lenient.offset)
    throw new UsageError(`${inputName(path)}:${line}:${column}: ${lenient.message}`)
  }
  const { document } = lenient
  const { value } = document
  const isClaudeCode = format.host === 'claude-code'
  // A plugin of Claude Code has its servers at the top of the file.
  const top = holdsOnlyServers(objectOf(value)) ? [] : serversPath(value, format)
  const { own, others } = projectsIn(isClaudeCode ? value : undefined)
  const ownPath = own === undefined ? undefined : ['projects', own]
  // A project's server replaces the user's of the same name.
  const maps: Path[] = ownPath ? [top, [...ownPath, format.top]] : [top]
  const paths = new Map(
    maps.flatMap((map) => Object.keys(objectOf(dig(value, ...map))).map((name) => [name, [...map, name]] as const)),
  )
  const settingsOf = (name: string): unknown => dig(value, ...(paths.get(name) ?? []))
  const project = projectOf(path)
  const plugin = isClaudeCode ? pluginVariables(dirname(resolve(path)), top.length === 0) : undefined
  return {
    format,
    project,
    inputs: dig(value, ...top.slice(0, -1), 'inputs'),
    hostVariables: plugin ?? {},
    hostEnvironment: plugin ?? (isClaudeCode ? { CLAUDE_PROJECT_DIR: project } : {}),
    entries: Array.from(paths.keys(), (name) => [name, settingsOf(name)]),
    otherProjects: others,
    isSwitchedOff: (name) =>
      dig(settingsOf(name), 'disabled') === true ||
      dig(settingsOf(name), 'enabled') === false ||
      listOf(ownPath && dig(value, ...ownPath, 'disabledMcpServers')).includes(name) ||
      (format.host === 'gemini-cli' && isBarredByGemini(value, name)),
    positionOf: (name) => positionAt(document.offsetOf(paths.get(name) ?? top, 'key')),
  }
}

export function otherProjectsText({ otherProjects }: ClientConfig): string {
  return `Claude Code loads further servers only in ${listSome(otherProjects.map((folder) => quote(folder, 200)))}.`
}

export function noServersText(config: ClientConfig, path: string): string {
  const none = `${inputName(path)} has no servers`
  if (config.otherProjects.length === 0) return `${none} under "${config.format.top}".`
  return `${none} for this folder. ${otherProjectsText(config)} Run the command there.`
}

/** Throws a `UsageError` for a text that cannot be parsed, or has no servers. */
export function parseClientConfig(text: string, path: string, host?: McpHost): ClientConfig {
  const config = readClientConfig(text, path, host)
  if (config.entries.length === 0) throw new UsageError(noServersText(config, path))
  return config
}
