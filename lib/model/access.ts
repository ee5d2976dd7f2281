import { dig, stringsOf } from '../base/json/value.ts'
import type { Evidence } from './evidence.ts'
import {
  describeOutcome,
  type Exchange,
  errorCodeOf,
  errorOf,
  mediaType,
  resultOf,
  statusOf,
  wasAnswered,
} from './exchange.ts'
import type { GrantFailure } from './grant.ts'
import type { State } from './report.ts'
import { isRevision } from './revisions.ts'
import { asksForPayment, readToolReply, type ToolOutcome } from './tool-outcome.ts'

const WALL_HEADERS = ['cf-mitigated', 'x-amzn-waf-action', 'x-vercel-mitigated']
const WALL_WORDS =
  /<title>\s*(just a moment|attention required|[^<]{0,40}(captcha|security checkpoint))|_cf_chl_opt|captcha-delivery|_incapsula_resource/i
const SIGN_IN_URL = /log-?in|sign-?in|\bsso\b|\boauth2?\b|\bauthorize\b|cloudflareaccess/i
const CREDENTIAL_WORDS =
  /unauthori[sz]ed|unauthenticated|authenticat|authori[sz]ation|api.?key|(bearer|access|invalid|missing) token/i
/** A "not found" error often lists what does exist, and a tool may well be named `authenticate`. */
const NO_SUCH_THING =
  /(unknown|unsupported|no such) (method|tool|prompt|resource)|\b(method|tool|prompt|resource)\b.{0,80}not found/i

const HOST_WORDS =
  /\b(invalid|unknown|untrusted|unexpected|disallowed|blocked|forbidden|bad)[ _]?(http_)?hosts?\b|\bhost\b[^\n]{0,120}\bnot (allowed|permitted|trusted)\b/i

/** Whether a guard against DNS rebinding refused the name in our Host header. The official SDKs all have one. */
export function refusesHost(exchange: Exchange): boolean {
  const status = statusOf(exchange)
  return status === 421 || ([400, 403].includes(status) && HOST_WORDS.test(exchange.response?.excerpt ?? ''))
}

function isBotWall(exchange: Exchange): boolean {
  const { status = 0, headers = {}, excerpt = '', format } = exchange.response ?? {}
  if (WALL_HEADERS.some((name) => name in headers)) return true
  if (format === 'other' && WALL_WORDS.test(excerpt)) return true
  if (status !== 403 || headers['www-authenticate']) return false
  return mediaType(exchange) === 'text/html' || !(format === 'json' || CREDENTIAL_WORDS.test(excerpt))
}

function wantsCredentials(exchange: Exchange): boolean {
  const status = statusOf(exchange)
  if (status === 401 || status === 403) return true
  if (status >= 500) return false
  const landing = exchange.redirects.at(-1)?.to.replace(/\?.*/s, '')
  if (landing && !exchange.reply && SIGN_IN_URL.test(landing)) return true
  const said = errorOf(exchange)?.message ?? (status === 400 ? exchange.response?.excerpt : undefined)
  if (typeof said !== 'string' || mediaType(exchange) === 'text/html') return false
  return CREDENTIAL_WORDS.test(said) && !NO_SUCH_THING.test(said)
}

/** The versions that a server offers, if we speak none of them. */
export function foreignVersions(exchange: Exchange): string[] | undefined {
  const offered = errorCodeOf(exchange) === -32022 ? stringsOf(dig(errorOf(exchange), 'data', 'supported')) : []
  return offered.length > 0 && !offered.some(isRevision) ? offered : undefined
}

/** What a reply says about payment. */
export function outcomeOf(exchange: Exchange): ToolOutcome {
  const { response, failure } = exchange
  if (failure?.kind === 'stopped') return { kind: 'refused', reason: failure.message }
  if (failure || !wasAnswered(exchange)) return { kind: 'exception', reason: describeOutcome(exchange) }
  const { status = 200, headers = {} } = response ?? {}
  return readToolReply({ status, headers, body: exchange.reply ?? exchange.json })
}

/** The state of a server that answered an ordinary request in this way, and not with its result. */
export function stateAfter(exchange: Exchange): Exclude<State, 'up'> {
  const { failure } = exchange
  const status = statusOf(exchange)
  if (!failure && refusesHost(exchange)) return 'not-mcp'
  // Stopping for our own reasons must never read as an outage.
  if (failure?.kind === 'stopped' || status === 429 || status === 451 || isBotWall(exchange)) return 'blocked'
  if (status === 402 || (errorOf(exchange) && asksForPayment(outcomeOf(exchange)))) return 'payment-required'
  if (wantsCredentials(exchange)) return 'auth-required'
  if (foreignVersions(exchange)) return 'blocked'
  if (!wasAnswered(exchange) || failure?.kind === 'network' || failure?.kind === 'timeout') return 'down'
  return (status >= 500 && status !== 501) || status === 408 || errorCodeOf(exchange) === -32603 ? 'down' : 'not-mcp'
}

/** Whether the server is there, but denied this request. That says nothing about how it would have answered. */
export function isAccessDenied(exchange: Exchange): boolean {
  return !['down', 'not-mcp'].includes(stateAfter(exchange))
}

export interface Access {
  state: State
  /** The exchange that showed a state other than `up`. */
  exchange?: Exchange
  /** Set where we were kept out because our own grant gave no token. */
  grantFailure?: GrantFailure
}

/** The server's state. Without the token that we were meant to have, even a server that answers has not been seen. */
export function accessOf(evidence: Evidence): Access {
  const { grantFailure, contact } = evidence
  const access = accessByAnswers(evidence)
  if (!grantFailure) return access
  if (access.state === 'auth-required') return { ...access, grantFailure }
  const answered = [contact.decisive, contact.initialize, contact.discover].find((exchange) => resultOf(exchange))
  if (!answered && access.state !== 'up') return access
  return { state: 'auth-required', exchange: answered ?? contact.decisive, grantFailure }
}

/** A server that accepts the handshake but refuses its first list has denied access too. */
function accessByAnswers({ contact, eras: [main], throttled }: Evidence): Access {
  if (!main) return { state: stateAfter(contact.decisive), exchange: contact.decisive }
  const { tools, resources, prompts } = main.lists
  const page = (tools ?? resources ?? prompts)?.exchanges[0]
  if (!page || !isAccessDenied(page)) return { state: 'up' }
  const exchange = page.sent ? page : (throttled ?? page)
  return { state: stateAfter(exchange), exchange }
}

/** The wait that `Retry-After` asks for. The header holds seconds or a date. */
export function retryAfterSeconds(exchange: Exchange | undefined, now: number): number | undefined {
  const text = exchange?.response?.headers['retry-after']?.trim() ?? ''
  const seconds = /^\d+(\.\d+)?$/.test(text) ? Number(text) : (Date.parse(text) - now) / 1000
  return Number.isFinite(seconds) ? Math.max(0, Math.ceil(seconds)) : undefined
}
