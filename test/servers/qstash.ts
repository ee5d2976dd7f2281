import { createHash, createHmac, randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { createLimiter, type Limiter } from '../../lib/client/http/limiter.ts'
import { bodyOf, listen } from './listen.ts'

const TOKEN = 'test-qstash-token'
export const SIGNING_KEYS = { current: 'sig_test_current_key', next: 'sig_test_next_key' }

export interface Published {
  destination: string
  body: string
  headers: Record<string, string>
}

/** Of a whole batch: `refuse` answers 500, `drop` hangs up, and `lose-answer` takes it and then hangs up. */
export type BatchFault = 'refuse' | 'drop' | 'lose-answer'
/** Of one message: `reject` gives it an error of its own, `lose` takes it and never sends it, `repeat` sends it twice. */
export type MessageFault = 'reject' | 'lose' | 'repeat'

/** An `Upstash-Signature`: a JWT that lasts five minutes, over the URL and the hash of the body. */
export function sign(url: string, body: string, key = SIGNING_KEYS.current, claims = {}) {
  // The verifier goes by the real time, even in a test that moves `Date.now` on.
  const now = Math.floor((performance.timeOrigin + performance.now()) / 1000)
  const hash = `${createHash('sha256').update(body).digest('base64url')}=`
  const payload = { iss: 'Upstash', sub: url, exp: now + 300, nbf: now, iat: now, jti: randomUUID(), body: hash }
  const signed = [
    { alg: 'HS256', typ: 'JWT' },
    { ...payload, ...claims },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.')
  return `${signed}.${createHmac('sha256', key).update(signed).digest('base64url')}`
}

/**
 * QStash on loopback, after its documentation: batches whose items fail one by one, signatures, retries and flow
 * control. It keeps its messages until `flush`, and then sends them through `route.send`, without their delays.
 */
export async function qstashStandIn() {
  /** Every message that it was given, taken or not. */
  const published: Published[] = []
  const waiting: Published[] = []
  /** The status of each attempt, or 0 without an answer. */
  const answers: number[] = []
  const headerNames = new Set<string>()
  const stats = { batches: 0 }
  const hooks: {
    batch?(): BatchFault | undefined
    message?(message: Published): MessageFault | undefined
    /** Whether this attempt fails on its way. */
    attempt?(): boolean
  } = {}
  const route = { send: (url: string, init: RequestInit): Promise<Response> => fetch(url, init), parallelism: 100 }

  function take(message: Published) {
    published.push(message)
    for (const name of Object.keys(message.headers)) headerNames.add(name)
    const fault = hooks.message?.(message)
    if (fault === 'reject') return { error: 'the message could not be stored' }
    if (fault !== 'lose') waiting.push(message)
    if (fault === 'repeat') waiting.push(message)
    return { messageId: `msg_${randomUUID()}` }
  }

  const listener = await listen(async (request, response) => {
    const reply = (status: number, body: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    const text = await bodyOf(request)
    for (const name of Object.keys(request.headers)) headerNames.add(name)
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return reply(401, { error: 'invalid token' })
    if (request.url !== '/v2/batch') return reply(404, { error: 'not found' })
    stats.batches++
    const fault = hooks.batch?.()
    if (fault === 'refuse') return reply(500, { error: 'internal error' })
    if (fault === 'drop') return response.destroy()
    const results = JSON.parse(text).map(take)
    return fault === 'lose-answer' ? response.destroy() : reply(200, results)
  })

  /** Gives whether it is over. */
  async function attempt({ destination, body }: Published, retried: number) {
    const headers = {
      'content-type': 'application/json',
      'upstash-signature': sign(destination, body),
      'upstash-retried': String(retried),
    }
    const init = { method: 'POST', headers, body }
    const response = hooks.attempt?.() ? undefined : await route.send(destination, init).catch(() => undefined)
    await response?.arrayBuffer()
    answers.push(response?.status ?? 0)
    return response?.ok || (response?.status === 489 && response.headers.get('upstash-nonretryable-error') === 'true')
  }

  const limiters = new Map<string, Limiter>()
  async function inTurn(key: string, places: number, work: () => Promise<void>) {
    if (!limiters.has(key)) limiters.set(key, createLimiter(places))
    const release = await limiters.get(key).acquire()
    await work().finally(release)
  }

  function deliver(message: Published) {
    const { headers } = message
    const parallelism = Number(/parallelism=(\d+)/.exec(headers['upstash-flow-control-value'])?.[1] ?? Infinity)
    return inTurn(`key ${headers['upstash-flow-control-key']}`, parallelism, () =>
      inTurn('account', route.parallelism, async () => {
        const retries = Number(headers['upstash-retries'] ?? 3)
        for (let retried = 0; !(await attempt(message, retried)) && retried < retries; retried++) await sleep(5)
      }),
    )
  }

  return {
    /** An instance also needs `PUBLIC_URL`. */
    variables: {
      QSTASH_URL: listener.origin,
      QSTASH_TOKEN: TOKEN,
      QSTASH_CURRENT_SIGNING_KEY: SIGNING_KEYS.current,
      QSTASH_NEXT_SIGNING_KEY: SIGNING_KEYS.next,
    },
    published,
    answers,
    headerNames,
    stats,
    hooks,
    route,
    flush: () => Promise.all(waiting.splice(0).map(deliver)),
    close: listener.close,
  }
}
