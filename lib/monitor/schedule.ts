import { type Condition, isDegraded } from './health.ts'
import type { CheckState, Monitor } from './records.ts'

export type Schedule = Pick<Monitor, 'intervalSeconds' | 'paused' | 'targetVersion'>
export type Progress = Pick<CheckState, 'checkedAt' | 'notBefore' | 'targetVersion' | 'followUp'>

/** A follow-up waits one tick. If it were due at once, a message that QStash repeats would run a second check. */
const FOLLOW_UP_SECONDS = 60

export function scheduleOf({ intervalSeconds, paused, targetVersion }: Schedule): Schedule {
  return { intervalSeconds, paused, targetVersion }
}

export function progressOf({ checkedAt, notBefore, targetVersion, followUp }: Progress): Progress {
  return { checkedAt, notBefore, targetVersion, followUp }
}

/** When the next check is due, in epoch milliseconds. Infinity while the monitor is paused. */
export function dueAt(schedule: Schedule, progress: Progress | undefined): number {
  if (schedule.paused) return Number.POSITIVE_INFINITY
  if (!progress || progress.targetVersion < schedule.targetVersion) return 0
  const interval =
    (progress.followUp ? Math.min(schedule.intervalSeconds, FOLLOW_UP_SECONDS) : schedule.intervalSeconds) * 1000
  // A check begins a moment after its tick. Without some slack it would just miss the tick that is one interval later.
  const slack = Math.min(interval / 5, 20_000)
  return Math.max(progress.notBefore, progress.checkedAt === null ? 0 : progress.checkedAt + interval - slack)
}

/** The shortest interval that is spread. One of less than two ticks has no other tick to move to. */
const MIN_SPREAD_SECONDS = 120

/**
 * As `dueAt`, but at a point of the interval that is the monitor's own, so that monitors made together are not checked
 * together. It gets there by shortening an interval or two, and never by lengthening one.
 */
export function spreadDueAt({ monitor, state }: { monitor: Monitor; state: Progress | undefined }): number {
  const isOnSchedule =
    !monitor.paused && state?.checkedAt && !state.followUp && state.targetVersion >= monitor.targetVersion
  if (!isOnSchedule || monitor.intervalSeconds < MIN_SPREAD_SECONDS) return dueAt(monitor, state)
  const [checkedAt, interval] = [state.checkedAt as number, monitor.intervalSeconds * 1000]
  // An id ends in random hexadecimal digits.
  const phase = (Number.parseInt(monitor.id.slice(-10), 16) || 0) % interval
  const ownPoint = checkedAt + interval - ((checkedAt + interval - phase) % interval)
  return Math.max(state.notBefore, ownPoint, checkedAt + Math.floor(interval / 3))
}

/** Whether about three checks in a row have been missed. */
export function isStale(schedule: Schedule, progress: Progress | undefined, now: number): boolean {
  return typeof progress?.checkedAt === 'number' && now > progress.checkedAt + schedule.intervalSeconds * 3000 + 5000
}

/** A monitor's condition now, given the one that its last check left. */
export function conditionAt(
  schedule: Schedule,
  progress: Progress | undefined,
  checked: Condition,
  now: number,
): Condition {
  if (schedule.paused) return 'paused'
  if (!progress || !isStale(schedule, progress, now)) return checked
  // A degradation can itself be why checks are missed: a long `Retry-After`, or checks that we cannot do.
  const isExplained = isDegraded(checked) && !isStale(schedule, { ...progress, checkedAt: progress.notBefore }, now)
  return isExplained ? checked : 'stale'
}
