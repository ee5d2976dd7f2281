import type { MonitorChange } from '../../change.ts'

/** A quiet field as earlier releases stored it. The next check turns it into a `MovingField`. */
export interface UnstableField {
  /** How the field last differed. Its `after` is the latest value. */
  latest: MonitorChange
  /** The checks in a row that saw that value. */
  heldFor: number
}

/** How one value has moved lately. Times are in milliseconds. */
export interface Motion {
  /** Its latest distinct values, oldest first. */
  values: string[]
  moves: number
  movedAt: number
  /** The longest time between two moves. */
  pause: number
  /** Set from `value-unstable` to `value-settled`. */
  quiet?: true
  /** The checks in a row that saw one value. Set only for a value that differed on every read. */
  heldFor?: number
}

/** A number, a date or a price within a field. */
export interface MovingNumber extends Motion {
  /** Which number of the text it is, by the digest of each recent wording. */
  places: Record<string, number>
  /** The last price that was reported. Set only for a quiet price. */
  reported?: string
}

export interface MovingField {
  /** The moves of the field as a whole. Its `moves` counts the returns to a seen value since the last new one. */
  whole: Motion
  numbers: MovingNumber[]
  /** The value in the baseline. */
  current: string
  /** The values that subscribers have been told of. */
  told: string[]
  /** How the field last differed. Set only while it, or a number in it, is quiet. */
  latest?: MonitorChange
}

/** What a monitor remembers in order to tell noise from news. */
export interface Movement {
  /** The fields that moved lately, by a digest of their key. */
  fields: Record<string, MovingField>
  /** The combinations that alternating fields have been seen in, by a digest of those fields' keys. */
  versions: Record<string, string[]>
  /** The latest payees that were seen and are not in the snapshot. */
  payees: string[]
  /** New payees that no second read got to see. The next check confirms them, or reports them as seen once. */
  pending: MonitorChange[]
}
