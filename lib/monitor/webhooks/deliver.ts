import { Webhook as Signer } from 'standardwebhooks'
import { createHttpClient } from '../../client/http/client.ts'
import { createLimiter, type Limiter } from '../../client/http/limiter.ts'
import type { Exchange } from '../../model/exchange.ts'
import { eventOf } from '../check/events.ts'
import { CutShort, SealedError, unlessSealed } from '../errors.ts'
import {
  type Attempt,
  type DeliveryRef,
  FORMAT_VERSION,
  type Monitor,
  type MonitorEvent,
  type Webhook,
  type WebhookFormat,
  type WebhookSecrets,
} from '../records.ts'
import { logFailure, type Service } from '../service.ts'
import { randomName } from '../vault.ts'
import { discordMessage, slackMessage } from './chat.ts'

const FIRST_RETRY_MS = 5000
const MAX_WAIT_MS = 4 * 3_600_000
/** The waits double up to `MAX_WAIT_MS`, so the last attempt comes after more than 25 hours. */
const MAX_ATTEMPTS = 18
/** Deliveries are few at a time, so that receivers that hang leave connections for the checks. */
const DELIVERIES_AT_ONCE = 3
const SETTINGS_LAG_MS = 600_000

const BODIES: Record<WebhookFormat, (event: MonitorEvent) => object> = {
  json: (event) => event,
  slack: slackMessage,
  discord: discordMessage,
}

const FAILURES: Record<string, string> = {
  refused: 'The address is private, which is not allowed here.',
  timeout: 'No answer came in time.',
}

interface Answer {
  httpStatus: number | null
  /** Null if the receiver took the event. */
  error: string | null
  retryAfterMs?: number
}

/** The receiver's answer. An error is in our own words, since the runtime's may quote the URL. */
function answerIn({ response, failure }: Exchange): Answer {
  if (!response) return { httpStatus: null, error: FAILURES[failure?.kind ?? ''] ?? 'The connection failed.' }
  const { status, headers } = response
  if (status >= 200 && status < 300) return { httpStatus: status, error: null }
  const error = `The receiver answered ${status}${status >= 300 && status < 400 ? ', and redirects are not followed' : ''}.`
  return { httpStatus: status, error, retryAfterMs: Number(headers['retry-after']) * 1000 || undefined }
}

/** Signs and sends an event. Undefined if our own limits kept us from sending. */
async function post(
  service: Service,
  monitorId: string,
  webhook: Webhook,
  event: MonitorEvent,
): Promise<Answer | undefined> {
  const secrets = await unlessSealed(service.vault.open<WebhookSecrets>(monitorId, webhook.sealed))
  if (!secrets) return { httpStatus: null, error: new SealedError().message }
  const body = JSON.stringify(BODIES[webhook.format](event))
  const sentAt = new Date(service.now())
  const headers = {
    'content-type': 'application/json',
    'webhook-id': event.id,
    'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
    'webhook-signature': new Signer(secrets.secret).sign(event.id, sentAt, body),
  }
  const http = createHttpClient({ ...service.http, endpoint: secrets.url })
  const exchange = await http.send({ method: 'POST', headers, body, followRedirects: false, read: 'headers' })
  return exchange.failure?.kind === 'stopped' ? undefined : answerIn(exchange)
}

function attemptOf(
  event: MonitorEvent,
  webhook: Webhook,
  answer: Answer,
  when: { attempt: number; at: number; next?: number },
): Attempt {
  const { httpStatus, error } = answer
  return {
    formatVersion: FORMAT_VERSION,
    monitorId: event.data.monitorId,
    webhookId: webhook.id,
    eventId: event.id,
    eventType: event.type,
    attempt: when.attempt,
    at: new Date(when.at).toISOString(),
    status: error === null ? 'delivered' : when.next === undefined ? 'failed' : 'retrying',
    httpStatus,
    error,
    nextAttemptAt: when.next === undefined ? null : new Date(when.next).toISOString(),
  }
}

/** Makes one attempt, if the delivery is due. Gives the time of the next if this was the first, and failed. */
async function attemptDelivery(service: Service, ref: DeliveryRef): Promise<number | undefined> {
  const claim = await service.store.claimDelivery(ref)
  if (!claim) return undefined
  try {
    const { delivery } = claim
    if (delivery.dueAt > service.now()) return undefined
    const monitor = (await service.store.load(ref.monitorId))?.monitor
    const webhook = monitor?.webhooks.find(({ id }) => id === ref.webhookId)
    if (!webhook) {
      // Settings that we read may be older than the event, so a webhook counts as removed only after a while.
      if (service.now() - Date.parse(delivery.event.timestamp) > SETTINGS_LAG_MS) await claim.settle()
      return undefined
    }
    const answer = await post(service, ref.monitorId, webhook, delivery.event)
    if (!answer) return undefined
    const [attempt, at] = [delivery.attempts + 1, service.now()]
    const wait = Math.min(Math.max(FIRST_RETRY_MS * 2 ** delivery.attempts, answer.retryAfterMs ?? 0), MAX_WAIT_MS)
    const next = answer.error !== null && attempt < MAX_ATTEMPTS ? at + wait : undefined
    const retry = next === undefined ? undefined : { ...delivery, attempts: attempt, dueAt: next }
    await claim.settle(attemptOf(delivery.event, webhook, answer, { attempt, at, next }), retry)
    return wait === FIRST_RETRY_MS ? next : undefined
  } finally {
    await claim.release()
  }
}

const turns = new WeakMap<Service, Limiter>()

async function attemptInTurn(service: Service, ref: DeliveryRef): Promise<number | undefined> {
  const limiter = turns.get(service) ?? createLimiter(DELIVERIES_AT_ONCE)
  turns.set(service, limiter)
  const release = await limiter.acquire()
  try {
    return service.hasRoom() ? await attemptDelivery(service, ref) : undefined
  } finally {
    release?.()
  }
}

/** The first retry is sooner than the next tick, so this invocation waits for it. */
async function retryAt(service: Service, ref: DeliveryRef, time: number): Promise<void> {
  // A timer may fire a moment early.
  await service.sleep(time - service.now() + 10)
  await attemptInTurn(service, ref)
}

/** Attempts each delivery, in order for any one webhook, and keeps the invocation alive for that. Never rejects. */
export function deliverAll(service: Service, refs: readonly DeliveryRef[]): Promise<void> {
  const queues = new Map<string, Promise<void>>()
  for (const ref of refs) {
    const attempt = async (): Promise<void> => {
      const next = await attemptInTurn(service, ref)
      if (next !== undefined) service.keepAlive(logFailure(service, ref.monitorId, retryAt(service, ref, next)))
    }
    const before = queues.get(ref.webhookId) ?? Promise.resolve()
    queues.set(ref.webhookId, logFailure(service, ref.monitorId, before.then(attempt)))
  }
  const attempted = Promise.all(queues.values()).then(() => {})
  service.keepAlive(attempted)
  return attempted
}

/** Sends one `webhook.test` event, which is logged but not retried. */
export async function sendTest(service: Service, monitor: Monitor, webhook: Webhook): Promise<Attempt> {
  const event = eventOf(monitor, { type: 'webhook.test', data: {} }, randomName('evt', 16), service.now())
  const answer = await post(service, monitor.id, webhook, event)
  if (!answer) throw new CutShort()
  const attempt = attemptOf(event, webhook, answer, { attempt: 1, at: service.now() })
  await service.store.logAttempt(attempt)
  return attempt
}
