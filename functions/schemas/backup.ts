import * as z from 'zod'
import { dig } from '../../lib/base/json/value.ts'
import { EXPORT_CURSOR } from '../../lib/monitor/backup/export.ts'
import { ExportPageSchema } from '../../lib/monitor/backup/page.ts'
import { FORMAT_VERSION } from '../../lib/monitor/records.ts'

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
    .refine((cursor) => cursor === '' || EXPORT_CURSOR.test(cursor), "Must be the last page's nextCursor")
    .optional()
    .describe("The last page's `nextCursor`."),
})

export const ImportQuerySchema = z.object({
  allowUndecryptable: z
    .enum(['true', 'false'])
    .optional()
    .describe('`true` imports monitors even if `ENCRYPTION_KEY` does not open their secrets.'),
})
