import type { MonitorChange } from '../../change.ts'
import { briefly } from '../fields.ts'
import { movingFieldOf } from './motion.ts'
import { followNumbers } from './moving-numbers.ts'
import type { Movement, UnstableField } from './records.ts'
import { idOf, isNumbersOnly, storedValue } from './values.ts'

/**
 * Takes over the fields that an earlier release quietened whole. Where only numbers moved, only they stay quiet. Those
 * that move in the first read count too, since the stored change shows one move alone.
 */
export function adoptUnstable(movement: Movement, unstable: UnstableField[], moves: MonitorChange[], at: number): void {
  if (unstable.length === 0) return
  const byId = new Map(moves.map((move) => [idOf(move), move]))
  for (const { latest, heldFor } of unstable) {
    // The stored move came before this check.
    const field = movingFieldOf(movement, latest, at - 1)
    Object.assign(field, { latest: briefly(latest), current: storedValue(latest, 'after') })
    if (!isNumbersOnly(latest)) {
      Object.assign(field.whole, { quiet: true, heldFor })
      continue
    }
    for (const change of [latest, byId.get(idOf(latest)) ?? latest]) {
      for (const { number, to, isPrice } of followNumbers(field, change, at - 1)) {
        Object.assign(number, { quiet: true }, change === latest && { heldFor }, isPrice && { reported: to })
      }
    }
  }
}
