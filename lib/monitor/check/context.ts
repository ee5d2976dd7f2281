import type { Report } from '../../model/report.ts'
import type { Baseline, CheckState, EventContent, Monitor } from '../records.ts'
import type { ServerReader } from './reader.ts'

/** The stored records that a check starts from. */
export interface CheckInput {
  monitor: Monitor
  baseline: Baseline
  state: CheckState
}

/** The argument of each step of a check. */
export interface CheckContext extends CheckInput {
  reader: ServerReader
  /** The check's first read. */
  read: Report
  full: boolean
  /** When the check began. */
  at: number
}

/** The result of a step: the fields that it changes, and the contents of its events. */
export interface CheckUpdate {
  baseline?: Partial<Baseline>
  state?: Partial<CheckState>
  contents?: EventContent[]
}

export function combine(first: CheckUpdate, second: CheckUpdate): CheckUpdate {
  return {
    baseline: (first.baseline ?? second.baseline) && { ...first.baseline, ...second.baseline },
    state: { ...first.state, ...second.state },
    contents: [...(first.contents ?? []), ...(second.contents ?? [])],
  }
}
