import * as z from 'zod'
import { lintArgumentFields } from '../../lib/engine/lint/arguments.ts'
import { LINT_TYPES, type LintResult } from '../../lib/engine/lint/types.ts'
import { SEVERITIES } from '../../lib/model/finding.ts'
import { REVISIONS } from '../../lib/model/revisions.ts'
import type { Rule } from '../../lib/model/rule.ts'
import { FindingSchema, VerdictSchema } from './common.ts'

const KnownVerdictSchema = VerdictSchema.exclude(['unknown'])

export const LintRequestSchema = z.object(lintArgumentFields).meta({ id: 'LintRequest' })

const FitSchema = z.object({
  targets: z.array(z.string()),
  rows: z.array(
    z.object({
      tool: z.string().nullable().describe('Null for what a target says of the list as a whole.'),
      verdicts: z.array(KnownVerdictSchema).describe('One for each target, in order.'),
    }),
  ),
})

export const LintResultSchema = z
  .object({
    type: z.enum(LINT_TYPES),
    verdict: KnownVerdictSchema,
    findings: z.array(FindingSchema).describe('In the order of the text.'),
    host: z.string().optional().describe('The host that a client config was judged for, if one is known.'),
    protocolVersion: z.string().optional().describe('The MCP revision that tools or a message were judged by.'),
    toolCount: z.number().optional(),
    fit: FitSchema.optional().describe('The tools against the targets, when there are both.'),
  })
  .meta({ id: 'LintResult' }) satisfies z.ZodType<LintResult>

const RuleSchema = z
  .object({
    code: z.string(),
    severity: z.enum(SEVERITIES).describe('The usual severity. A finding may have another.'),
    title: z.string(),
    fix: z.string(),
    source: z.string().optional().describe('The specification or documentation that the rule rests on.'),
    revisions: z
      .array(z.enum(REVISIONS))
      .optional()
      .describe('The MCP revisions that it applies to. All, when absent.'),
    aggregate: z.boolean().optional().describe('Whether hits on three tools or more are shown as one.'),
  })
  .meta({ id: 'Rule' }) satisfies z.ZodType<Omit<Rule, 'family'>>

export const RuleListSchema = z.object({ rules: z.array(RuleSchema) }).meta({ id: 'RuleList' })
