import { checkIfDue } from '../check/claim.ts'
import { logFailure, type Service } from '../service.ts'
import { MAX_DUE } from '../stores/due-queue.ts'
import { deliverAll } from '../webhooks/deliver.ts'

/**
 * Sees to it that `checkIfDue` is called for each check that is due, and `attemptDelivery` for each delivery. Either
 * may be called twice, or not at all: whatever is not done stays due.
 */
export interface Dispatcher {
  dispatch(now: number): Promise<void>
}

/** With fewer subrequests than this for each check that is running, they would only cut each other short. */
const REQUESTS_FOR_A_LANE = 16

interface Check {
  id: string
  host: string
}

/** KV would have to read each monitor to learn its host. There each counts as its own, and the lanes are the limit. */
async function dueChecks({ dueQueue, store }: Service, now: number): Promise<Check[]> {
  if (dueQueue.knowsHosts) return dueQueue.checks({ now, limit: MAX_DUE, hold: false })
  return (await store.dueMonitors(now)).map((id) => ({ id, host: id }))
}

/** One lane for each connection. A check whose host is busy is left to that host's lanes, so it holds up no other. */
async function runChecks(service: Service, checks: Check[]): Promise<void> {
  const affordable = Math.max(1, Math.floor(service.wire.budget.left / REQUESTS_FOR_A_LANE))
  const lanes = Math.min(service.connections, checks.length, affordable)
  const connections = Math.floor(service.connections / lanes)
  const queue = checks.values()
  const hosts = new Map<string, { lanes: number; waiting: string[] }>()
  const runLane = async (): Promise<void> => {
    for (const check of queue) {
      const host = hosts.get(check.host) ?? { lanes: 0, waiting: [] }
      hosts.set(check.host, host)
      host.waiting.push(check.id)
      if (host.lanes >= service.checksPerHost) continue
      host.lanes++
      for (let id = host.waiting.shift(); id; id = host.waiting.shift()) {
        if (!service.hasRoom()) return
        await logFailure(service, id, checkIfDue(service, id, connections))
      }
      host.lanes--
    }
  }
  await Promise.all(Array.from({ length: lanes }, runLane))
}

/** Does the work in this invocation. */
export function inProcessDispatcher(service: Service): Dispatcher {
  return {
    async dispatch(now) {
      const [checks, deliveries] = await Promise.all([dueChecks(service, now), service.store.dueDeliveries(now)])
      await Promise.all([deliverAll(service, deliveries), runChecks(service, checks)])
    },
  }
}
