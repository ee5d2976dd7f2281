import { isUtf8 } from 'node:buffer'
import { LIMITS } from '../../lib/base/limits.ts'

const NEWLINE = 0x0a
const EDGE_BYTES = 200

export interface Line {
  /** Of a line past the limit, only its start and its end. */
  text: string
  isUtf8: boolean
  isTooLong: boolean
}

export interface LineReader {
  feed(chunk: Buffer): void
  /** Gives out a last line that has no line end. */
  flush(): void
}

/** Splits a stream into lines. Unlike `readline`, it keeps no more than the limit of one reply in memory. */
export function createLineReader(onLine: (line: Line) => void): LineReader {
  let pieces: Buffer[] = []
  let bytes = 0

  function add(piece: Buffer): void {
    pieces.push(piece)
    bytes += piece.length
    if (bytes <= LIMITS.replyBytes) return
    const kept = Buffer.concat(pieces)
    pieces = [Buffer.concat([kept.subarray(0, EDGE_BYTES), kept.subarray(-EDGE_BYTES)])]
  }

  function flush(): void {
    const line = Buffer.concat(pieces)
    const isTooLong = bytes > LIMITS.replyBytes
    pieces = []
    bytes = 0
    const text = line.toString().trim()
    if (text !== '') onLine({ text, isUtf8: isTooLong || isUtf8(line), isTooLong })
  }

  return {
    flush,
    feed(chunk) {
      let start = 0
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        add(chunk.subarray(start, end))
        flush()
        start = end + 1
      }
      add(chunk.subarray(start))
    },
  }
}
