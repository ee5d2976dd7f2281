import { remotesOfServer } from '../../../lib/model/listing.ts'

export const TOOL = {
  name: 'get_time',
  description: 'Gives the time.',
  inputSchema: { type: 'object', properties: {} },
}

/** The answer of a correct server with one tool. */
export function answer(
  body: string | undefined,
  { tools = [TOOL], version = '1.0.0', capabilities = { tools: {} } } = {},
) {
  const { id, method } = JSON.parse(body || '{}')
  if (id === undefined) return new Response(null, { status: 202 })
  const result = {
    initialize: { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: 'a', version } },
    'tools/list': { tools },
  }[method]
  return Response.json({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) })
}

export const listing = (name: string, url: string, remote = {}) => ({
  name,
  version: '1.0.0',
  remotes: [{ type: 'streamable-http', url, ...remote }],
})

export const remotesAt = (urls: string[]) => urls.flatMap((url, index) => remotesOfServer(listing(`s${index}`, url)))
