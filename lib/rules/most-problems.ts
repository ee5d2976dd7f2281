import { thousands } from '../base/text.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import type { Problem } from '../model/rule.ts'
import { severityOf } from '../model/rule.ts'

const MAX_PER_SEVERITY = 100_000
const LIMIT = `the limit of ${thousands(MAX_PER_SEVERITY)}`
const PAST_LIMIT = { rule: ARGUMENT_RULES.pastLimit, path: [], fix: 'Correct these, and run it again.' }

export const STOPPED: Problem = {
  ...PAST_LIMIT,
  message: `Checking stopped at ${LIMIT} errors, so the rest was not looked at.`,
}
const THINNED: Problem = { ...PAST_LIMIT, severity: 'info', message: `Warnings or notes past ${LIMIT} are left out.` }

/** Takes problems in order, up to a limit. Only errors end the search, so the limit never changes a verdict. */
export function withinLimit(...sources: Iterable<Problem>[]): Problem[] {
  const problems: Problem[] = []
  const counts = { error: 0, warning: 0, info: 0 }
  for (const source of sources) {
    for (const problem of source) {
      const severity = severityOf(problem)
      if (++counts[severity] <= MAX_PER_SEVERITY) problems.push(problem)
      else if (severity === 'error') return [...problems, STOPPED]
    }
  }
  return Math.max(counts.warning, counts.info) > MAX_PER_SEVERITY ? [...problems, THINNED] : problems
}
