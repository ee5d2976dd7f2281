import * as z from 'zod'
import type { CheckMessageOptions, MessageCheck } from '../../lib/engine/message.ts'
import { MessageArguments } from '../../lib/rules/message/arguments.ts'
import { FindingSchema, VerdictSchema } from './common.ts'

export const MessageRequestSchema = MessageArguments.meta({
  id: 'MessageRequest',
  example: { text: '{"jsonrpc":"2.0","id":null,"method":"ping"}', protocolVersion: '2025-11-25' },
}) satisfies z.ZodType<CheckMessageOptions>

export const MessageCheckSchema = z
  .object({
    verdict: VerdictSchema.exclude(['unknown']),
    findings: z.array(FindingSchema).describe('Errors first. Each `location` is a path such as `$.params.name`.'),
  })
  .meta({ id: 'MessageCheck' }) satisfies z.ZodType<MessageCheck>
