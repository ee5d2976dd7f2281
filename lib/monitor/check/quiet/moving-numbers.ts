import { groupBy } from '../../../base/collections.ts'
import { listSome, quote } from '../../../base/text.ts'
import type { MonitorChange } from '../../change.ts'
import { changeLabel, unstableChange } from '../fields.ts'
import { MOVES_TO_QUIETEN, movingFieldOf, newMotion, recordMove } from './motion.ts'
import { alignNumbers, isMoney, isNear } from './numbers.ts'
import type { Movement, MovingField, MovingNumber } from './records.ts'
import { idOf, isAlternating, isMinted, isPrice, splitTextOf, storedValue, wordingOf } from './values.ts'

/** The wordings of one text in which a number's place is remembered. */
const MAX_WORDINGS = 8

/** One move of one number. */
export interface NumberMove {
  number: MovingNumber
  from: string
  to: string
  isPrice: boolean
}

/** Follows each number of a text through a change, also into a new wording, and counts those that moved. */
export function followNumbers(field: MovingField, change: MonitorChange, at: number): NumberMove[] {
  const [before, after] = [splitTextOf(change, 'before'), splitTextOf(change, 'after')]
  if (!before || !after) return []
  const [was, is] = [wordingOf(before), wordingOf(after)]
  return alignNumbers(before, after).flatMap(([oldPlace, place]) => {
    const [from, to] = [before.numbers[oldPlace] as string, after.numbers[place] as string]
    let number = field.numbers.find(({ places }) => places[was] === oldPlace || places[is] === place)
    if (!number && from === to) return []
    if (!number) {
      number = { ...newMotion(from, at), places: {} }
      field.numbers.push(number)
    }
    const others = Object.entries(number.places).filter(([wording]) => wording !== was && wording !== is)
    number.places = { ...Object.fromEntries(others.slice(2 - MAX_WORDINGS)), [was]: oldPlace, [is]: place }
    // A move that the last check could not confirm is seen again, and is still one move.
    if (from === to || (!number.quiet && number.values.at(-1) === to)) return []
    recordMove(number, to, at)
    return [{ number, from, to, isPrice: isPrice(change) || isMoney(after, place) }]
  })
}

/** A number that only goes back and forth is left to `findAlternation`, which still reports a third value. */
function keepsMoving(field: MovingField, moves: NumberMove[]): boolean {
  const { number, from, to, isPrice } = moves.at(-1) as NumberMove
  if (number.moves < MOVES_TO_QUIETEN) return false
  if (isPrice) return isNear(to, from) || differsOnEveryRead(moves)
  return number.values.length >= MOVES_TO_QUIETEN + Number(isAlternating(field))
}

function differsOnEveryRead(moves: NumberMove[]): boolean {
  return new Set(moves.map(({ to }) => to)).size >= MOVES_TO_QUIETEN
}

function announcement(change: MonitorChange, moves: NumberMove[]): MonitorChange {
  const values = listSome(moves.map(({ to }) => quote(to)))
  const rest = 'Its words and its other numbers are still watched.'
  const band = 'A price is reported again when it is more than 10% from the last one reported.'
  if (isPrice(change))
    return unstableChange(change, `${changeLabel(change)} keeps moving, and is now ${values}. ${band}`)
  const [what, they] = moves.length > 1 ? ['numbers that keep', 'They are'] : ['a number that keeps', 'It is']
  const then = moves.some((move) => move.isPrice) ? band : `${they} not reported again until the moves end.`
  return unstableChange(change, `${changeLabel(change)} holds ${what} moving, now ${values}. ${then} ${rest}`)
}

/** Counts the moves of numbers over a check's reads, and quietens those that keep moving. Gives what to announce. */
export function findMovingNumbers(movement: Movement, moves: MonitorChange[], at: number): MonitorChange[] {
  return [...groupBy(moves, idOf).values()].flatMap((changes) => {
    const field = movingFieldOf(movement, changes[0], at)
    if (isMinted(field)) return []
    const byNumber = groupBy(
      changes.flatMap((change) => followNumbers(field, change, at)).filter(({ number }) => !number.quiet),
      ({ number }) => String(field.numbers.indexOf(number)),
    )
    const restless = [...byNumber.values()].filter((own) => keepsMoving(field, own))
    for (const own of restless) {
      const { number, from, isPrice } = own[0]
      Object.assign(number, { quiet: true }, isPrice && { reported: from }, differsOnEveryRead(own) && { heldFor: 0 })
    }
    const lastMoves = restless.map((own) => own.at(-1) as NumberMove)
    return restless.length > 0 ? [announcement(changes.at(-1) as MonitorChange, lastMoves)] : []
  })
}

/** Notes the prices in a change as the last ones reported. A change of a price is given from the one before that. */
export function reportPrices(field: MovingField | undefined, change: MonitorChange): MonitorChange {
  const [wording = '', ...numbers] = storedValue(change, 'after').split('\n')
  let last: string | undefined
  for (const number of field?.numbers ?? []) {
    const price = numbers[number.places[wording] ?? -1]
    if (number.reported === undefined || price === undefined) continue
    last = number.reported
    number.reported = price
  }
  if (last === undefined || !/^x402\b/.test(change.path) || last === change.before) return change
  return { ...change, before: last, message: `${change.message} The last amount reported was ${quote(last)}.` }
}
