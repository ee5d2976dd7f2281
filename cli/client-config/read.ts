import { basename, dirname, resolve } from 'node:path'
import { dig, objectOf } from '../../lib/base/json/value.ts'
import { type Position, positionsIn } from '../../lib/base/parse/positions.ts'
import { FORMATS, type Format } from '../../lib/rules/client-config/formats.ts'
import { holdsOnlyServers } from '../../lib/rules/client-config/fragments.ts'
import { hostOfPath, type McpHost } from '../../lib/rules/client-config/hosts.ts'
import { readConfig } from '../../lib/rules/client-config/reading.ts'
import { serversPath } from '../../lib/rules/client-config/servers.ts'
import { inputName } from '../input.ts'
import { UsageError } from '../output.ts'

/** A client config, as far as it says how to reach its servers. */
export interface ClientConfig {
  format: Format
  /** The folder that a host would have open, where the config's relative paths start. */
  project: string
  /** VS Code's `inputs`. */
  inputs: unknown
  entries: [name: string, settings: unknown][]
  positionOf(name: string): Position
}

function projectOf(path: string): string {
  const host = hostOfPath(resolve(path))
  const folder = dirname(resolve(path))
  if (basename(folder) === '.agents') return dirname(folder)
  if (!host || FORMATS[host].hasNoProject) return process.cwd()
  return /^\.(vscode|cursor|gemini|codex|zed)$/.test(basename(folder)) ? dirname(folder) : folder
}

/** Throws a `UsageError` for a text that cannot be parsed, or has no servers. */
export function parseClientConfig(text: string, path: string, host?: McpHost): ClientConfig {
  const { format, lenient } = readConfig({ text, filename: resolve(path), host })
  const positionAt = positionsIn(text)
  if (!lenient.ok) {
    const { line, column } = positionAt(lenient.offset)
    throw new UsageError(`${inputName(path)}:${line}:${column}: ${lenient.message}`)
  }
  const { document } = lenient
  // A plugin of Claude Code has its servers at the top of the file.
  const top = holdsOnlyServers(objectOf(document.value)) ? [] : serversPath(document.value, format)
  const entries = Object.entries(objectOf(dig(document.value, ...top)))
  if (entries.length === 0) throw new UsageError(`${inputName(path)} has no servers under "${format.top}".`)
  return {
    format,
    project: projectOf(path),
    inputs: dig(document.value, ...top.slice(0, -1), 'inputs'),
    entries,
    positionOf: (name) => positionAt(document.offsetOf([...top, name], 'key')),
  }
}
