import { fromBase64, toBase64 } from '../../../base/bytes.ts'
import type { Monitor, MonitorEvent } from '../../records.ts'
import { type Archive, type MonitorCore, type MonitorPast, RETENTION, StoreError } from '../../store.ts'
import type { Delivery, DeliveryRef } from '../../webhooks/delivery-records.ts'
import type { KvClient } from './client.ts'
import {
  attemptKey,
  eventKey,
  eventKeys,
  idIn,
  newestBaseline,
  outboxKey,
  putAttempt,
  putBaseline,
  putDelivery,
  putEvent,
  putFaults,
  putMonitor,
  putState,
  readFaults,
  refIn,
  type StateMetadata,
  type StateRecord,
  trimEvents,
} from './records.ts'

export class KvArchive implements Archive {
  readonly #kv: KvClient

  constructor(kv: KvClient) {
    this.#kv = kv
  }

  async ids(after: string, limit: number): Promise<string[]> {
    const ids = (await this.#kv.keys('monitor:')).map(idIn)
    return ids.filter((id) => id > after).slice(0, limit)
  }

  /** Reads in the reverse order of writing, so that the state is never newer than the baseline or the settings. */
  async core(id: string): Promise<MonitorCore | undefined> {
    const record = await this.#kv.record<StateRecord>(`state:${id}`)
    const baseline = await newestBaseline(this.#kv, id)
    const [settings, tombstone] = await Promise.all([
      this.#kv.record<Monitor>(`monitor:${id}`),
      this.#kv.text(`deleted:${id}`),
    ])
    if (!settings || tombstone !== undefined) return undefined
    if (!record || !baseline || record.targetVersion > settings.targetVersion) {
      throw new StoreError(`Workers KV does not show all of ${id} yet. Try again in a minute.`)
    }
    const webhookFaults = await readFaults(this.#kv, id)
    const { history, days, tally: _, ...state } = record
    const { revision } = baseline.metadata
    return {
      settings,
      // A check waits for the revision that its state names, and the next store will never show a later one.
      state: { ...state, revision: Math.min(state.revision, revision) },
      checks: history,
      ...(days && { days }),
      ...(webhookFaults && { webhookFaults }),
      baseline: { revision, gzip: toBase64(new Uint8Array(baseline.value)) },
    }
  }

  async eventIds(id: string): Promise<string[]> {
    return (await eventKeys(this.#kv, id)).map((key) => key.split(':')[2] as string)
  }

  async events(id: string, eventIds: string[]): Promise<MonitorEvent[]> {
    const events = await Promise.all(eventIds.map((one) => this.#kv.record<MonitorEvent>(eventKey(id, one))))
    return events.filter((event) => event !== undefined)
  }

  async pending(id: string): Promise<DeliveryRef[]> {
    return (await this.#kv.keys(`outbox:${id}:`)).map(refIn)
  }

  delivery(ref: DeliveryRef): Promise<Delivery | undefined> {
    return this.#kv.record<Delivery>(outboxKey(ref))
  }

  /** The monitor shows only after the last write, so an import that breaks off can be repeated. */
  async restoreCore({ settings, state, checks, days, baseline, webhookFaults }: MonitorCore): Promise<void> {
    const { id } = settings
    const tombstone = await this.#kv.bytes<StateMetadata | null>(`deleted:${id}`)
    // A check that ended after the deletion may have left a later revision.
    if (tombstone) await this.#kv.delete(`baseline:${id}:${(baseline.revision + 1) % 2}`)
    await putBaseline(this.#kv, id, baseline.revision, (fromBase64(baseline.gzip) as Uint8Array<ArrayBuffer>).buffer)
    await putState(this.#kv, id, { ...state, history: checks, days, tally: tombstone?.metadata?.tally })
    if (webhookFaults) await putFaults(this.#kv, id, webhookFaults)
    if (tombstone) await this.#kv.delete(`deleted:${id}`)
    await putMonitor(this.#kv, settings)
  }

  async restorePast(id: string, { deliveries, events, attempts }: MonitorPast): Promise<void> {
    const kv = this.#kv
    const absent = async <Item>(kind: string, items: Item[], keyOf: (item: Item) => string): Promise<Item[]> => {
      if (items.length === 0) return []
      const listed = await kv.keys(`${kind}:${id}:`, kind === 'attempt' ? RETENTION.attempts : undefined)
      const present = new Set(listed.map(({ name }) => name))
      return items.filter((item) => !present.has(keyOf(item)))
    }
    await Promise.all((await absent('outbox', deliveries, outboxKey)).map((one) => putDelivery(kv, one)))
    await Promise.all((await absent('attempt', attempts, attemptKey)).map((one) => putAttempt(kv, one)))
    const added = await absent('event', events, (event) => eventKey(id, event.id))
    await Promise.all(added.map((event) => putEvent(kv, id, event)))
    if (added.length > 0) await trimEvents(kv, id)
  }
}
