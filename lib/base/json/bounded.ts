import { LIMITS } from '../limits.ts'
import { thousands } from '../text.ts'

export interface JsonLimits {
  values: number
  nesting: number
}

export type JsonReading =
  { ok: true; value: unknown; values: number } | { ok: false; cause: 'syntax' | 'limit'; message: string }

const DEFAULT_LIMITS: JsonLimits = { values: LIMITS.jsonValues, nesting: LIMITS.nesting }

/** Counts values and depth in one pass that builds nothing, and stops at the first limit passed. */
export function measureJson(text: string, limits: JsonLimits = DEFAULT_LIMITS): { values: number; excess?: string } {
  let values = 1
  let depth = 0
  let justOpened = false
  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string
    if (char <= ' ') continue
    const closes = char === ']' || char === '}'
    if (char === ',' || (justOpened && !closes)) values++
    justOpened = char === '[' || char === '{'
    if (justOpened) depth++
    else if (closes) depth--
    else if (char === '"') at = endOfString(text, at)
    if (depth > limits.nesting) return { values, excess: `is nested deeper than the limit of ${limits.nesting} levels` }
    if (values > limits.values) {
      return { values, excess: `holds more than the limit of ${thousands(limits.values)} JSON values` }
    }
  }
  return { values }
}

function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0
    while (text[at - 1 - backslashes] === '\\') backslashes++
    if (backslashes % 2 === 0) return at
  }
  return text.length
}

/** `JSON.parse` for text from outside. A failure's message continues a sentence such as "The reply ...". */
export function parseBoundedJson(text: string, limits?: JsonLimits): JsonReading {
  const { values, excess } = measureJson(text, limits)
  if (excess) return { ok: false, cause: 'limit', message: excess }
  try {
    return { ok: true, value: JSON.parse(text), values }
  } catch (error) {
    // The engine's own message quotes the text, which may hold a secret.
    const position = /at position (\d+)/.exec(String(error))?.[1]
    return { ok: false, cause: 'syntax', message: `is not valid JSON${position ? ` (at character ${position})` : ''}` }
  }
}
