import * as z from 'zod'
import type { HigressOptions, HigressValidation } from '../../lib/engine/higress.ts'
import { lintOptionFields } from '../../lib/engine/lint/options.ts'
import { FindingSchema } from './common.ts'

export const HigressRequestSchema = z
  .object({ text: z.string().describe('The config, as YAML or JSON.'), ...lintOptionFields })
  .meta({ id: 'HigressRequest' }) satisfies z.ZodType<HigressOptions>

export const HigressValidationSchema = z
  .object({
    isValid: z.boolean().describe('Whether Higress loads the config. Warnings and the lint of its tools play no part.'),
    error: z.string().nullable().describe('The first reason why it does not load.'),
    serverName: z.string().describe('Empty if it does not load.'),
    isComposed: z.boolean().describe('Whether it loads as a `toolSet`.'),
    findings: z.array(FindingSchema),
  })
  .meta({ id: 'HigressValidation' }) satisfies z.ZodType<HigressValidation>
