import { LIMITS } from '../base/limits.ts'
import { JSONC, parseJson } from '../base/parse/json.ts'
import { positionsIn } from '../base/parse/positions.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { refuse } from '../model/parse-input.ts'
import { otherFileOf, otherTextOf } from './other-files.ts'

/** A report gathers many replies, so the count of values that limits one reply does not apply. */
const FILE_LIMITS = { values: Number.POSITIVE_INFINITY, nesting: LIMITS.nesting }

/** The JSON of a saved report or list. `name` is what a refusal calls it. */
export function savedJson(text: string, name: string): unknown {
  const parsed = parseJson(text, { ...JSONC, limits: FILE_LIMITS })
  const other = parsed.ok ? otherFileOf(parsed.document.value) : otherTextOf(text)
  if (other) return refuse(ARGUMENT_RULES.unreadable, name, other)
  if (parsed.ok) return parsed.document.value
  if (parsed.cause === 'limit') return refuse(ARGUMENT_RULES.pastLimit, name, parsed.message)
  const { line, column } = positionsIn(text)(parsed.offset)
  return refuse(ARGUMENT_RULES.unreadable, `${name}:${line}:${column}`, parsed.message)
}
