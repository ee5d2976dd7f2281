import * as z from 'zod'
import { endpointField } from '../../lib/engine/options.ts'
import { NewWebhookSchema, SettingsSchema, webhooksField } from '../../lib/monitor/settings.ts'
import { RETENTION } from '../../lib/monitor/store.ts'

const MAX_PAGE_LENGTH = 100

const WebhookRequestSchema = NewWebhookSchema.partial()
  .extend({ id: z.string().optional().describe('In a PATCH, keeps that webhook without its URL being given again.') })
  .meta({ id: 'WebhookRequest' })

export const CreateMonitorSchema = SettingsSchema.extend({
  endpoint: endpointField,
  webhooks: webhooksField(WebhookRequestSchema).describe('In a PATCH, replaces the list.'),
}).meta({ id: 'CreateMonitor' })

export const EditMonitorSchema = CreateMonitorSchema.partial({ endpoint: true }).meta({ id: 'EditMonitor' })

export const EditQuerySchema = z.object({
  dryRun: z.enum(['true', 'false']).optional().describe('`true` stores nothing, and shows the monitor as it would be.'),
})

function limitField(most: number): z.ZodType<number> {
  const field = z.coerce.number().int().min(1).default(most).describe(`At most ${most} are given.`)
  return field.transform((limit) => Math.min(limit, most))
}

export const PageQuerySchema = z.object({
  cursor: z.string().max(200).optional().describe("The last page's `nextCursor`."),
  limit: limitField(MAX_PAGE_LENGTH),
})

export const EventsQuerySchema = z.object({
  limit: limitField(RETENTION.events),
})

export const BadgeQuerySchema = z.object({
  endpoint: endpointField,
  format: z.enum(['svg', 'json']).optional().describe("`svg` by default. `json` is shields.io's endpoint format."),
})
