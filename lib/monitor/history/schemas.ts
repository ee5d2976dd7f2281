import * as z from 'zod'
import { IMPACTS } from '../../compare/kinds.ts'
import { UPTIME_DAYS } from './totals.ts'

/** The part of a monitor's status that comes from its long past. */
export const HistoryStatusSchema = z.object({
  version: z.string().nullable().describe('The current version. Null until the server has been seen.'),
  approved: z
    .boolean()
    .nullable()
    .describe('False while the current version awaits approval. Null without `approval`, or without a version.'),
  approvedVersion: z.string().nullable(),
  approvedAt: z.string().nullable(),
  uptime: z.number().nullable().describe(`In percent, over the last ${UPTIME_DAYS} days in UTC.`),
})
export type HistoryStatus = z.infer<typeof HistoryStatusSchema>

const VersionSchema = z
  .object({
    id: z.string().describe('Made from its content.'),
    firstSeenAt: z.string(),
    impact: z.enum([...IMPACTS, 'none']).describe('Of the change that first led to it. `none` for the first.'),
    current: z.boolean(),
    approved: z.boolean().describe('Whether the approval that stands covers it.'),
    approvedAt: z.string().nullable().describe('When it was last approved.'),
  })
  .meta({ id: 'Version' })
export type VersionView = z.infer<typeof VersionSchema>

export const VersionListSchema = z.object({
  versions: z.array(VersionSchema),
  approvals: z.array(z.object({ version: z.string(), at: z.string() })),
})
export type VersionList = z.infer<typeof VersionListSchema>

export const DaySchema = z
  .object({
    date: z.string().describe('YYYY-MM-DD, in UTC.'),
    checks: z.int().describe('With those that a bot wall stopped, which are none of the three.'),
    up: z.int(),
    degraded: z.int(),
    down: z.int(),
    p50Ms: z.number().nullable().describe('Within 10%.'),
    p95Ms: z.number().nullable(),
  })
  .meta({ id: 'Day' })
export type Day = z.infer<typeof DaySchema>
