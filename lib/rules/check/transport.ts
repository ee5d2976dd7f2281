import type { Finding } from '../../model/finding.ts'
import type { Report } from '../../model/report.ts'
import { findingAt } from '../../model/rule.ts'
import { ANY_HOST, FORMATS } from '../client-config/formats.ts'
import type { McpHost } from '../client-config/hosts.ts'
import { CHECK } from './rules.ts'

/** What a config's entry says of a remote server's transport. */
export interface Declared {
  host?: McpHost
  /** The key that holds the URL. */
  addressKey: string
  type: unknown
}

/** These hosts try both transports, or are not known to heed the entry. */
const HOSTS_THAT_FIND_OUT: readonly unknown[] = ['vscode', 'opencode', 'cursor', 'zed', 'windsurf', 'antigravity']

/** The transport that the entry makes its host try. Undefined if the host finds out by itself. */
function triedTransport({ host, addressKey, type }: Declared): 'streamable-http' | 'sse' | undefined {
  if (HOSTS_THAT_FIND_OUT.includes(host)) return undefined
  if (host === 'codex' || addressKey === 'httpUrl') return 'streamable-http'
  if (type === 'sse' || (host === 'cline' && type === undefined)) return 'sse'
  return typeof type === 'string' && /^(streamable[-_]?)?http$/i.test(type) ? 'streamable-http' : undefined
}

function oldServerFinding({ host }: Declared, label: string): Finding {
  const speaks = 'The URL speaks only the old HTTP+SSE'
  if (host === 'codex') {
    const fix = "Give the server's Streamable HTTP URL, which often ends in /mcp."
    return findingAt(CHECK.transport, 'config', `${speaks}, which Codex does not, so it cannot connect.`, { fix })
  }
  const asked = `${speaks}, but the entry asks for Streamable HTTP`
  const fix = `Set "type" to "sse"${host === 'gemini-cli' ? ' with the address in "url"' : ''}, or give the server's Streamable HTTP URL.`
  if (host === 'gemini-cli')
    return findingAt(CHECK.transport, 'config', `${asked}, so ${label} cannot connect.`, { fix })
  const effect = host === 'claude-code' ? `${label} before 2.1.265 cannot connect` : `${label} may not connect`
  return findingAt(CHECK.transport, 'config', `${asked}, so ${effect}.`, { severity: 'warning', fix })
}

/** Holds an entry against the transport that its server was seen to speak. */
export function judgeTransport(declared: Declared, { protocol }: Report): Finding[] {
  const { host } = declared
  const { label } = host ? FORMATS[host] : ANY_HOST
  if (host === 'claude-desktop') {
    const message = `${label} is known to start only local servers from this file, so it may not load this one.`
    const fix = 'Add the server as a connector in the settings.'
    return [findingAt(CHECK.transport, 'config', message, { severity: 'warning', fix })]
  }
  const tried = triedTransport(declared)
  if (tried === 'streamable-http' && protocol.transport === 'sse') return [oldServerFinding(declared, label)]
  if (tried !== 'sse' || protocol.transport !== 'streamable-http') return []
  // We try the old transport only where the new one fails, so this URL may serve both.
  const message = `The entry makes ${label} use the old HTTP+SSE, but the URL speaks Streamable HTTP. Unless it serves both, ${label} cannot connect.`
  const fix = `Set "type" to "${host === 'cline' ? 'streamableHttp' : 'http'}".`
  return [findingAt(CHECK.transport, 'config', message, { severity: 'warning', fix })]
}
