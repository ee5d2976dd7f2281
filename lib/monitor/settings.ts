import * as z from 'zod'
import { parseHttpUrl } from '../base/address.ts'
import { LIMITS } from '../base/limits.ts'
import { IMPACTS } from '../compare/kinds.ts'
import { headersField, probeField, probeToolsField } from '../engine/options.ts'
import { MONITOR_KINDS } from './check/fields.ts'
import { type Monitor, WEBHOOK_FORMATS } from './records.ts'

const MAX_INTERVAL_SECONDS = 366 * 86_400

/** The settings that are stored as they are given, with their defaults. That of the interval depends on the instance. */
export const PLAIN_DEFAULTS = {
  name: null,
  key: null,
  intervalSeconds: null,
  failureThreshold: 2,
  probe: null,
  probeTools: [],
  targets: [],
  public: false,
  paused: false,
  watchResources: false,
  ignore: [],
} satisfies Partial<Omit<Monitor, 'intervalSeconds'>> & { intervalSeconds: null }

export function defaultInterval(minIntervalSeconds: number): number {
  return Math.max(300, minIntervalSeconds)
}

export const NewWebhookSchema = z.strictObject({
  url: z
    .string()
    .trim()
    .max(2048)
    .refine(parseHttpUrl, 'Must be a valid URL that begins with http:// or https://')
    .describe('Needed for a new webhook. Stored encrypted.'),
  format: z.enum(WEBHOOK_FORMATS).optional().describe('`json` by default.'),
  minImpact: z.enum(IMPACTS).optional().describe('Filters `server.changed` only. `safe` by default.'),
})

export function webhooksField<Webhook extends z.ZodType>(webhook: Webhook): z.ZodOptional<z.ZodArray<Webhook>> {
  return z.array(webhook).max(LIMITS.webhooksPerMonitor).optional()
}

export const IgnoreRuleSchema = z
  .strictObject({
    kind: z.enum(MONITOR_KINDS),
    subject: z.string().max(2048).optional().describe('A tool, a prompt, a URI or `server`. All, when absent.'),
  })
  .meta({ id: 'IgnoreRule' })

export const keyField = z.string().min(1).max(128)

/**
 * What a request and a file of monitors have in common. Strict, since a misspelt `webhooks` would leave its owner
 * waiting for alerts that never come.
 */
export const SettingsSchema = z
  .strictObject({
    name: z.string().trim().min(1).max(200).nullable().describe("The endpoint's host by default."),
    key: keyField.nullable().describe("The owner's stable name for it. Unique on the instance."),
    intervalSeconds: z
      .int()
      .min(1)
      .max(MAX_INTERVAL_SECONDS)
      .nullable()
      .describe('300 by default, or `MIN_INTERVAL_SECONDS` if that is more.'),
    failureThreshold: z.int().min(1).max(1000).describe('Failed checks in a row that make an outage. 2 by default.'),
    headers: headersField,
    probe: probeField.nullable(),
    probeTools: probeToolsField,
    targets: z.array(z.string()).max(50).describe('The providers and hosts to lint the tools against.'),
    public: z.boolean().describe('Whether anyone may see its page, and its tool count on its badge.'),
    paused: z.boolean(),
    watchResources: z.boolean().describe('Whether changes to the list of resources are reported.'),
    ignore: z.array(IgnoreRuleSchema).max(200).describe('Changes that are never reported.'),
  })
  .partial()
