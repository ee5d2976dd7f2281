import type * as z from 'zod'
import { toLocation } from '../base/json/path.ts'
import { ARGUMENT_RULES } from './argument-rules.ts'
import { type Finding, InputError } from './finding.ts'
import { findingAt, type Rule } from './rule.ts'

export function refuse(rule: Rule, location: string, message: string): never {
  throw new InputError([findingAt(rule, location, message)])
}

/** A zod issue that becomes a finding of this rule, for `context.addIssue()`. */
export function issueOf(rule: Rule, message: string): { code: 'custom'; message: string; params: { rule: Rule } } {
  return { code: 'custom', message, params: { rule } }
}

function toArgumentFinding(issue: z.core.$ZodIssue): Finding {
  const rule = (issue.code === 'custom' && (issue.params?.rule as Rule | undefined)) || ARGUMENT_RULES.invalid
  const path = issue.path.map((key) => (typeof key === 'number' ? key : String(key)))
  return findingAt(rule, toLocation(path) || 'arguments', issue.message)
}

const MAX_ISSUES = 20

/** Parses a caller's arguments, or throws an `InputError` with a `VAL` finding for each mistake. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input)
  if (parsed.success) return parsed.data
  throw new InputError(parsed.error.issues.slice(0, MAX_ISSUES).map(toArgumentFinding))
}
