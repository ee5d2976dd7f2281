import { sha256Hex } from '../../base/bytes.ts'
import type { Monitor } from '../records.ts'
import type { QueuedDelivery } from '../webhooks/delivery-records.ts'

/** The most items that one query gives, which is more than one invocation can do. */
export const MAX_DUE = 3000

export const MIN_HOLD_SECONDS = 10
const MAX_HOLD_SECONDS = 300

export interface Due {
  dueAt: number
  /** The seconds to wait for its message before that counts as lost. */
  holdSeconds: number
}

export interface DueCheck extends Due {
  id: string
  /** A digest of the endpoint's host. */
  host: string
}

export interface DueDelivery extends Due {
  ref: QueuedDelivery
}

export interface DueQuery {
  now: number
  limit: number
  /** Whether to keep what is found from later queries, until it is done or restored, or its `holdSeconds` are up. */
  hold: boolean
}

/** The checks and deliveries that are due. A dispatcher can hold them, so as not to hand them out at every tick. */
export interface DueQueue {
  /** Whether `checks` costs no more than the store's `dueMonitors`. */
  knowsHosts: boolean
  /** The due checks, the longest overdue first. */
  checks(query: DueQuery): Promise<DueCheck[]>
  /** The due deliveries, the oldest event first. */
  deliveries(query: DueQuery): Promise<DueDelivery[]>
  restoreChecks(held: DueCheck[]): Promise<void>
  restoreDeliveries(held: DueDelivery[]): Promise<void>
}

export async function routingOf(monitor: Monitor): Promise<Pick<DueCheck, 'host' | 'holdSeconds'>> {
  return {
    host: (await sha256Hex(new URL(monitor.endpoint).host)).slice(0, 16),
    holdSeconds: Math.min(Math.max(monitor.intervalSeconds, MIN_HOLD_SECONDS), MAX_HOLD_SECONDS),
  }
}
