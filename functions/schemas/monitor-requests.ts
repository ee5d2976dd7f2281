import * as z from 'zod'
import { parseHttpUrl } from '../../lib/address.ts'
import { LIMITS } from '../../lib/limits.ts'
import { MONITOR_KINDS } from '../../lib/monitor/fields.ts'
import { WEBHOOK_FORMATS } from '../../lib/monitor/records.ts'
import { endpointField, headersField, probeField, probeToolsField } from '../../lib/options.ts'
import { RETENTION } from '../../lib/store/store.ts'
import { ImpactSchema } from './comparison.ts'

const LONGEST_INTERVAL_SECONDS = 366 * 86_400
const LONGEST_PAGE = 100

const WebhookRequestSchema = z
  .strictObject({
    id: z.string().optional().describe('In a PATCH, keeps that webhook without its URL being given again.'),
    url: z
      .string()
      .trim()
      .max(2048)
      .refine((url) => parseHttpUrl(url), 'Must be a valid URL that begins with http:// or https://')
      .optional()
      .describe('Needed for a new webhook. Stored encrypted.'),
    format: z.enum(WEBHOOK_FORMATS).optional().describe('`json` by default.'),
    minImpact: ImpactSchema.optional().describe('Filters `server.changed` only. `safe` by default.'),
  })
  .meta({ id: 'WebhookRequest' })

export const IgnoreRuleSchema = z
  .strictObject({
    kind: z.enum(MONITOR_KINDS),
    subject: z.string().max(2048).optional().describe('A tool, a prompt, a URI or `server`. All, when absent.'),
  })
  .meta({ id: 'IgnoreRule' })

// Strict, since a misspelt `webhooks` would leave its owner waiting for alerts that never come.
const SettingsSchema = z
  .strictObject({
    name: z.string().trim().min(1).max(200).nullable().describe("The endpoint's host by default."),
    key: z.string().min(1).max(128).nullable().describe("The owner's stable name for it. Unique on the instance."),
    intervalSeconds: z.int().min(1).max(LONGEST_INTERVAL_SECONDS).describe('300 by default.'),
    failureThreshold: z.int().min(1).max(1000).describe('Failed checks in a row that make an outage. 2 by default.'),
    headers: headersField,
    probe: probeField.nullable(),
    probeTools: probeToolsField,
    targets: z.array(z.string()).max(50).describe('The providers and hosts to lint the tools against.'),
    public: z.boolean().describe('Whether anyone may see its page, and its tool count on its badge.'),
    paused: z.boolean(),
    watchResources: z.boolean().describe('Whether changes to the list of resources are reported.'),
    ignore: z.array(IgnoreRuleSchema).max(200).describe('Changes that are never reported.'),
    webhooks: z.array(WebhookRequestSchema).max(LIMITS.webhooksPerMonitor).describe('In a PATCH, replaces the list.'),
  })
  .partial()

export const CreateMonitorSchema = SettingsSchema.extend({ endpoint: endpointField }).meta({ id: 'CreateMonitor' })

export const EditMonitorSchema = SettingsSchema.extend({ endpoint: endpointField.optional() }).meta({
  id: 'EditMonitor',
})

export const EditQuerySchema = z.object({
  dryRun: z.enum(['true', 'false']).optional().describe('`true` stores nothing, and only says what would change.'),
})

function limitField(most: number): z.ZodType<number> {
  const field = z.coerce.number().int().min(1).default(most).describe(`At most ${most} are given.`)
  return field.transform((limit) => Math.min(limit, most))
}

export const PageQuerySchema = z.object({
  cursor: z.string().max(200).optional().describe("The last page's `nextCursor`."),
  limit: limitField(LONGEST_PAGE),
})

export const EventsQuerySchema = z.object({
  limit: limitField(RETENTION.events),
})

export const BadgeQuerySchema = z.object({
  endpoint: endpointField,
  format: z.enum(['svg', 'json']).optional().describe("`svg` by default. `json` is shields.io's endpoint format."),
})
