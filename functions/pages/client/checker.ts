import './jitless.ts'
import { lintFile } from '../../../lib/engine/lint/file.ts'
import type { Fit } from '../../../lib/engine/lint/fit.ts'
import { setUpLint } from '../../../lib/engine/lint/options.ts'
import { readSource } from '../../../lib/engine/lint/source.ts'
import type { LintArguments, LintResult } from '../../../lib/engine/lint/types.ts'
import { countFindings } from '../../../lib/format/findings.ts'
import { InputError, worstFirst } from '../../../lib/model/finding.ts'
import type { Checked } from '../parts/checked.tsx'
import { MAX_FINDINGS } from '../parts/findings.tsx'
import { MAX_TOOLS } from '../parts/tools.tsx'

// The Web Worker of `/check`. It holds the engine, so that a long check never holds up typing.

export type CheckRequest = LintArguments

type Result = Omit<LintResult, 'type'> & Pick<Checked, 'type'>

function check(request: CheckRequest): Result {
  try {
    // `lint()` would bring in the whole catalog, to check rule codes that this page never sets.
    return lintFile(readSource(request), setUpLint(request)).result
  } catch (error) {
    if (error instanceof InputError) return { verdict: 'fail', findings: error.findings }
    throw error
  }
}

/** Shortens a very long fit table, keeping the tools that do not fit. */
function shortFit({ targets, rows }: Fit): Fit {
  const misfits = rows.filter(({ verdicts }) => verdicts.some((verdict) => verdict !== 'pass'))
  return { targets, rows: rows.length > MAX_TOOLS ? misfits.slice(0, MAX_TOOLS) : rows }
}

function forThePage({ findings, fit, ...result }: Result): Checked {
  return {
    ...result,
    findings: worstFirst(findings).slice(0, MAX_FINDINGS),
    total: findings.length,
    counts: countFindings(findings),
    fit: fit && shortFit(fit),
  }
}

addEventListener('message', ({ data }: MessageEvent<CheckRequest>) => postMessage(forThePage(check(data))))
