import * as z from 'zod'
import { LINT_TYPES } from '../../lib/engine/lint/types.ts'
import { HIGRESS_OPTIONS, LINT_FILE_OPTIONS, MESSAGE_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'
import { SEVERITIES } from '../../lib/model/finding.ts'
import { REVISIONS } from '../../lib/model/revisions.ts'
import type { Rule } from '../../lib/model/rule.ts'
import { FindingSchema, JsonObjectSchema, TokensSchema, VerdictSchema } from '../../lib/model/schemas.ts'

const KnownVerdictSchema = VerdictSchema.exclude(['unknown'])

export const LintRequestSchema = optionsSchema(LINT_FILE_OPTIONS).meta({ id: 'LintRequest' })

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
    tokens: TokensSchema.optional(),
    fit: FitSchema.optional().describe('The tools against the targets, when there are both.'),
  })
  .meta({ id: 'LintResult' })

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
    page: z.string().describe("The path of the rule's entry on this instance."),
    example: z
      .object({
        options: JsonObjectSchema.describe('The arguments of `/v1/lint`, besides `text`.'),
        bad: z.string().describe('A text that raises the code.'),
        good: z.string().describe('A text that does not.'),
        beside: z
          .record(z.string(), z.string())
          .optional()
          .describe('Other files in its folder, which only the CLI reads.'),
        note: z.string().optional(),
      })
      .optional()
      .describe('For a rule about tools or a config.'),
  })
  .meta({ id: 'Rule' }) satisfies z.ZodType<Omit<Rule, 'family'>>

export const RuleListSchema = z.object({ rules: z.array(RuleSchema) }).meta({ id: 'RuleList' })

export const MessageRequestSchema = optionsSchema(MESSAGE_OPTIONS).meta({
  id: 'MessageRequest',
  example: { text: '{"jsonrpc":"2.0","id":null,"method":"ping"}', protocolVersion: '2025-11-25' },
})

export const MessageCheckSchema = z
  .object({
    verdict: KnownVerdictSchema,
    findings: z.array(FindingSchema).describe('Errors first. Each `location` is a path such as `$.params.name`.'),
  })
  .meta({ id: 'MessageCheck' })

export const HigressRequestSchema = optionsSchema(HIGRESS_OPTIONS).meta({ id: 'HigressRequest' })

export const HigressValidationSchema = z
  .object({
    isValid: z.boolean().describe('Whether Higress loads the config. Warnings and the lint of its tools play no part.'),
    error: z.string().nullable().describe('The first reason why it does not load.'),
    serverName: z.string().describe('Empty if it does not load.'),
    isComposed: z.boolean().describe('Whether it loads as a `toolSet`.'),
    findings: z.array(FindingSchema),
  })
  .meta({ id: 'HigressValidation' })
