import type { State } from '../model/report.ts'
import type {
  Attempt,
  Baseline,
  CheckRecord,
  CheckState,
  Delivery,
  DeliveryRef,
  Monitor,
  MonitorEvent,
} from './records.ts'

/** How much of a monitor's past is kept. */
export const RETENTION = { checks: 500, events: 100, attempts: 100, attemptDays: 30 } as const

/** Of the largest kind, more would not fit one answer from Upstash, which is 10 MB at most. */
export const EVENTS_AT_ONCE = 10

/** How long a claim lasts if its holder dies. A check is given less time than this. */
export const LEASE_MS = 180_000

/** The store did not answer, or holds a record that this release cannot read. Never a server's fault. */
export class StoreError extends Error {
  override name = 'StoreError'
}

export interface StoredMonitor {
  monitor: Monitor
  /** Undefined while a store that is eventually consistent has yet to show it. */
  state: CheckState | undefined
}

/** All that one check leaves behind. */
export interface Commit {
  state: CheckState
  /** Absent when the check did not count. */
  check?: CheckRecord
  /** Absent when it stays as it is. */
  baseline?: Baseline
  events: MonitorEvent[]
  deliveries: Delivery[]
}

/** The right to check one monitor, with all that a check reads. */
export interface Claim extends StoredMonitor {
  baseline: Baseline | undefined
  /**
   * Stores the outcome, atomically or else with the events before the baseline. An event that is stored already is
   * not queued again. False, with nothing stored, if the monitor has been deleted or the claim lost.
   * Throws an `InputError`, with nothing stored, if the snapshot is past its size limit.
   */
  commit(outcome: Commit): Promise<boolean>
  /** Always called, last. It need not reach the store after a commit. */
  release(): Promise<void>
}

/** The right to make one attempt at a delivery. */
export interface DeliveryClaim {
  delivery: Delivery
  /** Logs the attempt, if one was made. The delivery is then replaced by `retry`, or without one is over. */
  settle(attempt?: Attempt, retry?: Delivery): Promise<void>
  /** Always called, last. */
  release(): Promise<void>
}

export interface MonitorStore {
  /** The most monitors that it can carry, which is the default of `MAX_MONITORS`. */
  readonly capacity: number
  create(monitor: Monitor, first: Commit): Promise<void>
  /** Replaces the settings. The due time follows, as `dueAt()` gives it. */
  update(monitor: Monitor): Promise<void>
  /** For good: no late write brings the monitor back. */
  remove(id: string): Promise<void>
  load(id: string): Promise<StoredMonitor | undefined>
  list(page: { cursor?: string; limit: number }): Promise<{ monitors: StoredMonitor[]; nextCursor?: string }>
  count(): Promise<number>
  idOfKey(key: string): Promise<string | undefined>
}

export interface WorkStore {
  /** The ids of the monitors that are due, the longest overdue first. */
  dueMonitors(now: number): Promise<string[]>
  /** The oldest event first. */
  dueDeliveries(now: number): Promise<DeliveryRef[]>
  /** Undefined if there is no such monitor. */
  claim(id: string): Promise<Claim | 'busy' | undefined>
  /** Undefined if it is over, or being attempted. */
  claimDelivery(ref: DeliveryRef): Promise<DeliveryClaim | undefined>
  /** Logs an attempt that was never queued. */
  logAttempt(attempt: Attempt): Promise<void>
  /** False once this invocation has used so many operations that it should start no more work. */
  hasRoom(): boolean
}

/** Lists are newest first, within `RETENTION`. */
export interface HistoryStore {
  baseline(id: string): Promise<Baseline | undefined>
  checks(id: string): Promise<CheckRecord[]>
  events(id: string, limit: number): Promise<MonitorEvent[]>
  attempts(id: string): Promise<Attempt[]>
}

export interface CacheStore {
  cached(key: string): Promise<string | undefined>
  /** For 60 seconds or more. */
  cache(key: string, value: string, seconds: number): Promise<void>
}

/** A monitor with all that its next check reads. The baseline stays packed, and in base64. */
export interface MonitorCore {
  settings: Monitor
  state: CheckState
  checks: CheckRecord[]
  baseline: { revision: number; gzip: string }
}

/** What a monitor has told its webhooks, and has yet to. */
export interface MonitorPast {
  deliveries: Delivery[]
  events: MonitorEvent[]
  attempts: Attempt[]
}

/** What export and import need beyond the rest of the store. */
export interface Archive {
  /** The first ids after that one, in ascending order. */
  ids(after: string, limit: number): Promise<string[]>
  core(id: string): Promise<MonitorCore | undefined>
  eventIds(id: string): Promise<string[]>
  /** Those of these events, `EVENTS_AT_ONCE` at most, that are still there. */
  events(id: string, eventIds: string[]): Promise<MonitorEvent[]>
  /** A monitor's pending deliveries. */
  pending(id: string): Promise<DeliveryRef[]>
  delivery(ref: DeliveryRef): Promise<Delivery | undefined>
  /** For a monitor that is not there. It brings back a deleted one. */
  restoreCore(core: MonitorCore): Promise<void>
  /** Adds what is not there yet, within `RETENTION`. It may come before the core. */
  restorePast(id: string, past: MonitorPast): Promise<void>
}

export type Tally<Name extends string> = Partial<Record<Name, number>>

/** The instance in numbers. */
export interface StoreStats {
  /** By the state of the last check. */
  monitors: Tally<State | 'unchecked' | 'paused'>
  dueChecks: number
  /** The earliest due time that has passed, of the monitors that have been checked before. */
  overdueSince: number | undefined
  /** How late the last scheduled check began, where the store keeps that. It includes the wait in a queue. */
  lastCheckLagMs?: number
  pendingDeliveries: number
  /** Every check so far, by the state that it found. */
  checks: Tally<State>
  /** Every attempt so far or, where the store cannot keep a count, those in its log. */
  attempts: { of: 'all' | 'log'; tally: Tally<Attempt['status']> }
}

export interface OperatorStore {
  readonly archive: Archive
  stats(now: number): Promise<StoreStats>
}

/** All state. One is opened for each invocation, and any method may throw a `StoreError`. */
export type Store = MonitorStore & WorkStore & HistoryStore & CacheStore & OperatorStore
