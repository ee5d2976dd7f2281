import * as z from 'zod'
import { probeField } from '../../lib/engine/options.ts'
import type { Badge } from '../../lib/monitor/badge.ts'
import { MONITOR_KINDS } from '../../lib/monitor/check/fields.ts'
import { type Attempt, type CheckRecord, type MonitorEvent, WEBHOOK_FORMATS } from '../../lib/monitor/records.ts'
import { IgnoreRuleSchema } from '../../lib/monitor/settings.ts'
import type { MonitorView, WebhookView } from '../../lib/monitor/view.ts'
import { FindingSchema, VerdictSchema } from './common.ts'
import { ChangeSchema, DiffSchema, ImpactSchema } from './comparison.ts'
import { StateSchema } from './report.ts'

const text = z.string().nullable()
const formatVersion = z.literal(1)

export const WebhookSchema = z
  .object({
    id: z.string(),
    url: z.string().describe('Masked after its origin, except when the webhook is created.'),
    format: z.enum(WEBHOOK_FORMATS),
    minImpact: ImpactSchema,
    secret: z.string().optional().describe('Shown once, when the webhook is created or its secret rotated.'),
  })
  .meta({ id: 'Webhook' }) satisfies z.ZodType<WebhookView>

export const MonitorSchema = z
  .object({
    formatVersion,
    id: z.string(),
    name: z.string(),
    key: text,
    endpoint: z.string().describe('With its credentials masked.'),
    headers: z.record(z.string(), z.string()).describe('With their values masked.'),
    intervalSeconds: z.number(),
    failureThreshold: z.number(),
    probe: probeField.nullable(),
    probeTools: z.array(z.string()),
    targets: z.array(z.string()),
    public: z.boolean(),
    paused: z.boolean(),
    watchResources: z.boolean(),
    ignore: z.array(IgnoreRuleSchema),
    webhooks: z.array(WebhookSchema),
    createdAt: z.string(),
    updatedAt: z.string(),
    status: z.object({
      state: StateSchema.nullable().describe('Of the last check.'),
      verdict: VerdictSchema.nullable(),
      tools: z.number().nullable(),
      failures: z.number().describe('Failed checks in a row.'),
      downSince: text.describe('Set from `server.down` to `server.recovered`.'),
      problem: text.describe("Why this instance could not do the last check. Never the server's fault."),
      stale: z.boolean().describe('About three checks in a row have been missed.'),
      checkedAt: text,
      nextCheckAt: text,
    }),
    badgeUrl: z.string(),
    statusUrl: z.string(),
  })
  .meta({ id: 'Monitor' }) satisfies z.ZodType<MonitorView>

export const TokenSchema = z.object({ token: z.string().describe("The monitor's token, shown this once.") })

export const CreatedMonitorSchema = MonitorSchema.extend(TokenSchema.shape).meta({ id: 'CreatedMonitor' })

export const EditedMonitorSchema = MonitorSchema.extend({
  changed: z.array(z.string()).describe('The settings that differed from the stored ones, secret ones included.'),
}).meta({ id: 'EditedMonitor' })

const envelope = { formatVersion, id: z.string(), timestamp: z.string() }
const About = z.object({ monitorId: z.string(), name: z.string(), endpoint: z.string() })

export const EventSchema = z
  .discriminatedUnion('type', [
    z.object({
      ...envelope,
      type: z.literal('server.changed'),
      data: About.extend({
        impact: ImpactSchema,
        changes: z.array(ChangeSchema.extend({ kind: z.enum(MONITOR_KINDS) })),
        diff: DiffSchema,
        truncated: z.literal(true).optional().describe('Too long: it holds the worst changes, and an empty diff.'),
      }),
    }),
    z.object({
      ...envelope,
      type: z.literal('server.down'),
      data: About.extend({ state: StateSchema, since: z.string(), failures: z.number(), reason: text }),
    }),
    z.object({
      ...envelope,
      type: z.literal('server.recovered'),
      data: About.extend({ state: StateSchema, since: z.string(), downtimeSeconds: z.number() }),
    }),
    z.object({
      ...envelope,
      type: z.literal('verdict.changed'),
      data: About.extend({ before: VerdictSchema, after: VerdictSchema, findings: z.array(FindingSchema) }),
    }),
    z.object({ ...envelope, type: z.literal('webhook.test'), data: About }),
  ])
  .meta({ id: 'Event' }) satisfies z.ZodType<MonitorEvent>

export const CheckSchema = z
  .object({
    at: z.string(),
    kind: z.enum(['routine', 'full']),
    state: StateSchema,
    verdict: VerdictSchema,
    latencyMs: z.number().nullable(),
    requests: z.number(),
    partial: z.boolean().describe('A list or a known price could not be read, and kept its last seen value.'),
    events: z.number(),
  })
  .meta({ id: 'Check' }) satisfies z.ZodType<CheckRecord>

export const AttemptSchema = z
  .object({
    formatVersion,
    monitorId: z.string(),
    webhookId: z.string(),
    eventId: z.string(),
    eventType: z.enum(['server.changed', 'server.down', 'server.recovered', 'verdict.changed', 'webhook.test']),
    attempt: z.number(),
    at: z.string(),
    status: z.enum(['delivered', 'retrying', 'failed']),
    httpStatus: z.number().nullable(),
    error: text,
    nextAttemptAt: text,
  })
  .meta({ id: 'DeliveryAttempt' }) satisfies z.ZodType<Attempt>

export const BadgeSchema = z
  .object({ schemaVersion: z.literal(1), label: z.string(), message: z.string(), color: z.string() })
  .meta({ id: 'Badge' }) satisfies z.ZodType<Badge>
