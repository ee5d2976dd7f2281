import { HOUR_MS } from '../../base/time.ts'
import { eventOf } from '../check/events.ts'
import { CutShort } from '../errors.ts'
import { FORMAT_VERSION, type MonitorEvent } from '../records.ts'
import { logFailure, type Service } from '../service.ts'
import type { DeliveryClaim, StoredMonitor } from '../store.ts'
import { randomName } from '../vault.ts'
import type { Attempt, Delivery, QueuedDelivery } from './delivery-records.ts'
import { sharedTopicOf } from './pagerduty.ts'
import { type Answer, post } from './post.ts'
import type { Webhook, WebhookFault } from './records.ts'
import { routeOf } from './select.ts'

const FIRST_RETRY_MS = 5000
const MAX_WAIT_MS = 4 * HOUR_MS
/** A wait grows by up to this share, so that deliveries which failed together are not retried together. */
const JITTER = 0.2
/** The waits double up to `MAX_WAIT_MS`, so the last attempt comes after more than 25 hours. */
const MAX_ATTEMPTS = 18
const SETTINGS_LAG_MS = 600_000

const NOT_SENT: Answer = { httpStatus: null, error: 'The webhook is disabled, so nothing was sent.', final: true }

/** The result of a turn. `retryAt` is set for a retry that is too soon for the next tick. */
interface Outcome {
  timedOut?: boolean
  retryAt?: number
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

function waitAfter(attempts: number, { retryAfterMs = 0 }: Answer): number {
  const backoff = Math.min(FIRST_RETRY_MS * 2 ** (attempts - 1), MAX_WAIT_MS) * (1 + JITTER * Math.random())
  return Math.round(Math.max(backoff, Math.min(retryAfterMs, MAX_WAIT_MS)))
}

function faultOf({ webhookFaults }: StoredMonitor, webhook: Webhook): WebhookFault | undefined {
  return webhookFaults?.find(({ webhookId }) => webhookId === webhook.id)
}

/** Stores what an attempt shows of its webhook: a success ends a fault, and `state` begins one. */
async function noteFault(
  { store }: Service,
  before: WebhookFault | undefined,
  { monitorId, webhookId, at, error }: Attempt,
  state: WebhookFault['state'] | undefined,
): Promise<void> {
  if (error === null) {
    if (before) await store.setWebhookFault(monitorId, webhookId, undefined)
  } else if (state && state !== before?.state && before?.state !== 'disabled') {
    await store.setWebhookFault(monitorId, webhookId, { webhookId, state, since: at, error })
  }
}

/**
 * A pending delivery that PagerDuty must get before this one. If the trigger of an alert came after its resolve, the
 * alert would stay open.
 */
async function earlierOfAlert({ store }: Service, delivery: Delivery): Promise<Delivery | undefined> {
  const topic = sharedTopicOf(delivery.event)
  if (!topic) return undefined
  for (const ref of await store.archive.pending(delivery.monitorId)) {
    if (ref.webhookId !== delivery.webhookId || ref.eventId === delivery.eventId) continue
    const other = await store.archive.delivery(ref)
    if (other && other.event.timestamp < delivery.event.timestamp && sharedTopicOf(other.event) === topic) return other
  }
  return undefined
}

async function attemptClaimed(service: Service, { delivery, settle }: DeliveryClaim): Promise<Outcome> {
  const stored = await service.store.load(delivery.monitorId)
  const webhook = stored?.monitor.webhooks.find(({ id }) => id === delivery.webhookId)
  if (!stored || !webhook) {
    // Settings that we read may be older than the event, so a webhook counts as removed only after a while.
    if (service.now() - Date.parse(delivery.event.timestamp) > SETTINGS_LAG_MS) await settle()
    return {}
  }
  const earlier = webhook.format === 'pagerduty' && (await earlierOfAlert(service, delivery))
  if (earlier) {
    if (earlier.dueAt > delivery.dueAt) await settle(undefined, { ...delivery, dueAt: earlier.dueAt })
    return {}
  }
  const fault = faultOf(stored, webhook)
  const answer = fault?.state === 'disabled' ? NOT_SENT : await post(service, webhook, delivery.event)
  if (!answer) return {}

  const [attempts, at] = [delivery.attempts + 1, service.now()]
  const wait = waitAfter(attempts, answer)
  const isOver = answer.error === null || answer.final || attempts >= MAX_ATTEMPTS
  const next = isOver ? undefined : at + wait
  const attempt = attemptOf(delivery.event, webhook, answer, { attempt: attempts, at, next })
  await settle(
    attempt,
    next === undefined ? undefined : { ...delivery, route: routeOf(webhook), attempts, dueAt: next },
  )
  if (isOver) await noteFault(service, fault, attempt, answer.gone ? 'disabled' : 'failing')
  return { timedOut: answer.timedOut, retryAt: wait <= FIRST_RETRY_MS * (1 + JITTER) ? next : undefined }
}

/** Makes one attempt, if the delivery is due. */
async function attemptIfDue(service: Service, ref: QueuedDelivery): Promise<Outcome> {
  const claim = await service.store.claimDelivery(ref)
  if (!claim) return {}
  try {
    return claim.delivery.dueAt > service.now() ? {} : await attemptClaimed(service, claim)
  } finally {
    await claim.release()
  }
}

async function attemptInTurn(service: Service, ref: QueuedDelivery): Promise<Outcome> {
  const endTurn = await service.turns.take(ref)
  let outcome: Outcome = {}
  try {
    if (endTurn && service.hasRoom()) outcome = await attemptIfDue(service, ref)
    return outcome
  } finally {
    endTurn?.(outcome.timedOut ?? false)
  }
}

/** The first retry is sooner than the next tick, so this invocation waits for it. */
async function retryAt(service: Service, ref: QueuedDelivery, time: number): Promise<void> {
  // A timer may fire a moment early.
  await service.sleep(time - service.now() + 10)
  await attemptInTurn(service, { ...ref, attempts: 1 })
}

/** Attempts each delivery, in order for any one webhook, and keeps the invocation alive for that. Never rejects. */
export function deliverAll(service: Service, refs: readonly QueuedDelivery[]): Promise<void> {
  const queues = new Map<string, Promise<void>>()
  for (const ref of refs) {
    const attempt = async (): Promise<void> => {
      const { retryAt: time } = await attemptInTurn(service, ref)
      if (time !== undefined) service.keepAlive(logFailure(service, ref.monitorId, retryAt(service, ref, time)))
    }
    const before = queues.get(ref.webhookId) ?? Promise.resolve()
    queues.set(ref.webhookId, logFailure(service, ref.monitorId, before.then(attempt)))
  }
  const attempted = Promise.all(queues.values()).then(() => {})
  service.keepAlive(attempted)
  return attempted
}

/** Sends one `webhook.test` event, even to a disabled webhook. It is logged but not retried. */
export async function sendTest(service: Service, stored: StoredMonitor, webhook: Webhook): Promise<Attempt> {
  const event = eventOf(stored.monitor, { type: 'webhook.test', data: {} }, randomName('evt', 16), service.now())
  const answer = await post(service, webhook, event)
  if (!answer) throw new CutShort()
  const attempt = attemptOf(event, webhook, answer, { attempt: 1, at: service.now() })
  await service.store.logAttempt(attempt)
  await noteFault(service, faultOf(stored, webhook), attempt, answer.gone ? 'disabled' : undefined)
  return attempt
}
