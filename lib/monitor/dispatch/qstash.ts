import { chunks } from '../../base/chunks.ts'
import { groupBy } from '../../base/collections.ts'
import { checkIfDue } from '../check/claim.ts'
import type { Service } from '../service.ts'
import { type DueCheck, type DueDelivery, MIN_HOLD_SECONDS } from '../stores/due-queue.ts'
import { deliverAll } from '../webhooks/deliver.ts'
import type { Dispatcher } from './in-process.ts'
import { type Message, publish, type QStashSettings, type Work } from './qstash-client.ts'

const MESSAGES_IN_A_BATCH = 100
/** A page of due work is five batches, which are sent at once. */
const PAGE = 5 * MESSAGES_IN_A_BATCH
const DELIVERIES_IN_A_MESSAGE = 20
/** A page is spread over the time to the next tick, unless its checks would then start slower than this a second. */
const SPREAD = { maxSeconds: 50, checksPerSecond: 10 }

/** A message, and the work to restore if it is not taken. */
type WorkMessage<Item> = Message & { items: Item[] }

function checkWorkMessages(checks: DueCheck[], checksPerHost: number): WorkMessage<DueCheck>[] {
  const spread = Math.min(SPREAD.maxSeconds, checks.length / SPREAD.checksPerSecond)
  return checks.map((check, index) => {
    // The delay stays under a fifth of the interval, and a short interval gets none.
    const maxDelay = (check.holdSeconds - MIN_HOLD_SECONDS) / 5
    return {
      items: [check],
      work: { checks: [check.id], deliveries: [] },
      flowControl: { key: `lookout-host-${check.host}`, parallelism: checksPerHost },
      delaySeconds: Math.floor((index / checks.length) * Math.min(spread, maxDelay)),
    }
  })
}

/** One receiver's deliveries travel together, which keeps them in order, and takes one of QStash's places at most. */
function deliveryWorkMessages(deliveries: DueDelivery[]): WorkMessage<DueDelivery>[] {
  return [...groupBy(deliveries, ({ ref }) => ref.route?.receiver ?? ref.webhookId)].flatMap(([receiver, all]) =>
    chunks(all, DELIVERIES_IN_A_MESSAGE).map((items) => ({
      items,
      work: {
        checks: [],
        deliveries: items.map(({ ref: { monitorId, webhookId, eventId } }) => ({ monitorId, webhookId, eventId })),
      },
      flowControl: { key: `lookout-${receiver}`, parallelism: 1 },
      delaySeconds: 0,
    })),
  )
}

/** Has QStash call back for each check that is due, so that each runs in an invocation of its own. */
export function qstashDispatcher(service: Service, settings: QStashSettings): Dispatcher {
  /** Gives the work that was not taken. */
  async function send<Item>(batch: WorkMessage<Item>[]): Promise<Item[]> {
    service.http.budget.take()
    const { taken, problem } = await publish(settings, batch)
    const failed = batch.filter((_, index) => !taken[index])
    if (failed.length > 0) service.log({ event: 'publish-failed', messages: failed.length, detail: problem })
    return failed.flatMap(({ items }) => items)
  }

  async function drain<Item>(
    take: () => Promise<Item[]>,
    wrap: (items: Item[]) => WorkMessage<Item>[],
    restore: (items: Item[]) => Promise<void>,
  ): Promise<void> {
    const unsent: Item[] = []
    try {
      while (service.hasRoom()) {
        const page = await take()
        const failed = (await Promise.all(chunks(wrap(page), MESSAGES_IN_A_BATCH).map(send))).flat()
        unsent.push(...failed)
        if (page.length < PAGE || failed.length === page.length) break
      }
    } finally {
      // Unsent work is restored only now, or the next page would hold it again.
      await restore(unsent)
    }
  }

  return {
    async dispatch(now) {
      const { dueQueue } = service.store
      const query = { now, limit: PAGE, hold: true }
      await drain(() => dueQueue.deliveries(query), deliveryWorkMessages, dueQueue.restoreDeliveries)
      await drain(
        () => dueQueue.checks(query),
        (checks) => checkWorkMessages(checks, service.checksPerHost),
        dueQueue.restoreChecks,
      )
    },
  }
}

/** Does the work of a message. The checks of one host share the connections that one check usually has. */
export async function doWork(service: Service, { checks, deliveries }: Work): Promise<void> {
  const connections = Math.ceil(service.connections / service.checksPerHost)
  for (const id of checks) await checkIfDue(service, id, connections)
  // The deliveries of a message have one receiver.
  const route = { origin: 'message', receiver: 'message' }
  await deliverAll(
    service,
    deliveries.map((ref) => ({ ...ref, route })),
  )
}
