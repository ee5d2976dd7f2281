import { sha256Hex, utf8 } from '../../base/bytes.ts'
import { packText, unpackText } from '../../base/gzip.ts'
import { MIB } from '../../base/limits.ts'
import { DAY_SECONDS } from '../../base/time.ts'
import { shareable } from '../../format/shareable.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import type { Report } from '../../model/report.ts'
import { Refusal } from '../errors.ts'
import { FORMAT_VERSION } from '../records.ts'
import type { Service } from '../service.ts'
import { parseRecord } from '../stores/codec.ts'
import { SHARE_LIMITS } from './limits.ts'
import { isReceiptFor } from './receipt.ts'

/** The shortest life that a store gives to a value. */
const MIN_CACHE_SECONDS = 60
const ID = /^[0-9a-f]{32}$/

/** The stored record. It is kept as packed text among the store's expiring values. */
export interface SharedReport {
  formatVersion: typeof FORMAT_VERSION
  sharedAt: string
  expiresAt: string
  report: Report
}

export interface Sharing {
  /** The instance's `ENCRYPTION_KEY`. */
  key: Uint8Array<ArrayBuffer>
  /** The most that all callers together may store in one UTC day. */
  mibPerDay: number
}

type Storage = Pick<Service, 'store' | 'now'>

const keyOf = (id: string): string => `report:${id}`

/** One report has one id, so sharing it again stores no second copy. The id does not give the receipt away. */
export async function idOfReceipt(receipt: string): Promise<string> {
  return (await sha256Hex(receipt)).slice(0, 32)
}

function refuseAsTooLarge(limit: string): never {
  const message = `The report is larger than the limit of ${limit} for sharing. Download it, and pass on the file.`
  return refuse(ARGUMENT_RULES.pastLimit, 'report', message)
}

async function ownReport(key: Sharing['key'], given: unknown, receipt: string, now: number): Promise<Report> {
  const json = JSON.stringify(given)
  if (utf8(json).length > SHARE_LIMITS.jsonBytes) refuseAsTooLarge(`${SHARE_LIMITS.jsonBytes / MIB} MiB`)
  if (!(await isReceiptFor(key, json, receipt))) {
    const message =
      'This instance shares only a report that it made, unchanged. Validate the server here, and share that.'
    refuse(ARGUMENT_RULES.invalid, 'receipt', message)
  }
  const report = given as Report
  if (now - Date.parse(report.entries.timestamp) > SHARE_LIMITS.receiptDays * DAY_SECONDS * 1000) {
    const message = `The report is more than ${SHARE_LIMITS.receiptDays} days old. Validate the server again, and share that.`
    refuse(ARGUMENT_RULES.invalid, 'receipt', message)
  }
  return report
}

/** Keeps strangers from filling the store that the monitors need. Shares at the same moment may be counted as one. */
async function takeRoom({ store, now }: Storage, bytes: number, mibPerDay: number): Promise<void> {
  const key = `report-bytes:${new Date(now()).toISOString().slice(0, 10)}`
  const total = Number((await store.cached(key)) ?? 0) + bytes
  if (total > mibPerDay * MIB) {
    const limit = `${mibPerDay} MiB of shared reports a day (MAX_SHARED_MIB_PER_DAY)`
    throw new Refusal('conflict', `This instance has reached its limit of ${limit}. Try again after 00:00 UTC.`)
  }
  await store.cache(key, String(total), DAY_SECONDS)
}

/** Stores a report that this instance made, masked for other people. */
export async function shareReport(
  storage: Storage,
  { key, mibPerDay }: Sharing,
  { report, receipt }: { report: unknown; receipt: string },
): Promise<{ id: string; expiresAt: string }> {
  const [now, seconds] = [storage.now(), SHARE_LIMITS.days * DAY_SECONDS]
  const record: SharedReport = {
    formatVersion: FORMAT_VERSION,
    sharedAt: new Date(now).toISOString(),
    expiresAt: new Date(now + seconds * 1000).toISOString(),
    report: shareable(await ownReport(key, report, receipt, now)),
  }
  const packed = await packText(JSON.stringify(record))
  if (packed.length > SHARE_LIMITS.storedBytes) refuseAsTooLarge(`${SHARE_LIMITS.storedBytes / MIB} MiB, compressed,`)
  await takeRoom(storage, packed.length, mibPerDay)
  const id = await idOfReceipt(receipt)
  await storage.store.cache(keyOf(id), packed, seconds)
  return { id, expiresAt: record.expiresAt }
}

/** Undefined if there is no such report, or no longer. */
export async function readSharedReport({ store, now }: Storage, id: string): Promise<SharedReport | undefined> {
  const packed = ID.test(id) && (await store.cached(keyOf(id)))
  const record = packed ? parseRecord<SharedReport>(await unpackText(packed)) : undefined
  // A store may show a value for a little while after its time.
  return record && Date.parse(record.expiresAt) > now() ? record : undefined
}

/** Replaces the record with an empty value, which soon expires. */
export async function deleteSharedReport({ store }: Storage, id: string): Promise<void> {
  if (ID.test(id)) await store.cache(keyOf(id), '', MIN_CACHE_SECONDS)
}
