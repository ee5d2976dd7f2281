import { plural } from '../text.ts'
import { ARGUMENT_RULES } from './arguments.ts'
import type { Problem } from './rule.ts'

export const MOST_PROBLEMS = 100_000

/** An error, since what was not checked may hold one. */
export const STOPPED: Problem = {
  rule: ARGUMENT_RULES.pastLimit,
  path: [],
  message: `Checking stopped at the limit of ${plural(MOST_PROBLEMS, 'finding')}, so the rest was not looked at.`,
  fix: 'Correct these, and run it again.',
}

/** Takes problems in order, and does no more work once there are too many. */
export function withinLimit(...sources: Iterable<Problem>[]): Problem[] {
  const problems: Problem[] = []
  for (const source of sources) {
    for (const problem of source) {
      if (problems.length === MOST_PROBLEMS) return [...problems, STOPPED]
      problems.push(problem)
    }
  }
  return problems
}
