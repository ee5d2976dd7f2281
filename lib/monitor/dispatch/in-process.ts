import { checkIfDue } from '../check/claim.ts'
import { logFailure, type Service } from '../service.ts'
import { type DueCheck, MAX_DUE } from '../stores/due-queue.ts'
import { deliverAll } from '../webhooks/deliver.ts'
import { createMemoryBudget, type MemoryShare, SHARED_BYTES } from './memory.ts'

/**
 * Sees to it that `checkIfDue` is called for each check that is due, and `deliverAll` for each delivery. Either
 * may be called twice, or not at all: whatever is not done stays due.
 */
export interface Dispatcher {
  dispatch(now: number): Promise<void>
}

/** The subrequests that a running check needs. With fewer each, checks would only cut each other short. */
const REQUESTS_FOR_A_LANE = 16

type Check = Pick<DueCheck, 'id' | 'host'>

/** The due checks. On KV, learning a host costs a read, so each monitor counts as a host of its own. */
async function dueChecks({ store }: Service, now: number): Promise<Check[]> {
  if (store.dueQueue.knowsHosts) return store.dueQueue.checks({ now, limit: MAX_DUE, hold: false })
  return (await store.dueMonitors(now)).map((id) => ({ id, host: id }))
}

/** Runs a check within the tick's memory. If its server has grown past its share, it runs again with the whole budget. */
async function checkWithin(
  openShare: () => MemoryShare,
  service: Service,
  id: string,
  connections: number,
): Promise<void> {
  for (const bytes of [0, SHARED_BYTES]) {
    const memory = openShare()
    const http = { ...service.http, mayRead: memory.grow }
    try {
      await memory.reserve(bytes)
      await checkIfDue({ ...service, http, memory }, id, connections)
    } finally {
      memory.release()
    }
    if (!memory.wasRefused) return
  }
}

/** Runs the checks in lanes, one for each connection. A check whose host is busy waits in that host's lanes alone. */
async function runChecks(service: Service, checks: Check[]): Promise<void> {
  const affordable = Math.max(1, Math.floor(service.http.budget.left / REQUESTS_FOR_A_LANE))
  const lanes = Math.min(service.connections, checks.length, affordable)
  const connections = Math.floor(service.connections / lanes)
  const queue = checks.values()
  const openShare = createMemoryBudget()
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
        await logFailure(service, id, checkWithin(openShare, service, id, connections))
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
