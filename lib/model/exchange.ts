import { dig, isObject, type JsonObject, stringOrNull } from '../base/json/value.ts'
import { clip, quote, visible } from '../base/text.ts'
import { cloudflareFailure } from './cloudflare.ts'

export type HeaderMap = Record<string, string>

export interface Failure {
  kind: /** The connection could not be made, or broke. */
    | 'network'
    /** The server had its whole timeout. */
    | 'timeout'
    /** The reply passed a limit of size or depth. */
    | 'limit'
    /** We would not go there: a private address, a redirect from HTTPS to HTTP, too many redirects. */
    | 'refused'
    /** We stopped for a reason of our own, which says nothing about the server. */
    | 'stopped'
  /** A clause, such as "no answer came within 10000 ms". */
  message: string
}

export interface Redirect {
  status: number
  from: string
  to: string
  /** The redirect's own response headers. */
  headers: HeaderMap
}

export interface RecordedResponse {
  status: number
  /** After redirects. */
  url: string
  headers: HeaderMap
  /** The start of the body. */
  excerpt: string
  /** What the body is, whatever its content type says. */
  format: 'empty' | 'json' | 'sse' | 'other'
  notUtf8?: boolean
}

export interface RecordedRequest {
  method: string
  url: string
  headers: HeaderMap
  body: string | null
}

/** One request and what came of it. Credentials are still in it; they are masked on the way out. */
export interface Exchange {
  /** Over HTTP only, as are `response`, `redirects` and `stream`. */
  request?: RecordedRequest
  /** Over stdio only. */
  lines?: StdioLines
  /** The JSON-RPC request that the body holds, if it holds a well-formed one. */
  rpc?: { method: string; id?: string | number }
  /** False if the run had stopped before its turn came. */
  sent: boolean
  redirects: Redirect[]
  response?: RecordedResponse
  failure?: Failure
  /** A JSON body, or the first message of a stream. */
  json?: unknown
  /** The JSON-RPC response, however malformed. */
  reply?: JsonObject
  stream?: StreamFacts
  /** Over HTTP+SSE: the URL of the stream whose `endpoint` event said where to send this. */
  namedByStream?: string
  latencyMs: number
}

/** Stands for the HTTP method where a report shows a line that was written to a stdio server. */
export const STDIN = 'STDIN'

export interface StdioLines {
  written: string
  /** The start of the line that answered. */
  read?: string
  /** The server never answered it, and did answer a later request. */
  ignored?: boolean
}

export type HttpExchange = Exchange & { request: RecordedRequest }

export interface StreamFacts {
  /** Whether it ended after the reply. Absent if we did not wait to see. */
  closed?: boolean
  /** The last event had no blank line after it, so SSE parsers drop it. */
  unterminated?: boolean
  /** The server sent a request of its own before the reply. */
  heldRequest?: boolean
  heldLog?: boolean
  lastEventId?: string
  retryMs?: number
}

export function isHttp(exchange: Exchange): exchange is HttpExchange {
  return exchange.request !== undefined
}

/** Whether anything came back: an HTTP response, or a reply over stdio. */
export function wasAnswered({ response, reply }: Exchange): boolean {
  return response !== undefined || reply !== undefined
}

export function mediaType(exchange: Exchange): string {
  return (exchange.response?.headers['content-type'] ?? '').replace(/;.*/s, '').trim().toLowerCase()
}

/** 0 if no HTTP response came, which over stdio is always so. */
export function statusOf(exchange: Exchange): number {
  return exchange.response?.status ?? 0
}

/** Whether the transport carried the request, whatever the reply says. Over HTTP that is a 2xx status. */
export function isSuccess(exchange: Exchange): boolean {
  if (!isHttp(exchange)) return exchange.sent && !exchange.failure
  return statusOf(exchange) >= 200 && statusOf(exchange) < 300
}

/** Lenient, so that a reply with `"error": null` beside its result can still be read. */
export function resultOf(exchange: Exchange | undefined): JsonObject | undefined {
  const reply = exchange?.reply
  return reply && !reply.error && isObject(reply.result) ? reply.result : undefined
}

export function errorOf(exchange: Exchange | undefined): JsonObject | undefined {
  const error = exchange?.reply?.error
  return isObject(error) ? error : undefined
}

export function errorCodeOf(exchange: Exchange | undefined): unknown {
  return errorOf(exchange)?.code
}

export function errorMessageOf(exchange: Exchange): string {
  return stringOrNull(errorOf(exchange)?.message) ?? ''
}

/** An id as text, since some gateways turn 0 into "0". */
export function looseId(id: unknown): string {
  return typeof id === 'object' ? '' : String(id)
}

export function sessionIdOf(exchange: Exchange): string | undefined {
  return exchange.response?.headers['mcp-session-id'] || undefined
}

export function isResponseMessage(message: unknown): message is JsonObject {
  if (!isObject(message) || 'method' in message) return false
  if ('jsonrpc' in message) return true
  // Without `jsonrpc`, only an id tells it from a REST API's `{ "error": ... }`.
  return 'id' in message && ('result' in message || 'error' in message)
}

/** A clause for a message, such as `the server answered HTTP 500 with text/html`. */
export function describeOutcome(exchange: Exchange): string {
  const { failure, response, reply } = exchange
  if (failure) return failure.message
  const status = isSuccess(exchange) ? '' : `HTTP ${statusOf(exchange)} with `
  const error = errorOf(exchange)
  if (error) return `the server answered ${status}error ${quote(error.code)}, ${quote(error.message, 160)}`
  if (reply) return `the server answered ${status}${'result' in reply ? 'a result' : 'neither a result nor an error'}`
  if (!response) return 'no answer came'
  const atEdge = response.headers.server === 'cloudflare' && cloudflareFailure(response)
  if (atEdge) return `Cloudflare could not reach the server: ${atEdge.message}`
  return `the server answered HTTP ${response.status} with ${describeBody(exchange, response)}`
}

function describeBody(exchange: Exchange, { format, excerpt, notUtf8 }: RecordedResponse): string {
  if (format === 'empty') return 'an empty body'
  if (format === 'sse') return 'a stream that held no reply'
  if (mediaType(exchange) === 'text/html' || /^\s*</.test(excerpt)) return 'a web page'
  if (format === 'other' && notUtf8) return 'bytes that are not UTF-8'
  if (format === 'other') return `text that is not JSON, ${quote(excerpt.trim(), 100)}`
  const said = dig(exchange.json, 'message') ?? dig(exchange.json, 'error') ?? dig(exchange.json, 'detail')
  return `JSON that is not JSON-RPC${typeof said === 'string' ? `, "${visible(clip(said, 160))}"` : ''}`
}
