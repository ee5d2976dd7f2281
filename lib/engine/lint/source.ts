import { LIMITS, MIB } from '../../base/limits.ts'
import { withoutBom } from '../../base/parse/decode.ts'
import type { Parsed } from '../../base/parse/document.ts'
import { parseJson } from '../../base/parse/json.ts'
import { jsonOfCapture } from '../../base/parse/sse-capture.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import type { LintSource } from './types.ts'

export interface LintLimits {
  values: number
  tools: number
}

/** Roomy enough for any real file of 16 MiB. */
const FILE_LIMITS: LintLimits = { values: 2_000_000, tools: 100_000 }
/** A Worker has 128 MB of memory. */
export const WORKER_LIMITS: LintLimits = { values: LIMITS.jsonValues, tools: LIMITS.listItems }

/** A source, parsed as JSON once for detection and for the checks. */
export interface ParsedSource {
  source: LintSource
  /** What a refusal calls the source. */
  name: string
  limits: LintLimits
  /** Without a byte order mark. Offsets count from its start. */
  text: string
  /** `text`, or the JSON in it if it is a capture from curl. */
  json: string
  parsed: Parsed
}

export function readSource(source: LintSource, limits = FILE_LIMITS): ParsedSource {
  const name = source.filename ?? 'text'
  if (source.text.length > LIMITS.inputBytes) {
    refuse(ARGUMENT_RULES.pastLimit, name, `The text is larger than the limit of ${LIMITS.inputBytes / MIB} MiB.`)
  }
  const text = withoutBom(source.text)
  const json = jsonOfCapture(text) ?? text
  const parsed = parseJson(json, { limits: { values: limits.values, nesting: LIMITS.nesting } })
  return { source, name, limits, text, json, parsed }
}
