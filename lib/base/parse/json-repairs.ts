import { applyEdits, type TextEdit } from '../edits.ts'
import { curlyDelimiters } from './curly-quotes.ts'
import type { ParseFailure } from './document.ts'
import { JSONC, parseJson, trailingCommasIn } from './json.ts'

/** The edits that mend every syntax fault of this kind, if there is just one way. They touch only punctuation. */
export function syntaxEdits(text: string, { cause, offset }: ParseFailure): TextEdit[] | undefined {
  if (cause === 'trailing-comma') {
    // Past another fault, a comma may be part of a string.
    const offsets = parseJson(text, JSONC).ok ? trailingCommasIn(text) : [offset]
    const isAfterValue = !/[[{,:]/.test(text.slice(0, offset).trimEnd().slice(-1))
    return isAfterValue ? offsets.map((at) => ({ offset: at, length: 1, text: '' })) : undefined
  }
  if (cause !== 'curly-quote') return undefined
  const edits = curlyDelimiters(text).map((at) => ({ offset: at, length: 1, text: '"' }))
  // Only a text that then parses shows that the quotes were paired as the writer meant.
  return parseJson(applyEdits(text, edits), JSONC).ok ? edits : undefined
}
