import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { parseBoundedJson } from '../../base/json/bounded.ts'
import { LIMITS, MIB } from '../../base/limits.ts'
import { thousands } from '../../base/text.ts'
import type { StreamFacts } from '../../model/exchange.ts'

/** Its message is a clause that names the limit. */
export class LimitPassed extends Error {}

/** What one run has read so far. */
export interface Intake {
  bytes: number
  values: number
}

export const REPLY_TOO_LARGE: string = `the reply is larger than the limit of ${LIMITS.replyBytes / MIB} MiB`

export function spentLimit({ bytes, values }: Intake): string | undefined {
  if (bytes > LIMITS.runBytes) return `the replies of this run passed the limit of ${LIMITS.runBytes / MIB} MiB`
  if (values <= LIMITS.runJsonValues) return undefined
  return `the replies of this run passed the limit of ${thousands(LIMITS.runJsonValues)} JSON values`
}

function assertWithinRun(intake: Intake): void {
  const spent = spentLimit(intake)
  if (spent) throw new LimitPassed(spent)
}

/** Undefined if the text is not JSON. */
export function parseReply(text: string, intake: Intake): unknown {
  const reading = parseBoundedJson(text)
  if (!reading.ok && reading.cause === 'limit') throw new LimitPassed(`the reply ${reading.message}`)
  intake.values += reading.ok ? reading.values : 1
  assertWithinRun(intake)
  return reading.ok ? reading.value : undefined
}

interface PumpOptions {
  intake: Intake
  /** Ends the reading quietly. */
  signal: AbortSignal
  mostBytes: number
}

/** Hands a body's text to `onText` as it comes. Gives true if the body ended by itself. */
export async function pump(response: Response, options: PumpOptions, onText: (text: string) => void): Promise<boolean> {
  const { intake, signal, mostBytes } = options
  if (!response.body) return true
  const reader = response.body.getReader()
  const cancel = (): void => void reader.cancel().catch(() => {})
  signal.addEventListener('abort', cancel)
  const decoder = new TextDecoder()
  try {
    for (let bytes = 0; !signal.aborted; ) {
      const { done, value } = await reader.read()
      if (done) break
      bytes += value.length
      intake.bytes += value.length
      if (bytes > mostBytes) throw new LimitPassed(REPLY_TOO_LARGE)
      assertWithinRun(intake)
      onText(decoder.decode(value, { stream: true }))
    }
    return !signal.aborted
  } finally {
    signal.removeEventListener('abort', cancel)
    cancel()
  }
}

/** A function that takes a stream's text. It notes in `facts` what a reconnection needs. */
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
      if (error.type === 'max-buffer-size-exceeded') throw new LimitPassed(REPLY_TOO_LARGE)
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
