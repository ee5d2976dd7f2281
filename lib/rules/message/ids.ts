import { clip } from '../../base/text.ts'
import type { FixedShape } from '../../model/shape/walk.ts'
import { ENVELOPE } from './rules.ts'
import { describeValue, mismatchAt, problemAtCursor } from './wording.ts'

/** Whether a JSON number has no fraction, judged by its digits: 1.0 and 1e2 have none, 1.00000000000000000001 has. */
function isWhole(source: string): boolean {
  const [mantissa = '', exponent = '0'] = source.toLowerCase().split('e')
  const [whole = '', fraction = ''] = mantissa.split('.')
  const point = Math.max(0, whole.length + Number(exponent))
  return !/[1-9]/.test((whole + fraction).slice(point))
}

const EXPECTED = 'a string or an integer'

/** A request id or a progress token. The peer has to send it back exactly. */
export const identifier: FixedShape = {
  expected: EXPECTED,
  hasType: () => true,
  inspect(value, cursor) {
    if (typeof value === 'string') return []
    if (typeof value !== 'number') return [mismatchAt(cursor, ENVELOPE.id, describeValue(value), EXPECTED)]
    const source = cursor.numberAt?.(cursor.path) ?? String(value)
    if (!isWhole(source)) return [mismatchAt(cursor, ENVELOPE.id, clip(source, 40), EXPECTED)]
    if (Number.isSafeInteger(value)) return []
    const harm = 'so a peer written in JavaScript may round it, and send back another'
    return [
      problemAtCursor(cursor, ENVELOPE.id, `is ${clip(source, 40)}, which is outside the safe integers, ${harm}.`),
    ]
  },
}
