import { chunks } from '../../base/chunks.ts'
import { groupBy } from '../../base/collections.ts'
import type { Service } from '../service.ts'
import { type DueCheck, type DueDelivery, MIN_HOLD_SECONDS } from '../stores/due-queue.ts'
import { deliverAll } from '../webhooks/deliver.ts'
import { groupsOf, MAX_GROUP } from './groups.ts'
import type { Dispatcher } from './in-process.ts'
import { type LaneCheck, REQUESTS_FOR_A_LANE, runChecks } from './lanes.ts'
import { type Message, publish, type QStashSettings, type Work } from './qstash-client.ts'

const MESSAGES_IN_A_BATCH = 100
const BATCHES_AT_ONCE = 5
/** Due work is read in pages. What is past the last waits for the next tick. */
const PAGE = 500
const MAX_PAGES = 100
/** For how long a group's checks wait while none of them begins. */
const STALL_MS = 5000
const DELIVERIES_IN_A_MESSAGE = 20
/** A tick's checks are spread over the time to the next, unless they would then start slower than this a second. */
const SPREAD = { maxSeconds: 50, checksPerSecond: 10 }

/** A message, and the work to restore if it is not taken. */
type WorkMessage<Item> = Message & { items: Item[] }

function groupMessage(checks: LaneCheck[], key: string, parallelism: number, delaySeconds = 0): Message {
  const work = { checks: checks.map(({ id }) => id), hosts: checks.map(({ host }) => host), key, deliveries: [] }
  return { work, flowControl: { key, parallelism }, delaySeconds }
}

async function checkWorkMessages(service: Service, due: DueCheck[], size: number): Promise<WorkMessage<DueCheck>[]> {
  const { store, checksPerHost } = service
  // KV holds too few monitors to need a second key, and counting them there costs a list.
  const monitors = due.length > 0 && store.dueQueue.knowsHosts ? await store.count() : 0
  const groups = groupsOf(due, { monitors, size })
  const spread = Math.min(SPREAD.maxSeconds, due.length / SPREAD.checksPerSecond)
  return groups.map(({ key, checks }, index) => {
    // The delay stays under a fifth of each interval, and a short interval gets none.
    const maxDelay = (Math.min(...checks.map(({ holdSeconds }) => holdSeconds)) - MIN_HOLD_SECONDS) / 5
    const delay = Math.floor((index / groups.length) * Math.min(spread, maxDelay))
    return { ...groupMessage(checks, key, checksPerHost, delay), items: checks }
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

/** Has QStash call back for each group of due checks, so that each group runs in an invocation of its own. */
export function qstashDispatcher(service: Service, settings: QStashSettings): Dispatcher {
  /** Gives the work that was taken. */
  async function send<Item>(batch: WorkMessage<Item>[]): Promise<Item[]> {
    service.http.budget.take()
    const { taken, problem } = await publish(settings, batch)
    const failed = batch.filter((_, index) => !taken[index])
    if (failed.length > 0) service.log({ event: 'publish-failed', messages: failed.length, detail: problem })
    return batch.flatMap(({ items }, index) => (taken[index] ? items : []))
  }

  /** Takes all that is due before it makes messages, so that the groups are full. Restores what was not sent. */
  async function drain<Item>(
    take: () => Promise<Item[]>,
    wrap: (items: Item[]) => Promise<WorkMessage<Item>[]> | WorkMessage<Item>[],
    restore: (items: Item[]) => Promise<void>,
  ): Promise<void> {
    const unsent = new Set<Item>()
    try {
      for (let pages = 0; pages < MAX_PAGES && unsent.size === pages * PAGE && service.hasRoom(); pages++) {
        for (const item of await take()) unsent.add(item)
      }
      for (const batches of chunks(chunks(await wrap([...unsent]), MESSAGES_IN_A_BATCH), BATCHES_AT_ONCE)) {
        const sent = (await Promise.all(batches.map(send))).flat()
        for (const item of sent) unsent.delete(item)
        if (sent.length === 0 || !service.hasRoom()) break
      }
    } finally {
      for (const items of chunks([...unsent], 10 * PAGE)) await restore(items)
    }
  }

  return {
    async dispatch(now) {
      const { dueQueue } = service.store
      const query = { now, limit: PAGE, hold: true }
      // A message's invocation has as many subrequests as this one.
      const size = Math.max(1, Math.min(MAX_GROUP, Math.floor(service.http.budget.left / REQUESTS_FOR_A_LANE)))
      await drain(() => dueQueue.deliveries(query), deliveryWorkMessages, dueQueue.restoreDeliveries)
      await drain(
        () => dueQueue.checks(query),
        (due) => checkWorkMessages(service, due, size),
        dueQueue.restoreChecks,
      )
    },
  }
}

/**
 * Runs a message's checks side by side, and one of each host at a time. Checks that slow ones keep waiting are sent on
 * in a message of their own. Those that failed or found no room are due again at once, so that QStash need repeat the
 * message only if it did no good at all.
 */
async function runGroup(service: Service, settings: QStashSettings, { checks, hosts, key }: Work): Promise<void> {
  const unbegun = new Set(checks.map((id, index) => ({ id, host: hosts?.[index] ?? id })))
  const sending: Promise<LaneCheck[]>[] = []
  let stall: ReturnType<typeof setTimeout> | undefined
  const onStart = (): void => {
    clearTimeout(stall)
    stall = setTimeout(() => sending.push(sendOn()), STALL_MS)
  }
  /** Gives the checks that QStash did not take. */
  async function sendOn(): Promise<LaneCheck[]> {
    if (!key || unbegun.size === 0 || !service.http.budget.take()) return []
    const waiting = [...unbegun]
    unbegun.clear()
    const { taken, problem } = await publish(settings, [groupMessage(waiting, key, service.checksPerHost)])
    if (!taken[0]) service.log({ event: 'publish-failed', messages: 1, detail: problem })
    return taken[0] ? [] : waiting
  }

  // The checks of one host share the connections that one check usually has.
  const connections = Math.ceil(service.connections / service.checksPerHost)
  const failures = await runChecks(service, unbegun, { perHost: 1, connections, onStart })
  clearTimeout(stall)
  const unsent = (await Promise.all(sending)).flat()
  if (failures[0] && failures.length === checks.length) throw failures[0].error
  const undone = [...failures.map(({ check }) => check), ...unbegun, ...unsent]
  await service.store.dueQueue.restoreChecks(
    undone.map((check) => ({ ...check, dueAt: service.now(), holdSeconds: 0 })),
  )
}

/** Does the work of a message. */
export async function doWork(service: Service, settings: QStashSettings, work: Work): Promise<void> {
  await runGroup(service, settings, work)
  // The deliveries of a message have one receiver.
  const route = { origin: 'message', receiver: 'message' }
  await deliverAll(
    service,
    work.deliveries.map((ref) => ({ ...ref, route })),
  )
}
