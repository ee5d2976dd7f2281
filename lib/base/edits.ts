import { withoutBom } from './parse/decode.ts'

/** A replacement in a text. Offsets count UTF-16 code units from the start, after any byte order mark. */
export interface TextEdit {
  offset: number
  /** How much is removed. 0 inserts. */
  length: number
  text: string
}

/** Makes edits that do not overlap, each placed in the text as it is given. A byte order mark is kept. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const body = withoutBom(text)
  let edited = text.slice(0, text.length - body.length)
  let at = 0
  for (const edit of edits.toSorted((a, b) => a.offset - b.offset)) {
    if (edit.offset < at || edit.offset + edit.length > body.length) {
      throw new RangeError('The edits overlap, or were made for another text.')
    }
    edited += body.slice(at, edit.offset) + edit.text
    at = edit.offset + edit.length
  }
  return edited + body.slice(at)
}
