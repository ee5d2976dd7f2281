import { dig, type JsonObject } from '../../lib/base/json/value.ts'
import { MAX_EXCERPT_LENGTH } from '../../lib/client/http/read-reply.ts'
import type { ProcessRecord } from '../../lib/model/conduct.ts'
import { type Exchange, type Failure, looseId } from '../../lib/model/exchange.ts'

const MAX_STRAYS = 100
const SUBSCRIPTION_ID = 'io.modelcontextprotocol/subscriptionId'

interface Request {
  exchange: Exchange
  /** Its place among all that we wrote. */
  place: number
  /** Set while we wait for it. */
  settle?: () => void
  takesFirstMessage?: boolean
  isAnswered?: boolean
}

/** A response under an id that we never used. */
interface Unmatched {
  message: JsonObject
  text: string
  /** The number of lines that we had written when it came. */
  place: number
  notification?: Exchange
}

/** Matches the messages on a server's stdout to our requests, which all share that one stream. */
export class Replies {
  readonly #requests = new Map<string, Request>()
  readonly #unmatched: Unmatched[] = []
  #repeated?: ProcessRecord['unasked']
  #notification?: Exchange
  #written = 0

  /** The requests that we still wait for, oldest first. */
  get waiting(): Exchange[] {
    return this.#waiting().map(({ exchange }) => exchange)
  }

  /** Whether the server may still be at work on a request that we gave up on. */
  get isOwed(): boolean {
    return [...this.#requests.values()].some(({ isAnswered, exchange }) => !isAnswered && !exchange.lines?.ignored)
  }

  noteNotification(exchange: Exchange): void {
    this.#written++
    this.#notification ??= exchange
  }

  /** Resolves once the exchange has its reply or its failure. A broken line has no id, and takes any unmatched reply. */
  expect(exchange: Exchange, takesFirstMessage?: boolean): Promise<void> {
    const place = this.#written++
    const key = exchange.rpc ? looseId(exchange.rpc.id) : `line ${place}`
    return new Promise((settle) => this.#requests.set(key, { exchange, place, settle, takesFirstMessage }))
  }

  /** Takes a response, and gives the exchange that it belongs to. */
  receive(message: JsonObject, text: string): Exchange | undefined {
    const request = this.#requests.get(looseId(message.id)) ?? this.#onlyCandidate()
    if (!request) {
      const unmatched = { message, text, place: this.#written, notification: this.#notification }
      if (this.#unmatched.length < MAX_STRAYS) this.#unmatched.push(unmatched)
      return undefined
    }
    if (request.isAnswered && !request.takesFirstMessage) this.#repeated ??= { id: message.id }
    this.#answer(request, message, text)
    return request.exchange
  }

  /** Takes a notification, which may be the first message of a subscription. */
  notify(message: JsonObject, text: string): void {
    const isOfSubscription =
      dig(message, 'params', '_meta', SUBSCRIPTION_ID) !== undefined || /subscriptions/.test(String(message.method))
    const request = isOfSubscription && this.#waiting().find(({ takesFirstMessage }) => takesFirstMessage)
    if (request) this.#answer(request, message, text)
  }

  /** Stops waiting. A reply under a wrong id is still the reply, once none with the right id has come in time. */
  giveUp(exchange: Exchange, failure: Failure): void {
    const waiting = this.#waiting()
    const request = waiting.find((candidate) => candidate.exchange === exchange)
    if (!request) return
    const later = this.#unmatched.filter(({ place }) => place > request.place)
    const wrong = failure.kind === 'timeout' ? (later[waiting.indexOf(request)] ?? later.at(-1)) : undefined
    if (wrong) {
      this.#unmatched.splice(this.#unmatched.indexOf(wrong), 1)
      this.#answer(request, wrong.message, wrong.text)
      return
    }
    exchange.failure = failure
    this.#settle(request)
  }

  /** Fails the request that an unreadable line answers: the one whose id it shows, or else the oldest. */
  refuse(line: string, failure: Failure): void {
    const ids =
      /^[^[]{0,60}?"id"\s*:\s*"?([\w-]+)/.exec(line) ?? /"id"\s*:\s*"?([\w-]+)"?[^{}]*\}$/.exec(line.slice(-80))
    const request = this.#requests.get(ids?.[1] ?? '') ?? this.#waiting()[0]
    if (!request) return
    request.isAnswered = true
    this.giveUp(request.exchange, failure)
  }

  /** Marks the requests that the server passed over, and gives the first response that nothing asked for. */
  finish(): ProcessRecord['unasked'] {
    const requests = [...this.#requests.values()]
    const lastAnswered = requests.findLastIndex(({ isAnswered }) => isAnswered)
    for (const { isAnswered, exchange } of requests.slice(0, Math.max(lastAnswered, 0))) {
      if (exchange.lines) exchange.lines.ignored = !isAnswered && exchange.failure?.kind === 'timeout'
    }
    const [first] = this.#unmatched
    return first ? { id: first.message.id, notification: first.notification } : this.#repeated
  }

  #waiting(): Request[] {
    return [...this.#requests.values()].filter(({ settle }) => settle)
  }

  /** The request that a response must be meant for, whatever its id. Some servers refuse one without giving its id. */
  #onlyCandidate(): Request | undefined {
    const waiting = this.#waiting()
    const broken = waiting.find(({ exchange }) => !exchange.rpc)
    if (broken || this.#notification) return broken
    return waiting.find(({ exchange }) => waiting.length === 1 || exchange.rpc?.method === 'server/discover')
  }

  #answer(request: Request, message: JsonObject, text: string): void {
    const { exchange, settle } = request
    request.isAnswered = true
    if (!settle) return
    exchange.json = message
    if (!('method' in message)) exchange.reply = message
    if (exchange.lines) exchange.lines.read = text.slice(0, MAX_EXCERPT_LENGTH)
    this.#settle(request)
  }

  #settle(request: Request): void {
    request.settle?.()
    request.settle = undefined
  }
}
