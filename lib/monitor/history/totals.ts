// Daily totals. The pages' scripts import this file, so it imports no schema.

import { DAY_MS } from '../../base/time.ts'
import { presenceOf } from '../health.ts'
import type { CheckRecord } from '../records.ts'
import { percentile, withLatency } from './latency.ts'
import { KEPT, type StoredDay, type Totals } from './records.ts'

/** The days, today among them, that `status.uptime` covers. */
export const UPTIME_DAYS = 7

export function dayOf(ms: number): number {
  return Math.floor(ms / DAY_MS)
}

export function storedDayOf({ day, counts, latency }: Totals): StoredDay {
  return [day, ...counts, percentile(latency, 0.5), percentile(latency, 0.95)]
}

/** The uptime of the days up to `today`, newest first. */
function weekUpTo(today: number, { day, counts: [, up, degraded, down], week }: Totals): Totals['week'] {
  const unchecked = Array.from({ length: Math.min(UPTIME_DAYS, today - day) }, (): [number, number] => [0, 0])
  const last: [number, number] = [up, up + degraded + down]
  return [...unchecked, last, ...week].slice(0, UPTIME_DAYS)
}

/** Adds checks, oldest first, and gives the days that they finish. */
export function addChecks(
  before: Totals | undefined,
  checks: readonly CheckRecord[],
): { totals: Totals | undefined; days: StoredDay[] } {
  const days: StoredDay[] = []
  let totals = before
  for (const check of checks) {
    const day = dayOf(Date.parse(check.at))
    // A clock that is a little behind another's never reopens a finished day.
    if (!totals || day > totals.day) {
      if (totals) days.push(storedDayOf(totals))
      totals = { day, counts: [0, 0, 0, 0], latency: '', week: totals ? weekUpTo(day, totals).slice(1) : [] }
    }
    const [all, up, degraded, down] = totals.counts
    const one = (presence: string): number => Number(presenceOf(check) === presence)
    totals = {
      ...totals,
      counts: [all + 1, up + one('up'), degraded + one('degraded'), down + one('down')],
      latency: check.latencyMs === null ? totals.latency : withLatency(totals.latency, check.latencyMs),
    }
  }
  return { totals, days }
}

/** The newest `KEPT.days` of these days, oldest first. Where a day comes twice, the later entry holds. */
export function keptDays(days: readonly StoredDay[]): StoredDay[] {
  const byDay = new Map(days.map((stored) => [stored[0], stored]))
  return [...byDay.values()].sort(([a], [b]) => a - b).slice(-KEPT.days)
}

/** It is rounded down, so that only a clean record reads 100%. */
function percentUp(days: Totals['week']): number | null {
  const [up, known] = days.reduce((sum, day) => [sum[0] + day[0], sum[1] + day[1]], [0, 0])
  return known > 0 ? Math.floor((up * 10_000) / known) / 100 : null
}

/** The uptime of these days in percent. Null if no check could tell. */
export function uptimeOf(days: readonly { up: number; degraded: number; down: number }[]): number | null {
  return percentUp(days.map(({ up, degraded, down }) => [up, up + degraded + down]))
}

export function recentUptime(totals: Totals | undefined, now: number): number | null {
  return totals ? percentUp(weekUpTo(dayOf(now), totals)) : null
}
