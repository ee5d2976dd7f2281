import * as z from 'zod'
import { MASK } from '../client/http/credentials.ts'
import { ImpactSchema } from '../compare/schemas.ts'
import { FORMAT_VERSION, type Monitor, StatusSchema, type Webhook } from './records.ts'
import { dueAt, isStale } from './schedule.ts'
import { PlainSettingsSchema, plainSettingsOf, WEBHOOK_FORMATS } from './settings.ts'
import type { StoredMonitor } from './store.ts'

export const WebhookSchema = z
  .object({
    id: z.string(),
    url: z.string().describe('Masked after its origin, except when the webhook is created.'),
    format: z.enum(WEBHOOK_FORMATS),
    minImpact: ImpactSchema,
    secret: z.string().optional().describe('Shown once, when the webhook is created or its secret rotated.'),
  })
  .meta({ id: 'Webhook' })
export type WebhookView = z.infer<typeof WebhookSchema>

/** A monitor as its owner sees it: no token, credential or secret. */
export const MonitorViewSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  id: z.string(),
  endpoint: z.string().describe('With its credentials masked.'),
  headers: z.record(z.string(), z.string()).describe('With their values masked.'),
  ...PlainSettingsSchema.shape,
  name: z.string(),
  webhooks: z.array(WebhookSchema),
  createdAt: z.string(),
  updatedAt: z.string(),
  status: StatusSchema.extend({
    failures: z.number().describe('Failed checks in a row.'),
    stale: z.boolean().describe('About three checks in a row have been missed.'),
    checkedAt: z.string().nullable(),
    nextCheckAt: z.string().nullable(),
  }),
})
export type MonitorView = z.infer<typeof MonitorViewSchema>
export type MonitorStatus = MonitorView['status']

export function displayName({ name, endpoint }: Monitor): string {
  return name ?? new URL(endpoint).host
}

export function statusOf({ monitor, state: stored }: StoredMonitor, now: number): MonitorStatus {
  const state = stored?.targetVersion === monitor.targetVersion ? stored : undefined
  const status = state?.status ?? { state: null, verdict: null, tools: null, downSince: null, problem: null }
  return {
    ...status,
    failures: state?.failures ?? 0,
    stale: !monitor.paused && isStale(monitor, state, now),
    checkedAt: typeof state?.checkedAt === 'number' ? new Date(state.checkedAt).toISOString() : null,
    nextCheckAt: monitor.paused ? null : new Date(Math.max(now, dueAt(monitor, state))).toISOString(),
  }
}

export function webhookView({ id, origin, format, minImpact }: Webhook): WebhookView {
  return { id, url: `${origin}/${MASK}`, format, minImpact }
}

/** The view names each field that it takes, so that nothing added to the record is shown by accident. */
export function monitorView(stored: StoredMonitor, now: number): MonitorView {
  const { monitor } = stored
  const { formatVersion, id, endpoint, createdAt, updatedAt } = monitor
  const headers = Object.fromEntries(monitor.headerNames.map((name) => [name, MASK]))
  const settings = {
    ...plainSettingsOf(monitor),
    name: displayName(monitor),
    webhooks: monitor.webhooks.map(webhookView),
  }
  return { formatVersion, id, endpoint, headers, ...settings, createdAt, updatedAt, status: statusOf(stored, now) }
}
