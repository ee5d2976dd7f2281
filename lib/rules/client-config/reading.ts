import { dig, isObject, objectOf } from '../../base/json/value.ts'
import type { Parsed } from '../../base/parse/document.ts'
import { parseJson } from '../../base/parse/json.ts'
import { parseToml } from '../../base/parse/toml.ts'
import { ANY_HOST, FORMATS, type Format } from './formats.ts'
import { hostOfPath, type McpHost } from './hosts.ts'
import { holdsServers } from './servers.ts'

export interface ConfigSource {
  text: string
  /** Whether a byte order mark stood before the text. */
  hasBom?: boolean
  filename?: string
  host?: McpHost
}

export interface Reading {
  format: Format
  /** As the host parses it. */
  parsed: Parsed
  /** With comments and trailing commas let through, so that the rest of the file can still be checked. */
  lenient: Parsed
}

const TOML_TABLE = /^[ \t]*(\[ *mcp_?servers *[.\]]|mcp_servers *[.=])/im
const GEMINI_ONLY_KEYS = ['httpUrl', 'includeTools', 'excludeTools', 'authProviderType']

/** The host that a config's shape is certain to be for. Four hosts share `mcpServers`. */
export function hostOfShape(config: unknown): McpHost | undefined {
  const shared = dig(config, 'mcpServers')
  if (shared !== undefined) {
    const entries = Object.values(objectOf(shared))
    const onlyGemini = entries.some((entry) => GEMINI_ONLY_KEYS.some((key) => dig(entry, key) !== undefined))
    return onlyGemini ? 'gemini-cli' : undefined
  }
  if (dig(config, 'context_servers') !== undefined) return 'zed'
  if (isObject(dig(config, 'servers')) || holdsServers(dig(config, 'mcp', 'servers'))) return 'vscode'
  const schema = dig(config, '$schema')
  const named = typeof schema === 'string' && schema.startsWith('https://opencode.ai/config')
  return named || holdsServers(dig(config, 'mcp')) ? 'opencode' : undefined
}

function isToml({ text, filename }: ConfigSource): boolean {
  return /\.toml$/i.test(filename ?? '') || (!/^\s*(\{|\/[/*])/.test(text) && TOML_TABLE.test(text))
}

export function readConfig(source: ConfigSource): Reading {
  const { text, filename } = source
  const named = source.host ?? hostOfPath(filename ?? '') ?? (isToml(source) ? 'codex' : undefined)
  if (named && FORMATS[named].syntax.toml) {
    const parsed = parseToml(text)
    return { format: FORMATS[named], parsed, lenient: parsed }
  }
  const lenient = parseJson(text, { comments: true, trailingCommas: true })
  const host = named ?? (lenient.ok ? hostOfShape(lenient.document.value) : undefined)
  const format = host ? FORMATS[host] : ANY_HOST
  // Without a host, a file that is broken anyway or named .jsonc is not blamed for its commas.
  const unjudged = !host && (!lenient.ok || /\.jsonc$/i.test(filename ?? ''))
  const parsed = unjudged || format.syntax.trailingCommas ? lenient : parseJson(text, format.syntax)
  return { format, parsed, lenient }
}
