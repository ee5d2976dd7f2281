import * as z from 'zod'
import { dig } from '../../lib/base/json/value.ts'
import { CURSOR } from '../../lib/monitor/backup/export.ts'
import type { ImportResult } from '../../lib/monitor/backup/import.ts'
import type { ExportPage } from '../../lib/monitor/backup/page.ts'
import { MONITOR_ID } from '../../lib/monitor/manage.ts'
import { FORMAT_VERSION } from '../../lib/monitor/records.ts'
import type { MonitorCore } from '../../lib/monitor/store.ts'
import { AttemptSchema, CheckSchema } from './monitor.ts'

/** The checksum vouches for a record, so it passes whole: a later release may have added a field to it. */
function storedRecord<Stored>(description: string): z.ZodType<Stored> {
  return z
    .looseObject({ formatVersion: z.literal(FORMAT_VERSION) })
    .describe(description) as z.ZodType as z.ZodType<Stored>
}

const EntrySchema = z
  .object({
    id: z.string().regex(MONITOR_ID),
    core: z
      .object({
        settings: storedRecord<MonitorCore['settings']>("With its token's hash, and its secrets encrypted."),
        state: storedRecord<MonitorCore['state']>('What the last check left for the next.'),
        checks: z.array(z.looseObject(CheckSchema.shape)),
        baseline: z.object({ revision: z.int(), gzip: z.string().describe('Its JSON, under gzip and base64.') }),
      })
      .optional()
      .describe("Absent where this entry goes on with the last page's last monitor."),
    deliveries: z.array(z.string()).describe('Those that are pending, each as JSON text.'),
    events: z.array(z.string()).describe('Each as JSON text.'),
    attempts: z.array(z.looseObject(AttemptSchema.shape)),
    checksum: z.string().describe('The SHA-256 of the rest of this entry, as JSON with sorted keys.'),
  })
  .meta({ id: 'ExportEntry' })

export const ExportPageSchema = z
  .object({
    formatVersion: z.literal(FORMAT_VERSION),
    exportedAt: z.string(),
    nextCursor: z.string().optional().describe('There are more pages as long as this is present.'),
    monitors: z.array(EntrySchema),
  })
  .meta({ id: 'ExportPage' }) satisfies z.ZodType<ExportPage>

/** The version is judged first and alone, since a page of another format would give a mistake for every field. */
export const ImportSchema = z.preprocess((page, context) => {
  const version = dig(page, 'formatVersion')
  if (version === FORMAT_VERSION) return page
  const message =
    typeof version === 'number' && version > FORMAT_VERSION
      ? `This export has format version ${version}, and this release reads up to ${FORMAT_VERSION}. Upgrade the instance.`
      : 'This is not a page of an export. Post each answer of GET /v1/export as it is.'
  context.addIssue({ code: 'custom', path: ['formatVersion'], message })
  return page
}, ExportPageSchema)

export const ExportQuerySchema = z.object({
  cursor: z
    .string()
    .refine((cursor) => cursor === '' || CURSOR.test(cursor), "Must be the last page's nextCursor")
    .optional()
    .describe("The last page's `nextCursor`."),
})

export const ImportQuerySchema = z.object({
  allowUndecryptable: z
    .enum(['true', 'false'])
    .optional()
    .describe('`true` imports monitors even if `ENCRYPTION_KEY` does not open their secrets.'),
})

export const ImportResultSchema = z
  .object({
    imported: z.array(z.string()).describe('The ids of the monitors that were added.'),
    skipped: z.array(z.string()).describe('Those that were there already, and stay as they are.'),
    undecryptable: z.array(z.string()).describe('Those that were added with secrets that do not open.'),
  })
  .meta({ id: 'ImportResult' }) satisfies z.ZodType<ImportResult>
