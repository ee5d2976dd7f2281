import type { Report } from '../../model/report.ts'
import type { CheckState, EventContent } from '../records.ts'

const HOUR_MS = 3_600_000

type Streak = Pick<CheckState, 'failures' | 'failingSince'>

export function isFailure({ state }: Pick<Report, 'state'>): boolean {
  return state === 'down' || state === 'not-mcp'
}

/** How long to stay away. A failing server gets less say, or one header could put off the news of its outage. */
export function retryAfterMs(read: Report): number {
  return Math.min((read.retryAfterSeconds ?? 0) * 1000, isFailure(read) ? HOUR_MS : 24 * HOUR_MS)
}

interface Standing extends Streak {
  downSince: string | null
}

/** Counts one read. A 429 or a bot wall breaks a run of failures, but does not end an outage. */
export function trackOutage(
  before: Standing,
  read: Report,
  { threshold, at }: { threshold: number; at: number },
): Standing & { content?: EventContent } {
  const { downSince } = before
  const { state } = read
  if (!isFailure(read)) {
    const streak: Streak = { failures: 0, failingSince: null }
    if (downSince === null || state === 'blocked') return { ...streak, downSince }
    const downtimeSeconds = Math.max(0, Math.round((at - Date.parse(downSince)) / 1000))
    const content: EventContent = { type: 'server.recovered', data: { state, since: downSince, downtimeSeconds } }
    return { ...streak, downSince: null, content }
  }
  const streak = { failures: before.failures + 1, failingSince: before.failingSince ?? at }
  if (downSince !== null || streak.failures < threshold) return { ...streak, downSince }
  const since = new Date(streak.failingSince).toISOString()
  const reason = read.findings.find(({ severity }) => severity === 'error')?.message ?? null
  const content: EventContent = { type: 'server.down', data: { state, since, failures: streak.failures, reason } }
  return { ...streak, downSince: since, content }
}
