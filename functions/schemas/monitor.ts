import * as z from 'zod'
import { endpointField } from '../../lib/engine/options.ts'
import { SERIES } from '../../lib/monitor/fleet/metrics.ts'
import { HEALTHS } from '../../lib/monitor/health.ts'
import { RETENTION } from '../../lib/monitor/store.ts'
import { MonitorViewSchema } from '../../lib/monitor/view.ts'

export const MonitorSchema = MonitorViewSchema.extend({ badgeUrl: z.string(), statusUrl: z.string() }).meta({
  id: 'Monitor',
})

export const TokenSchema = z.object({ token: z.string().describe("The monitor's token, shown this once.") })

const hint = z.string().optional().describe('How to include the tools of `status.unwatchedPrices`, if there are any.')

export const CreatedMonitorSchema = MonitorSchema.extend({ ...TokenSchema.shape, hint }).meta({ id: 'CreatedMonitor' })

export const EditedMonitorSchema = MonitorSchema.extend({
  changed: z.array(z.string()).describe('The settings that differed from the stored ones, secret ones included.'),
}).meta({ id: 'EditedMonitor' })

const MAX_PAGE_LENGTH = 100

export const EditQuerySchema = z.object({
  dryRun: z.enum(['true', 'false']).optional().describe('`true` stores nothing, and shows the monitor as it would be.'),
})

function limitField(most: number): z.ZodType<number> {
  const field = z.coerce.number().int().min(1).default(most).describe(`At most ${most} are given.`)
  return field.transform((limit) => Math.min(limit, most))
}

export const ListQuerySchema = z.object({
  health: z
    .preprocess((health) => health || undefined, z.enum(HEALTHS).optional())
    .describe('Give it again to allow several.'),
  tag: z.string().optional().describe('Give it again to ask for several at once.'),
  q: z.string().max(500).optional().describe('Words that are each in the name, endpoint, key or a tag, or an id.'),
  approved: z.enum(['true', 'false']).optional().describe('`false` gives the monitors that await approval.'),
  order: z.enum(['id', 'worst']).optional().describe('`id` by default. `worst` is by health, and then by name.'),
  cursor: z.string().max(200).optional().describe("The last page's `nextCursor`."),
  limit: limitField(MAX_PAGE_LENGTH),
})

export const MonitorListSchema = z.object({
  monitors: z.array(MonitorSchema),
  nextCursor: z.string().optional(),
  maxMonitors: z.int().describe('How many the instance may have.'),
  total: z
    .int()
    .optional()
    .describe('The matches on all pages. This and the next two come with any filter or `order`.'),
  counts: z
    .record(z.enum([...HEALTHS, 'unapproved']), z.int())
    .optional()
    .describe('Of the monitors that match `tag` and `q`.'),
  tags: z
    .array(z.object({ tag: z.string(), monitors: z.int() }))
    .optional()
    .describe('The commonest tags of those monitors.'),
})
export type MonitorList = z.infer<typeof MonitorListSchema>

export const MetricsQuerySchema = z.object({
  monitors: z.coerce
    .number()
    .int()
    .min(0)
    .max(SERIES.max)
    .default(SERIES.byDefault)
    .describe(
      `How many monitors get series of their own, the worst first. ${SERIES.byDefault} by default. 0 skips the search.`,
    ),
})

export const EventsQuerySchema = z.object({ limit: limitField(RETENTION.events) })

export const BadgeQuerySchema = z.object({
  endpoint: endpointField,
  format: z.enum(['svg', 'json']).optional().describe("`svg` by default. `json` is shields.io's endpoint format."),
})
