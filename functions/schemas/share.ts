import * as z from 'zod'
import { isObject } from '../../lib/base/json/value.ts'
import { RECEIPT_HEADER } from '../pages/receipt-header.ts'

export const ShareRequest = z
  .object({
    // A schema of objects would copy the report, and its receipt holds only for the very same keys in their order.
    report: z
      .unknown()
      .refine(isObject, 'Give the report, as an object.')
      .meta({ type: 'object', description: 'The answer of `/v1/validate`, unchanged and with its keys in order.' }),
    receipt: z.string().describe(`The header \`${RECEIPT_HEADER}\` of that answer.`),
  })
  .meta({ id: 'ShareRequest' })

export const ShareSchema = z
  .object({ id: z.string(), url: z.string().describe('The page of the report.'), expiresAt: z.string() })
  .meta({ id: 'Share' })
