import type { DeliveryRef } from './records.ts'

export interface Due {
  dueAt: number
  /** For how long it is out of sight once it is held. */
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

interface Query {
  now: number
  limit: number
  /** Whether to keep what is found from other ticks, until it is done or restored, or its `holdSeconds` are up. */
  hold: boolean
}

/** What is due, in a store that can hand it out atomically. */
export interface Agenda {
  /** The longest overdue first. */
  checks(query: Query): Promise<DueCheck[]>
  /** The oldest event first. */
  deliveries(query: Query): Promise<DueDelivery[]>
  restoreChecks(held: DueCheck[]): Promise<void>
  restoreDeliveries(held: DueDelivery[]): Promise<void>
}
