import * as sdk2 from '@modelcontextprotocol/core'
import * as sdk1 from '@modelcontextprotocol/sdk/types.js'
import type * as z from 'zod'
import type { Path } from '../../base/json/path.ts'
import type { Era } from '../../model/evidence.ts'
import { type Exchange, resultOf } from '../../model/exchange.ts'

export interface Rejection {
  /** The path from the top of the reply. */
  path: Path
  message: string
}

/** The SDKs' schemas by method, with `envelope` for the reply as a whole. */
const SCHEMAS: Record<Era, Record<string, z.ZodType>> = {
  legacy: {
    envelope: sdk1.JSONRPCResultResponseSchema,
    errorEnvelope: sdk1.JSONRPCErrorResponseSchema,
    initialize: sdk1.InitializeResultSchema,
    ping: sdk1.EmptyResultSchema,
    'tools/list': sdk1.ListToolsResultSchema,
    'resources/list': sdk1.ListResourcesResultSchema,
    'resources/templates/list': sdk1.ListResourceTemplatesResultSchema,
    'prompts/list': sdk1.ListPromptsResultSchema,
  },
  modern: {
    envelope: sdk2.JSONRPCResultResponseSchema,
    errorEnvelope: sdk2.JSONRPCErrorResponseSchema,
    'server/discover': sdk2.DiscoverResultSchema,
    'tools/list': sdk2.ListToolsResultSchema,
    'resources/list': sdk2.ListResourcesResultSchema,
    'resources/templates/list': sdk2.ListResourceTemplatesResultSchema,
    'prompts/list': sdk2.ListPromptsResultSchema,
  },
}

/** SDK 2 exports one tool schema for both eras, but its client does not check these fields on a modern reply. */
const UNCHECKED_IN_MODERN = /^result\.tools\.\d+\.(inputSchema\.(properties|required)|execution)\b/

function rejections(schema: z.ZodType | undefined, value: unknown, root: Path): Rejection[] {
  const issues = schema?.safeParse(value).error?.issues ?? []
  return issues.map(({ path, message }) => ({ path: [...root, ...(path as Path)], message }))
}

const cache = new WeakMap<Exchange, Rejection[]>()

/** Why the official TypeScript client of this era would discard the reply: SDK 1 for legacy, SDK 2 for modern. */
export function sdkRejections(exchange: Exchange, era: Era): Rejection[] {
  const earlier = cache.get(exchange)
  if (earlier) return earlier
  const schemas = SCHEMAS[era]
  const result = resultOf(exchange)
  const found = [
    ...rejections(exchange.reply?.error ? schemas.errorEnvelope : schemas.envelope, exchange.reply, []),
    ...rejections(result && schemas[exchange.rpc?.method ?? ''], result, ['result']),
  ].filter(({ path }) => era === 'legacy' || !UNCHECKED_IN_MODERN.test(path.join('.')))
  cache.set(exchange, found)
  return found
}
