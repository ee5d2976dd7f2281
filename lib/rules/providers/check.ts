import { firstPerTool } from '../../model/cap.ts'
import type { Problem } from '../../model/rule.ts'
import type { ToolSubject } from '../tools/subject.ts'
import { type ConstraintCheck, type ConstraintChecks, overLimit } from './constraint.ts'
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

type Applied = { constraint: Constraint; effect: string }

/** A constraint's check, with the severity, source and effect that its profile gives it. */
function checkOf(constraint: Constraint, profile: Profile): ConstraintCheck<Constraint> & Applied {
  const check = CHECKS[constraint.kind] as ConstraintCheck<Constraint>
  const { severity: asked = check.rule.severity, source = check.rule.source } = constraint
  const severity = asked === 'error' && isUnconfirmed(constraint, profile) ? 'warning' : asked
  return { ...check, rule: { ...check.rule, source, severity }, constraint, effect: effectOf(constraint, profile) }
}

function unverifiedNote({ id, name }: Profile): Problem {
  const message = `The profile of ${name} is not verified, so its findings are at most warnings and may be wrong.`
  return { rule: RULES.unverified, path: [], target: id, message }
}

export function prepareProfileCheck(profile: Profile, mode: Mode, serverName?: string): ProfileCheck {
  const target = profile.id
  const checks = profile.constraints.filter((one) => (one.mode ?? mode) === mode).map((one) => checkOf(one, profile))
  const judges = checks.filter((check) => 'judge' in check)
  const totals = checks.filter((check) => 'measure' in check).map((check) => ({ ...check, count: 0 }))
  let foundAny = false
  /** The constraints that gave an error or a warning. */
  const broken = new Set<Constraint | undefined>()

  return {
    checkTool(subject, general) {
      for (const total of totals) total.count += total.measure(subject)
      const causes = new Map<Problem, Constraint>()
      for (const { judge, constraint, rule, effect } of judges) {
        for (const problem of firstPerTool(judge(subject, constraint, serverName), rule)) {
          causes.set({ ...problem, target, message: `${problem.message} ${effect}` }, constraint)
        }
      }
      const kept = oncePerMistake([...causes.keys()], general)
      for (const problem of kept) if (problem.rule.severity !== 'info') broken.add(causes.get(problem))
      foundAny ||= kept.length > 0
      return kept
    },
    checkList() {
      const exceeded = totals.flatMap(({ count, noun, constraint, rule, effect }) => {
        if (!('max' in constraint) || count <= constraint.max) return []
        return { rule, path: [], target, message: `The list has ${overLimit(count, constraint.max, noun)}. ${effect}` }
      })
      const problems = oncePerMistake(exceeded, [])
      const advice = broken.size === 1 && problems.length === 0 && [...broken][0]?.whenAlone
      if (advice) problems.push({ rule: RULES.onlyFault, path: [], target, ...advice })
      const needsNote = profile.verified === false && (foundAny || problems.length > 0)
      return needsNote ? [...problems, unverifiedNote(profile)] : problems
    },
  }
}
