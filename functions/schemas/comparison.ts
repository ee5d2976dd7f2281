import * as z from 'zod'
import { ignoreField, snapshotInput } from '../../lib/compare/input.ts'
import { IMPACTS } from '../../lib/compare/kinds.ts'
import { ChangeSchema, DiffSchema } from '../../lib/compare/schemas.ts'
import { FindingSchema, TokensSchema } from '../../lib/model/schemas.ts'

export const ComparisonSchema = z
  .object({
    status: z.boolean(),
    findings: z.array(FindingSchema).describe('What could not be compared, and doubts about the pair.'),
    hasChanges: z.boolean(),
    diff: DiffSchema,
    changes: z.array(ChangeSchema).describe('Worst first.'),
    impact: z.enum([...IMPACTS, 'none']),
    ignored: z.number().optional().describe('How many changes `ignore` left out, if any. `diff` still has them.'),
    tokens: z.object({ before: TokensSchema, after: TokensSchema }),
  })
  .meta({ id: 'Comparison' })

function snapshotSchema(side: 'before' | 'after'): ReturnType<typeof snapshotInput> {
  return snapshotInput(side).meta({
    description: 'A report from `/v1/validate`, or any snapshot with `categories` and `entries`.',
    type: 'object',
    required: ['categories', 'entries'],
    properties: { categories: { type: 'object' }, entries: { type: 'object' } },
  })
}

export const CompareRequestSchema = z
  .object({ before: snapshotSchema('before'), after: snapshotSchema('after'), ignore: ignoreField })
  .meta({ id: 'CompareRequest' })
