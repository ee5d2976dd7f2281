import type { CheckState, Monitor } from './records.ts'

export type Schedule = Pick<Monitor, 'intervalSeconds' | 'paused' | 'targetVersion'>
export type Progress = Pick<CheckState, 'checkedAt' | 'notBefore' | 'targetVersion'>

export function scheduleOf({ intervalSeconds, paused, targetVersion }: Schedule): Schedule {
  return { intervalSeconds, paused, targetVersion }
}

export function progressOf({ checkedAt, notBefore, targetVersion }: Progress): Progress {
  return { checkedAt, notBefore, targetVersion }
}

/** When the next check is due, in epoch milliseconds. Infinity while the monitor is paused. */
export function dueAt(schedule: Schedule, progress: Progress | undefined): number {
  if (schedule.paused) return Number.POSITIVE_INFINITY
  if (!progress || progress.targetVersion < schedule.targetVersion) return 0
  const interval = schedule.intervalSeconds * 1000
  // A check begins a moment after its tick. Without some slack it would just miss the tick that is one interval later.
  const slack = Math.min(interval / 5, 20_000)
  return Math.max(progress.notBefore, progress.checkedAt === null ? 0 : progress.checkedAt + interval - slack)
}

/** Whether about three checks in a row have been missed. */
export function isStale(schedule: Schedule, progress: Progress | undefined, now: number): boolean {
  return typeof progress?.checkedAt === 'number' && now > progress.checkedAt + schedule.intervalSeconds * 3000 + 5000
}
