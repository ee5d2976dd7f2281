import * as z from 'zod'
import { JsonObjectSchema } from '../model/schemas.ts'
import { CHANGE_KINDS, type ChangeKind, IMPACTS } from './kinds.ts'
import { SUBJECT_TYPES } from './types.ts'

const ValueChangeSchema = z.object({ before: z.unknown(), after: z.unknown() })
const FieldChangesSchema = z.array(ValueChangeSchema.extend({ field: z.string() }))
const ChangedSchema = z.record(z.string(), ValueChangeSchema)
const FieldsDiffSchema = z.object({ changed: ChangedSchema }).meta({ id: 'FieldsDiff' })

const ListDiffSchema = z
  .object({
    added: z.array(z.string()),
    removed: z.array(z.string()),
    modified: z.array(z.object({ name: z.string(), changes: FieldChangesSchema })),
  })
  .meta({ id: 'ListDiff' })

export const ImpactSchema = z.enum(IMPACTS)

export const ChangeSchema = z
  .object({
    kind: z.enum(Object.keys(CHANGE_KINDS) as ChangeKind[]).describe('Stable. Later releases may add kinds.'),
    impact: ImpactSchema,
    subjectType: z.enum(SUBJECT_TYPES),
    subject: z.string().describe('The name of the tool or prompt, the URI of the resource, or `server`.'),
    path: z.string().describe('The field within the subject. Empty for the subject as a whole.'),
    before: z.unknown(),
    after: z.unknown(),
    message: z.string(),
    words: z
      .array(z.object({ type: z.enum(['same', 'removed', 'added']), text: z.string() }))
      .optional()
      .describe('The word diff of a changed text, with invisible characters spelled out.'),
  })
  .meta({ id: 'Change' })

export const DiffSchema = z
  .object({
    server: FieldsDiffSchema,
    capabilities: z.object({ added: JsonObjectSchema, removed: JsonObjectSchema, modified: ChangedSchema }),
    tools: ListDiffSchema,
    prompts: ListDiffSchema,
    resources: ListDiffSchema,
    resourceTemplates: ListDiffSchema,
    x402: z.object({
      toolsAdded: z.array(z.string()),
      toolsRemoved: z.array(z.string()),
      toolsModified: z.array(z.object({ toolName: z.string(), changes: FieldChangesSchema })),
      changed: ChangedSchema,
    }),
    auth: FieldsDiffSchema,
    latency: z
      .object({ changed: z.record(z.string(), z.object({ before: z.number(), after: z.number(), delta: z.number() })) })
      .describe('Only what moved by both a factor of two and 250 ms.'),
    categories: FieldsDiffSchema,
  })
  .meta({ id: 'Diff' })
