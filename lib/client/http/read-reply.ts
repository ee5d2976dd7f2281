import { isObject, type JsonObject } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { type Exchange, isResponseMessage, looseId, mediaType, type RecordedResponse } from '../../model/exchange.ts'
import { eventFeed, LimitExceeded, parseReply, REPLY_TOO_LARGE, type ReadTotals, readBody } from './stream.ts'

export const MAX_EXCERPT_LENGTH = 4096

/** The wait for a stream to end after its reply. A stream that ends leaves its connection reusable. */
const BRIEF_LINGER_MS = 20

/** A response whose headers have arrived, and whose body is still to be read. */
export interface IncomingResponse {
  response: Response
  exchange: Exchange & { response: RecordedResponse }
  totals: ReadTotals
  /** Aborts when the request's time is up. */
  signal: AbortSignal
  /** Marks the moment that counts for latency, if it is not the reader's end. */
  answered(): void
  /** Lets the response outlive the exchange. Gives the function that ends it. */
  keepOpen(): () => void
}

export type ResponseReader = (incoming: IncomingResponse) => Promise<void>

interface ReplyOptions {
  /** Stop at a stream's first message, whatever it is. */
  firstMessage?: boolean
  /** Wait this long after the reply, and note whether the stream closed. */
  watchCloseMs?: number
  /** Called for a request that the server sends us on the stream. */
  onRequest?(request: JsonObject): void
}

function sniff(start: string, declared: string): 'json' | 'sse' | 'other' {
  if (/^[[{]/.test(start)) return 'json'
  return declared === 'text/event-stream' || /^(event|data|id|retry)?:/.test(start) ? 'sse' : 'other'
}

/** Reads a JSON or SSE body, whichever it really is, up to the JSON-RPC reply. */
export async function readReply(incoming: IncomingResponse, options: ReplyOptions = {}): Promise<void> {
  const { response, exchange, totals } = incoming
  const recorded = exchange.response
  if (Number(recorded.headers['content-length']) > LIMITS.replyBytes) throw new LimitExceeded(REPLY_TOO_LARGE)
  const enough = new AbortController()
  const stop = (): void => enough.abort()
  const stream = streamReader(incoming, options, stop)
  const pieces: string[] = []

  function onText(text: string): void {
    recorded.excerpt += text.slice(0, MAX_EXCERPT_LENGTH - recorded.excerpt.length)
    if (recorded.format === 'empty' && /\S/.test(text)) recorded.format = sniff(text.trimStart(), mediaType(exchange))
    if (recorded.format === 'sse') stream.feed(text)
    else if (recorded.format === 'json') pieces.push(text)
    else if (recorded.excerpt.length === MAX_EXCERPT_LENGTH && recorded.format === 'other') stop()
  }

  const onNotUtf8 = (): void => {
    recorded.notUtf8 = true
  }
  incoming.signal.addEventListener('abort', stop)
  let ended = false
  try {
    ended = await readBody(response, { totals, signal: enough.signal, maxBytes: LIMITS.replyBytes, onNotUtf8 }, onText)
  } catch (error) {
    // What a stream does after its reply takes nothing from the reply.
    if (!exchange.reply) throw error
  } finally {
    incoming.signal.removeEventListener('abort', stop)
    stream.finish(ended)
  }
  if (!exchange.reply) incoming.signal.throwIfAborted()
  if (recorded.format !== 'json') return
  exchange.json = parseReply(pieces.join(''), totals)
  if (exchange.json === undefined) recorded.format = 'other'
  if (isResponseMessage(exchange.json)) exchange.reply = exchange.json
}

function streamReader(
  { exchange, totals, answered }: IncomingResponse,
  { firstMessage, watchCloseMs, onRequest }: ReplyOptions,
  stop: () => void,
): { feed(text: string): void; finish(ended: boolean): void } {
  const facts: NonNullable<Exchange['stream']> = {}
  let linger: ReturnType<typeof setTimeout> | undefined
  let lingeredOut = false
  let matched = false

  function onMessage(message: unknown): void {
    exchange.json ??= message
    if (firstMessage) stop()
    if (isObject(message) && 'method' in message && 'id' in message) {
      facts.heldRequest = true
      onRequest?.(message)
    }
    if (isObject(message) && message.method === 'notifications/message') facts.heldLog = true
    if (!isResponseMessage(message)) return
    // A reply under a wrong id is still the reply, unless one with the right id follows at once.
    matched = looseId(message.id) === looseId(exchange.rpc?.id)
    if (matched || !exchange.reply) exchange.reply = message
    answered()
    linger ??= setTimeout(() => {
      lingeredOut = true
      stop()
    }, watchCloseMs ?? BRIEF_LINGER_MS)
  }

  const feed = eventFeed(facts, ({ event = 'message', data }) => {
    // The old HTTP+SSE transport opens with this event, and would never reply here.
    if (event === 'endpoint') stop()
    if (matched || event !== 'message' || !data.trim()) return
    const parsed = parseReply(data, totals)
    for (const message of Array.isArray(parsed) ? parsed : [parsed]) if (!matched) onMessage(message)
  })

  return {
    feed,
    finish(ended) {
      if (exchange.response.format !== 'sse') return
      exchange.stream = facts
      if (ended && !exchange.reply) {
        feed('\n\n')
        facts.unterminated = exchange.reply !== undefined
      }
      clearTimeout(linger)
      if (exchange.reply && (ended || (lingeredOut && watchCloseMs))) facts.closed = ended
    },
  }
}
