// What is stored of a monitor's long past. The pages' scripts import this file, so it imports no schema.

import type { Impact } from '../../compare/kinds.ts'

/** How much is kept. The approved version is kept besides the `versions`. */
export const KEPT = { versions: 100, periods: 2000, days: 400, approvals: 100 } as const

export interface Version {
  id: string
  firstSeenAt: string
  impact: Impact | 'none'
  /** The approved version from which this one differs only by noise and by what the owner ignores. */
  like?: string
}

export interface Approval {
  version: string
  /** The version that was current when this older one was approved, if it differs only as a `like` does. */
  covers?: string
  at: string
}

/** The time from which a version was in force. The id is null where none was, or where it is no longer kept. */
export type Period = [since: number, id: string | null]

/** Part of the baseline, whose snapshot is the current version. Any other's was stored when the server left it. */
export interface VersionLog {
  /** The one that was last in force comes first. */
  versions: Version[]
  /** Oldest first. */
  periods: Period[]
  /** The first version that was seen under `approval`. It counts as approved until the owner approves one. */
  first?: Approval
}

/** What the check state repeats of the log, so that a badge or a list opens no snapshot. */
export interface CurrentVersion extends Pick<VersionLog, 'first'> {
  id: string | null
  like?: string
}

type Counts = [checks: number, up: number, degraded: number, down: number]

/** A finished day. `day` counts the days since 1970 in UTC. */
export type StoredDay = [day: number, ...Counts, p50Ms: number | null, p95Ms: number | null]

/** The running totals of the last check's day. */
export interface Totals {
  day: number
  counts: Counts
  /** A histogram, as `latency.ts` writes it. */
  latency: string
  /** The checks that were up, and those that could tell, on each of the days before, newest first. */
  week: [up: number, known: number][]
}

/** What a check adds to the long past. Most checks add nothing. */
export interface HistoryWrite {
  days?: StoredDay[]
  /** The version that the server has left. */
  snapshot?: StoredSnapshot
  /** The versions that are no longer kept. */
  dropped?: string[]
}

export interface StoredSnapshot {
  version: string
  /** A baseline without its memory, under gzip and base64. */
  gzip: string
}

export interface LongHistory {
  /** The finished days, in any order. Some may be older than `KEPT.days`. */
  days(id: string): Promise<StoredDay[]>
  snapshot(id: string, version: string): Promise<string | undefined>
  /** The versions that have a stored snapshot. */
  snapshotIds(id: string): Promise<string[]>
  /** Adds the snapshots that are not stored yet. It may run before the monitor is restored. */
  restoreSnapshots(id: string, snapshots: StoredSnapshot[]): Promise<void>
  /** Newest first. */
  approvals(id: string): Promise<Approval[]>
  putApprovals(id: string, approvals: Approval[]): Promise<void>
}
