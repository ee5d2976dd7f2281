import * as z from 'zod'
import { SEVERITIES } from '../../lib/model/finding.ts'

export const JsonObjectSchema = z.record(z.string(), z.unknown())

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
    pointer: z.string().optional(),
  })
  .meta({ id: 'Finding' })

export const ProblemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
    findings: z.array(FindingSchema).optional(),
  })
  .meta({ id: 'Problem' })
