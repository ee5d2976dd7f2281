import * as z from 'zod'
import { KEPT } from '../../lib/monitor/history/records.ts'
import { ComparisonFormatQuery } from '../formats.ts'

const versionName = z.string().min(1).max(100)
const NAMES = "A version's id, `current` or `approved`."

const IsoTime = z.union([z.iso.datetime({ offset: true }), z.iso.date()])

/** In a query, the `+` of an offset that was not escaped arrives as a space. */
const withPlus = (text: string): string => text.replace(/ (?=\d\d:\d\d$)/, '+')

export const SnapshotQuerySchema = z
  .object({
    version: versionName.optional().describe(NAMES),
    at: z
      .string()
      .refine(
        (text) => IsoTime.safeParse(withPlus(text)).success,
        'Must be a time with its zone, such as 2026-03-01T12:00:00Z, or a date, such as 2026-03-01',
      )
      .transform((text) => Date.parse(withPlus(text)))
      .optional()
      .describe('Gives the version that was in force at this ISO 8601 time. A date alone means its start in UTC.'),
  })
  .refine(({ version, at }) => version === undefined || at === undefined, {
    path: ['at'],
    message: 'Give either version or at, not both',
  })

export const CompareVersionsQuerySchema = ComparisonFormatQuery.extend({
  from: versionName.optional().describe(`${NAMES} By default the approved one, or else the one before \`to\`.`),
  to: versionName.optional().describe(`${NAMES} \`current\` by default.`),
})

export const UptimeQuerySchema = z.object({
  days: z.coerce.number().int().min(1).default(90).describe(`90 by default. The last ${KEPT.days} are kept.`),
})

export const ApproveSchema = z
  .strictObject({
    version: versionName
      .refine(
        (name) => name !== 'current' && name !== 'approved',
        'Must be the id of the version that you reviewed, since the server may have changed again',
      )
      .describe("A version's id."),
  })
  .meta({ id: 'Approve' })
