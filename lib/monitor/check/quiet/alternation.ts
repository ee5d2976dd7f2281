import { groupBy } from '../../../base/collections.ts'
import type { MonitorChange } from '../../change.ts'
import type { MergedRead } from '../confirm.ts'
import { changeLabel, unstableChange } from '../fields.ts'
import { CHECKS_TO_SETTLE, MOVES_TO_QUIETEN, movingFieldOf, recordMove, withValue } from './motion.ts'
import type { Movement, MovingField } from './records.ts'
import {
  idOf,
  isAlternating,
  isAmong,
  isDrift,
  isMinted,
  isNumbersOnly,
  masked,
  shortDigest,
  storedValue,
} from './values.ts'

/**
 * The returns to a seen value that make an alternation. A rollback is one, so it takes two. Where no value was ever
 * confirmed it takes four, so that two stray answers do not quieten a field.
 */
const RETURNS = { reported: 2, unreported: 4 }
const MAX_VERSIONS = 32

/** One field's moves in this check. */
interface Trail {
  field: MovingField
  moves: [MonitorChange, ...MonitorChange[]]
  /** How many of them went to a value that was seen before. */
  returns: number
}

function follow(field: MovingField, moves: Trail['moves'], at: number, isRepeat: boolean): Trail {
  const trail = { field, moves, returns: 0 }
  for (const [index, move] of moves.entries()) {
    const value = storedValue(move, 'after')
    if (isRepeat && index === 0 && isAmong(field, field.whole.values.slice(-1), value)) continue
    const isReturn = isAmong(field, field.whole.values, value)
    // A third version is news and no sign that the alternation goes on, so it does not put off the settling.
    recordMove(field.whole, value, isAlternating(field) && !isReturn ? field.whole.movedAt : at)
    if (isReturn) trail.returns++
    else field.whole.moves = 0
  }
  return trail
}

function alternates({ field, moves, returns }: Trail): boolean {
  if (returns >= RETURNS.reported) return true
  const [move] = moves
  // A value that every read shows, and that nobody has heard of, is a release.
  if (moves.length === 1 && !isAmong(field, field.told, storedValue(move, 'after'))) return false
  return returns > 0 && field.whole.moves >= RETURNS[field.told.length > 0 ? 'reported' : 'unreported']
}

function isNewOnEveryRead({ moves, returns }: Trail, steps: MergedRead[]): boolean {
  // A field that came with its tool has no move in the first read.
  const movedOnEach = moves.length >= Math.max(MOVES_TO_QUIETEN, steps.filter(({ saw }) => saw(moves[0])).length - 1)
  return movedOnEach && returns === 0 && !moves.every(isNumbersOnly)
}

/** Whether a change takes a field that is still watched back to a value that it had lately. */
export function goesBack({ fields }: Movement, change: MonitorChange): boolean {
  const field = fields[idOf(change)]
  return field !== undefined && !field.whole.quiet && isAmong(field, field.whole.values, storedValue(change, 'after'))
}

export function noteTold(field: MovingField, change: MonitorChange): void {
  for (const side of ['before', 'after'] as const) {
    const value = storedValue(change, side)
    if (!isAmong(field, field.told, value)) field.told = withValue(field.told, value)
  }
}

function quietenAlternating({ field, moves: [move] }: Trail): MonitorChange {
  field.whole.quiet = true
  noteTold(field, move)
  const rule =
    'The server alternates between versions that have been seen. Only another version is reported until it settles.'
  return unstableChange(move, `${changeLabel(move)} goes back and forth. ${rule} The last move: ${move.message}`)
}

function quietenMinted({ field, moves }: Trail): MonitorChange {
  Object.assign(field.whole, { quiet: true, heldFor: 0 })
  field.numbers = []
  const move = moves.at(-1) as MonitorChange
  const until = `It is not reported again until it holds one value for ${CHECKS_TO_SETTLE} checks.`
  return unstableChange(move, `${changeLabel(move)} differs on every read. ${until}`)
}

/**
 * Counts the moves of whole fields over a check's reads, and quietens those that alternate or are new on every read.
 * Gives what to announce.
 *
 * @param isRepeat The last check held a change back, so this one's first read may show the same move again.
 */
export function findAlternation(
  movement: Movement,
  steps: MergedRead[],
  at: number,
  isRepeat: boolean,
): MonitorChange[] {
  // Two changes of one field in one read are one move.
  const all = steps.flatMap(({ moves }) => [...groupBy(moves, idOf).values()].map(([move]) => move))
  const moves = all.filter((move) => !isDrift(movement.fields[idOf(move)], move))
  const trails = [...groupBy(moves, idOf).values()]
    .map((own) => follow(movingFieldOf(movement, own[0], at), own, at, isRepeat))
    .filter(({ field }) => !isMinted(field))
  const minted = trails.filter((trail) => isNewOnEveryRead(trail, steps))
  const others = trails.filter(({ field }) => !field.whole.quiet)
  // Whatever went back along with an alternating field belongs to the same versions, and so to the same event.
  const alternating = others.some(alternates) ? others.filter(({ returns }) => returns > 0) : []
  return [...minted.map(quietenMinted), ...alternating.map(quietenAlternating)]
}

/**
 * The changes that put seen values together in a new way, which is a third version too. Only the fields of one list
 * are held together, since two requests may reach two backends.
 */
export function findNewMixes(movement: Movement, steps: MergedRead[]): MonitorChange[] {
  const alternating = Object.entries(movement.fields).filter(
    ([, field]) => isAlternating(field) && !/^(?:x402|auth|protocol)\b/.test(field.latest?.path ?? ''),
  )
  const lists = [...groupBy(alternating, ([, { latest }]) => latest?.subjectType ?? '').values()]
  const known = movement.versions
  movement.versions = {}
  return lists
    .filter((fields) => fields.length > 1)
    .flatMap((fields) => {
      const ids = new Set(fields.map(([id]) => id))
      const key = shortDigest([...ids].sort().join())
      const versions = new Set(known[key])
      const mixes = [[], ...steps.map(({ changes }) => changes)].flatMap((changes) => {
        const own = changes.filter((change) => ids.has(idOf(change)))
        const values = new Map(own.map((change) => [idOf(change), storedValue(change, 'after')]))
        const lines = fields.map(([id, field]) => `${id} ${masked(field, values.get(id) ?? field.current)}`)
        const version = shortDigest(lines.sort().join())
        if (versions.has(version) || versions.size === MAX_VERSIONS) return []
        versions.add(version)
        const hasNewValue = fields.some(([id, field]) => !isAmong(field, field.told, values.get(id) ?? field.current))
        return known[key] && !hasNewValue ? own : []
      })
      movement.versions[key] = [...versions]
      return mixes
    })
}
