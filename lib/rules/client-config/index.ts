import { dig, isObject } from '../../base/json/value.ts'
import type { ParsedDocument } from '../../base/parse/document.ts'
import { duplicateKeys } from '../../base/parse/json.ts'
import { mergeSpans, type Span, secretsInText, stringSpanAt } from '../../base/secret-spans.ts'
import { withinLimit } from '../../model/cap.ts'
import type { Problem } from '../../model/rule.ts'
import type { Format } from './formats.ts'
import { holdsOnlyServers, parseFragment } from './fragments.ts'
import type { McpHost } from './hosts.ts'
import { holdsServers, isPlainlyServer } from './places.ts'
import { type ConfigSource, hostOfShape, isTomlText, readConfig } from './reading.ts'
import { RULES } from './rules.ts'
import { checkServers, serverKeysOf } from './servers.ts'
import { checkSyntax } from './syntax.ts'

export { HOSTS, hostOfPath, type McpHost } from './hosts.ts'

export interface ClientConfigResult {
  /** The host that the file was judged for. Undefined if several could read it. */
  host: McpHost | undefined
  problems: Problem[]
  document?: ParsedDocument
  isToml?: boolean
  /** The parts of the text that an excerpt must mask, in order and without overlap. Worked out when read. */
  readonly secrets: Span[]
}

/** Whether a parsed file is meant as some host's MCP config, however broken. */
export function looksLikeClientConfig(value: unknown): boolean {
  if (!isObject(value)) return false
  if (['mcpServers', 'mcp_servers', 'context_servers'].some((key) => key in value)) return true
  if (isPlainlyServer(value) || isObject(dig(value, 'preferences', 'mcpServers'))) return true
  if (holdsOnlyServers(value) && Object.values(value).some(isPlainlyServer)) return true
  // Many other files have "servers", such as an OpenAPI document.
  const { servers } = value
  if (servers === undefined) return hostOfShape(value) !== undefined || serverKeysOf(value).length > 0
  const alone = Object.keys(value).every((key) => ['servers', 'inputs', '$schema'].includes(key))
  return isObject(servers) ? alone || holdsServers(servers) : alone && dig(servers, 0, 'command') !== undefined
}

/** Whether a text that is not JSON is a part of a config, or Codex's TOML. */
export function looksLikeConfigText(text: string): boolean {
  return isTomlText(text) || parseFragment(text) !== undefined
}

function bomProblem({ host, label }: Format): Problem {
  const at = { rule: RULES.encoding, path: [], offset: 0 }
  const start = 'The file starts with a byte order mark'
  if (host !== 'claude-desktop') return { ...at, message: `${start}, which ${label} may fail to parse.` }
  return { ...at, severity: 'error', message: `${start}. Claude Desktop then rewrites it without any servers.` }
}

function duplicateProblems(text: string): Problem[] {
  const message = 'This key occurs earlier in the same object, and only the last one counts.'
  return duplicateKeys(text).map((place) => ({ rule: RULES.duplicateKey, ...place, message }))
}

/** Reads a config as its host would, and checks it. The host is `host`, else the path's, else the shape's. */
export function checkClientConfig(source: ConfigSource): ClientConfigResult {
  const { text } = source
  const reading = readConfig(source)
  const { format, lenient, isFragment = false } = reading
  const isEditorSettings = format.host === 'vscode' && /settings\.json$/.test(source.filename ?? '')
  const setting = { format, isFragment, isEditorSettings, isCertain: source.host !== undefined }
  const document = lenient.ok ? lenient.document : undefined
  const problems = withinLimit(
    source.hasBom ? [bomProblem(format)] : [],
    isFragment ? [] : checkSyntax(text, reading),
    document && !format.syntax.toml ? duplicateProblems(text) : [],
    document ? checkServers(document.value, setting) : [],
  )
  return {
    host: format.host,
    problems,
    document,
    isToml: format.syntax.toml,
    get secrets() {
      // A reported value is masked whole, since escapes can hide its secret from a scan of the raw text.
      const reported = problems.flatMap(({ rule, path }) =>
        document && rule === RULES.secret ? [stringSpanAt(text, document.offsetOf(path))] : [],
      )
      return mergeSpans([...reported, ...secretsInText(text)])
    },
  }
}
