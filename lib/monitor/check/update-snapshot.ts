import { sameJson } from '../../base/json/equal.ts'
import { HOUR_MS } from '../../base/time.ts'
import type { Report } from '../../model/report.ts'
import type { MonitorChange } from '../change.ts'
import { type ConfirmOptions, confirmChanges, type MergedRead, readUntilSure, stepOf } from './confirm.ts'
import type { CheckContext, CheckUpdate } from './context.ts'
import { changedContent } from './events.ts'
import { briefly, isIgnored } from './fields.ts'
import { findAlternation, findNewMixes, goesBack, noteTold } from './quiet/alternation.ts'
import { hasQuietPart, movingFieldOf, recall, trimMovement } from './quiet/motion.ts'
import { findMovingNumbers, reportPrices } from './quiet/moving-numbers.ts'
import { findStrayPayees } from './quiet/payees.ts'
import type { Movement } from './quiet/records.ts'
import { countHeld, quietMotions, settle } from './quiet/settle.ts'
import { adoptUnstable } from './quiet/upgrade.ts'
import {
  idOf,
  isAlternating,
  isNumbersOnly,
  isPrice,
  isQuiet,
  shortDigest,
  sightingOf,
  storedValue,
} from './quiet/values.ts'

/** A quiet move is stored this often at most, so that a clock in a description costs no write on each check. */
const QUIET_WRITE_MS = HOUR_MS / 2

export interface SnapshotUpdate extends CheckUpdate {
  report: Report
  /** Whether the verdict may have moved. */
  callsForFullCheck: boolean
  isAlternating: boolean
}

/** The new values of alternating fields. Any read counts, since there may never be two in a row from one backend. */
function newVersions(movement: Movement, steps: MergedRead[]): MonitorChange[] {
  return steps
    .flatMap(({ moves }) => moves)
    .filter((move) => {
      const field = movement.fields[idOf(move)]
      if (!field || !isAlternating(field) || isQuiet(movement, move)) return false
      noteTold(field, move)
      return true
    })
}

/** A number in a text cannot move the verdict, and neither can a price that is known to move. */
function mayMoveVerdict({ fields }: Movement, change: MonitorChange): boolean {
  return !isNumbersOnly(change) || (isPrice(change) && !fields[idOf(change)]?.latest)
}

/** Notes where each field now stands. */
function notePositions(movement: Movement, changes: MonitorChange[]): void {
  for (const change of changes) {
    const field = movement.fields[idOf(change)]
    if (!field) continue
    field.current = storedValue(change, 'after')
    if (hasQuietPart(field)) field.latest = briefly(change)
  }
}

/** Whether a quiet value moved whose last stored move is old enough for the difference to count in its settling. */
function hasMoveToStore(stored: Movement | undefined, movement: Movement, at: number): boolean {
  const before = stored ? quietMotions(stored) : []
  return quietMotions(movement).some(
    ({ motion }, index) => motion.movedAt === at && at - (before[index]?.motion.movedAt ?? 0) >= QUIET_WRITE_MS,
  )
}

/** An outage is no time in which a value held still. Gives whether it was long enough to count. */
function discountOutage(movement: Movement, { state, at }: CheckContext): boolean {
  const outageMs = at - (state.failingSince ?? at)
  const motions = outageMs < QUIET_WRITE_MS ? [] : quietMotions(movement)
  for (const { motion } of motions) motion.movedAt = Math.min(at - 1, motion.movedAt + outageMs)
  return motions.length > 0
}

/** Brings the baseline's snapshot up to date, and reports the changes that are confirmed and not quiet. */
export async function updateSnapshot(context: CheckContext, base: Report): Promise<SnapshotUpdate> {
  const { monitor, baseline, state, reader, read, full, at } = context
  const movement = recall(baseline.movement, at, monitor.intervalSeconds)
  const isWatched = (change: MonitorChange): boolean => !isIgnored(monitor, change)
  const options: ConfirmOptions = {
    base,
    isWatched,
    matters: (change) => isWatched(change) && !isQuiet(movement, change),
    goesBack: (change) => goesBack(movement, change),
    sightingOf: (change) => sightingOf(movement, change),
    reread: reader.light,
    unconfirmedBefore: state.sighted,
  }
  const first = stepOf(options, read)
  adoptUnstable(movement, baseline.unstable, first.moves, at)
  const wasAway = discountOutage(movement, context)
  const steps = await readUntilSure(options, first)
  const hasNews = first.changes.some((change) => !isQuiet(movement, change))

  const moves = steps.flatMap((step) => step.moves)
  const announced = [
    ...findMovingNumbers(movement, moves, at),
    ...findAlternation(movement, steps, at, state.sighted !== null),
  ]
  const announcedIds = new Set(announced.map(idOf))
  for (const move of moves) if (announcedIds.has(idOf(move))) movingFieldOf(movement, move, at).latest = briefly(move)
  const mixes = findNewMixes(movement, steps).filter(isWatched)
  const versions = [...mixes, ...newVersions(movement, steps)]
  const { merged, changes, unconfirmed } = confirmChanges(options, steps, [...announced, ...versions])
  const confirmed = changes.filter(options.matters)
  const news = [...versions, ...confirmed].map((change) => {
    const field = movingFieldOf(movement, change, at)
    noteTold(field, change)
    return reportPrices(field, change)
  })
  for (const change of changes) if (announcedIds.has(idOf(change))) reportPrices(movement.fields[idOf(change)], change)
  notePositions(movement, changes)
  const payees = findStrayPayees(movement, { base, merged, steps }, [...announced, ...news])

  const counted = new Set(quietMotions(movement).flatMap(({ latest, motion }) => (motion.heldFor ? idOf(latest) : [])))
  const fleeting = first.moves.filter((move) => counted.has(idOf(move))).map((move) => storedValue(move, 'after'))
  const drift = fleeting.length > 0 ? shortDigest(fleeting.join()) : undefined
  const hasCounted = countHeld(movement, read, at, drift !== undefined && drift === state.drift)
  const settled = settle(movement, merged, context)

  const reported = [...news, ...payees, ...announced, ...(settled ?? [])].filter(isWatched)
  // A full check of an open server stores the snapshot with its findings, and the movement must match that snapshot.
  const isJudged = full && read.state === 'up'
  // An ignored change moves the baseline too, or it would be reported when its rule is lifted.
  const mustStore =
    [isJudged, hasNews, wasAway, hasCounted, settled, reported.length, baseline.unstable.length].some(Boolean) ||
    !sameJson(movement.pending, baseline.movement?.pending ?? []) ||
    !sameJson(movement.versions, baseline.movement?.versions ?? {}) ||
    hasMoveToStore(baseline.movement, movement, at) ||
    (read.auth?.complete === true && base.auth?.complete !== true)
  const wasAlternating = Object.values(baseline.movement?.fields ?? {}).some(isAlternating)
  const alternates = Object.values(movement.fields).some(isAlternating)
  return {
    report: merged,
    baseline: mustStore ? { report: merged, unstable: [], movement: trimMovement(movement) } : undefined,
    state: { sighted: unconfirmed, drift: mustStore ? undefined : drift },
    contents: reported.length > 0 ? [changedContent(reported, base, { merged, changes })] : [],
    callsForFullCheck: news.some((change) => mayMoveVerdict(movement, change)) || (wasAlternating && !alternates),
    isAlternating: alternates,
  }
}
