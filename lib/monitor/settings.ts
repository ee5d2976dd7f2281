import * as z from 'zod'
import { parseHttpUrl } from '../base/address.ts'
import { LIMITS } from '../base/limits.ts'
import { DAY_SECONDS } from '../base/time.ts'
import { CHANGE_KINDS, IMPACTS } from '../compare/kinds.ts'
import { PAYMENTS } from '../compare/select.ts'
import { LIVE_OPTIONS } from '../engine/option-table.ts'
import {
  endpointField,
  headersField,
  oauthField,
  probeField,
  probeToolsField,
  schemaOfOption,
} from '../engine/options.ts'

const MAX_INTERVAL_SECONDS = 366 * DAY_SECONDS
const MAX_TIMEOUT_MS = LIVE_OPTIONS.timeout.instanceMax

export const WEBHOOK_FORMATS = ['json', 'slack', 'discord', 'teams', 'pagerduty'] as const

export const UNSTABLE = 'value-unstable'
export const SETTLED = 'value-settled'
/** Every kind that an event can hold, and so that `ignore` can name. */
export const MONITOR_KINDS: readonly string[] = [...Object.keys(CHANGE_KINDS), UNSTABLE, SETTLED]

export function defaultInterval(minIntervalSeconds: number): number {
  return Math.max(300, minIntervalSeconds)
}

/** The headers that every delivery sets for itself. */
const OWN_HEADER = /^(?:content-type|webhook-(?:id|timestamp|signature))$/i

export function routingKeyMistake(format: string | undefined, routingKey: string | undefined): string | undefined {
  if (format === 'pagerduty') return routingKey ? undefined : "PagerDuty needs the service's integration key here."
  return routingKey ? 'Only the format "pagerduty" takes a routing key.' : undefined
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
  kinds: z
    .array(z.enum([...MONITOR_KINDS, PAYMENTS]))
    .max(200)
    .optional()
    .describe(
      'Kinds of change that are sent whatever `minImpact` says. `payments` stands for every kind about payment.',
    ),
  headers: headersField
    .refine(
      (headers) => !Object.keys(headers).some((name) => OWN_HEADER.test(name)),
      'Must not hold content-type, webhook-id, webhook-timestamp or webhook-signature, which every delivery sets',
    )
    .optional()
    .describe('Sent with every attempt. Stored encrypted.'),
  routingKey: z.string().trim().min(1).max(256).optional().describe("PagerDuty's integration key. Stored encrypted."),
})

export function webhooksField<Webhook extends z.ZodType>(webhook: Webhook): z.ZodOptional<z.ZodArray<Webhook>> {
  return z.array(webhook).max(LIMITS.webhooksPerMonitor).optional()
}

const IgnoreRuleSchema = z
  .strictObject({
    kind: z.enum([...MONITOR_KINDS, PAYMENTS]),
    subject: z.string().max(2048).optional().describe('A tool, a prompt, a URI or `server`. All, when absent.'),
  })
  .meta({ id: 'IgnoreRule' })

export const keyField = z.string().min(1).max(128)

/** Each setting, with its default. The stored record, the requests, the answer and the sync file all follow from this. */
const SETTINGS = {
  name: z.string().trim().min(1).max(200).nullable().describe("The endpoint's host by default.").default(null),
  key: keyField.nullable().describe("The owner's stable name for it. Unique on the instance.").default(null),
  intervalSeconds: z
    .int()
    .min(1)
    .max(MAX_INTERVAL_SECONDS)
    .nullable()
    .describe('300 by default, or `MIN_INTERVAL_SECONDS` if that is more.')
    .default(null),
  failureThreshold: z
    .int()
    .min(1)
    .max(1000)
    .describe('Failed checks in a row that make an outage. 2 by default.')
    .default(2),
  fullIntervalSeconds: z
    .int()
    .min(1)
    .max(MAX_INTERVAL_SECONDS)
    .describe('The time between full checks. 86,400 by default.')
    .default(DAY_SECONDS),
  timeout: schemaOfOption({ ...LIVE_OPTIONS.timeout, max: MAX_TIMEOUT_MS })
    .nullable()
    .default(null),
  slowMs: z
    .int()
    .min(1)
    .max(MAX_TIMEOUT_MS)
    .nullable()
    .describe('Handshakes that take longer than this make the monitor degraded. Off by default.')
    .default(null),
  headers: headersField.default({}),
  oauth: oauthField.nullable().describe('An OAuth client, stored encrypted. Null removes it.').default(null),
  probe: probeField.nullable().default(null),
  probeTools: probeToolsField.default([]),
  targets: z.array(z.string()).max(50).describe('The providers and hosts to lint the tools against.').default([]),
  public: z.boolean().describe('Whether anyone may see its page, and its tool count on its badge.').default(false),
  paused: z.boolean().default(false),
  approval: z
    .boolean()
    .describe('Whether a change leaves `status.approved` false until its version is approved, or the server goes back.')
    .default(false),
  tags: z
    .array(z.string().trim().min(1).max(64))
    .max(20)
    .overwrite((tags) => [...new Set(tags)])
    .describe('Labels to find it by. They are never public.')
    .default([]),
  watchResources: z.boolean().describe('Whether changes to the list of resources are reported.').default(false),
  ignore: z.array(IgnoreRuleSchema).max(200).describe('Changes that are never reported.').default([]),
}

export const DEFAULT_SETTINGS = z.object(SETTINGS).parse({})

/** The fields without their defaults, since a PATCH leaves an absent one as it is. */
const fields = Object.fromEntries(Object.entries(SETTINGS).map(([name, field]) => [name, field.unwrap()])) as {
  [Name in keyof typeof SETTINGS]: ReturnType<(typeof SETTINGS)[Name]['unwrap']>
}

/** The settings as they are given. It is strict, since a misspelt `webhooks` would mean alerts that never come. */
export const SettingsSchema = z.strictObject(fields).partial()

/** The settings that are stored in the clear: all but the credentials, and with the default interval filled in. */
export const PlainSettingsSchema = z
  .object(fields)
  .omit({ headers: true, oauth: true })
  .extend({ intervalSeconds: z.int() })
export type PlainSettings = z.infer<typeof PlainSettingsSchema>
export const PLAIN_FIELDS = PlainSettingsSchema.keyof().options

/** A setting that is newer than the stored record has its default. */
export function plainSettingsOf(source: PlainSettings): PlainSettings {
  return Object.fromEntries(
    PLAIN_FIELDS.map((field) => [field, source[field] ?? DEFAULT_SETTINGS[field]]),
  ) as PlainSettings
}

export const WebhookRequestSchema = NewWebhookSchema.partial()
  .extend({ id: z.string().optional().describe('In a PATCH, keeps that webhook without its URL being given again.') })
  .meta({ id: 'WebhookRequest' })

export const CreateMonitorSchema = SettingsSchema.extend({
  endpoint: endpointField,
  webhooks: webhooksField(WebhookRequestSchema).describe('In a PATCH, replaces the list.'),
}).meta({ id: 'CreateMonitor' })

export const EditMonitorSchema = CreateMonitorSchema.partial({ endpoint: true }).meta({ id: 'EditMonitor' })
