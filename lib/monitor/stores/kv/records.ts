import { utf8 } from '../../../base/bytes.ts'
import { DAY_SECONDS } from '../../../base/time.ts'
import type { State } from '../../../model/report.ts'
import { type SettingsRow, type StatusRow, settingsRow, statusRow } from '../../fleet/listing.ts'
import type { StoredDay } from '../../history/records.ts'
import { type CheckRecord, type CheckState, FORMAT_VERSION, type Monitor, type MonitorEvent } from '../../records.ts'
import { type Progress, progressOf, type Schedule, scheduleOf } from '../../schedule.ts'
import { type Counts, RETENTION } from '../../store.ts'
import type { Attempt, Delivery, DeliveryRef } from '../../webhooks/delivery-records.ts'
import type { WebhookFault } from '../../webhooks/records.ts'
import { deliveryName, deliveryRefIn } from '../codec.ts'
import type { KvClient, Listed } from './client.ts'

// How each record is laid out on KV. Its metadata holds what a list must show without a read.

const END_OF_TIME = 1e14
const MAX_METADATA_BYTES = 1024

/** `tally` counts every check so far, by the state that it found. */
export type StateRecord = CheckState & { history: CheckRecord[]; tally?: Counts<State>; days?: StoredDay[] }
export type StateMetadata = Progress & Pick<StateRecord, 'tally'> & Partial<StatusRow> & { state?: State | null }
/** `isLong` marks settings whose row does not fit. */
export type MonitorMetadata = SettingsRow | (Schedule & Pick<Monitor, 'key'> & { isLong?: true })

export type DeliveryMetadata = Pick<Delivery, 'dueAt' | 'route'> & { at: number; attempts?: number }

export function idIn({ name }: Listed<unknown>): string {
  return name.split(':')[1] as string
}

export function outboxKey(ref: DeliveryRef): string {
  return `outbox:${deliveryName(ref)}`
}

export function refIn({ name }: Listed<unknown>): DeliveryRef {
  return deliveryRefIn(name.slice('outbox:'.length))
}

export function eventKey(id: string, eventId: string): string {
  return `event:${id}:${eventId}`
}

export function fitsMetadata(row: object): boolean {
  return utf8(JSON.stringify(row)).length <= MAX_METADATA_BYTES
}

export function putMonitor(kv: KvClient, monitor: Monitor): Promise<void> {
  const row = settingsRow(monitor)
  const metadata: MonitorMetadata = fitsMetadata(row) ? row : { ...scheduleOf(monitor), key: monitor.key, isLong: true }
  return kv.put(`monitor:${monitor.id}`, JSON.stringify(monitor), { metadata })
}

export function putState(kv: KvClient, id: string, record: StateRecord): Promise<void> {
  const { status, tally } = record
  const metadata: StateMetadata = { ...progressOf(record), ...statusRow(record), state: status.state, tally }
  return kv.put(`state:${id}`, JSON.stringify(record), { metadata })
}

export function putBaseline(kv: KvClient, id: string, revision: number, packed: ArrayBuffer): Promise<void> {
  return kv.put(`baseline:${id}:${revision % 2}`, packed, { metadata: { revision } })
}

export async function newestBaseline(
  kv: KvClient,
  id: string,
): Promise<{ value: ArrayBuffer; metadata: { revision: number } } | undefined> {
  const slots = await Promise.all([0, 1].map((slot) => kv.bytes<{ revision: number }>(`baseline:${id}:${slot}`)))
  return slots.filter((slot) => slot !== undefined).sort((a, b) => b.metadata.revision - a.metadata.revision)[0]
}

export function putEvent(kv: KvClient, id: string, event: MonitorEvent): Promise<void> {
  return kv.put(eventKey(id, event.id), JSON.stringify(event), { metadata: { at: Date.parse(event.timestamp) } })
}

/** The keys of a monitor's events, newest first. */
export async function eventKeys(kv: KvClient, id: string): Promise<string[]> {
  const keys = await kv.keys<{ at: number }>(`event:${id}:`)
  return keys.sort((a, b) => b.metadata.at - a.metadata.at).map(({ name }) => name)
}

export async function trimEvents(kv: KvClient, id: string): Promise<void> {
  const surplus = (await eventKeys(kv, id)).slice(RETENTION.events)
  await Promise.all(surplus.map((key) => kv.delete(key)))
}

export function putDelivery(kv: KvClient, delivery: Delivery): Promise<void> {
  const { route, attempts, sendingUntil = 0 } = delivery
  // No lease on KV keeps a tick from repeating the first attempt or the first retry while a request is making it.
  const dueAt = attempts <= 1 ? Math.max(delivery.dueAt, sendingUntil) : delivery.dueAt
  const metadata: DeliveryMetadata = { dueAt, at: Date.parse(delivery.event.timestamp), route, attempts }
  return kv.put(outboxKey(delivery), JSON.stringify(delivery), { metadata })
}

export async function readFaults(kv: KvClient, id: string): Promise<WebhookFault[] | undefined> {
  return (await kv.record<{ formatVersion: number; faults: WebhookFault[] }>(`faults:${id}`))?.faults
}

export function putFaults(kv: KvClient, id: string, faults: WebhookFault[]): Promise<void> {
  if (faults.length === 0) return kv.delete(`faults:${id}`)
  return kv.put(`faults:${id}`, JSON.stringify({ formatVersion: FORMAT_VERSION, faults }))
}

/** An attempt's key counts time down, so that a list starts with the newest. */
export function attemptKey({ monitorId, webhookId, eventId, at }: Attempt): string {
  return `attempt:${monitorId}:${END_OF_TIME - Date.parse(at)}:${webhookId}:${eventId}`
}

/** The attempt is its key's metadata too. */
export function putAttempt(kv: KvClient, attempt: Attempt): Promise<void> {
  const options = { metadata: attempt, expirationTtl: RETENTION.attemptDays * DAY_SECONDS }
  return kv.put(attemptKey(attempt), JSON.stringify(attempt), options)
}
