import type { Hit, Problem, Rule } from '../../model/rule.ts'
import { capped } from '../tools/capped.ts'
import type { ToolSubject } from '../tools/subject.ts'
import { type ConstraintCheck, type ConstraintChecks, overLimit, type ToolJudge } from './constraint.ts'
import { KEYWORD_CONSTRAINTS } from './keyword-constraints.ts'
import { oncePerMistake } from './once.ts'
import { type Constraint, effectOf, type Mode, type Profile } from './profile.ts'
import { REF_CONSTRAINTS } from './ref-constraints.ts'
import { RULES } from './rules.ts'
import { SHAPE_CONSTRAINTS } from './shape-constraints.ts'
import { SIZE_CONSTRAINTS } from './size-constraints.ts'
import { TOOL_CONSTRAINTS } from './tool-constraints.ts'

const CHECKS: ConstraintChecks = {
  ...TOOL_CONSTRAINTS,
  ...KEYWORD_CONSTRAINTS,
  ...SHAPE_CONSTRAINTS,
  ...REF_CONSTRAINTS,
  ...SIZE_CONSTRAINTS,
}

/** One profile's pass over one tool list: `checkTool` for each tool, then `checkList`. */
export interface Target {
  /** `general` is what the tool rules found. A place where they found an error is not reported again. */
  checkTool(subject: ToolSubject, general: readonly Problem[]): Problem[]
  checkList(): Problem[]
}

type ToProblem = (hit: Hit) => Problem

interface Tally {
  measure(subject: ToolSubject): number
  noun: string
  max: number
  count: number
  toProblem: ToProblem
}

function problemMaker(usual: Rule, constraint: Constraint, profile: Profile): ToProblem {
  const asked = constraint.severity ?? usual.severity
  const isUnconfirmed = constraint.evidence === 'unconfirmed' || profile.verified === false
  const severity = isUnconfirmed && asked === 'error' ? 'warning' : asked
  const rule = constraint.source ? { ...usual, source: constraint.source } : usual
  const effect = effectOf(isUnconfirmed ? { ...constraint, evidence: 'unconfirmed' } : constraint, profile)
  return (hit) => ({ ...hit, rule, severity, target: profile.id, message: `${hit.message} ${effect}` })
}

function unverifiedNote({ id, name }: Profile): Problem {
  const message = `The profile of ${name} is not verified, so its findings are at most warnings and may be wrong.`
  return { rule: RULES.unverified, path: [], target: id, message }
}

export function prepareTarget(profile: Profile, mode: Mode, serverName?: string): Target {
  const judges: { judge: ToolJudge; toProblem: ToProblem }[] = []
  const tallies: Tally[] = []
  for (const constraint of profile.constraints) {
    if (constraint.mode && constraint.mode !== mode) continue
    const check = CHECKS[constraint.kind] as ConstraintCheck<Constraint>
    const toProblem = problemMaker(check.rule, constraint, profile)
    if ('prepare' in check) judges.push({ judge: check.prepare(constraint, serverName), toProblem })
    else if ('max' in constraint) tallies.push({ ...check, max: constraint.max, count: 0, toProblem })
  }
  let foundAny = false

  return {
    checkTool(subject, general) {
      for (const tally of tallies) tally.count += tally.measure(subject)
      const problems: Problem[] = []
      for (const { judge, toProblem } of judges) for (const hit of capped(judge(subject))) problems.push(toProblem(hit))
      const kept = oncePerMistake(problems, general)
      foundAny ||= kept.length > 0
      return kept
    },
    checkList() {
      const exceeded = tallies
        .filter(({ count, max }) => count > max)
        .map(({ count, max, noun, toProblem }) =>
          toProblem({ path: [], message: `The list has ${overLimit(count, max, noun)}.` }),
        )
      const problems = oncePerMistake(exceeded, [])
      const needsNote = profile.verified === false && (foundAny || problems.length > 0)
      return needsNote ? [...problems, unverifiedNote(profile)] : problems
    },
  }
}
