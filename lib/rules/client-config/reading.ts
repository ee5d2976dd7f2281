import { dig, isObject, objectOf } from '../../base/json/value.ts'
import type { Parsed } from '../../base/parse/document.ts'
import { JSONC, parseJson } from '../../base/parse/json.ts'
import { parseToml } from '../../base/parse/toml.ts'
import { ANY_HOST, FORMATS, type Format } from './formats.ts'
import { parseFragment } from './fragments.ts'
import { hostOfPath, type McpHost } from './hosts.ts'
import { holdsServers, projectServerPaths } from './places.ts'

export interface ConfigSource {
  text: string
  /** Whether a byte order mark stood before the text. */
  hasBom?: boolean
  filename?: string
  host?: McpHost
}

export interface ConfigReading {
  format: Format
  /** As the host parses it. */
  parsed: Parsed
  /** With comments and trailing commas let through, so that the rest of the file can still be checked. */
  lenient: Parsed
  /** The text lacks its outer braces. It was read as if it had them. */
  isFragment?: boolean
  /** The file's name allows comments. */
  isJsonc?: boolean
}

const TOML_TABLE = /^[ \t]*(\[ *mcp[_.-]?servers *[.\]]|mcp_servers *[.=])/im
const GEMINI_ONLY_KEYS = ['httpUrl', 'includeTools', 'excludeTools', 'authProviderType']

/** The host that a config's shape is certain to be for. Most hosts share `mcpServers`. */
export function hostOfShape(config: unknown): McpHost | undefined {
  if (projectServerPaths(config).length > 0) return 'claude-code'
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

export function isTomlText(text: string): boolean {
  return !/^\s*(\{|\/[/*])/.test(text) && TOML_TABLE.test(text)
}

function formatOf(host: McpHost | undefined, filename = ''): Format {
  if (!host) return ANY_HOST
  // Antigravity has a file for each workspace, beside its global one.
  return /(^|[\\/])\.agents[\\/]/.test(filename) ? { ...FORMATS[host], hasNoProject: false } : FORMATS[host]
}

export function readConfig(source: ConfigSource): ConfigReading {
  const { text, filename } = source
  const isToml = /\.toml$/i.test(filename ?? '') || isTomlText(text)
  const named = source.host ?? hostOfPath(filename ?? '') ?? (isToml ? 'codex' : undefined)
  if (named && FORMATS[named].syntax.toml) {
    const parsed = parseToml(text)
    return { format: FORMATS[named], parsed, lenient: parsed }
  }
  const whole = parseJson(text, JSONC)
  const fragment = whole.ok ? undefined : parseFragment(text)
  const lenient: Parsed = fragment ? { ok: true, document: fragment } : whole
  const host = named ?? (lenient.ok ? hostOfShape(lenient.document.value) : undefined)
  const format = formatOf(host, filename)
  if (fragment) return { format, parsed: lenient, lenient, isFragment: true }
  const isJsonc = /\.jsonc$/i.test(filename ?? '')
  // Without a host, a file that is broken anyway or named .jsonc is not blamed for its commas.
  const unjudged = !host && (!lenient.ok || isJsonc)
  const parsed = unjudged || format.syntax.trailingCommas ? lenient : parseJson(text, format.syntax)
  return { format, parsed, lenient, isJsonc }
}
