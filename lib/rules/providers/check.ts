import { firstPerTool } from '../../model/cap.ts'
import type { Problem, Rule } from '../../model/rule.ts'
import type { ToolSubject } from '../tools/subject.ts'
import { type ConstraintCheck, type ConstraintChecks, overLimit, type ToolJudge } from './constraint.ts'
import { KEYWORD_CONSTRAINTS } from './keyword-constraints.ts'
import { oncePerMistake } from './once.ts'
import { type Constraint, effectOf, isUnconfirmed, type Mode, type Profile } from './profile.ts'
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
export interface ProfileCheck {
  /** `general` is what the tool rules found. A place where they found an error is not reported again. */
  checkTool(subject: ToolSubject, general: readonly Problem[]): Problem[]
  checkList(): Problem[]
}

/** A constraint on a sum over the whole list. */
interface ListTotal {
  measure(subject: ToolSubject): number
  noun: string
  max: number
  count: number
  constraint: Constraint
  rule: Rule
}

/** The rule with the severity and the source that a profile's constraint gives it. */
function ruleFor(usual: Rule, constraint: Constraint, profile: Profile): Rule {
  const { severity = usual.severity, source = usual.source } = constraint
  return {
    ...usual,
    source,
    severity: severity === 'error' && isUnconfirmed(constraint, profile) ? 'warning' : severity,
  }
}

function unverifiedNote({ id, name }: Profile): Problem {
  const message = `The profile of ${name} is not verified, so its findings are at most warnings and may be wrong.`
  return { rule: RULES.unverified, path: [], target: id, message }
}

export function prepareProfileCheck(profile: Profile, mode: Mode, serverName?: string): ProfileCheck {
  const judges: { judge: ToolJudge<Constraint>; constraint: Constraint; rule: Rule }[] = []
  const totals: ListTotal[] = []
  for (const constraint of profile.constraints) {
    if (constraint.mode && constraint.mode !== mode) continue
    const check = CHECKS[constraint.kind] as ConstraintCheck<Constraint>
    const rule = ruleFor(check.rule, constraint, profile)
    if ('judge' in check) judges.push({ judge: check.judge, constraint, rule })
    else if ('max' in constraint) totals.push({ ...check, max: constraint.max, count: 0, constraint, rule })
  }
  const withEffect = (problem: Problem, constraint: Constraint): Problem => ({
    ...problem,
    target: profile.id,
    message: `${problem.message} ${effectOf(constraint, profile)}`,
  })
  let foundAny = false

  return {
    checkTool(subject, general) {
      for (const total of totals) total.count += total.measure(subject)
      const problems: Problem[] = []
      for (const { judge, constraint, rule } of judges) {
        for (const problem of firstPerTool(judge(subject, constraint, serverName), rule))
          problems.push(withEffect(problem, constraint))
      }
      const kept = oncePerMistake(problems, general)
      foundAny ||= kept.length > 0
      return kept
    },
    checkList() {
      const exceeded = totals
        .filter(({ count, max }) => count > max)
        .map(({ count, max, noun, constraint, rule }) =>
          withEffect({ rule, path: [], message: `The list has ${overLimit(count, max, noun)}.` }, constraint),
        )
      const problems = oncePerMistake(exceeded, [])
      const needsNote = profile.verified === false && (foundAny || problems.length > 0)
      return needsNote ? [...problems, unverifiedNote(profile)] : problems
    },
  }
}
