import { createScanner } from 'jsonc-parser'
import { applyEdits, type TextEdit } from '../edits.ts'
import { curlyDelimiters } from './curly-quotes.ts'
import type { ParseFailure } from './document.ts'
import { JSONC, parseJson, trailingCommasIn } from './json.ts'

/** The no-break and invisible characters outside strings and comments. A web page indents with them. */
function oddSpaceEdits(text: string): TextEdit[] {
  const edits: TextEdit[] = []
  const scanner = createScanner(text, true)
  while (scanner.getPosition() < text.length) {
    scanner.scan()
    const start = scanner.getTokenOffset()
    if (text[start] === '"') continue
    for (const { 0: odd, index } of text.slice(start, scanner.getPosition()).matchAll(/[\p{Zs}\p{Cf}]+/gu))
      edits.push({ offset: start + index, length: odd.length, text: ' '.repeat(odd.length) })
  }
  return edits
}

/** The edits that mend every syntax fault of this kind, if there is just one way. They touch only punctuation and spaces. */
export function syntaxEdits(text: string, { cause, offset }: ParseFailure): TextEdit[] | undefined {
  if (cause === 'trailing-comma') {
    // Past another fault, a comma may be part of a string.
    const offsets = parseJson(text, JSONC).ok ? trailingCommasIn(text) : [offset]
    const isAfterValue = !/[[{,:]/.test(text.slice(0, offset).trimEnd().slice(-1))
    return isAfterValue ? offsets.map((at) => ({ offset: at, length: 1, text: '' })) : undefined
  }
  if (cause !== 'curly-quote' && cause !== 'odd-space') return undefined
  const edits =
    cause === 'odd-space'
      ? oddSpaceEdits(text)
      : curlyDelimiters(text).map((at) => ({ offset: at, length: 1, text: '"' }))
  // Only a text that then parses shows that its strings were found as the writer meant them.
  return parseJson(applyEdits(text, edits), JSONC).ok ? edits : undefined
}
