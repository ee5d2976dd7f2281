import type { Scalar } from 'yaml'

interface WrittenString {
  value: string
  style: Scalar['type']
  start: number
  end: number
}

const ESCAPE_LENGTHS: Record<string, number> = { x: 4, u: 6, U: 10 }

function isBlank(char: string | undefined): boolean {
  return char === ' ' || char === '\t' || char === '\n' || char === '\r'
}

/** How many characters of source the piece at `at` takes, and how many that are not blank it gives. */
function pieceAt(text: string, at: number, style: Scalar['type']): [taken: number, given: number] {
  if (style === 'QUOTE_SINGLE' && text[at] === "'") return [2, 1]
  if (style !== 'QUOTE_DOUBLE' || text[at] !== '\\') return [1, isBlank(text[at]) ? 0 : 1]
  const letter = text[at + 1] ?? ''
  const taken = ESCAPE_LENGTHS[letter]
  if (!taken) return [2, isBlank(letter) || 'nrt'.includes(letter) ? 0 : 1]
  const code = Number.parseInt(text.slice(at + 2, at + taken), 16)
  return [taken, code > 0xffff ? 2 : isBlank(String.fromCharCode(code)) ? 0 : 1]
}

/**
 * For each index of a scalar's value, and for its end, the offset in the text. Indentation, folding and chomping only
 * ever change blanks, so the other characters of value and source pair off in order.
 */
export function offsetsInScalar(text: string, { value, style, start, end }: WrittenString): Int32Array {
  const offsets = new Int32Array(value.length + 1)
  let at = start
  if (style === 'BLOCK_LITERAL' || style === 'BLOCK_FOLDED') at = text.indexOf('\n', start) + 1 || end
  else if (style !== 'PLAIN') at++
  let index = 0
  let afterLast = at
  while (at < end && index < value.length) {
    const [taken, given] = pieceAt(text, at, style)
    if (given > 0) {
      while (isBlank(value[index])) offsets[index++] = afterLast
      if (index === value.length) break
      offsets.fill(at, index, index + given)
      index += given
      afterLast = at + taken
    }
    at += taken
  }
  return offsets.fill(afterLast, index)
}
