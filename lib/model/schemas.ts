import * as z from 'zod'
import { SEVERITIES } from './finding.ts'
import { STATES } from './report.ts'

export const JsonObjectSchema = z.record(z.string(), z.unknown())

export const StateSchema = z.enum(STATES).meta({ id: 'State' })

export const VerdictSchema = z.enum(['pass', 'warn', 'fail', 'unknown'])

export const FindingSchema = z
  .object({
    code: z.string(),
    severity: z.enum(SEVERITIES),
    location: z.string(),
    message: z.string(),
    fix: z.string().optional(),
    docs: z.string().optional(),
    target: z.string().optional(),
    tool: z.string().optional(),
    file: z.string().optional(),
    line: z.number().optional(),
    column: z.number().optional(),
    endLine: z.number().optional(),
    endColumn: z.number().optional().describe('With `endLine`, the position just past the text at fault.'),
    pointer: z.string().optional(),
    edits: z
      .array(z.object({ offset: z.number(), length: z.number(), text: z.string() }))
      .optional()
      .describe('The repair, where exactly one is right. Offsets count UTF-16 code units, after any byte order mark.'),
  })
  .meta({ id: 'Finding' })

export const TokensSchema = z
  .object({
    total: z.number(),
    byTool: z
      .record(z.string(), z.number())
      .describe("Each tool's `name`, `description` and `inputSchema` as compact JSON."),
    partial: z.literal(true).optional().describe('Present if the list could not be read to its end.'),
  })
  .meta({ id: 'Tokens', description: "An estimate of what the tools take of a model's context." })
