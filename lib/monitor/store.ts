import type { State } from '../model/report.ts'
import type { Listing, SettingsRow } from './fleet/records.ts'
import type { GrantRecord, GrantRecords } from './grant/records.ts'
import type { Condition } from './health.ts'
import type { Approval, HistoryWrite, LongHistory, StoredDay } from './history/records.ts'
import type { Baseline, CheckRecord, CheckState, Monitor, MonitorEvent } from './records.ts'
import type { DueQueue } from './stores/due-queue.ts'
import type { Attempt, Delivery, DeliveryRef, QueuedDelivery } from './webhooks/delivery-records.ts'
import type { WebhookFault } from './webhooks/records.ts'

/** How much of a monitor's past is kept. */
export const RETENTION = { checks: 500, events: 100, attempts: 100, attemptDays: 30 } as const

/** The events to read in one request. More of the largest would not fit an answer from Upstash, which is 10 MB at most. */
export const EVENTS_AT_ONCE = 10

/** How long a claim lasts if its holder dies. A check is given less time than this. */
export const LEASE_MS = 180_000

/** The store did not answer, or holds a record that this release cannot read. Never a server's fault. */
export class StoreError extends Error {
  override name = 'StoreError'
}

/** The store's plan allows no more operations of some kind until 00:00 UTC. */
export class QuotaError extends StoreError {}

export interface StoredMonitor {
  monitor: Monitor
  /** Undefined while a store that is eventually consistent has yet to show it. */
  state: CheckState | undefined
  /** Absent when no webhook is disabled or failing, and in a claim. */
  webhookFaults?: WebhookFault[]
}

/** The records that one check writes. */
export interface Commit {
  state: CheckState
  /** Absent when the check did not count. */
  check?: CheckRecord
  /** Absent when the baseline is unchanged. */
  baseline?: Baseline
  /** Present when a day is over, or the server has left a version. */
  history?: HistoryWrite
  /** Present when the check leaves the monitor steady. Any other write ends that. */
  steady?: Steady
  events: MonitorEvent[]
  deliveries: Delivery[]
}

/** What a store keeps beside a steady monitor, so that its next check need not read the baseline. */
export interface Steady {
  /** Of the read that changed nothing. */
  digest: string
  /** The `rulesStamp()` of the release that judged it. */
  rules: string
  /** The tools that a routine check calls. */
  tools?: string[]
  /** The settings that a read and the schedule depend on, without their defaults. */
  settings: Partial<Monitor>
}

/** The outcome of a check that read the same as the last. */
export type SteadyCommit = Required<Pick<Commit, 'state' | 'check'>> & Pick<Commit, 'history'>

/** Is given the bytes of a baseline's JSON, which is unpacked once it resolves. */
export type MakeRoom = (bytes: number) => Promise<void>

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

/** The right to check a steady monitor, with no more than a read of the server needs. */
export interface SteadyClaim {
  /** Made from `steady.settings`, so it has no name, token or webhooks. */
  monitor: Monitor
  state: CheckState
  steady: Steady
  /** Reads the rest, under the same lease. Undefined if the monitor has been deleted. */
  open(makeRoom?: MakeRoom): Promise<(Claim & { wasEdited: boolean }) | undefined>
  /** As a claim's `commit`, but it waits for some seconds, or for `flush`, to be stored along with others. */
  commit(outcome: SteadyCommit): Promise<boolean>
  /** Always called, last. */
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

export type PageQuery = { cursor?: string; limit: number }
export type PageOfMonitors = { monitors: StoredMonitor[]; nextCursor?: string }

export interface MonitorStore {
  /** The most monitors that it can carry, which is the default of `MAX_MONITORS`. */
  readonly capacity: number
  readonly grants: GrantRecords
  create(monitor: Monitor, first: Commit): Promise<void>
  /** Replaces the settings. The due time follows, as `dueAt()` gives it. */
  update(monitor: Monitor): Promise<void>
  /** Deletes a monitor for good: no late write brings it back. */
  remove(id: string): Promise<void>
  load(id: string): Promise<StoredMonitor | undefined>
  loadMany(ids: string[]): Promise<(StoredMonitor | undefined)[]>
  /** Every monitor in brief, in no order. It comes from an index, and may lag behind the records. */
  listings(now: number): Promise<Listing[]>
  /** These monitors' rows in that index. */
  settingsRows(ids: string[]): Promise<(SettingsRow | undefined)[]>
  list(page: PageQuery): Promise<PageOfMonitors>
  count(): Promise<number>
  idOfKey(key: string): Promise<string | undefined>
}

export interface WorkStore {
  readonly dueQueue: DueQueue
  /** When this store has the monitor's next check due. */
  dueAt(stored: StoredMonitor): number
  /** The ids of the monitors that are due, the longest overdue first. */
  dueMonitors(now: number): Promise<string[]>
  /** The deliveries that are due, the oldest event first. */
  dueDeliveries(now: number): Promise<QueuedDelivery[]>
  /** Undefined if there is no such monitor. */
  claim(id: string, makeRoom?: MakeRoom): Promise<Claim | 'busy' | undefined>
  /** As `claim`, but a store that keeps track of steady monitors reads less of one. */
  claimBriefly?(id: string, makeRoom?: MakeRoom): Promise<SteadyClaim | Claim | 'busy' | undefined>
  /** Sends the commits of steady claims that are waiting. */
  flush?(): void
  /** Undefined if the delivery is over, or is being attempted. */
  claimDelivery(ref: DeliveryRef): Promise<DeliveryClaim | undefined>
  /** Logs an attempt that was never queued. */
  logAttempt(attempt: Attempt): Promise<void>
  /** Stores a webhook's fault or, without one, forgets it. */
  setWebhookFault(monitorId: string, webhookId: string, fault: WebhookFault | undefined): Promise<void>
  /** False once this invocation has used so many operations that it should start no more work. */
  hasRoom(): boolean
}

/** Lists are newest first, within `RETENTION`. */
export interface HistoryStore {
  readonly history: LongHistory
  baseline(id: string): Promise<Baseline | undefined>
  checks(id: string): Promise<CheckRecord[]>
  events(id: string, limit: number): Promise<MonitorEvent[]>
  attempts(id: string): Promise<Attempt[]>
}

export interface CacheStore {
  cached(key: string): Promise<string | undefined>
  /** Keeps a value for `seconds`, which must be 60 or more. */
  cache(key: string, value: string, seconds: number): Promise<void>
  /** As `cache`, unless the key has a value already. Gives the value that it has then. */
  cacheFirst(key: string, value: string, seconds: number): Promise<string>
}

/** A monitor with all that its next check reads. The baseline stays packed, and in base64. */
export interface MonitorCore {
  settings: Monitor
  state: CheckState
  checks: CheckRecord[]
  baseline: { revision: number; gzip: string }
  /** Export and import move it themselves, through `grants`. */
  grant?: GrantRecord
  /** Absent when there is none, as are the next two. */
  webhookFaults?: WebhookFault[]
  days?: StoredDay[]
  approvals?: Approval[]
}

/** A monitor's events, with their pending deliveries and logged attempts. */
export interface MonitorPast {
  deliveries: Delivery[]
  events: MonitorEvent[]
  attempts: Attempt[]
}

/** The methods that only export and import need. */
export interface Archive {
  /** The first `limit` ids that follow `after`, in ascending order. */
  ids(after: string, limit: number): Promise<string[]>
  core(id: string): Promise<MonitorCore | undefined>
  eventIds(id: string): Promise<string[]>
  /** The events of these ids that are still stored. On Redis, ask for `EVENTS_AT_ONCE` at most. */
  events(id: string, eventIds: string[]): Promise<MonitorEvent[]>
  /** A monitor's pending deliveries. */
  pending(id: string): Promise<DeliveryRef[]>
  delivery(ref: DeliveryRef): Promise<Delivery | undefined>
  /** Stores a monitor that is not there, even one that was deleted. */
  restoreCore(core: MonitorCore): Promise<void>
  /** Adds the records that are not stored yet, within `RETENTION`. It may run before `restoreCore`. */
  restorePast(id: string, past: MonitorPast): Promise<void>
}

export type Counts<Name extends string> = Partial<Record<Name, number>>

export function addTo<Name extends string>(tally: Counts<Name>, name: Name, count = 1): void {
  tally[name] = (tally[name] ?? 0) + count
}

/** The figures that `/metrics` shows. */
export interface StoreStats {
  /** Monitors, by the state of their last check. */
  monitors: Counts<State | 'unchecked' | 'paused'>
  /** Monitors, by their health or the reason why they are degraded. */
  conditions: Counts<Condition>
  dueChecks: number
  /** The earliest due time that has passed, of the monitors that have been checked before. */
  overdueSince: number | undefined
  /** How late the last scheduled check began, where the store keeps that. It includes the wait in a queue. */
  lastCheckLagMs?: number
  pendingDeliveries: number
  /** Every check so far, by the state that it found. */
  checks: Counts<State>
  /** Every attempt so far or, where the store cannot keep a count, those in its log. */
  attempts: { of: 'all' | 'log'; tally: Counts<Attempt['status']> }
}

export interface OperatorStore {
  readonly archive: Archive
  stats(now: number): Promise<StoreStats>
}

/** The storage of all state. One is opened for each invocation, and any method may throw a `StoreError`. */
export type Store = MonitorStore & WorkStore & HistoryStore & CacheStore & OperatorStore
