import { type Exchange, errorCodeOf, errorMessageOf, errorOf, statusOf } from './exchange.ts'

// What can happen on any request of a run, tool calls included, and is therefore noted as the run goes.

/** A server that stopped answering. */
export interface Death {
  /** The requests that were in flight at the time. */
  inFlight: Exchange[]
  lastAnswered?: Exchange
  /** Our last try to reach it again. */
  asked: Exchange
}

/** The same request, sent several times in one new session, which the server did not always know. */
export interface SessionTrial {
  sent: number
  refused: [Exchange, ...Exchange[]]
}

/** The first exchange of the modern era that broke each of these rules. */
export interface ModernIncidents {
  serverRequest?: Exchange
  unaskedLog?: Exchange
  reservedCode?: { exchange: Exchange; code: number }
}

/** The statuses by which a gateway says that the server behind it is away. */
const GATEWAY_STATUSES = [502, 503, 520, 521, 522, 523, 530]

export function isGatewayError(exchange: Exchange): boolean {
  return GATEWAY_STATUSES.includes(statusOf(exchange)) && !exchange.reply
}

/** Whether nothing listened, so that the request never reached the server. */
export function wasRefused({ failure }: Exchange): boolean {
  return failure?.kind === 'network' && failure.message.startsWith('the connection was refused')
}

/** A server may end a session at any time, and a load balancer may send us to an instance that never knew it. */
export function lostSession(exchange: Exchange): boolean {
  if (!exchange.request?.headers['mcp-session-id'] || ![400, 404].includes(statusOf(exchange))) return false
  return blamesSession(exchange) || (!errorOf(exchange) && statusOf(exchange) === 404)
}

export function blamesSession(exchange: Exchange): boolean {
  return /session/i.test(errorOf(exchange) ? errorMessageOf(exchange) : (exchange.response?.excerpt ?? ''))
}

/** The error's code, if 2026-07-28 reserves it and has never defined it. It retired -32042, which is another fault. */
export function reservedCodeOf(exchange: Exchange): number | undefined {
  const code = errorCodeOf(exchange)
  return typeof code === 'number' && code >= -32099 && code < -32022 && code !== -32042 ? code : undefined
}

const CONTENT_METHODS = ['tools/call', 'prompts/get', 'resources/read']

/** An exchange that may be shown: one that could hold a result loses its body. */
export function withoutResult(exchange: Exchange): Exchange {
  if (!CONTENT_METHODS.includes(exchange.rpc?.method ?? '')) return exchange
  const { response, reply: _reply, json: _json, ...rest } = exchange
  return { ...rest, response: response && { ...response, excerpt: '' } }
}
