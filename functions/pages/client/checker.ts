import { beginsAsJson } from '../../../lib/base/json/begins.ts'
import './jitless.ts'
import { format as formatEdits } from 'jsonc-parser'
import { applyEdits, type TextEdit } from '../../../lib/base/edits.ts'
import { LIMITS, MIB } from '../../../lib/base/limits.ts'
import { JSONC, parseJson } from '../../../lib/base/parse/json.ts'
import { positionsIn } from '../../../lib/base/parse/positions.ts'
import { lintFile } from '../../../lib/engine/lint/file.ts'
import { setUpLint } from '../../../lib/engine/lint/options.ts'
import { readSource } from '../../../lib/engine/lint/source.ts'
import type { LintArguments, LintResult } from '../../../lib/engine/lint/types.ts'
import { countFindings } from '../../../lib/format/findings.ts'
import { InputError, worstFirst } from '../../../lib/model/finding.ts'
import { applyFixes, MAX_FIX_PASSES } from '../../../lib/model/fixes.ts'
import type { Checked } from '../parts/checked.tsx'
import { summariseFit } from '../parts/fit-table.tsx'

// The Web Worker of `/check`. It holds the engine, so that a long check never holds up typing.

/** A real list of tools gives over a thousand findings with every target. Many more would make the page slow. */
const MAX_LISTED = 2000

export interface CheckRequest extends LintArguments {
  hasBom?: boolean
}

function lintText({ hasBom, ...request }: CheckRequest): Omit<LintResult, 'type'> & Pick<Checked, 'type'> {
  try {
    // `lint()` would bring in the whole catalog, to check rule codes that this page never sets.
    return lintFile(readSource(request), setUpLint(request), { hasBom }).result
  } catch (error) {
    if (error instanceof InputError) return { verdict: 'fail', findings: error.findings }
    throw error
  }
}

function check(request: CheckRequest): Checked {
  const { findings, fit, ...result } = lintText(request)
  return {
    ...result,
    findings: worstFirst(findings).slice(0, MAX_LISTED),
    total: findings.length,
    fixable: findings.filter(({ edits }) => edits).length,
    counts: countFindings(findings),
    fit: fit && summariseFit(fit),
  }
}

/** The edits of every fix, in rounds, since one fix can lay another fault open. */
function fixAll(request: CheckRequest): { rounds: TextEdit[][]; count: number } {
  const rounds: TextEdit[][] = []
  let [text, count] = [request.text, 0]
  while (rounds.length < MAX_FIX_PASSES) {
    const applied = applyFixes(text, lintText({ ...request, text }).findings)
    if (applied.fixed.length === 0) break
    rounds.push(applied.fixed.flatMap(({ edits = [] }) => edits))
    count += applied.fixed.length
    text = applied.text
  }
  return { rounds, count }
}

/** Changes only white space, so comments, long numbers, repeated keys and their order all stay. */
function format(request: CheckRequest): { text: string } | { refusal: string } {
  const tooLarge = { refusal: `Formatted, the text would be larger than the limit of ${LIMITS.inputBytes / MIB} MiB.` }
  if (request.text.length > LIMITS.inputBytes) return tooLarge
  const source = readSource(request)
  const parsed = parseJson(source.text, { ...JSONC, limits: { values: source.limits.values, nesting: LIMITS.nesting } })
  if (!parsed.ok) {
    if (!beginsAsJson(source.text)) return { refusal: 'Only JSON can be formatted, with or without comments.' }
    // In a broken text, white space that seems to stand between values may be part of a string.
    const { line, column } = positionsIn(source.text)(parsed.offset)
    return { refusal: `The text cannot be formatted. At line ${line}, column ${column}: ${parsed.message}` }
  }
  const edits = formatEdits(source.text, undefined, { insertSpaces: true, tabSize: 2, insertFinalNewline: true })
  const text = applyEdits(
    request.text,
    edits.map(({ offset, length, content }) => ({ offset, length, text: content })),
  )
  return text.length > LIMITS.inputBytes ? tooLarge : { text }
}

const TASKS = { check, fixAll, format }
export type Tasks = typeof TASKS

addEventListener('message', ({ data }: MessageEvent<{ task: keyof Tasks; request: CheckRequest }>) =>
  postMessage(TASKS[data.task](data.request)),
)
