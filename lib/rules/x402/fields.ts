import type { Path } from '../../base/json/path.ts'
import { describeType } from '../../base/json/value.ts'
import type { Problem, Rule } from '../../model/rule.ts'

/** The version of x402 whose field names a payment request is judged by. */
export type X402Version = 1 | 2

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null
}

/** The problem with a required field that is absent or of another type. The path ends in the field. */
export function fieldProblem(
  value: unknown,
  type: 'string' | 'number',
  path: Path,
  rules: { missing: Rule; wrongType: Rule },
): Problem {
  const [rule, found] = isAbsent(value)
    ? [rules.missing, 'missing']
    : [rules.wrongType, `${describeType(value)}, not a ${type}`]
  return { rule, path, message: `${path.at(-1)} is ${found}, so clients reject the payment request.` }
}
