import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { parseBoundedJson } from '../../base/json/bounded.ts'
import { LIMITS, MIB } from '../../base/limits.ts'
import { thousands } from '../../base/text.ts'
import type { StreamFacts } from '../../model/exchange.ts'

/** A reply or a run passed a limit. The message is a clause that names it. */
export class LimitExceeded extends Error {}

/** The bytes and JSON values that one run has read so far. */
export interface ReadTotals {
  bytes: number
  values: number
  /** Called as bytes arrive. It ends the read by throwing. */
  onBytes?(): void
}

export const REPLY_TOO_LARGE: string = `the reply is larger than the limit of ${LIMITS.replyBytes / MIB} MiB`

export function exceededLimit({ bytes, values }: ReadTotals): string | undefined {
  if (bytes > LIMITS.runBytes) return `the replies of this run passed the limit of ${LIMITS.runBytes / MIB} MiB`
  if (values <= LIMITS.runJsonValues) return undefined
  return `the replies of this run passed the limit of ${thousands(LIMITS.runJsonValues)} JSON values`
}

function assertWithinRun(totals: ReadTotals): void {
  const spent = exceededLimit(totals)
  if (spent) throw new LimitExceeded(spent)
}

/** Parses a reply within the run's limits. Gives undefined if the text is not JSON. */
export function parseReply(text: string, totals: ReadTotals): unknown {
  const reading = parseBoundedJson(text)
  if (!reading.ok && reading.cause === 'limit') throw new LimitExceeded(`the reply ${reading.message}`)
  totals.values += reading.ok ? reading.values : 1
  assertWithinRun(totals)
  return reading.ok ? reading.value : undefined
}

interface ReadBodyOptions {
  totals: ReadTotals
  /** Stops the read without an error. */
  signal: AbortSignal
  maxBytes: number
  /** Called once if the body is not UTF-8. Its text then has U+FFFD for each bad byte. */
  onNotUtf8?(): void
}

/** Hands a body's text to `onText` as it comes. Gives true if the body ended by itself. */
export async function readBody(
  response: Response,
  options: ReadBodyOptions,
  onText: (text: string) => void,
): Promise<boolean> {
  const { totals, signal, maxBytes } = options
  if (!response.body) return true
  const reader = response.body.getReader()
  const cancel = (): void => void reader.cancel().catch(() => {})
  signal.addEventListener('abort', cancel)
  let decoder = new TextDecoder('utf-8', { fatal: true })
  const decode = (chunk: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: true })
    } catch {
      options.onNotUtf8?.()
      decoder = new TextDecoder()
      return decoder.decode(chunk, { stream: true })
    }
  }
  try {
    for (let bytes = 0; !signal.aborted; ) {
      const { done, value } = await reader.read()
      if (done) break
      bytes += value.length
      totals.bytes += value.length
      if (bytes > maxBytes) throw new LimitExceeded(REPLY_TOO_LARGE)
      assertWithinRun(totals)
      totals.onBytes?.()
      onText(decode(value))
    }
    return !signal.aborted
  } finally {
    signal.removeEventListener('abort', cancel)
    cancel()
  }
}

/** An SSE parser, as a function that takes the stream's text. It notes in `facts` what a reconnection needs. */
export function eventFeed(facts: StreamFacts, onEvent: (event: EventSourceMessage) => void): (text: string) => void {
  const parser = createParser({
    onEvent,
    onId: (id) => {
      facts.lastEventId = id
    },
    onRetry: (retryMs) => {
      facts.retryMs = retryMs
    },
    onError: (error) => {
      if (error.type === 'max-buffer-size-exceeded') throw new LimitExceeded(REPLY_TOO_LARGE)
    },
    maxBufferSize: LIMITS.replyBytes,
  })
  let afterReturn = false
  return (text) => {
    if (!text) return
    // The parser holds a last CR back in case LF follows, which would stall a stream whose lines end in CR alone.
    parser.feed((afterReturn && text[0] === '\n' ? text.slice(1) : text).replace(/\r\n?/g, '\n'))
    afterReturn = text.endsWith('\r')
  }
}
