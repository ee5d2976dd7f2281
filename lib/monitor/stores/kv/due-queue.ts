import { dueAt } from '../../schedule.ts'
import type { Store } from '../../store.ts'
import { deliveryName } from '../codec.ts'
import { type Due, type DueCheck, type DueQuery, type DueQueue, MIN_HOLD_SECONDS, routingOf } from '../due-queue.ts'

type Holds = Map<string, { dueAt: number; until: number }>

const tables = new WeakMap<object, Holds>()

/** The due queue on KV, which has no queue of its own. Its holds are known to this process alone. */
export function kvDueQueue(store: Store, load: Store['load'], namespace: object): DueQueue {
  const holds: Holds = tables.get(namespace) ?? new Map()
  tables.set(namespace, holds)

  /** A hold is for one due time, so that it ends when the work is done. */
  function take(name: string, due: Due, { now, hold }: DueQuery): boolean {
    const held = holds.get(name)
    if (held?.dueAt === due.dueAt && held.until > now) return false
    if (hold) holds.set(name, { dueAt: due.dueAt, until: now + due.holdSeconds * 1000 })
    return true
  }

  return {
    knowsHosts: false,
    async checks(query) {
      for (const [name, { until }] of holds) if (until <= query.now) holds.delete(name)
      const checks: DueCheck[] = []
      for (const id of await store.dueMonitors(query.now)) {
        if (checks.length === query.limit || !store.hasRoom()) break
        const stored = await load(id)
        // A monitor whose deletion broke off is sent too, since its check finishes that.
        const check = stored
          ? { id, dueAt: dueAt(stored.monitor, stored.state), ...(await routingOf(stored.monitor)) }
          : { id, dueAt: 0, host: id, holdSeconds: MIN_HOLD_SECONDS }
        if (take(id, check, query)) checks.push(check)
      }
      return checks
    },
    async deliveries(query) {
      const due = { dueAt: 0, holdSeconds: MIN_HOLD_SECONDS }
      const refs = await store.dueDeliveries(query.now)
      let room = query.limit
      return refs
        .filter((ref) => room > 0 && take(deliveryName(ref), due, query) && room--)
        .map((ref) => ({ ...due, ref }))
    },
    async restoreChecks(checks) {
      for (const { id } of checks) holds.delete(id)
    },
    async restoreDeliveries(deliveries) {
      for (const { ref } of deliveries) holds.delete(deliveryName(ref))
    },
  }
}
