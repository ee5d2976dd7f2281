const MODERN = '2026-07-28'
const INFO = { name: 'library', version: '1.0.0' }
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const ICONS = [{ src: 'https://library.example/icon.png', mimeType: 'image/png', sizes: ['48x48'] }]

export const ENDPOINT = 'http://127.0.0.1:9/mcp'
export const LOAN = { title: 'Tide Tables', due: '2026-03-04T09:30:00Z', tags: ['sea'] }

export const TOOL = {
  name: 'get_loan',
  title: 'Current loan',
  description: 'Gives the title and due date of the current loan.',
  inputSchema: {
    type: 'object',
    properties: { card: { type: 'string', description: 'The number of the library card.' } },
    required: ['card'],
  },
  outputSchema: {
    type: 'object',
    properties: {
      title: { type: 'string' },
      due: { type: 'string', format: 'date-time' },
      tags: { type: 'array', items: { type: 'string' } },
    },
    required: ['title', 'due'],
  },
  annotations: { readOnlyHint: true, openWorldHint: false },
}

/** The result that a correct server gives for each method. */
const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: { listChanged: false }, prompts: {}, resources: { subscribe: false } },
    serverInfo: { ...INFO, title: 'Library', icons: ICONS },
    instructions: 'Ask about loans.',
  },
  'server/discover': {
    supportedVersions: [MODERN],
    capabilities: { tools: { listChanged: false }, prompts: {}, resources: { subscribe: false } },
    instructions: 'Ask about loans.',
  },
  ping: {},
  'tools/list': { tools: [TOOL] },
  'prompts/list': {
    prompts: [{ name: 'suggest', description: 'Suggests a book.', arguments: [{ name: 'topic', required: false }] }],
  },
  'resources/list': { resources: [{ uri: 'library://hours', name: 'hours', mimeType: 'text/plain', size: 4 }] },
  'resources/templates/list': { resourceTemplates: [{ uriTemplate: 'library://books/{id}', name: 'book' }] },
  'tools/call': {
    content: [
      { type: 'text', text: 'Due.', annotations: { audience: ['user'], priority: 1, lastModified: LOAN.due } },
      { type: 'image', data: PNG, mimeType: 'image/png' },
      { type: 'resource_link', uri: 'library://hours', name: 'hours' },
      { type: 'resource', resource: { uri: 'library://hours', text: '9-17' } },
    ],
    structuredContent: LOAN,
    isError: false,
  },
  'prompts/get': {
    description: 'A suggestion.',
    messages: [{ role: 'user', content: { type: 'text', text: 'Suggest.' } }],
  },
  'resources/read': {
    contents: [
      { uri: 'library://hours', mimeType: 'text/plain', text: '9-17' },
      { uri: 'library://hours', blob: 'OS0xNw==' },
    ],
  },
}

export type Era = 'legacy' | 'modern'

/** The correct reply to a method, with 0 for its id. */
export function correctReply(method: string, era: Era) {
  const isCacheable = /discover|list|read/.test(method)
  const modern = {
    resultType: 'complete',
    ...(isCacheable && { ttlMs: 0, cacheScope: 'public' }),
    _meta: { 'io.modelcontextprotocol/serverInfo': INFO },
  }
  return structuredClone({ jsonrpc: '2.0', id: 0, result: { ...RESULTS[method], ...(era === 'modern' && modern) } })
}

function refusal({ method, params = {} as Record<string, never> }, headers: Headers, era: Era) {
  const version = headers.get('mcp-protocol-version')
  if (era === 'modern') {
    const named = params._meta?.['io.modelcontextprotocol/protocolVersion']
    const unsupported = [400, -32022, { supported: [MODERN], requested: version ?? '' }]
    if (method === 'initialize') return unsupported
    if (!named || !params._meta['io.modelcontextprotocol/clientCapabilities']) return [400, -32602]
    const name = params.name ?? params.uri
    if (headers.get('mcp-method') !== method || version !== named) return [400, -32020]
    if (name && headers.get('mcp-name') !== name) return [400, -32020]
    if (named !== MODERN) return unsupported
  } else if (version && version !== '2025-11-25' && method !== 'initialize') return [400, -32600]
  else if (method === 'server/discover') return [200, -32601]
  if (!RESULTS[method]) return [era === 'modern' ? 404 : 200, -32601]
  if (params.cursor !== undefined || /no.such/.test(params.name ?? '')) return [200, -32602]
  return /no.such/.test(params.uri ?? '') ? [200, era === 'modern' ? -32602 : -32002] : undefined
}

/**
 * A correct server as a `fetch`, which opens no port. `replies` replaces the reply to a method: an id of 0 stands for the
 * request's, and a function may give a whole `Response`.
 */
export function inProcess(era: Era, replies = {}, log = []): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init)
    if (request.headers.has('origin')) return new Response(null, { status: 403 })
    if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } })
    const message = await request.json().catch(() => undefined)
    if (message?.jsonrpc !== '2.0') {
      const error = { code: message ? -32600 : -32700, message: 'No.' }
      return Response.json({ jsonrpc: '2.0', error }, { status: 400 })
    }
    const { id, method, params } = message
    log.push(message)
    if (id === undefined) return new Response(null, { status: 202 })
    const [status, code, data] = refusal(message, request.headers, era) ?? []
    if (code)
      return Response.json({ jsonrpc: '2.0', id, error: { code, message: 'No.', data } }, { status: Number(status) })
    const given = replies[method] ?? correctReply(method, era)
    const reply = typeof given === 'function' ? await given(params, request.signal) : given
    return reply instanceof Response ? reply : Response.json(reply.id === 0 ? { ...reply, id } : reply)
  }
}
