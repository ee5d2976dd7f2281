import { dig } from '../../base/json/value.ts'
import { folded } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import { isPlainRemote, parseUrlTemplate, transportOfUrl } from '../../base/url-template.ts'
import type { Problem } from '../../model/rule.ts'
import { capitalised, type ServerEntry } from './entry.ts'
import type { ServerKind } from './formats.ts'
import { RULES } from './rules.ts'

const VARIABLE = /\$?\{[^{}]*\}|\$[A-Za-z_]\w*|<[\w -]+>/g
const REMOTE_TYPE = /^(sse|ws|remote|(streamable[-_]?)?http)$/i

function given(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() !== ''
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== null
}

function addressesOf({ settings, format }: ServerEntry): string[] {
  return format.addresses.filter((key) => given(settings[key]))
}

/** The transport that the entry's command or address implies, if it has just one of them. */
export function impliedTransport(entry: ServerEntry): ServerKind | undefined {
  const local = given(entry.settings.command)
  if (local === addressesOf(entry).length > 0) return undefined
  return local ? 'local' : 'remote'
}

function declaredTransport({ settings: { type }, format }: ServerEntry): ServerKind | undefined {
  if (typeof type !== 'string') return undefined
  if (format.types) return dig(format.types, type) as ServerKind | undefined
  return REMOTE_TYPE.test(type) ? 'remote' : undefined
}

/** The names that hosts give to each transport, folded. opencode has one name for both remote ones. */
const TYPE_NAMES = [
  ['stdio', 'local'],
  ['streamablehttp', 'http', 'httpstream', 'streamable', 'remote'],
  ['sse', 'remote'],
]

/** The host's name for the transport that the entry means, where its `type` or else its command or URL leaves no doubt. */
function certainType(entry: ServerEntry, names: readonly string[]): string | undefined {
  const { settings, format } = entry
  const implied = impliedTransport(entry)
  const fitting = names.filter((name) => format.types?.[name] === implied)
  const stated = settings.type ?? settings.transport ?? settings.transportType
  if (stated === undefined && fitting.length === 1) return fitting[0]
  const meant = stated === undefined || stated === 'remote' ? transportOfUrl(settings.url) : stated
  const synonyms = TYPE_NAMES.find((group) => typeof meant === 'string' && group.includes(folded(meant)))
  return fitting.find((name) => synonyms?.includes(folded(name)))
}

function* checkType(entry: ServerEntry): Iterable<Problem> {
  const { settings, format } = entry
  const implied = impliedTransport(entry)
  if (!format.types) return
  const names = Object.keys(format.types)
  const path = [...entry.path, 'type']
  const value = certainType(entry, names)
  const at = { rule: RULES.transportType, path, ...(value && { repair: { kind: 'set' as const, path, value } }) }
  const fitting = value ?? names.find((name) => format.types?.[name] === implied)
  const fix = fitting && `Set "type" to "${fitting}".`
  if (settings.type !== undefined) {
    const message = `${format.label} has no transport ${quote(settings.type, 24)}. It takes ${names.join(', ')}.`
    if (!declaredTransport(entry)) yield { ...at, fix, message }
  } else if (format.host === 'claude-code' && implied === 'remote') {
    yield { ...at, fix, message: 'Without "type", Claude Code takes this URL entry for stdio and does not load it.' }
  } else if (format.host === 'opencode' && implied) {
    yield { ...at, fix, message: 'opencode refuses a server without "type".' }
  } else if (format.host === 'cline' && implied === 'remote' && !/\bsse\b/.test(quote(settings.url, 2000))) {
    const message = 'Without "type", Cline uses the old SSE transport, which a Streamable HTTP server refuses.'
    if (value !== 'sse') yield { ...at, path: entry.path, severity: 'warning', fix, message }
  }
}

/** An entry that configures a server which an extension or another config file defines. */
function amendsAnother({ settings, format }: ServerEntry): boolean {
  if (format.host === 'zed') return settings.source !== 'custom' && !('args' in settings || 'command' in settings)
  if (format.host === 'opencode') return 'enabled' in settings && Object.keys(settings).length === 1
  return format.host === 'codex' && settings.enabled === false
}

function* checkChoice(entry: ServerEntry): Iterable<Problem> {
  const { settings, path, format } = entry
  const [address, secondAddress] = addressesOf(entry)
  const declared = declaredTransport(entry)
  const local = given(settings.command)
  const rule = RULES.oneTransport
  const urlKey = format.addresses.includes('url') ? 'url' : 'serverUrl'
  const unread = ['url', 'httpUrl', 'serverUrl'].find((key) => given(settings[key]))
  if (local && address) {
    const message = `The server has both "command" and "${address}", and ${format.label} can use only one.`
    yield { rule, path, message }
  } else if (!local && !address && unread && format.host === 'antigravity') {
    const message = `Antigravity reads a server's address from "serverUrl", and does not support "${unread}".`
    yield { rule, path, message, fix: 'Rename it to "serverUrl".' }
  } else if (!address && ((declared === 'remote' && (format.types || !local)) || (!local && urlKey in settings))) {
    const message = `The server is remote but has no URL, so ${format.label} cannot connect to it.`
    yield { rule: RULES.url, path: [...path, urlKey], message }
  } else if (!local && !address && !amendsAnother(entry)) {
    const message = `The server has neither a command nor a URL that ${format.label} reads, so it cannot be started.`
    yield { rule, path, message, ...(format.host === 'zed' && { severity: 'warning' }) }
  } else if (address && declared === 'local') {
    const message = `"type" says that the server is a local process, but it has a URL and no command.`
    yield { rule: RULES.transportType, path: [...path, 'type'], message, fix: 'Set "type" to a remote transport.' }
  } else if (secondAddress && format.host === 'gemini-cli') {
    const message = `${capitalised(format)} uses "${address}" and ignores "${secondAddress}".`
    yield { rule, path: [...path, secondAddress], message, severity: 'warning', fix: 'Keep one of them.' }
  } else if (address && format.host === 'claude-desktop') {
    const message =
      'Claude Desktop is known to start only local servers from this file, so it may not load a URL entry.'
    const fix = 'Add the server as a connector in the settings, or start a local bridge to it with "command".'
    yield { rule, path: [...path, address], severity: 'warning', message, fix }
  }
}

function* checkUrl({ settings, path, format }: ServerEntry, key: string): Iterable<Problem> {
  const template = settings[key]
  // What a leading variable holds is not known here.
  if (typeof template !== 'string' || key === 'tcp' || /^(\$|\{(env|file):)/.test(template)) return
  const at = { rule: RULES.url, path: [...path, key] }
  const scheme = /^([a-z]+):\/\//i.exec(template.trim())?.[1]?.toLowerCase() ?? ''
  const schemes = ['http', 'https', ...(format.schemes ?? [])]
  const url = parseUrlTemplate(template, VARIABLE)
  if (/^(<.*>|[A-Z_]+)$/.test(template)) {
    yield { ...at, severity: 'warning', message: 'The URL is a placeholder that is not filled in.' }
  } else if (!schemes.includes(scheme)) {
    const starts = schemes.map((name) => `${name}://`).join(', ')
    yield { ...at, message: `The URL starts with none of ${starts}, so ${format.label} cannot use it.` }
  } else if (!url && scheme.startsWith('http') && !template.includes('${')) {
    yield { ...at, message: `The URL is malformed, so ${format.label} cannot use it.` }
  } else if (url && isPlainRemote(url)) {
    const message = 'The URL leads to another machine without TLS, so credentials and tool results travel unencrypted.'
    yield { ...at, rule: RULES.https, message }
  }
}

export function* checkTransport(entry: ServerEntry): Iterable<Problem> {
  yield* checkType(entry)
  yield* checkChoice(entry)
  for (const key of addressesOf(entry)) yield* checkUrl(entry, key)
}
