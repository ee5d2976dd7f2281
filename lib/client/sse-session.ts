import { parseHttpUrl } from '../base/address.ts'
import { isObject, type JsonObject } from '../base/json/value.ts'
import { quote } from '../base/text.ts'
import type { Handshake } from '../model/evidence.ts'
import { type Exchange, isResponseMessage, isSuccess, looseId, mediaType } from '../model/exchange.ts'
import type { HttpClient } from './http/client.ts'
import { type RpcMessage, rpcRequest } from './http/jsonrpc.ts'
import { type IncomingResponse, MAX_EXCERPT_LENGTH, readReply } from './http/read-reply.ts'
import { untilAborted } from './http/redirects.ts'
import { eventFeed, parseReply, readBody } from './http/stream.ts'
import {
  createAnswerer,
  encode,
  POST_HEADERS,
  type RequestOverrides,
  type Session,
  STREAM_HEADERS,
  withOverrides,
} from './session.ts'

type SseOpening = { opening: Exchange; session?: undefined } | ({ session: Session } & NonNullable<Handshake['stream']>)

interface StreamedReply {
  reply: JsonObject
  text: string
}

/** Opens the HTTP+SSE transport of 2024-11-05: one GET stream names a URL for POSTs, and carries all their replies. */
export async function openSseSession(http: HttpClient, timeout?: number): Promise<SseOpening> {
  const waiting = new Map<string, (streamed: StreamedReply) => void>()
  const onRequest = createAnswerer(post)
  const broken = new AbortController()
  let endpointEvent: string | undefined
  let postUrl: string | undefined
  let streamUrl: string | undefined
  let hangUp = (): void => {}
  let nextId = 0

  function onMessage(message: unknown, text: string): void {
    if (isObject(message) && 'method' in message && 'id' in message) onRequest(message)
    if (!isResponseMessage(message)) return
    // A reply under a wrong id can still be matched when only one request is waiting.
    const [only, another] = waiting.values()
    const deliver = waiting.get(looseId(message.id)) ?? (another ? undefined : only)
    deliver?.({ reply: message, text })
  }

  function listen(incoming: IncomingResponse): Promise<void> {
    const { response, exchange, totals, signal } = incoming
    if (!isSuccess(exchange) || mediaType(exchange) !== 'text/event-stream') return readReply(incoming)
    exchange.response.format = 'sse'
    return new Promise((resolve, reject) => {
      const feed = eventFeed({}, ({ event = 'message', data }) => {
        if (event === 'message' && data.trim()) onMessage(parseReply(data, totals), data)
        if (event !== 'endpoint' || endpointEvent !== undefined) return
        endpointEvent = data
        exchange.response.excerpt = `event: endpoint\ndata: ${data.slice(0, MAX_EXCERPT_LENGTH)}\n\n`
        hangUp = incoming.keepOpen()
        resolve()
      })
      const onEnd = (error?: unknown): void => {
        broken.abort(error ?? new Error('the event stream was closed'))
        if (error || signal.aborted) reject(error)
        else resolve()
      }
      const onNotUtf8 = (): void => {
        exchange.response.notUtf8 = true
      }
      readBody(response, { totals, signal, maxBytes: Number.POSITIVE_INFINITY, onNotUtf8 }, feed).then(
        () => onEnd(),
        onEnd,
      )
    })
  }

  async function post(message: RpcMessage | string, overrides: RequestOverrides = {}): Promise<Exchange> {
    const encoded = encode(message)
    const key = encoded.rpc?.id === undefined ? undefined : looseId(encoded.rpc.id)
    // The reply can overtake the 202, so the wait for it starts first.
    const streamed = key === undefined ? undefined : new Promise<StreamedReply>((resolve) => waiting.set(key, resolve))
    const read = async (incoming: IncomingResponse): Promise<void> => {
      await readReply(incoming)
      const { exchange } = incoming
      if (!streamed || !isSuccess(exchange) || exchange.reply) return
      const { reply, text } = await untilAborted(Promise.race([streamed, whenBroken]), incoming.signal)
      exchange.reply = reply
      exchange.response.excerpt += `\n\n(on the event stream)\n${text.slice(0, MAX_EXCERPT_LENGTH)}`
    }
    const headers = withOverrides(POST_HEADERS, overrides)
    const exchange = await http.send({
      method: 'POST',
      url: postUrl,
      headers,
      ...encoded,
      read,
      timeout: overrides.timeout,
    })
    if (key !== undefined) waiting.delete(key)
    exchange.namedByStream = streamUrl
    return exchange
  }

  const whenBroken = untilAborted(new Promise<never>(() => {}), broken.signal)
  whenBroken.catch(() => {})

  const opening = await http.send({ method: 'GET', headers: STREAM_HEADERS, read: listen, timeout })
  if (endpointEvent === undefined || !opening.response) return { opening }
  const target = parseHttpUrl(endpointEvent, opening.response.url)
  if (target?.origin !== new URL(opening.response.url).origin || target.username || target.password) {
    hangUp()
    const message = `the event stream tells clients to post to ${quote(endpointEvent)}, which is not on its own origin`
    return { opening: { ...opening, failure: { kind: 'refused', message } } }
  }
  postUrl = target.href
  streamUrl = opening.response.url
  const session: Session = {
    post,
    request: (method, params, overrides = {}) => post(rpcRequest(overrides.id ?? nextId++, method, params), overrides),
    async close() {
      hangUp()
      return undefined
    },
  }
  return { opening, endpointEvent, session }
}
