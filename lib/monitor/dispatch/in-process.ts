import type { Service } from '../service.ts'
import { MAX_DUE } from '../stores/due-queue.ts'
import { deliverAll } from '../webhooks/deliver.ts'
import { type LaneCheck, runChecks } from './lanes.ts'

/**
 * Sees to it that `checkIfDue` is called for each check that is due, and `deliverAll` for each delivery. Either
 * may be called twice, or not at all: whatever is not done stays due.
 */
export interface Dispatcher {
  dispatch(now: number): Promise<void>
}

/** The due checks. On KV, learning a host costs a read, so each monitor counts as a host of its own. */
async function dueChecks({ store }: Service, now: number): Promise<LaneCheck[]> {
  if (store.dueQueue.knowsHosts) return store.dueQueue.checks({ now, limit: MAX_DUE, hold: false })
  return (await store.dueMonitors(now)).map((id) => ({ id, host: id }))
}

/** Does the work in this invocation. */
export function inProcessDispatcher(service: Service): Dispatcher {
  return {
    async dispatch(now) {
      const [checks, deliveries] = await Promise.all([dueChecks(service, now), service.store.dueDeliveries(now)])
      await Promise.all([
        deliverAll(service, deliveries),
        runChecks(service, new Set(checks), { perHost: service.checksPerHost }),
      ])
    },
  }
}
