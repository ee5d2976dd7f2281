import { sleep } from '../base/time.ts'
import type { Era } from '../model/evidence.ts'
import { type Exchange, type HeaderMap, isSuccess, resultOf, sessionIdOf } from '../model/exchange.ts'
import { isRevision } from '../model/revisions.ts'
import type { HttpClient } from './http/client.ts'
import { mirroredHeaders, modernParams, type RpcMessage, rpcRequest } from './http/jsonrpc.ts'
import { readReply } from './http/read-reply.ts'
import {
  createAnswerer,
  encode,
  POST_HEADERS,
  type RequestOverrides,
  type Session,
  STREAM_HEADERS,
  withOverrides,
} from './session.ts'

interface SessionAddress {
  era: Era
  /** The endpoint, when absent. */
  url?: string
  /** Absent before the handshake. */
  version?: string
  sessionId?: string
}

export interface StreamableSession extends Session {
  readonly address: SessionAddress
  /** Asks for the legacy era's standing stream, and hangs up at its headers. */
  openStream(timeout: number): Promise<Exchange>
}

/** Streamable HTTP for one run. It remembers each session that the server opens for us, asked for or not. */
export interface StreamableClient {
  readonly http: HttpClient
  session(address: SessionAddress): StreamableSession
  closeAll(): Promise<void>
}

const STREAM_CLOSE_TIMEOUT_MS = 1000
const MAX_RESUMES = 5

export function createStreamableClient(http: HttpClient): StreamableClient {
  const opened = new Map<string, { address: SessionAddress; closing?: Promise<Exchange> }>()
  // Official clients count from 0, which some servers mistake for no id.
  let nextId = 0

  function close(address: SessionAddress): Promise<Exchange | undefined> {
    const entry = opened.get(address.sessionId ?? '')
    if (!entry) return Promise.resolve(undefined)
    entry.closing ??= http.send({ method: 'DELETE', url: address.url, headers: headersOf(address), closing: true })
    return entry.closing
  }

  function noteSession(exchange: Exchange, { era }: SessionAddress): void {
    const sessionId = sessionIdOf(exchange)
    if (!sessionId || sessionId === exchange.request?.headers['mcp-session-id'] || opened.has(sessionId)) return
    // A strict server refuses a DELETE that does not name the version which it negotiated.
    const negotiated = resultOf(exchange)?.protocolVersion
    const version = isRevision(negotiated) ? negotiated : undefined
    opened.set(sessionId, { address: { era, url: exchange.response?.url, version, sessionId } })
  }

  function session(address: SessionAddress): StreamableSession {
    const { era, url } = address
    const entry = opened.get(address.sessionId ?? '')
    if (entry) entry.address = address
    const onRequest = era === 'legacy' ? createAnswerer(post) : undefined

    async function post(message: RpcMessage | string, overrides: RequestOverrides = {}): Promise<Exchange> {
      const mirrored = era === 'modern' && typeof message !== 'string' ? mirroredHeaders(message) : {}
      const watchCloseMs = overrides.watchClose ? Math.min(STREAM_CLOSE_TIMEOUT_MS, http.timeout / 2) : undefined
      const exchange = await http.send({
        ...encode(message),
        method: 'POST',
        url,
        headers: headersOf(address, { ...POST_HEADERS, ...mirrored }, overrides),
        timeout: overrides.timeout,
        signal: overrides.signal,
        read: (incoming) => readReply(incoming, { firstMessage: overrides.firstMessage, watchCloseMs, onRequest }),
      })
      noteSession(exchange, address)
      if (era === 'legacy') await resume(exchange)
      return exchange
    }

    /** From 2025-11-25 a server may hang up after an event id, and deliver the reply when the client comes back. */
    async function resume(exchange: Exchange): Promise<void> {
      let { lastEventId, retryMs = 0 } = exchange.stream ?? {}
      const giveUpAt = Date.now() + http.timeout - exchange.latencyMs
      for (let round = 0; lastEventId && !exchange.reply && !exchange.failure; round++) {
        if (round === MAX_RESUMES || retryMs >= Math.min(giveUpAt - Date.now(), http.timeLeft())) {
          exchange.failure = { kind: 'timeout', message: 'the server kept asking us to come back for the reply' }
          return
        }
        await sleep(retryMs)
        const sessionId = address.sessionId ?? sessionIdOf(exchange)
        const headers = headersOf({ ...address, sessionId }, { ...STREAM_HEADERS, 'last-event-id': lastEventId })
        const timeout = giveUpAt - Date.now()
        const resumed = await http.send({ method: 'GET', url, headers, rpc: exchange.rpc, timeout })
        exchange.failure = resumed.failure
        if (!isSuccess(resumed)) return
        exchange.reply = resumed.reply
        exchange.latencyMs += retryMs + resumed.latencyMs
        lastEventId = resumed.stream?.lastEventId ?? lastEventId
        retryMs = resumed.stream?.retryMs ?? retryMs
      }
    }

    return {
      address,
      post,
      request: (method, params, overrides = {}) =>
        post(rpcRequest(overrides.id ?? nextId++, method, era === 'modern' ? modernParams(params) : params), overrides),
      openStream: (timeout) =>
        http.send({ method: 'GET', url, headers: headersOf(address, STREAM_HEADERS), timeout, read: 'headers' }),
      close: () => close(address),
    }
  }

  return {
    http,
    session,
    async closeAll() {
      await Promise.all(Array.from(opened.values(), ({ address }) => close(address)))
    },
  }
}

function headersOf({ version, sessionId }: SessionAddress, base?: HeaderMap, overrides?: RequestOverrides): HeaderMap {
  return withOverrides({ ...base, 'mcp-protocol-version': version, 'mcp-session-id': sessionId }, overrides)
}
