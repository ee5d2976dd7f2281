import { getLocation, printParseErrorCode, visit } from 'jsonc-parser'
import { curlyDelimiters } from './curly-quotes.ts'
import type { ParseFailure } from './document.ts'

type Diagnosis = Pick<ParseFailure, 'message' | 'fix' | 'cause'>

interface SyntaxFault {
  kind: ReturnType<typeof printParseErrorCode>
  offset: number
  /** The string at the fault, or else the last value before it. */
  token: { offset: number; length: number }
}

const BAD_ESCAPE: Diagnosis = {
  cause: 'escape',
  message: 'A backslash in this string starts no valid escape.',
  fix: 'Double each backslash, as in "C:\\\\tools", or use forward slashes.',
}
export const TRAILING_BACKSLASH: Diagnosis = {
  cause: 'escape',
  message: 'The backslash at the end of this string escapes its closing quote, so the string runs on.',
  fix: 'Remove that backslash or double it, and double every other one in the path.',
}
const CURLY_QUOTE: Diagnosis = {
  cause: 'curly-quote',
  message: 'This is a typographic quote, as word processors write.',
  fix: 'Use straight double quotes.',
}
/** A string whose first escaped quote stands where the string should end. */
const ENDS_IN_BACKSLASH = /^"(?:[^"\\]|\\[^"])*\\"[ \t]*(?:[,\]}]|$)/
const MAX_PATH_LENGTH = 4096
const BAD_NUMBER: Diagnosis = { message: 'This number is malformed.', fix: 'Write it as 1, 0.5 or 1e3, or quote it.' }
const COMMENT: Diagnosis = { cause: 'comment', message: 'JSON does not allow comments.', fix: 'Remove the comment.' }
const STRAY_TEXT: Diagnosis = {
  message: 'This is no JSON key or value.',
  fix: 'Put keys and strings in double quotes, and remove any text that is not JSON.',
}

const BY_KIND: Partial<Record<SyntaxFault['kind'], Diagnosis>> = {
  InvalidEscapeCharacter: BAD_ESCAPE,
  InvalidUnicode: BAD_ESCAPE,
  InvalidNumberFormat: BAD_NUMBER,
  UnexpectedEndOfNumber: BAD_NUMBER,
  InvalidCommentToken: COMMENT,
  UnexpectedEndOfComment: { message: 'This comment is never closed.', fix: 'End it with */.' },
  UnexpectedEndOfString: {
    message: 'This string is not closed on its line.',
    fix: 'Add the closing quote, and write a line break as \\n.',
  },
  InvalidCharacter: { message: 'This string holds a raw control character.', fix: 'Escape it: a tab is \\t.' },
  PropertyNameExpected: {
    message: 'A key is missing here.',
    fix: 'Add a key in double quotes, or remove the extra text.',
  },
  ValueExpected: { message: 'A value is missing here.', fix: 'Add the value, or remove the extra punctuation.' },
  ColonExpected: { message: 'A colon is missing before this.', fix: 'Put a colon between the key and its value.' },
  CommaExpected: {
    message: 'A comma or a closing bracket is missing before this.',
    fix: 'Add it, or escape a quote inside the string before it as \\".',
  },
  EndOfFileExpected: {
    message: 'More text follows the end of the JSON value.',
    fix: 'Keep one JSON value in a file, and check for a bracket that closes too early.',
  },
}

/** What people leave in JSON, by how the stray text begins. */
const BY_STRAY_TEXT: readonly [RegExp, Diagnosis][] = [
  [
    /^\0/,
    { message: 'This is a NUL character, as in UTF-16 without a byte order mark.', fix: 'Save the file as UTF-8.' },
  ],
  [/^'/, { message: 'JSON does not allow single quotes.', fix: 'Use double quotes.' }],
  [/^[“”‘’„]/, CURLY_QUOTE],
  [
    /^[\p{Zs}\p{Cf}]/u,
    {
      message: 'This is a non-breaking or invisible character.',
      fix: 'Replace it with a plain space.',
      cause: 'odd-space',
    },
  ],
  [/^(True|False|None)\b/, { message: 'This is a Python literal.', fix: 'Write true, false or null.' }],
  [
    /^(NaN|-?Infinity|undefined)\b/,
    { message: 'JSON has no NaN, Infinity or undefined.', fix: 'Write a number or null.' },
  ],
  [/^(<{7}|={7}|>{7})/, { message: 'This is a merge conflict marker.', fix: 'Resolve the conflict.' }],
  [/^</, { message: 'This is HTML or XML, not JSON.', fix: 'Save the JSON itself, not a page that shows it.' }],
  [/^```/, { message: 'This is a Markdown code fence.', fix: 'Keep only the JSON inside it.' }],
  [/^#/, COMMENT],
]

function firstFault(text: string): SyntaxFault | undefined {
  let fault: SyntaxFault | undefined
  let token = { offset: 0, length: 0 }
  const onLiteralValue = (_value: unknown, offset: number, length: number): void => {
    token = { offset, length }
  }
  const onError = (code: number, offset: number, length: number): never => {
    const kind = printParseErrorCode(code)
    const isInString = text[offset] === '"' && !kind.endsWith('Expected')
    fault = { kind, offset, token: isInString ? { offset, length } : token }
    // The parser would recover and go on, into text whose depth nobody has measured.
    throw fault
  }
  try {
    visit(text, { onError, onLiteralValue }, { disallowComments: true })
  } catch (thrown) {
    if (thrown !== fault) throw thrown
  }
  return fault
}

/** A string that closes in the wrong place, which the parser notices only in what follows. */
function runOnString(text: string, { offset, token }: SyntaxFault): (Diagnosis & { offset: number }) | undefined {
  const end = token.offset + token.length
  const [curly] = curlyDelimiters(text)
  if (curly !== undefined && curly <= Math.max(offset, end - 1)) return { ...CURLY_QUOTE, offset: curly }
  const written = text.slice(token.offset, Math.min(end, token.offset + MAX_PATH_LENGTH))
  const isAtFault = offset <= end
  return isAtFault && ENDS_IN_BACKSLASH.test(written) ? { ...TRAILING_BACKSLASH, offset: token.offset } : undefined
}

function diagnose(text: string, { kind, offset }: SyntaxFault): Diagnosis & { offset?: number } {
  const before = text.slice(0, offset).trimEnd()
  if (offset >= text.length) {
    if (!before)
      return { offset: 0, message: 'There is no JSON: the text is empty.', fix: 'Check what wrote the file.' }
    return {
      offset: before.length - 1,
      message: 'The JSON ends before all of its brackets are closed.',
      fix: 'Close them, or save the file again if it was cut short.',
    }
  }
  const ahead = text.slice(offset, offset + 12)
  if (before.endsWith(',') && /^[\]}]/.test(ahead)) {
    return {
      cause: 'trailing-comma',
      offset: before.length - 1,
      message: 'JSON does not allow a comma after the last item.',
      fix: 'Remove the comma.',
    }
  }
  if (kind === 'InvalidSymbol') return BY_STRAY_TEXT.find(([start]) => start.test(ahead))?.[1] ?? STRAY_TEXT
  return BY_KIND[kind] ?? { message: 'This bracket does not match the one that is open.', fix: 'Pair the brackets.' }
}

/** Where and why a text that `JSON.parse` refused is not JSON. Its nesting must have been measured. */
export function explainSyntaxError(text: string): ParseFailure {
  const fault = firstFault(text)
  if (!fault) return { ok: false, cause: 'syntax', offset: 0, message: 'The text is not valid JSON.' }
  const { path, isAtPropertyKey } = getLocation(text, fault.offset)
  return {
    ok: false,
    cause: 'syntax',
    offset: fault.offset,
    path: isAtPropertyKey ? path.slice(0, -1) : path,
    ...(runOnString(text, fault) ?? diagnose(text, fault)),
  }
}
