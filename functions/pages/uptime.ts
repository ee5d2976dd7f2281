import { presenceOf } from '../../lib/monitor/health.ts'
import type { CheckRecord } from '../../lib/monitor/records.ts'

/** The days of uptime on a monitor's page. */
export const DAYS_SHOWN = 90

/** The uptime, rounded down so that only a clean record reads 100%. Undefined if no check could tell. */
export function uptimePercent(checks: readonly CheckRecord[]): number | undefined {
  const known = checks.map(presenceOf).filter((presence) => presence !== 'unseen')
  const up = known.filter((presence) => presence === 'up').length
  return known.length > 0 ? Math.floor((up * 10_000) / known.length) / 100 : undefined
}

export function medianLatency(checks: readonly CheckRecord[]): number | undefined {
  const sorted = checks.flatMap(({ latencyMs }) => latencyMs ?? []).sort((a, b) => a - b)
  return sorted[Math.floor((sorted.length - 1) / 2)]
}

/** At most `max` runs of neighbouring checks, oldest first, from a list that is newest first. */
export function inSlots(checks: readonly CheckRecord[], max: number): CheckRecord[][] {
  const oldestFirst = checks.toReversed()
  const count = Math.min(max, checks.length)
  const edge = (slot: number): number => Math.floor((slot * checks.length) / count)
  return Array.from({ length: count }, (_, slot) => oldestFirst.slice(edge(slot), edge(slot + 1)))
}
