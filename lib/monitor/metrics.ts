import { STATES } from '../model/report.ts'
import type { Census, Tally } from './store.ts'

export const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8'

/** A value alone, or one for each value of a label. */
type Samples = number | { label: string; names: readonly string[]; tally: Tally<string> }

/** Prometheus names a counter by its ending. Every label value is always there, so that no alert meets a gap. */
function family(suffix: string, help: string, samples: Samples): string[] {
  const name = `mcp_lookout_${suffix}`
  const lines =
    typeof samples === 'number'
      ? [`${name} ${samples}`]
      : samples.names.map((value) => `${name}{${samples.label}="${value}"} ${samples.tally[value] ?? 0}`)
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${suffix.endsWith('_total') ? 'counter' : 'gauge'}`, ...lines]
}

/** In Prometheus's text format. */
export function censusAsMetrics(census: Census, now: number): string {
  const attempts = { label: 'status', names: ['delivered', 'retrying', 'failed'], tally: census.attempts.tally }
  const lines = [
    family('monitors', 'Monitors, by the state that their last check found.', {
      label: 'state',
      names: [...STATES, 'unchecked', 'paused'],
      tally: census.monitors,
    }),
    family('checks_total', 'Checks, by the state that they found.', {
      label: 'state',
      names: STATES,
      tally: census.checks,
    }),
    family('checks_due', 'Monitors whose check is due.', census.dueChecks),
    family(
      'scheduling_lag_seconds',
      'For how long the longest overdue check has been due.',
      Math.round(now - (census.overdueSince ?? now)) / 1000,
    ),
    census.lastCheckLagMs === undefined
      ? []
      : family('last_check_lag_seconds', 'How late the last scheduled check began.', census.lastCheckLagMs / 1000),
    family('deliveries_pending', 'Events that a webhook has yet to accept.', census.pendingDeliveries),
    census.attempts.of === 'all'
      ? family('delivery_attempts_total', 'Attempts at a delivery. After a failed one there is no retry.', attempts)
      : family(
          'delivery_attempts_logged',
          'Attempts at a delivery in the log. After a failed one there is no retry.',
          attempts,
        ),
  ]
  return `${lines.flat().join('\n')}\n`
}
