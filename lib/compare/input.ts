import * as z from 'zod'
import { isObject, type JsonObject } from '../base/json/value.ts'
import { LIMITS } from '../base/limits.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { issueOf } from '../model/parse-input.ts'
import type { Rule } from '../model/rule.ts'
import { otherFileOf } from './other-files.ts'
import { SNAPSHOT_RULES } from './rules.ts'
import { KIND_NAMES } from './select.ts'
import { newerFormatOf } from './snapshot-version.ts'

/** A report holds a reply that is nested to the limit a few levels down. */
const MAX_DEPTH = LIMITS.nesting + 8

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (levels === 0) return true
  // This visits every value of both reports, so it builds no list of them.
  if (Array.isArray(value)) return value.some((child) => isDeeperThan(child, levels - 1))
  for (const key in value) if (isDeeperThan((value as JsonObject)[key], levels - 1)) return true
  return false
}

/** The rule and message with which a value is refused, if it is not a comparable snapshot. */
export function faultOf(side: 'before' | 'after', value: unknown): [Rule, string] | undefined {
  const rules = SNAPSHOT_RULES[side]
  if (value === undefined) return [rules.missing, 'Missing value']
  if (!isObject(value)) return [rules.type, 'Must be an object']
  const other = otherFileOf(value)
  if (other) return [rules.shape, `Missing categories or entries. ${other}`]
  const newer = newerFormatOf(value)
  if (newer) return [ARGUMENT_RULES.invalid, newer]
  if (!isObject(value.categories) || !isObject(value.entries)) return [rules.shape, 'Missing categories or entries']
  if (isDeeperThan(value, MAX_DEPTH)) {
    return [ARGUMENT_RULES.pastLimit, `It is nested deeper than the limit of ${LIMITS.nesting} levels.`]
  }
  return undefined
}

/** Passes a snapshot through as it is: its parts are a server's words, and may be anything. */
export function snapshotInput(side: 'before' | 'after'): z.ZodType<JsonObject> {
  return z
    .unknown()
    .superRefine((value, context) => {
      const fault = faultOf(side, value)
      if (fault) context.addIssue(issueOf(...fault))
    })
    .transform((value) => value as JsonObject)
}

const MAX_IGNORE_RULES = 200

export const ignoreField = z
  .array(z.strictObject({ kind: z.enum(KIND_NAMES), subject: z.string().optional() }))
  .max(MAX_IGNORE_RULES)
  .optional()
  .describe('Changes to leave out: a kind or `payments`, of one subject or of all.')

export const CompareInput = z.preprocess(
  (options) => ({ before: undefined, after: undefined, ...(isObject(options) && options) }),
  z.object({ before: snapshotInput('before'), after: snapshotInput('after'), ignore: ignoreField }),
)
