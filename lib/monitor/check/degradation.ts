import { DEGRADED_REASONS } from '../health.ts'
import type { Degradation, Streak } from '../records.ts'
import type { CheckInput, CheckUpdate } from './context.ts'
import { FULL_CHECK, type Observation } from './troubles.ts'

/** A rate limit or a bot wall often passes by itself. */
const PATIENCE_WHEN_BLOCKED = 3

function checksNeeded({ reason, subject }: Streak, threshold: number): number {
  if (reason === 'blocked') return threshold * PATIENCE_WHEN_BLOCKED
  // One check that is cut short is usual for the last monitor of a tick, which is then the first of the next.
  return reason === 'not-checked' && subject !== FULL_CHECK ? Math.max(threshold, 2) : threshold
}

function keyOf({ reason, subject = '' }: Pick<Streak, 'reason' | 'subject'>): string {
  return `${reason} ${subject}`
}

/** A streak that a check could not look into stays as it is, so that two troubles cannot hide by taking turns. */
function countStreaks(before: readonly Streak[], { troubles, isOver }: Observation, at: number): Streak[] {
  const known = new Map(before.map((streak) => [keyOf(streak), streak]))
  const met = troubles.map(({ reason, subject }): Streak => {
    const { checks = 0, since = at } = known.get(keyOf({ reason, subject })) ?? {}
    return { reason, subject, checks: checks + 1, since }
  })
  const metNow = new Set(met.map(keyOf))
  return [...met, ...before.filter((streak) => !metNow.has(keyOf(streak)) && !isOver(streak))]
}

export interface DegradationOptions {
  at: number
  threshold: number
  /** A degradation that is no run of checks, such as flapping. It holds for as long as it is given. */
  standing?: Degradation
}

/**
 * Counts a check's troubles, and opens or ends a degradation. Each reason is announced once, and `server.restored`
 * waits for a check that meets no trouble at all.
 */
export function trackDegradation(
  { baseline: { degraded, announced = [] }, state: before }: CheckInput,
  observation: Observation,
  { at, threshold, standing }: DegradationOptions,
): CheckUpdate {
  const streaks = countStreaks(before.streaks ?? [], observation, at)
  const state = { streaks: streaks.length > 0 ? streaks : undefined }
  const messages = new Map(observation.troubles.map((trouble) => [keyOf(trouble), trouble.message]))
  const lasting = streaks.filter((streak) => streak.checks >= checksNeeded(streak, threshold))
  const holding = lasting.flatMap((streak): Degradation[] => {
    const message = messages.get(keyOf(streak))
    if (message) return [{ reason: streak.reason, since: new Date(streak.since).toISOString(), message }]
    return degraded?.reason === streak.reason && observation.gotIn ? [degraded] : []
  })
  if (standing && (observation.gotIn || !announced.includes(standing.reason))) holding.push(standing)
  holding.sort((a, b) => DEGRADED_REASONS.indexOf(a.reason) - DEGRADED_REASONS.indexOf(b.reason))

  const news = holding.find(({ reason }) => !announced.includes(reason))
  const [worst] = holding
  if (worst) {
    if (worst.reason === degraded?.reason && !news) return { state }
    const baseline = {
      degraded: { ...worst, since: degraded?.since ?? worst.since },
      announced: news ? [...announced, news.reason] : announced,
    }
    return { state, baseline, contents: news ? [{ type: 'server.degraded', data: news }] : [] }
  }
  if (!degraded || !observation.gotIn || observation.troubles.length + lasting.length > 0) return { state }
  const { reason, since } = degraded
  const degradedSeconds = Math.max(0, Math.round((at - Date.parse(since)) / 1000))
  return {
    state,
    baseline: { degraded: undefined, announced: undefined },
    contents: [{ type: 'server.restored', data: { reason, since, degradedSeconds } }],
  }
}
