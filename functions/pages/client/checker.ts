import './jitless.ts'
import { InputError, worstFirst } from '../../../lib/findings.ts'
import { countFindings } from '../../../lib/format/findings.ts'
import { type LintArguments, type LintResult, lint } from '../../../lib/lint/index.ts'
import { jsonOfCapture } from '../../../lib/parse/sse-capture.ts'
import { nearestRevision } from '../../../lib/revisions.ts'
import { checkMessage } from '../../../lib/rules/message/index.ts'
import type { Checked } from '../parts/checked.tsx'
import { MOST_FINDINGS } from '../parts/findings.tsx'
import { MOST_TOOLS } from '../parts/tools.tsx'

// The Web Worker of `/check`. It holds the engine, so that a long check never holds up typing.

export interface CheckRequest extends LintArguments {
  /** The method that a response answers. */
  method?: string
}

type Result = Omit<LintResult, 'type'> & Pick<Checked, 'type'>

function check({ method, ...request }: CheckRequest): Result {
  try {
    const result = lint(request)
    if (result.type !== 'message' || !method) return result
    const text = jsonOfCapture(request.text) ?? request.text
    return { ...result, ...checkMessage({ text, method, protocolVersion: nearestRevision(result.protocolVersion) }) }
  } catch (error) {
    if (error instanceof InputError) return { verdict: 'fail', findings: error.findings }
    throw error
  }
}

function forThePage({ findings, fit, ...result }: Result): Checked {
  return {
    ...result,
    findings: worstFirst(findings).slice(0, MOST_FINDINGS),
    total: findings.length,
    counts: countFindings(findings),
    fit: fit && { ...fit, rows: fit.rows.slice(0, MOST_TOOLS) },
  }
}

addEventListener('message', ({ data }: MessageEvent<CheckRequest>) => postMessage(forThePage(check(data))))
