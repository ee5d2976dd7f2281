import { HOUR_MS } from '../../../base/time.ts'
import type { MonitorChange } from '../../change.ts'
import type { Motion, Movement, MovingField } from './records.ts'
import { idOf, storedValue } from './values.ts'

export const MOVES_TO_QUIETEN = 3
export const CHECKS_TO_SETTLE = 3
const MAX_VALUES = 8
/** The fields that one monitor remembers. Past it, those that are not quiet are forgotten first. */
const MAX_FIELDS = 10_000
/** A move is remembered for long enough to recognise a date that moves daily, and for three checks at least. */
const MEMORY = { ms: 48 * HOUR_MS, checks: 3 }

export function newMotion(value: string, at: number): Motion {
  return { values: [value], moves: 0, movedAt: at, pause: 0 }
}

export function withValue(values: readonly string[], value: string): string[] {
  return [...values.filter((one) => one !== value), value].slice(-MAX_VALUES)
}

export function recordMove(motion: Motion, value: string, at: number): void {
  motion.values = withValue(motion.values, value)
  motion.moves++
  motion.pause = Math.max(motion.pause, at - motion.movedAt)
  motion.movedAt = at
}

/** The field of a change, which is added to `movement` if it is new. */
export function movingFieldOf({ fields }: Movement, change: MonitorChange, at: number): MovingField {
  const id = idOf(change)
  const current = fields[id]?.current ?? storedValue(change, 'before')
  fields[id] ??= { whole: newMotion(current, at), numbers: [], current, told: [] }
  return fields[id]
}

export function motionsOf({ whole, numbers }: MovingField): Motion[] {
  return [whole, ...numbers]
}

export function hasQuietPart(field: MovingField): boolean {
  return motionsOf(field).some(({ quiet }) => quiet)
}

/** A copy of the stored movement for one check to change, without the moves that are too old to count. */
export function recall(stored: Movement | undefined, at: number, intervalSeconds: number): Movement {
  const movement = structuredClone(stored) ?? { fields: {}, versions: {}, payees: [], pending: [] }
  const since = at - Math.max(MEMORY.ms, MEMORY.checks * intervalSeconds * 1000)
  const counts = ({ quiet, movedAt }: Motion): boolean => quiet === true || movedAt >= since
  for (const [id, field] of Object.entries(movement.fields)) {
    field.numbers = field.numbers.filter(counts)
    if (counts(field.whole)) continue
    if (field.numbers.length === 0) delete movement.fields[id]
    else Object.assign(field, { whole: newMotion(field.current, at), told: [] })
  }
  return movement
}

export function trimMovement(movement: Movement): Movement {
  const fields = Object.entries(movement.fields)
  if (fields.length <= MAX_FIELDS) return movement
  fields.sort(([, a], [, b]) => Number(hasQuietPart(b)) - Number(hasQuietPart(a)) || b.whole.movedAt - a.whole.movedAt)
  return { ...movement, fields: Object.fromEntries(fields.slice(0, MAX_FIELDS)) }
}
