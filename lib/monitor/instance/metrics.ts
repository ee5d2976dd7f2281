import { STATES } from '../../model/report.ts'
import { DEGRADED_REASONS, HEALTHS } from '../health.ts'
import type { Counts, StoreStats } from '../store.ts'

export const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8'

/** A metric's samples: one number, or one for each value of a label. */
type Samples = number | { label: string; names: readonly string[]; tally: Counts<string> }

/** Prometheus names a counter by its ending. Every label value is always there, so that no alert meets a gap. */
function family(suffix: string, help: string, samples: Samples): string[] {
  const name = `mcp_lookout_${suffix}`
  const lines =
    typeof samples === 'number'
      ? [`${name} ${samples}`]
      : samples.names.map((value) => `${name}{${samples.label}="${value}"} ${samples.tally[value] ?? 0}`)
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${suffix.endsWith('_total') ? 'counter' : 'gauge'}`, ...lines]
}

/** The store's figures in Prometheus's text format. */
export function statsAsMetrics(stats: StoreStats, now: number): string {
  const { monitors, conditions, checks, attempts, lastCheckLagMs } = stats
  const byState = { label: 'state', names: [...STATES, 'unchecked', 'paused'], tally: monitors }
  const degraded = DEGRADED_REASONS.reduce((sum, reason) => sum + (conditions[reason] ?? 0), 0)
  const byHealth = { label: 'health', names: HEALTHS, tally: { ...conditions, degraded } }
  const byReason = { label: 'reason', names: DEGRADED_REASONS, tally: conditions }
  const byStatus = { label: 'status', names: ['delivered', 'retrying', 'failed'], tally: attempts.tally }
  const lagSeconds = Math.round(now - (stats.overdueSince ?? now)) / 1000
  const noRetry = 'After a failed one there is no retry.'
  const lines = [
    family('monitors', 'Monitors, by the state that their last check found.', byState),
    family('monitors_by_health', 'Monitors, by their health.', byHealth),
    family('monitors_degraded', 'Degraded monitors, by the reason.', byReason),
    family('checks_total', 'Checks, by the state that they found.', { label: 'state', names: STATES, tally: checks }),
    family('checks_due', 'Monitors whose check is due.', stats.dueChecks),
    family('scheduling_lag_seconds', 'For how long the longest overdue check has been due.', lagSeconds),
    lastCheckLagMs === undefined
      ? []
      : family('last_check_lag_seconds', 'How late the last scheduled check began.', lastCheckLagMs / 1000),
    family('deliveries_pending', 'Events that a webhook has yet to accept.', stats.pendingDeliveries),
    attempts.of === 'all'
      ? family('delivery_attempts_total', `Attempts at a delivery. ${noRetry}`, byStatus)
      : family('delivery_attempts_logged', `Attempts at a delivery in the log. ${noRetry}`, byStatus),
  ]
  return `${lines.flat().join('\n')}\n`
}
