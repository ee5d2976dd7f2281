import type { Path } from '../../base/json/path.ts'
import { SEVERITIES } from '../../model/finding.ts'
import type { Problem } from '../../model/rule.ts'
import { severityOf } from '../../model/rule.ts'
import { RULES } from './rules.ts'

/** A place in a tool, with what has been reported there. */
interface Place {
  inside: Map<string | number, Place>
  reported: Problem[]
  /** The keyword here has to go or change, so nothing at or below it is worth reporting. */
  settled: boolean
}

const SETTLING_CODES = new Set([RULES.unsupportedKeyword.code, RULES.rootKeyword.code])
/** One place can pass several of these limits, and each needs a cure of its own. */
const COUNTING_CODES = new Set([RULES.size.code, RULES.parameterCount.code])

function emptyPlace(): Place {
  return { inside: new Map(), reported: [], settled: false }
}

/** The place that a path names, unless it lies at or below a settled one. */
function openPlace(root: Place, path: Path): Place | undefined {
  let place = root
  for (const key of path) {
    const next = place.inside.get(key) ?? emptyPlace()
    if (next.settled) return undefined
    place.inside.set(key, next)
    place = next
  }
  return place
}

function rankOf(problem: Problem): number {
  return SEVERITIES.indexOf(severityOf(problem))
}

function settles(problem: Problem): boolean {
  return problem.severity === 'error' && SETTLING_CODES.has(problem.rule.code)
}

function repeats(problem: Problem, earlier: Problem): boolean {
  const { code } = problem.rule
  return code === earlier.rule.code && !(COUNTING_CODES.has(code) && rankOf(problem) === rankOf(earlier))
}

/** Keeps one of a target's problems for each mistake: the worst of a rule at a place, and the outermost refusal. */
export function oncePerMistake(problems: Problem[], general: readonly Problem[]): Problem[] {
  if (problems.length === 0) return problems
  const root = emptyPlace()
  for (const problem of general) {
    const place = rankOf(problem) === 0 && openPlace(root, problem.path)
    if (place) place.settled = true
  }
  const byPrecedence = problems.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || a.path.length - b.path.length || Number(settles(b)) - Number(settles(a)),
  )
  return byPrecedence.filter((problem) => {
    const place = openPlace(root, problem.path)
    if (!place || place.reported.some((earlier) => repeats(problem, earlier))) return false
    place.reported.push(problem)
    place.settled = settles(problem)
    return true
  })
}
