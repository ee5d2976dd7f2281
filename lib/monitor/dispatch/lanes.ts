import { checkIfDue, type Pending } from '../check/claim.ts'
import { logFailure, type Service } from '../service.ts'
import type { DueCheck } from '../stores/due-queue.ts'
import { createMemoryBudget, type MemoryShare, SHARED_BYTES } from './memory.ts'

/** The subrequests that a running check needs. With fewer each, checks would only cut each other short. */
export const REQUESTS_FOR_A_LANE = 16

export type LaneCheck = Pick<DueCheck, 'id' | 'host'>

export interface LaneOptions {
  /** The most checks of one host that run at once. */
  perHost: number
  /** The most connections of one check. */
  connections?: number
  onStart?(): void
}

export interface LaneFailure {
  check: LaneCheck
  error: unknown
}

/** Runs a check within the memory budget. If its server has grown past its share, it runs again with the whole budget. */
async function checkWithin(
  openShare: () => MemoryShare,
  service: Service,
  id: string,
  connections: number,
): Promise<Pending> {
  for (const bytes of [0, SHARED_BYTES]) {
    const memory = openShare()
    const http = { ...service.http, mayRead: memory.grow }
    try {
      await memory.reserve(bytes)
      const pending = await checkIfDue({ ...service, http, memory }, id, connections)
      if (!memory.wasRefused) return pending
    } finally {
      memory.release()
    }
  }
  return {}
}

/**
 * Runs checks in lanes, one for each connection. A check whose host is busy waits in that host's lanes alone. Each is
 * taken out of `unbegun` as it begins, and one that the caller takes out is skipped. Logs the failures, and gives them.
 */
export async function runChecks(
  service: Service,
  unbegun: Set<LaneCheck>,
  options: LaneOptions,
): Promise<LaneFailure[]> {
  const affordable = Math.max(1, Math.floor(service.http.budget.left / REQUESTS_FOR_A_LANE))
  const lanes = Math.min(service.connections, unbegun.size, affordable)
  const connections = Math.min(Math.floor(service.connections / lanes), options.connections ?? service.connections)
  const queue = unbegun.values()
  const openShare = createMemoryBudget()
  const hosts = new Map<string, { lanes: number; waiting: LaneCheck[] }>()
  const failures: LaneFailure[] = []
  const storing: Promise<void>[] = []

  function noteFailure(check: LaneCheck, work: Promise<unknown>): Promise<void> {
    work.catch((error: unknown) => failures.push({ check, error }))
    return logFailure(service, check.id, work)
  }

  async function run(check: LaneCheck): Promise<void> {
    const { stored } = await checkWithin(openShare, service, check.id, connections)
    if (stored) storing.push(noteFailure(check, stored))
  }

  async function runLane(): Promise<void> {
    for (const next of queue) {
      const host = hosts.get(next.host) ?? { lanes: 0, waiting: [] }
      hosts.set(next.host, host)
      host.waiting.push(next)
      if (host.lanes >= options.perHost) continue
      host.lanes++
      for (let check = host.waiting.shift(); check; check = host.waiting.shift()) {
        if (!service.hasRoom()) return
        if (!unbegun.delete(check)) continue
        options.onStart?.()
        await noteFailure(check, run(check))
      }
      host.lanes--
    }
  }

  await Promise.all(Array.from({ length: lanes }, runLane))
  service.store.flush?.()
  await Promise.all(storing)
  return failures
}
