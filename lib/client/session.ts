import type { JsonObject } from '../base/json/value.ts'
import type { Exchange, HeaderMap } from '../model/exchange.ts'
import { answerTo, type RequestId, type RpcMessage } from './http/jsonrpc.ts'

/** How one request departs from an ordinary one. */
export interface RequestOverrides {
  id?: RequestId
  /** Null leaves a header out. */
  headers?: Record<string, string | null>
  timeout?: number
  signal?: AbortSignal
  /** Stop at a stream's first message. */
  firstMessage?: boolean
  /** Note whether a stream ends after its reply. */
  watchClose?: boolean
}

/** A conversation with a server, over either transport and in either era. */
export interface Session {
  request(method: string, params?: JsonObject, overrides?: RequestOverrides): Promise<Exchange>
  /** Sends a message exactly as given, or any text. */
  post(message: RpcMessage | string, overrides?: RequestOverrides): Promise<Exchange>
  /** Ends the session. Gives the DELETE exchange, if one was sent. */
  close(): Promise<Exchange | undefined>
}

export const POST_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
export const STREAM_HEADERS = { accept: 'text/event-stream' }

export function withOverrides(headers: Partial<HeaderMap>, overrides: RequestOverrides = {}): HeaderMap {
  const entries = Object.entries({ ...headers, ...overrides.headers })
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'))
}

export function encode(message: RpcMessage | string): { body: string; rpc?: Exchange['rpc'] } {
  if (typeof message === 'string') return { body: message }
  return { body: JSON.stringify(message), rpc: { method: message.method, id: message.id } }
}

const MAX_ANSWERS = 10

/** Answers a server's own requests, such as `ping`. The count is capped, so that it cannot keep us talking. */
export function createAnswerer(post: Session['post']): (request: JsonObject) => void {
  let answers = 0
  return (request) => {
    if (answers++ < MAX_ANSWERS) post(JSON.stringify(answerTo(request)))
  }
}
