import * as z from 'zod'
import { sha256Hex } from '../../base/bytes.ts'
import { LIMITS, MIB } from '../../base/limits.ts'
import { canonical } from '../../compare/values.ts'
import type { GrantRecord } from '../grant/records.ts'
import type { Approval, StoredDay } from '../history/records.ts'
import { CheckSchema, FORMAT_VERSION, MONITOR_ID } from '../records.ts'
import type { MonitorCore } from '../store.ts'
import { AttemptSchema } from '../webhooks/delivery-records.ts'
import { WebhookFaultSchema } from '../webhooks/records.ts'

/** The checksum vouches for a record, so it passes whole: a later release may have added a field to it. */
function storedRecord<Stored>(description: string): z.ZodType<Stored> {
  return z
    .looseObject({ formatVersion: z.literal(FORMAT_VERSION) })
    .describe(description) as z.ZodType as z.ZodType<Stored>
}

/**
 * One monitor, or as much of it as fits the page. Events and deliveries are JSON text, since what a server declared
 * may be nested as deep as a whole body is allowed to be.
 */
const EntrySchema = z
  .object({
    id: z.string().regex(MONITOR_ID),
    core: z
      .object({
        settings: storedRecord<MonitorCore['settings']>("With its token's hash, and its secrets encrypted."),
        state: storedRecord<MonitorCore['state']>('What the last check left for the next.'),
        checks: z.array(z.looseObject(CheckSchema.shape)),
        baseline: z.object({ revision: z.int(), gzip: z.string().describe('Its JSON, under gzip and base64.') }),
        grant: storedRecord<GrantRecord>('Its OAuth tokens and pinned issuer, encrypted.').optional(),
        days: z
          .array(z.array(z.number().nullable()) as z.ZodType as z.ZodType<StoredDay>)
          .optional()
          .describe('The totals of each finished day.'),
        approvals: z.array(z.looseObject({ version: z.string(), at: z.string() }) as z.ZodType<Approval>).optional(),
        webhookFaults: z.array(z.looseObject(WebhookFaultSchema.shape)).optional(),
      })
      .optional()
      .describe("Absent where this entry goes on with the last page's last monitor."),
    deliveries: z.array(z.string()).describe('Those that are pending, each as JSON text.'),
    events: z.array(z.string()).describe('Each as JSON text.'),
    attempts: z.array(z.looseObject(AttemptSchema.shape)),
    versions: z
      .array(z.object({ version: z.string(), gzip: z.string() }))
      .optional()
      .describe('The snapshots of the versions that the server has left.'),
    checksum: z.string().describe('The SHA-256 of the rest of this entry, as JSON with sorted keys.'),
  })
  .meta({ id: 'ExportEntry' })
export type ExportEntry = z.infer<typeof EntrySchema>
export type EntryContent = Omit<ExportEntry, 'checksum'>

export const ExportPageSchema = z
  .object({
    formatVersion: z.literal(FORMAT_VERSION),
    exportedAt: z.string(),
    nextCursor: z.string().optional().describe('There are more pages as long as this is present.'),
    monitors: z.array(EntrySchema),
  })
  .meta({ id: 'ExportPage' })
export type ExportPage = z.infer<typeof ExportPageSchema>

/**
 * A page holds the largest snapshot in base64, and fits one request to Upstash. Its cost is in KV operations, of which
 * an invocation has 1,000: one for each delivery, event, attempt and version, and `coreCost` for a monitor.
 */
export const PAGE = { bytes: LIMITS.storedSnapshotBytes + 3 * MIB, cost: 700, coreCost: 14 } as const

export function costOf({ core, deliveries, events, attempts, versions = [] }: EntryContent): number {
  return (core ? PAGE.coreCost : 0) + deliveries.length + events.length + attempts.length + versions.length
}

/** The checksum ignores white space and the order of keys, so that a page may pass through a tool such as jq. */
export function checksumOf(content: EntryContent): Promise<string> {
  return sha256Hex(canonical(content))
}
