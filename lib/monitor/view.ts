import { MASK } from '../client/http/credentials.ts'
import type { Impact } from '../compare/kinds.ts'
import type { Monitor, Status, Webhook, WebhookFormat } from './records.ts'
import { dueAt, isStale } from './schedule.ts'
import type { StoredMonitor } from './store.ts'

export interface MonitorStatus extends Status {
  failures: number
  stale: boolean
  checkedAt: string | null
  nextCheckAt: string | null
}

export interface WebhookView {
  id: string
  url: string
  format: WebhookFormat
  minImpact: Impact
  secret?: string
}

type Hidden = 'tokenHash' | 'sealed' | 'headerNames' | 'webhooks' | 'targetVersion' | 'policyVersion'

/** A monitor as its owner sees it: no token, credential or secret. */
export interface MonitorView extends Omit<Monitor, Hidden> {
  name: string
  headers: Record<string, string>
  webhooks: WebhookView[]
  status: MonitorStatus
}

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

/** Field by field, so that nothing added to the record is shown by accident. */
export function monitorView(stored: StoredMonitor, now: number): MonitorView {
  const { monitor } = stored
  const { formatVersion, id, key, endpoint, intervalSeconds, failureThreshold, probe, probeTools, targets } = monitor
  const { paused, watchResources, ignore, createdAt, updatedAt } = monitor
  return {
    formatVersion,
    id,
    name: displayName(monitor),
    key,
    endpoint,
    headers: Object.fromEntries(monitor.headerNames.map((name) => [name, MASK])),
    intervalSeconds,
    failureThreshold,
    probe,
    probeTools,
    targets,
    public: monitor.public,
    paused,
    watchResources,
    ignore,
    webhooks: monitor.webhooks.map(webhookView),
    createdAt,
    updatedAt,
    status: statusOf(stored, now),
  }
}
