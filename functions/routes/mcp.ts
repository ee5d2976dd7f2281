import { createMcpHandler } from '@modelcontextprotocol/server'
import { parseHttpUrl } from '../../lib/base/address.ts'
import { parseBoundedJson } from '../../lib/base/json/bounded.ts'
import { ARGUMENT_RULES } from '../../lib/model/argument-rules.ts'
import { refuse } from '../../lib/model/parse-input.ts'
import { JsonObjectSchema } from '../../lib/model/schemas.ts'
import { ONE_SHOT } from '../access.ts'
import { readBodyText } from '../body.ts'
import type { AppContext } from '../context.ts'
import { lookoutServer } from '../mcp/tools.ts'
import { publicUrl } from '../monitor-access.ts'
import { HttpProblem } from '../problem.ts'
import { addRoute, createRouter, type Router } from '../route.ts'

export const mcpRoutes: Router = createRouter()

function malformed(c: AppContext, code: number, message: string): Response {
  return c.json({ jsonrpc: '2.0', error: { code, message } }, 400)
}

async function serve(c: AppContext): Promise<Response> {
  const origin = c.req.header('origin')
  // Behind a proxy, the request's own URL is not the one that a page knows.
  const ownOrigins = [c.req.url, publicUrl(c)].map((url) => parseHttpUrl(url)?.origin)
  if (origin !== undefined && !ownOrigins.includes(origin)) {
    throw new HttpProblem(403, "The MCP endpoint does not answer another site's page.")
  }
  const reading = parseBoundedJson(await readBodyText(c.req.raw))
  if (!reading.ok && reading.cause === 'limit') refuse(ARGUMENT_RULES.pastLimit, 'body', `The body ${reading.message}.`)
  if (!reading.ok) return malformed(c, -32700, `The body ${reading.message}.`)
  // A batch would run many checks for one count of the rate limit.
  if (Array.isArray(reading.value)) return malformed(c, -32600, 'Send one message in each request.')
  const request = new Request(c.req.url, { method: 'POST', headers: c.req.raw.headers })
  return createMcpHandler(() => lookoutServer(c)).fetch(request, { parsedBody: reading.value })
}

addRoute(mcpRoutes, {
  method: 'post',
  path: '/mcp',
  tag: 'Instance',
  summary: 'mcp-lookout as an MCP server',
  description:
    'Streamable HTTP in both eras, without sessions. The body is a JSON-RPC message. The tools are `validate`, `check_compliance`, `compare` and `lint`.',
  access: ONE_SHOT,
  responses: {
    200: { description: 'The JSON-RPC reply.', json: JsonObjectSchema, text: ['text/event-stream'] },
    202: { description: 'A notification was taken.' },
    '4XX': { description: 'A JSON-RPC error. A refusal by the instance is problem+json.', json: JsonObjectSchema },
  },
  handle: serve,
})
