import { createLimiter } from '../../../client/http/limiter.ts'
import type { Listing, SettingsRow } from '../../fleet/listing.ts'
import type { GrantRecords } from '../../grant/records.ts'
import { keptDays } from '../../history/totals.ts'
import { type Baseline, type CheckRecord, FORMAT_VERSION, type Monitor, type MonitorEvent } from '../../records.ts'
import { dueAt, type Progress } from '../../schedule.ts'
import {
  type Archive,
  type Claim,
  type Commit,
  type DeliveryClaim,
  type MakeRoom,
  type PageOfMonitors,
  type PageQuery,
  RETENTION,
  type Store,
  type StoredMonitor,
  type StoreStats,
} from '../../store.ts'
import type { Attempt, Delivery, DeliveryRef, QueuedDelivery } from '../../webhooks/delivery-records.ts'
import type { WebhookFault } from '../../webhooks/records.ts'
import { packBaseline, unpackBaseline } from '../codec.ts'
import type { DueQueue } from '../due-queue.ts'
import { listPage } from '../paging.ts'
import { KvArchive } from './archive.ts'
import { cacheFirst } from './cache-first.ts'
import { KvClient, type KvNamespace } from './client.ts'
import { claimDelivery, dueDeliveries } from './deliveries.ts'
import { kvDueQueue } from './due-queue.ts'
import { grantKey, kvGrants } from './grants.ts'
import { approvalsKey, KvHistory } from './history.ts'
import { takeLocalLease } from './lease.ts'
import { kvListings, kvSettingsRows, rowKey } from './listings.ts'
import { kvStats } from './metrics.ts'
import {
  eventKey,
  idIn,
  type MonitorMetadata,
  newestBaseline,
  putAttempt,
  putBaseline,
  putDelivery,
  putEvent,
  putFaults,
  putMonitor,
  putState,
  readFaults,
  type StateMetadata,
  type StateRecord,
  trimEvents,
} from './records.ts'

/** An invocation has 1,000 KV operations. Past this many it starts no work, and keeps the rest for what has begun. */
const OPERATIONS_TO_START_WORK = 750
/** Attempts beyond these are left to expire when their monitor is deleted. */
const MAX_DELETES_OF_A_KIND = 200

type CheckLog = Pick<StateRecord, 'history' | 'tally' | 'days'>
const NO_CHECKS: CheckLog = { history: [] }

/**
 * The store on Workers KV, where any read may be a minute old and nothing is atomic. So what a stale check rewrites
 * (`state:`) is apart from what must never go back: the settings, the baseline, and each event and delivery.
 * A baseline takes turns between two keys, so that a stale check cannot write over the revision after its own.
 */
export class KvStore implements Store {
  /** At the default interval, 500 monitors are 100 checks a tick, of 7 operations each. */
  readonly capacity = 500
  readonly archive: Archive
  readonly history: KvHistory
  readonly grants: GrantRecords
  readonly dueQueue: DueQueue
  readonly #namespace: KvNamespace
  readonly #kv: KvClient
  /** A monitor's faults share a key, so this invocation rewrites them one at a time. */
  readonly #faultWrites = createLimiter(1)

  constructor(namespace: KvNamespace) {
    this.#namespace = namespace
    this.#kv = new KvClient(namespace)
    this.archive = new KvArchive(this.#kv)
    this.history = new KvHistory(this.#kv)
    this.grants = kvGrants(this.#kv, namespace)
    this.dueQueue = kvDueQueue(this, (id) => this.#loadForCheck(id), namespace)
  }

  dueAt({ monitor, state }: StoredMonitor): number {
    return dueAt(monitor, state)
  }

  stats(now: number): Promise<StoreStats> {
    return kvStats(this.#kv, now)
  }

  hasRoom(): boolean {
    return this.#kv.operations < OPERATIONS_TO_START_WORK
  }

  async create(monitor: Monitor, first: Commit): Promise<void> {
    await this.#write(monitor.id, first, NO_CHECKS)
    await this.update(monitor)
  }

  update(monitor: Monitor): Promise<void> {
    return putMonitor(this.#kv, monitor)
  }

  async remove(id: string): Promise<void> {
    const tally = (await this.#kv.bytes<StateMetadata | null>(`state:${id}`))?.metadata?.tally
    // The tombstone has its own key, which no late write of the settings replaces. It keeps the count of checks.
    await this.#kv.put(`deleted:${id}`, JSON.stringify({ formatVersion: FORMAT_VERSION }), { metadata: { tally } })
    await this.#purge(id)
  }

  async #purge(id: string): Promise<void> {
    const lists = await Promise.all(
      ['outbox', 'event', 'attempt', 'version'].map((kind) => this.#kv.keys(`${kind}:${id}:`, MAX_DELETES_OF_A_KIND)),
    )
    const keys = [
      `baseline:${id}:0`,
      `baseline:${id}:1`,
      `state:${id}`,
      `faults:${id}`,
      approvalsKey(id),
      rowKey(id),
      grantKey(id),
      ...lists.flat().map(({ name }) => name),
    ]
    await Promise.all(keys.map((key) => this.#kv.delete(key)))
    // The settings go last, so that the next claim finishes a purge that broke off.
    await this.#kv.delete(`monitor:${id}`)
  }

  async #isDeleted(id: string): Promise<boolean> {
    return (await this.#kv.text(`deleted:${id}`)) !== undefined
  }

  async #read(id: string): Promise<(StoredMonitor & CheckLog) | 'deleted' | undefined> {
    const [monitor, record, deleted] = await Promise.all([
      this.#kv.record<Monitor>(`monitor:${id}`),
      this.#kv.record<StateRecord>(`state:${id}`),
      this.#isDeleted(id),
    ])
    if (!monitor) return undefined
    if (deleted) return 'deleted'
    if (!record) return { monitor, state: undefined, ...NO_CHECKS }
    const { history, tally, days, ...state } = record
    return { monitor, state, history, tally, days }
  }

  async #loadForCheck(id: string): Promise<StoredMonitor | undefined> {
    const stored = await this.#read(id)
    return typeof stored === 'object' ? { monitor: stored.monitor, state: stored.state } : undefined
  }

  async load(id: string): Promise<StoredMonitor | undefined> {
    const stored = await this.#loadForCheck(id)
    if (!stored?.monitor.webhooks.length) return stored
    return { ...stored, webhookFaults: await readFaults(this.#kv, id) }
  }

  list(page: PageQuery): Promise<PageOfMonitors> {
    return listPage(this.archive, page, (ids) => this.loadMany(ids))
  }

  loadMany(ids: string[]): Promise<(StoredMonitor | undefined)[]> {
    return Promise.all(ids.map((id) => this.load(id)))
  }

  listings(now: number): Promise<Listing[]> {
    return kvListings(this.#kv, now)
  }

  settingsRows(ids: string[]): Promise<(SettingsRow | undefined)[]> {
    return kvSettingsRows(this.#kv, ids)
  }

  async count(): Promise<number> {
    return (await this.#kv.keys('monitor:')).length
  }

  async idOfKey(key: string): Promise<string | undefined> {
    for (const listed of await this.#kv.keys<MonitorMetadata>('monitor:')) {
      if (listed.metadata.key === key && !(await this.#isDeleted(idIn(listed)))) return idIn(listed)
    }
    return undefined
  }

  async dueMonitors(now: number): Promise<string[]> {
    const monitors = await this.#kv.keys<MonitorMetadata>('monitor:')
    const states = monitors.length > 0 ? await this.#kv.keys<Progress>('state:') : []
    const progress = new Map(states.map((listed) => [idIn(listed), listed.metadata]))
    return monitors
      .map((listed) => ({ id: idIn(listed), at: dueAt(listed.metadata, progress.get(idIn(listed))) }))
      .filter(({ at }) => at <= now)
      .sort((a, b) => a.at - b.at)
      .map(({ id }) => id)
  }

  async claim(id: string, makeRoom?: MakeRoom): Promise<Claim | 'busy' | undefined> {
    const endLease = takeLocalLease(this.#namespace, id)
    if (!endLease) return 'busy'
    let claim: Claim | undefined
    try {
      const [stored, baseline] = await Promise.all([this.#read(id), this.baseline(id, makeRoom)])
      if (stored === 'deleted') await this.#purge(id)
      if (typeof stored !== 'object') return undefined
      claim = {
        monitor: stored.monitor,
        state: stored.state,
        baseline,
        commit: async (outcome) => {
          if (await this.#isDeleted(id)) return false
          await this.#write(id, outcome, stored)
          return true
        },
        release: async () => endLease(),
      }
      return claim
    } finally {
      if (!claim) endLease()
    }
  }

  /** Writes events, baseline and state in that order, so that after a crash the next check repeats the same event ids. */
  async #write(id: string, outcome: Commit, { history, tally = {}, days }: CheckLog): Promise<void> {
    const { state, check, baseline, events, deliveries } = outcome
    const packed = baseline && (await packBaseline(baseline))
    for (const event of events) await this.#addEvent(id, event, deliveries)
    if (outcome.history) await this.history.writeVersions(id, outcome.history)
    if (baseline && packed) await putBaseline(this.#kv, id, baseline.revision, packed)
    await putState(this.#kv, id, {
      ...state,
      days: outcome.history?.days ? keptDays([...(days ?? []), ...outcome.history.days]) : days,
      history: (check ? [check, ...history] : history).slice(0, RETENTION.checks),
      tally: check ? { ...tally, [check.state]: (tally[check.state] ?? 0) + 1 } : tally,
    })
    if (events.length > 0) await trimEvents(this.#kv, id)
  }

  async #addEvent(id: string, event: MonitorEvent, deliveries: Delivery[]): Promise<void> {
    if ((await this.#kv.text(eventKey(id, event.id))) !== undefined) return
    await Promise.all(deliveries.filter(({ eventId }) => eventId === event.id).map((one) => putDelivery(this.#kv, one)))
    await putEvent(this.#kv, id, event)
  }

  dueDeliveries(now: number): Promise<QueuedDelivery[]> {
    return dueDeliveries(this.#kv, now)
  }

  claimDelivery(ref: DeliveryRef): Promise<DeliveryClaim | undefined> {
    return claimDelivery(this.#kv, this.#namespace, ref)
  }

  logAttempt(attempt: Attempt): Promise<void> {
    return putAttempt(this.#kv, attempt)
  }

  async setWebhookFault(id: string, webhookId: string, fault: WebhookFault | undefined): Promise<void> {
    const release = await this.#faultWrites.acquire()
    try {
      if (await this.#isDeleted(id)) return
      const others = (await readFaults(this.#kv, id))?.filter((one) => one.webhookId !== webhookId) ?? []
      await putFaults(this.#kv, id, fault ? [...others, fault] : others)
    } finally {
      release?.()
    }
  }

  async attempts(id: string): Promise<Attempt[]> {
    return (await this.#kv.keys<Attempt>(`attempt:${id}:`, RETENTION.attempts)).map(({ metadata }) => metadata)
  }

  async baseline(id: string, makeRoom?: MakeRoom): Promise<Baseline | undefined> {
    const newest = await newestBaseline(this.#kv, id)
    return newest && unpackBaseline(newest.value, makeRoom)
  }

  async checks(id: string): Promise<CheckRecord[]> {
    return (await this.#kv.record<StateRecord>(`state:${id}`))?.history ?? []
  }

  async events(id: string, limit: number): Promise<MonitorEvent[]> {
    return this.archive.events(id, (await this.archive.eventIds(id)).slice(0, limit))
  }

  async cached(key: string): Promise<string | undefined> {
    return (await this.#kv.record<{ formatVersion: number; value: string }>(`cache:${key}`))?.value
  }

  cacheFirst(key: string, value: string, seconds: number): Promise<string> {
    return cacheFirst(this, this.#namespace, key, value, seconds)
  }

  cache(key: string, value: string, seconds: number): Promise<void> {
    const record = JSON.stringify({ formatVersion: FORMAT_VERSION, value })
    return this.#kv.put(`cache:${key}`, record, { expirationTtl: seconds })
  }
}
