import { isObject, type JsonObject } from '../../lib/base/json/value.ts'
import { answerTo } from '../../lib/client/http/jsonrpc.ts'
import {
  exceededLimit,
  LimitExceeded,
  parseReply,
  REPLY_TOO_LARGE,
  type ReadTotals,
} from '../../lib/client/http/stream.ts'
import type { ProcessRecord } from '../../lib/model/conduct.ts'
import { type Exchange, type Failure, isResponseMessage } from '../../lib/model/exchange.ts'
import { type ModernIncidents, reservedCodeOf, withoutResult } from '../../lib/model/incidents.ts'
import { type Child, startChild } from './child.ts'
import type { Launch } from './launch.ts'
import { createLineReader, type Line } from './lines.ts'
import { Replies } from './replies.ts'
import { Transcript } from './transcript.ts'

/** Official clients wait this long for a server to exit once its input is closed, and then end it. */
const EXIT_PATIENCE_MS = 2000
/** A server that keeps asking must not fill our memory with answers that it never reads. */
const MAX_ANSWERS = 1000
/** The results of these are never kept, so neither is other text that comes while they are served. */
const PRIVATE_METHODS = ['tools/call', 'prompts/get', 'resources/read']

/** One process of a stdio server, and JSON-RPC over its standard streams. */
export class ServerProcess {
  readonly replies: Replies = new Replies()
  /** Whether it has written any message, which shows that its start is over. */
  hasStarted = false
  /** How it ended, as in "exited with code 1". */
  ending?: string
  startFailure?: string
  /** What would be a fault if the process speaks the modern era. */
  readonly incidents: ModernIncidents = {}

  readonly #totals: ReadTotals
  readonly #transcript: Transcript
  readonly #lines = createLineReader((line) => this.#read(line))
  readonly #child?: Child
  readonly #lost: Exchange[] = []
  #badBytes?: ProcessRecord['badBytes']
  #stopping?: Promise<ProcessRecord>
  #answers = 0

  constructor(launch: Launch, mask: (text: string) => string, totals: ReadTotals) {
    this.#totals = totals
    this.#transcript = new Transcript(mask)
    this.#child = startChild(launch, {
      stdout: (chunk) => this.#feed(chunk),
      stderr: (text) => this.#transcript.addStderr(text),
      exit: (how) => this.#end(how),
      startFailure: (cause) => {
        this.startFailure = cause
        this.#end('could not be started')
      },
    })
  }

  /** Whether it has written anything but messages to stdout. */
  get hasStrayOutput(): boolean {
    return this.#transcript.record().stray !== undefined
  }

  /** Writes an exchange's line. Resolves once it has its reply or its failure, and for a notification at once. */
  async send(exchange: Exchange, takesFirstMessage?: boolean): Promise<void> {
    const isNotification = exchange.rpc !== undefined && exchange.rpc.id === undefined
    if (this.ending) {
      exchange.failure = this.#loss(exchange)
      if (!isNotification && this.#lost.length === 0) this.#lost.push(exchange)
      return
    }
    exchange.sent = true
    this.#child?.write(exchange.lines?.written ?? '')
    if (isNotification) this.replies.noteNotification(exchange)
    else await this.replies.expect(exchange, takesFirstMessage)
  }

  /** Ends the process and its descendants. With `judgesExit`, it first gets the time that clients give it to exit. */
  stop(judgesExit = false): Promise<ProcessRecord> {
    this.#stopping ??= this.#stop(judgesExit)
    return this.#stopping
  }

  async #stop(judgesExit: boolean): Promise<ProcessRecord> {
    this.#lines.flush()
    const exit = this.ending && this.#lost.length > 0 ? { how: this.ending, unanswered: [...this.#lost] } : undefined
    this.replies.finish()
    // A server may finish its work before it exits.
    const mustExit = judgesExit && !this.replies.isOwed
    const hasExited = await this.#child?.stop(mustExit ? EXIT_PATIENCE_MS : undefined)
    this.#end('was stopped')
    return {
      ...this.#transcript.record(),
      unasked: this.replies.finish(),
      badBytes: this.#badBytes,
      exit,
      outlivedMs: mustExit && hasExited === false ? EXIT_PATIENCE_MS : undefined,
    }
  }

  #loss({ rpc }: Exchange): Failure {
    const message = this.startFailure ?? `the server ${this.ending} before it answered ${rpc?.method ?? 'that'}`
    return { kind: 'network', message }
  }

  #end(how: string): void {
    this.#lines.flush()
    this.ending ??= how
    for (const exchange of this.replies.waiting) {
      this.#lost.push(exchange)
      this.replies.giveUp(exchange, this.#loss(exchange))
    }
  }

  #feed(chunk: Buffer): void {
    this.#totals.bytes += chunk.length
    const message = exceededLimit(this.#totals)
    if (!message) {
      this.#lines.feed(chunk)
      return
    }
    this.#child?.stopReading()
    for (const exchange of this.replies.waiting) this.replies.giveUp(exchange, { kind: 'limit', message })
  }

  #read({ text, isUtf8, isTooLong }: Line): void {
    try {
      if (isTooLong) throw new LimitExceeded(REPLY_TOO_LARGE)
      const exchange = this.#receive(text)
      const code = exchange && reservedCodeOf(exchange)
      if (code) this.incidents.reservedCode ??= { exchange: withoutResult(exchange), code }
      if (!isUtf8) this.#badBytes ??= { exchange }
    } catch (error) {
      if (!(error instanceof LimitExceeded)) throw error
      this.replies.refuse(text, { kind: 'limit', message: error.message })
    }
  }

  /** Gives the exchange that the line answered. */
  #receive(line: string): Exchange | undefined {
    // Text that was printed without a line end stands before the next message.
    const start = line.search(/\{\s*"/)
    const text = line.slice(start)
    const message = start === -1 ? undefined : parseReply(text, this.#totals)
    const isCall = isObject(message) && 'jsonrpc' in message && 'method' in message
    if (!isCall && !isResponseMessage(message)) return this.#noteStray(line)
    if (start > 0) this.#noteStray(line.slice(0, start))
    if (!isCall) {
      this.hasStarted = true
      return this.replies.receive(message as JsonObject, text)
    }
    // A log line that quotes one of our requests is not the server's own.
    if (start > 0) return undefined
    this.#noteCall(message)
    if (message.id === undefined) this.replies.notify(message, text)
    else if (this.#answers++ < MAX_ANSWERS) this.#child?.write(JSON.stringify(answerTo(message)))
    return undefined
  }

  /** Before its first answer a server cannot know the era, so only what it sends during a later request counts. */
  #noteCall({ id, method }: JsonObject): void {
    const [during] = this.replies.waiting
    if (!during || !this.hasStarted) return
    if (id !== undefined) this.incidents.serverRequest ??= during
    else if (method === 'notifications/message') this.incidents.unaskedLog ??= during
  }

  #noteStray(line: string): undefined {
    const isKept = !this.replies.waiting.some(({ rpc }) => PRIVATE_METHODS.includes(rpc?.method ?? ''))
    this.#transcript.addStrayLine(isKept ? line : undefined, this.#stopping !== undefined)
  }
}
