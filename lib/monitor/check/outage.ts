import type { CheckContext, CheckUpdate } from './context.ts'
import { isFailure } from './coverage.ts'

/** Counts failed checks, and opens or ends an outage. A 429 or a bot wall resets the count, but does not end one. */
export function trackOutage(
  { baseline: { downSince }, state: before, read, at }: CheckContext,
  threshold: number,
): CheckUpdate {
  const { state } = read
  if (!isFailure(read)) {
    const reset = { failures: 0, failingSince: null }
    if (downSince === null || state === 'blocked') return { state: reset }
    const downtimeSeconds = Math.max(0, Math.round((at - Date.parse(downSince)) / 1000))
    const data = { state, since: downSince, downtimeSeconds }
    return { state: reset, baseline: { downSince: null }, contents: [{ type: 'server.recovered', data }] }
  }
  const streak = { failures: before.failures + 1, failingSince: before.failingSince ?? at }
  if (downSince !== null || streak.failures < threshold) return { state: streak }
  const since = new Date(streak.failingSince).toISOString()
  const reason = read.findings.find(({ severity }) => severity === 'error')?.message ?? null
  const data = { state, since, failures: streak.failures, reason }
  return { state: streak, baseline: { downSince: since }, contents: [{ type: 'server.down', data }] }
}
