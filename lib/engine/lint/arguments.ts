import * as z from 'zod'
import { REVISIONS } from '../../model/revisions.ts'
import { HOSTS } from '../../rules/client-config/index.ts'
import { lintOptionFields } from './options.ts'
import { LINT_TYPES, type LintArguments } from './types.ts'

export const lintArgumentFields = {
  text: z.string().describe("The file's content."),
  filename: z
    .string()
    .max(4096)
    .optional()
    .describe('Becomes the `file` of each finding, and tells which host reads a client config.'),
  type: z.enum(LINT_TYPES).optional().describe('Detected from the shape when absent.'),
  host: z
    .enum(HOSTS)
    .optional()
    .describe('The program that reads a client config. Inferred from `filename` when absent.'),
  protocolVersion: z
    .enum(REVISIONS)
    .optional()
    .describe('The MCP revision to judge by. When absent, the one that the file shows, or else 2025-11-25.'),
  ...lintOptionFields,
} satisfies Record<keyof LintArguments, z.ZodType>
