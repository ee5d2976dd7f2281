import { gunzip, gzip } from '../../base/gzip.ts'
import { LIMITS, MIB } from '../../base/limits.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { type Baseline, FORMAT_VERSION } from '../records.ts'
import { type MakeRoom, StoreError } from '../store.ts'
import type { DeliveryRef } from '../webhooks/delivery-records.ts'

/** A record of a later release is refused, since misreading it could raise false alarms. */
export function parseRecord<Stored extends { formatVersion: number }>(text: string): Stored {
  const record = JSON.parse(text) as Stored
  if (record.formatVersion === FORMAT_VERSION) return record
  throw new StoreError(`A stored record has format version ${record.formatVersion}, which this release cannot read.`)
}

/** The name of a delivery in both stores. */
export function deliveryName({ monitorId, webhookId, eventId }: DeliveryRef): string {
  return `${monitorId}:${webhookId}:${eventId}`
}

export function deliveryRefIn(name: string): DeliveryRef {
  const [monitorId = '', webhookId = '', eventId = ''] = name.split(':')
  return { monitorId, webhookId, eventId }
}

export async function packBaseline(baseline: Baseline): Promise<ArrayBuffer> {
  const packed = await gzip(JSON.stringify(baseline))
  if (packed.byteLength <= LIMITS.storedSnapshotBytes) return packed
  const limit = `${LIMITS.storedSnapshotBytes / MIB} MiB`
  return refuse(ARGUMENT_RULES.pastLimit, 'endpoint', `Compressed, the snapshot is larger than the limit of ${limit}.`)
}

export async function unpackBaseline(packed: ArrayBuffer, makeRoom?: MakeRoom): Promise<Baseline> {
  // Gzip ends with the size of its content.
  await makeRoom?.(new DataView(packed).getUint32(packed.byteLength - 4, true))
  return parseRecord(await gunzip(packed))
}
