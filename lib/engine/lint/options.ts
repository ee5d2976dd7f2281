import * as z from 'zod'
import type { LintOptions } from './types.ts'

const MAX_PROFILES = 50

export const lintOptionFields = {
  targets: z
    .array(z.string())
    .max(MAX_PROFILES)
    .optional()
    .describe('The providers and hosts that tools must work with, such as `anthropic` and `openai`.'),
  portable: z
    .boolean()
    .optional()
    .describe('Adds the target `generic-strict`, which is what every major provider accepts, and your own profiles.'),
  mode: z
    .enum(['default', 'strict'])
    .optional()
    .describe("`strict` adds the constraints of each target's strict mode."),
  rules: z
    .record(z.string(), z.enum(['error', 'warning', 'warn', 'info', 'off']))
    .optional()
    .describe('Another severity for a rule, or `off`, by its code.'),
  profiles: z
    .union([z.array(z.unknown()).max(MAX_PROFILES), z.record(z.string(), z.unknown())])
    .optional()
    .describe('Your own profiles, as a list or by id, which `targets` can then name.'),
} satisfies Record<keyof LintOptions, z.ZodType>
