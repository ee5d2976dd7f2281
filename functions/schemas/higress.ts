import * as z from 'zod'
import type { HigressValidation } from '../../lib/engine/higress.ts'
import { HIGRESS_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'
import { FindingSchema } from './common.ts'

export const HigressRequestSchema = optionsSchema(HIGRESS_OPTIONS).meta({ id: 'HigressRequest' })

export const HigressValidationSchema = z
  .object({
    isValid: z.boolean().describe('Whether Higress loads the config. Warnings and the lint of its tools play no part.'),
    error: z.string().nullable().describe('The first reason why it does not load.'),
    serverName: z.string().describe('Empty if it does not load.'),
    isComposed: z.boolean().describe('Whether it loads as a `toolSet`.'),
    findings: z.array(FindingSchema),
  })
  .meta({ id: 'HigressValidation' }) satisfies z.ZodType<HigressValidation>
