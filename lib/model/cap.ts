import { thousands } from '../base/text.ts'
import { ARGUMENT_RULES } from './argument-rules.ts'
import { SEVERITIES, type Severity } from './finding.ts'
import { type Hit, type Problem, type Rule, severityOf } from './rule.ts'

/** 0 for an error, and higher for what matters less. */
function rankOf(problem: Problem): number {
  return SEVERITIES.indexOf(severityOf(problem))
}

export function bySeverity(a: Problem, b: Problem): number {
  return rankOf(a) - rankOf(b)
}

/** A limit on problems. Past it, only one that is worse than all before it is kept, so it never changes a verdict. */
export class Cap {
  /** Whether a problem came after the limit was reached. */
  isPassed = false
  private left: number
  private worstRank: number = SEVERITIES.length

  constructor(max: number) {
    this.left = max
  }

  admits(problem: Problem, weight = 1): boolean {
    this.isPassed = this.left <= 0
    if (this.isPassed && rankOf(problem) >= this.worstRank) return false
    this.left -= weight
    this.worstRank = Math.min(this.worstRank, rankOf(problem))
    return true
  }

  /** Draws from a lazy check that gives nothing worse than `worst`, and stops once no more of it could be kept. */
  take(problems: Iterable<Problem>, worst: Severity, weigh?: (problem: Problem) => number): Problem[] {
    const isDone = (): boolean => this.isPassed && this.worstRank <= SEVERITIES.indexOf(worst)
    const kept: Problem[] = []
    for (const problem of isDone() ? [] : problems) {
      if (this.admits(problem, weigh?.(problem))) kept.push(problem)
      if (isDone()) break
    }
    return kept
  }
}

/** For problems that are all at hand: the worst `max` of them, and a notice that counts the others. */
export function keepWorst(problems: Problem[], max: number, notice: (leftOut: number) => Problem): Problem[] {
  if (problems.length <= max) return problems
  return [...new Cap(max).take(problems.toSorted(bySeverity), 'error'), notice(problems.length - max)]
}

const MAX_PER_SEVERITY = 100_000
const LIMIT = `the limit of ${thousands(MAX_PER_SEVERITY)}`
const PAST_LIMIT = { rule: ARGUMENT_RULES.pastLimit, path: [], fix: 'Correct these, and run it again.' }

export const STOPPED: Problem = {
  ...PAST_LIMIT,
  message: `Checking stopped at ${LIMIT} errors, so the rest was not looked at.`,
}
const THINNED: Problem = { ...PAST_LIMIT, severity: 'info', message: `Warnings or notes past ${LIMIT} are left out.` }

/** The problems of one file, in order, with a cap for each severity. Only errors end the search. */
export function withinLimit(...sources: Iterable<Problem>[]): Problem[] {
  const problems: Problem[] = []
  const caps = SEVERITIES.map(() => new Cap(MAX_PER_SEVERITY))
  for (const source of sources) {
    for (const problem of source) {
      if (caps[rankOf(problem)]?.admits(problem)) problems.push(problem)
      else if (severityOf(problem) === 'error') return [...problems, STOPPED]
    }
  }
  return caps.some(({ isPassed }) => isPassed) ? [...problems, THINNED] : problems
}

export const MAX_PER_TOOL = 50

/** The first problems that one check finds in one tool. A generated schema can repeat a mistake without end. */
export function firstPerTool(hits: Iterable<Hit>, rule: Rule): Problem[] {
  const cap = new Cap(MAX_PER_TOOL)
  const problems = cap.take(withRule(hits, rule), rule.severity)
  const last = problems.at(-1)
  if (last && cap.isPassed) last.message += ` This tool has more of these than the ${MAX_PER_TOOL} listed.`
  return problems
}

function* withRule(hits: Iterable<Hit>, rule: Rule): Iterable<Problem> {
  for (const hit of hits) yield { ...hit, rule }
}
