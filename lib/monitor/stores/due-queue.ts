import { sha256Hex } from '../../base/bytes.ts'
import type { DeliveryRef, Monitor } from '../records.ts'

/** The most that one query gives. It is more than one invocation can do. */
export const MAX_DUE = 3000

export const SHORTEST_HOLD_SECONDS = 10
const MAX_HOLD_SECONDS = 300

export interface Due {
  dueAt: number
  /** For how long its message is waited for, before it counts as lost. */
  holdSeconds: number
}

export interface DueCheck extends Due {
  id: string
  /** The same for all monitors of one host, which it does not name. */
  host: string
}

export interface DueDelivery extends Due {
  ref: DeliveryRef
}

export interface DueQuery {
  now: number
  limit: number
  /** Whether to keep what is found from later queries, until it is done or restored, or its `holdSeconds` are up. */
  hold: boolean
}

/** What is due, for a dispatcher that must not hand out the same work at every tick. */
export interface DueQueue {
  /** Whether `checks` costs no more than the store's `dueMonitors`. */
  knowsHosts: boolean
  /** The longest overdue first. */
  checks(query: DueQuery): Promise<DueCheck[]>
  /** The oldest event first. */
  deliveries(query: DueQuery): Promise<DueDelivery[]>
  restoreChecks(held: DueCheck[]): Promise<void>
  restoreDeliveries(held: DueDelivery[]): Promise<void>
}

export async function routingOf(monitor: Monitor): Promise<Pick<DueCheck, 'host' | 'holdSeconds'>> {
  return {
    host: (await sha256Hex(new URL(monitor.endpoint).host)).slice(0, 16),
    holdSeconds: Math.min(Math.max(monitor.intervalSeconds, SHORTEST_HOLD_SECONDS), MAX_HOLD_SECONDS),
  }
}
