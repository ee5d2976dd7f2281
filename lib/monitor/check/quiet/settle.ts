import { quote } from '../../../base/text.ts'
import { HOUR_MS } from '../../../base/time.ts'
import type { Report } from '../../../model/report.ts'
import type { MonitorChange } from '../../change.ts'
import type { CheckContext } from '../context.ts'
import { coverageOf } from '../coverage.ts'
import { changeLabel, presenceIn, settledChange } from '../fields.ts'
import { CHECKS_TO_SETTLE, hasQuietPart, motionsOf, newMotion } from './motion.ts'
import type { Motion, Movement, MovingField } from './records.ts'
import { isAlternating, isMinted, quietNumbers } from './values.ts'

const MIN_HOLD_MS = 6 * HOUR_MS
/** A canary can miss several checks by chance, before any pause of its own has been measured. */
const MIN_CHECKS_OF_ONE_VERSION = 16

interface QuietMotion {
  field: MovingField
  latest: MonitorChange
  motion: Motion
}

export function quietMotions({ fields }: Movement): QuietMotion[] {
  return Object.values(fields).flatMap((field) => {
    const { latest } = field
    return motionsOf(field).flatMap((motion) => (latest && motion.quiet ? [{ field, latest, motion }] : []))
  })
}

/** A value has settled once it has held for far longer than it ever paused, so that an hourly one does not each hour. */
function hasSettled({ field, motion }: QuietMotion, { monitor, at }: CheckContext): boolean {
  const { heldFor, movedAt, pause } = motion
  if (heldFor !== undefined) return heldFor >= CHECKS_TO_SETTLE
  const checksMs = motion === field.whole ? MIN_CHECKS_OF_ONE_VERSION * monitor.intervalSeconds * 1000 : 0
  return at - movedAt >= Math.max(MIN_HOLD_MS, checksMs, Math.min(10 * pause, 2 * pause + 24 * HOUR_MS))
}

function settledMessage(field: MovingField, latest: MonitorChange): string {
  const value = quote(latest.after, 200)
  if (isMinted(field)) {
    return `${changeLabel(latest)} differed on every read, and has now held ${value} for ${CHECKS_TO_SETTLE} checks.`
  }
  if (isAlternating(field)) {
    return `${changeLabel(latest)} no longer alternates, and is watched again. The last move: ${latest.message}`
  }
  const [wording = '', ...numbers] = field.current.split('\n')
  const values = quietNumbers(field).flatMap(({ places }) => numbers[places[wording] ?? -1] ?? [])
  return `${changeLabel(latest)} has stopped moving at ${quote(values.join(', '), 200)}, which is watched again.`
}

/**
 * Counts this check for each value that differed on every read. Gives whether a count changed.
 *
 * @param isSameAsLast The read shows the values that the last check saw and did not store.
 */
export function countHeld(movement: Movement, read: Report, at: number, isSameAsLast: boolean): boolean {
  const saw = coverageOf(read)
  let hasChanged = false
  for (const { field, latest, motion } of quietMotions(movement)) {
    const before = motion.heldFor
    if (before === undefined) continue
    if (motion.movedAt < at) motion.heldFor = before + Number(saw(latest))
    // A number that held and then moved on has a slower rhythm than was thought.
    else if (before > 1 && motion !== field.whole) motion.heldFor = undefined
    else motion.heldFor = isSameAsLast ? 2 : 1
    hasChanged ||= motion.heldFor !== before
  }
  return hasChanged
}

/** Watches again what has stopped moving. Gives what to announce, or undefined if nothing has. */
export function settle(movement: Movement, merged: Report, context: CheckContext): MonitorChange[] | undefined {
  const { read, at } = context
  const quiet = quietMotions(movement)
  if (quiet.length === 0) return undefined
  const saw = coverageOf(read)
  const ready = quiet.filter((one) => hasSettled(one, context) && saw(one.latest))
  // Values that stop together settle in one event, so the first waits for those that are late for their next move.
  const isLate = (one: QuietMotion): boolean =>
    !hasSettled(one, context) && at - one.motion.movedAt > one.motion.pause + HOUR_MS
  const waits = quiet.some(isLate)
  const settling = new Set(ready.map(({ motion }) => motion).filter(({ heldFor }) => !waits || heldFor !== undefined))
  if (settling.size === 0) return undefined
  const isPresent = presenceIn(merged)
  return [...new Map(ready.map(({ field, latest }) => [field, latest]))].flatMap(([field, latest]) => {
    const isWhole = settling.has(field.whole)
    const [wording = ''] = field.current.split('\n')
    const numbers = field.numbers.filter((number) => settling.has(number) && wording in number.places)
    const stopped = { ...field, numbers, whole: isWhole ? field.whole : newMotion(field.current, at) }
    field.numbers = field.numbers.filter((number) => !settling.has(number))
    if (!isAlternating(field) || isWhole) Object.assign(field, { whole: newMotion(field.current, at), told: [] })
    if (!hasQuietPart(field)) field.latest = undefined
    // An added payee has no change for its leaving, so its last move may no longer hold. Its offer's does.
    const stillHolds = latest.kind !== 'payee-added' && (latest.path === '' || isPresent(latest))
    return stillHolds && (isWhole || numbers.length > 0) ? [settledChange(latest, settledMessage(stopped, latest))] : []
  })
}
