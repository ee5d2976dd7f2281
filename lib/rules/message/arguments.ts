import * as z from 'zod'
import { REVISIONS } from '../../model/revisions.ts'

export const MessageArguments = z.object({
  text: z.string().describe('The JSON text of one message, or of one tool definition.'),
  protocolVersion: z.enum(REVISIONS).describe('The MCP revision to check against.'),
  mode: z.enum(['message', 'tool']).optional().describe('`tool` for a tool definition. The default is `message`.'),
  method: z.string().optional().describe('For a response, the method of the request that it answers.'),
})
