import { chunks } from '../../../base/chunks.ts'
import { DAY_MS } from '../../../base/time.ts'
import { keyTaken, noRoom } from '../../errors.ts'
import type { Listing, SettingsRow } from '../../fleet/listing.ts'
import type { GrantRecords } from '../../grant/records.ts'
import type { Baseline, CheckRecord, CheckState, Monitor, MonitorEvent } from '../../records.ts'
import { spreadDueAt } from '../../schedule.ts'
import {
  type Archive,
  type Claim,
  type Commit,
  type DeliveryClaim,
  EVENTS_AT_ONCE,
  type MakeRoom,
  type PageOfMonitors,
  type PageQuery,
  RETENTION,
  type SteadyClaim,
  type Store,
  type StoredMonitor,
  type StoreStats,
} from '../../store.ts'
import type { Attempt, DeliveryRef, QueuedDelivery } from '../../webhooks/delivery-records.ts'
import type { WebhookFault } from '../../webhooks/records.ts'
import { parseRecord } from '../codec.ts'
import { type DueQueue, MAX_DUE } from '../due-queue.ts'
import { listPage } from '../paging.ts'
import { RedisArchive } from './archive.ts'
import { CheckClaims } from './check-claims.ts'
import type { RedisClient } from './client.ts'
import { claimDelivery } from './delivery-claim.ts'
import { logAttempt, setFault } from './delivery-scripts.ts'
import { redisDueQueue } from './due-queue.ts'
import { redisGrants } from './grants.ts'
import { RedisHistory } from './history.ts'
import { cacheKey, monitorKeys, SHARED_KEYS } from './keys.ts'
import { shortId } from './lease.ts'
import { redisListings } from './listings.ts'
import { redisStats } from './metrics.ts'
import { baselineIn, loadedIn, type Value } from './record.ts'
import { eventArgs, jsonOf, outcomeArgs, scheduleArgs, settingsArgs } from './script-arguments.ts'
import * as scripts from './scripts.ts'

/** After this many failures in a row, an invocation leaves the rest of its work to the next. */
const FAILURES_TO_GIVE_UP = 5

export const REDIS_CAPACITY = 100_000

/** The store on Upstash Redis. Each write is one script, so it is stored whole or not at all. */
export class RedisStore implements Store {
  readonly capacity: number
  readonly dueAt = spreadDueAt
  readonly dueQueue: DueQueue
  readonly archive: Archive
  readonly history: RedisHistory
  readonly grants: GrantRecords
  readonly #client: RedisClient
  readonly #claims: CheckClaims
  readonly #now: () => number

  /** `capacity` is checked by the script that stores a monitor, so it holds when creations race. */
  constructor(client: RedisClient, now: () => number = () => Date.now(), capacity: number = REDIS_CAPACITY) {
    this.capacity = capacity
    this.grants = redisGrants(client, now)
    this.dueQueue = redisDueQueue(client)
    this.history = new RedisHistory(client)
    this.archive = new RedisArchive(client, this)
    this.#client = client
    this.#claims = new CheckClaims(client, this.history, now)
    this.#now = now
  }

  stats(now: number): Promise<StoreStats> {
    return redisStats(this.#client, now, (ids) => this.loadMany(ids))
  }

  hasRoom(): boolean {
    return this.#client.failuresInARow < FAILURES_TO_GIVE_UP
  }

  async create(monitor: Monitor, first: Commit): Promise<void> {
    const args = {
      ...scheduleArgs({ monitor, state: first.state }, undefined, this.#now()),
      ...(await settingsArgs(monitor)),
      ...(await outcomeArgs(first, '')),
      maxMonitors: this.capacity,
    }
    const answer = await scripts.create(this.#client, monitor.id, args, eventArgs(first))
    if (answer === 'key-taken') throw keyTaken()
    if (answer === 'full') throw noRoom(this.capacity)
  }

  async update(monitor: Monitor): Promise<void> {
    const [text, stamp] = await this.#client.command<Value[]>('HMGET', monitorKeys(monitor.id).record, 'state', 'stamp')
    const state = text ? parseRecord<CheckState>(text) : undefined
    const args = { ...scheduleArgs({ monitor, state }, stamp, this.#now()), ...(await settingsArgs(monitor)) }
    if ((await scripts.update(this.#client, monitor.id, args)) === 'key-taken') throw keyTaken()
  }

  async remove(id: string): Promise<void> {
    await scripts.remove(this.#client, id, { stamp: shortId() })
  }

  async load(id: string): Promise<StoredMonitor | undefined> {
    return loadedIn(await this.#client.command<Value[]>('HMGET', monitorKeys(id).record, 'monitor', 'state', 'faults'))
  }

  list(page: PageQuery): Promise<PageOfMonitors> {
    return listPage(this.archive, page, (ids) => this.loadMany(ids))
  }

  async loadMany(ids: string[]): Promise<(StoredMonitor | undefined)[]> {
    const keys = ids.map((id) => monitorKeys(id).record)
    return (await this.#client.script<Value[][]>(scripts.LOAD_MANY, keys)).map(loadedIn)
  }

  listings(now: number): Promise<Listing[]> {
    return redisListings(this.#client, this, now)
  }

  async settingsRows(ids: string[]): Promise<(SettingsRow | undefined)[]> {
    const texts = await this.#client.command<Value[]>('HMGET', SHARED_KEYS.listings, ...ids)
    return texts.map((text) => (text ? JSON.parse(text) : undefined))
  }

  count(): Promise<number> {
    return this.#client.command('ZCARD', SHARED_KEYS.ids)
  }

  async idOfKey(key: string): Promise<string | undefined> {
    return (await this.#client.command<Value>('HGET', SHARED_KEYS.idsByKey, key)) ?? undefined
  }

  async dueMonitors(now: number): Promise<string[]> {
    return (await this.dueQueue.checks({ now, limit: MAX_DUE, hold: false })).map(({ id }) => id)
  }

  async dueDeliveries(now: number): Promise<QueuedDelivery[]> {
    return (await this.dueQueue.deliveries({ now, limit: MAX_DUE, hold: false })).map(({ ref }) => ref)
  }

  claim(id: string, makeRoom?: MakeRoom): Promise<Claim | 'busy' | undefined> {
    return this.#claims.claim(id, makeRoom)
  }

  claimBriefly(id: string, makeRoom?: MakeRoom): Promise<SteadyClaim | Claim | 'busy' | undefined> {
    return this.#claims.claimBriefly(id, makeRoom)
  }

  flush(): void {
    this.#claims.flush()
  }

  claimDelivery(ref: DeliveryRef): Promise<DeliveryClaim | undefined> {
    return claimDelivery(this.#client, ref, this.#now)
  }

  async logAttempt(attempt: Attempt): Promise<void> {
    await logAttempt(this.#client, attempt.monitorId, { attempt: JSON.stringify(attempt) })
  }

  async setWebhookFault(id: string, webhookId: string, fault: WebhookFault | undefined): Promise<void> {
    await setFault(this.#client, id, { webhookId, fault: jsonOf(fault) })
  }

  async attempts(id: string): Promise<Attempt[]> {
    const texts = await this.#client.command<string[]>('LRANGE', monitorKeys(id).attempts, 0, RETENTION.attempts - 1)
    const oldest = this.#now() - RETENTION.attemptDays * DAY_MS
    return texts.map((text) => parseRecord<Attempt>(text)).filter(({ at }) => Date.parse(at) >= oldest)
  }

  async baseline(id: string): Promise<Baseline | undefined> {
    return baselineIn(await this.#client.command<Value>('HGET', monitorKeys(id).record, 'baseline'))
  }

  async checks(id: string): Promise<CheckRecord[]> {
    const [recent, older] = (await scripts.readChecks(this.#client, id, {})) as [string, string[]]
    const texts = [...recent.split('\n').filter(Boolean).reverse(), ...older].slice(0, RETENTION.checks)
    return texts.map((text) => JSON.parse(text) as CheckRecord)
  }

  async events(id: string, limit: number): Promise<MonitorEvent[]> {
    const newest = (await this.archive.eventIds(id)).slice(0, limit)
    return (await Promise.all(chunks(newest, EVENTS_AT_ONCE).map((some) => this.archive.events(id, some)))).flat()
  }

  async cached(key: string): Promise<string | undefined> {
    return (await this.#client.command<Value>('GET', cacheKey(key))) ?? undefined
  }

  async cacheFirst(key: string, value: string, seconds: number): Promise<string> {
    await this.#client.command('SET', cacheKey(key), value, 'EX', seconds, 'NX')
    return (await this.cached(key)) ?? value
  }

  async cache(key: string, value: string, seconds: number): Promise<void> {
    await this.#client.command('SET', cacheKey(key), value, 'EX', seconds)
  }
}
