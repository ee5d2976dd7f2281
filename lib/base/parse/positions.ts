export interface Position {
  line: number
  column: number
}

/** Maps offsets in a text to lines and columns, both counted from 1. LF, CRLF and CR each end a line. */
export function positionsIn(text: string): (offset: number) => Position {
  const lineStarts = [0]
  const lineEnds = text.matchAll(/\r\n?|\n/g)
  return (offset) => {
    // Lines are found only as far as is asked, since a text that is refused at its start may have millions.
    while ((lineStarts.at(-1) as number) <= offset) {
      const end = lineEnds.next().value
      lineStarts.push(end ? end.index + end[0].length : Number.POSITIVE_INFINITY)
    }
    let low = 0
    let high = lineStarts.length - 1
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if ((lineStarts[middle] as number) <= offset) low = middle
      else high = middle - 1
    }
    return { line: low + 1, column: offset - (lineStarts[low] as number) + 1 }
  }
}
