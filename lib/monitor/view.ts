import * as z from 'zod'
import { listSome, plural, quote } from '../base/text.ts'
import { MASK } from '../client/http/credentials.ts'
import { OAuthViewSchema } from './grant/records.ts'
import { conditionOf, HEALTHS, healthOf, isDegraded } from './health.ts'
import { HistoryStatusSchema } from './history/schemas.ts'
import { historyStatus } from './history/status.ts'
import { type CheckState, FORMAT_VERSION, type Monitor, ReasonSchema, StatusSchema } from './records.ts'
import { conditionAt, dueAt, isStale } from './schedule.ts'
import { PlainSettingsSchema, plainSettingsOf } from './settings.ts'
import type { StoredMonitor } from './store.ts'
import { WebhookSchema, webhookView, withFault } from './webhooks/view.ts'

/** A monitor as its owner sees it: no token, credential or secret. */
export const MonitorViewSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  id: z.string(),
  endpoint: z.string().describe('With its credentials masked.'),
  headers: z.record(z.string(), z.string()).describe('With their values masked.'),
  oauth: OAuthViewSchema.nullable().describe('With its secrets masked.'),
  ...PlainSettingsSchema.shape,
  name: z.string(),
  webhooks: z.array(WebhookSchema),
  createdAt: z.string(),
  updatedAt: z.string(),
  status: StatusSchema.extend({
    health: z.enum(HEALTHS),
    reason: ReasonSchema.nullable().describe('Why it is degraded. Null in any other health.'),
    changedAt: z.string().nullable().describe('The time of the last `server.changed`.'),
    unwatchedPrices: z.array(z.string()).describe('The tools that seem to be paid and are not called.'),
    failures: z.number().describe('Failed checks in a row.'),
    stale: z.boolean().describe('About three checks in a row have been missed.'),
    checkedAt: z.string().nullable(),
    nextCheckAt: z.string().nullable(),
    ...HistoryStatusSchema.shape,
  }),
})
export type MonitorView = z.infer<typeof MonitorViewSchema>
export type MonitorStatus = MonitorView['status']

export function displayName({ name, endpoint }: Monitor): string {
  return name ?? new URL(endpoint).host
}

export function monitorStatusOf({ monitor, state: stored }: StoredMonitor, now: number): MonitorStatus {
  const state = stored?.targetVersion === monitor.targetVersion ? stored : undefined
  const status: CheckState['status'] = state?.status ?? {
    state: null,
    verdict: null,
    tools: null,
    downSince: null,
    problem: null,
  }
  const condition = conditionAt(monitor, state, conditionOf(status), now)
  return {
    health: healthOf(condition),
    reason: isDegraded(condition) ? condition : null,
    ...status,
    changedAt: stored?.status.changedAt ?? null,
    unwatchedPrices: status.unwatchedPrices ?? [],
    failures: state?.failures ?? 0,
    stale: !monitor.paused && isStale(monitor, state, now),
    checkedAt: typeof state?.checkedAt === 'number' ? new Date(state.checkedAt).toISOString() : null,
    nextCheckAt: monitor.paused ? null : new Date(Math.max(now, dueAt(monitor, state))).toISOString(),
    ...historyStatus(monitor, stored, now),
  }
}

/** How to have the prices watched that are not. Undefined if all are. */
export function unwatchedHint({ unwatchedPrices: names }: MonitorStatus): string | undefined {
  if (names.length === 0) return undefined
  const some = listSome(names.map((name) => quote(name)))
  return `The price and payee of ${plural(names.length, 'tool')} are not watched, since the monitor does not call ${some}. To include a tool that is safe to call without payment, name it in probeTools, which needs the admin token.`
}

/** The view names each field that it takes, so that nothing added to the record is shown by accident. */
export function monitorView(stored: StoredMonitor, now: number): MonitorView {
  const { monitor } = stored
  const { formatVersion, id, endpoint, createdAt, updatedAt } = monitor
  const headers = Object.fromEntries(monitor.headerNames.map((name) => [name, MASK]))
  const settings = {
    oauth: monitor.oauth?.shown ?? null,
    ...plainSettingsOf(monitor),
    name: displayName(monitor),
    webhooks: monitor.webhooks.map((webhook) => withFault(webhookView(webhook), stored.webhookFaults)),
  }
  return {
    formatVersion,
    id,
    endpoint,
    headers,
    ...settings,
    createdAt,
    updatedAt,
    status: monitorStatusOf(stored, now),
  }
}
