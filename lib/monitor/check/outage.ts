import { DAY_MS, HOUR_MS } from '../../base/time.ts'
import type { Degradation } from '../records.ts'
import type { CheckContext, CheckUpdate } from './context.ts'
import { isFailure } from './coverage.ts'

const OUTAGES_TO_FLAP = 3
/** An outage of a flapping server is long after three times the usual number of checks, and at least this many. */
const MIN_LONG_CHECKS = 6

export interface OutageOptions {
  threshold: number
  /** Whether a server that asks for a login or for payment has shut us out. That is no recovery. */
  expectsAccess: boolean
}

export interface OutageUpdate extends CheckUpdate {
  /** Present while the server is flapping. */
  flapping?: Degradation
}

/** Flapping begins with the third outage within a day, and lasts until none has begun for a day. */
function flappingOf(outages: readonly number[], wasFlapping: boolean, at: number): Degradation | undefined {
  const [first = 0, last = 0] = [outages.at(-OUTAGES_TO_FLAP), outages.at(-1)]
  if (outages.length < OUTAGES_TO_FLAP || at - last >= DAY_MS || (!wasFlapping && last - first > DAY_MS))
    return undefined
  const message = `The server has gone down ${OUTAGES_TO_FLAP} times within a day. Until it has stayed up for a day, only long outages are reported.`
  return { reason: 'flapping', since: new Date(last).toISOString(), message }
}

function afterAnswer(
  { baseline: { downSince }, read: { state }, at }: CheckContext,
  expectsAccess: boolean,
): CheckUpdate {
  const reset = { failures: 0, failingSince: null }
  if (downSince === null || state === 'blocked' || (state !== 'up' && expectsAccess)) return { state: reset }
  const downtimeSeconds = Math.max(0, Math.round((at - Date.parse(downSince)) / 1000))
  const data = { state, since: downSince, downtimeSeconds }
  return { state: reset, baseline: { downSince: null }, contents: [{ type: 'server.recovered', data }] }
}

/** Counts failed checks, and opens or ends an outage. Being turned away resets the count, but does not end one. */
export function trackOutage(context: CheckContext, { threshold, expectsAccess }: OutageOptions): OutageUpdate {
  const { baseline, state: before, read, at } = context
  const { downSince, outages: earlier = [], announced = [] } = baseline
  const wasFlapping = announced.includes('flapping')
  const unchanged = { flapping: flappingOf(earlier, wasFlapping, at) }
  if (!isFailure(read)) return { ...afterAnswer(context, expectsAccess), ...unchanged }

  const streak = { failures: before.failures + 1, failingSince: before.failingSince ?? at }
  const { failures, failingSince } = streak
  if (downSince !== null || failures < threshold) return { state: streak, ...unchanged }
  const begins = earlier.at(-1) !== failingSince
  const outages = begins ? [...earlier, failingSince].slice(-OUTAGES_TO_FLAP) : earlier
  const flapping = flappingOf(outages, wasFlapping, at)
  const isLong = failures >= Math.max(3 * threshold, MIN_LONG_CHECKS) || (!begins && at - failingSince >= HOUR_MS)
  if (flapping && !isLong) return { state: streak, baseline: begins ? { outages } : undefined, flapping }

  const since = new Date(failingSince).toISOString()
  const reason = read.findings.find(({ severity }) => severity === 'error')?.message ?? null
  const data = { state: read.state, since, failures, reason }
  return { state: streak, baseline: { downSince: since, outages }, contents: [{ type: 'server.down', data }], flapping }
}
