// biome-ignore-all lint/suspicious/noExplicitAny: tests bend these messages into any shape
import { randomUUID } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import { bodyOf, listen } from './listen.ts'

const MODERN = '2026-07-28'
const META = 'io.modelcontextprotocol/'

/** A request as the server saw it. */
export interface Seen {
  verb: string
  path: string
  url: URL
  headers: IncomingMessage['headers']
  text: string
  id?: any
  method?: string
  params?: any
  isModern: boolean
}

export interface Answer {
  status: number
  headers: Record<string, string>
  /** Sent as JSON, or as one event if `sse` is set. A string is sent as it is. */
  body?: any
  sse?: boolean
  leaveOpen?: boolean
}

/** Every field may be changed while the server runs. */
export interface FakeConfig {
  era: 'legacy' | 'modern' | 'dual'
  /** The legacy revision that it negotiates. */
  revision: string
  sessions: boolean
  sse: boolean
  serverInfo: any
  instructions?: string
  tools?: any[]
  resources?: any[]
  resourceTemplates?: any[]
  prompts?: any[]
  pageSize: number
  /** The payment request of each paid tool. */
  paymentRequests: Record<string, any>
  delayMs: number
  /** Where it serves MCP, if not at the `/mcp` that `url` names. */
  path?: string
  /** Plants a fault: it may change the correct answer, give another, or take over `response` and give `'handled'`. */
  bend?(seen: Seen, answer: Answer, response: ServerResponse): unknown
}

export const tool = (name: string, more = {}) => ({
  name,
  description: `Does ${name} in the catalogue of books.`,
  inputSchema: { type: 'object', properties: {}, additionalProperties: false },
  annotations: { readOnlyHint: true },
  ...more,
})

export const paymentRequired = (option = {}, more = {}) => ({
  x402Version: 2,
  resource: { url: 'mcp://tool/find_book' },
  accepts: [
    {
      scheme: 'exact',
      network: 'eip155:8453',
      amount: '10000',
      asset: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913',
      payTo: '0x1111111111111111111111111111111111111111',
      maxTimeoutSeconds: 60,
      extra: { name: 'USD Coin', version: '2' },
      ...option,
    },
  ],
  ...more,
})

export const plain = (status: number, body?: unknown, headers = {}): Answer => ({ status, body, headers })
export const html = (status: number, body = '<html><body>Hello</body></html>', headers = {}) =>
  plain(status, body, { 'content-type': 'text/html', ...headers })
export const rpcError = ({ id }: Pick<Seen, 'id'>, code: number, message = 'No.', status = 200, data?: unknown) =>
  plain(status, { jsonrpc: '2.0', id: id ?? null, error: { code, message, data } })
export const rpcResult = ({ id }: Seen, result: unknown) => plain(200, { jsonrpc: '2.0', id, result })

const LISTS = {
  'tools/list': 'tools',
  'resources/list': 'resources',
  'resources/templates/list': 'resourceTemplates',
  'prompts/list': 'prompts',
}

function serve(seen: Seen, config: FakeConfig, result: (value: object, cacheable?: boolean) => Answer): Answer {
  const { method, params, isModern } = seen
  const name = LISTS[method]
  const entries = name === 'resourceTemplates' ? config.resources && (config[name] ?? []) : config[name]
  if (entries) {
    const start = params?.cursor === undefined ? 0 : Number(/^at-(\d+)$/.exec(params.cursor)?.[1])
    if (Number.isNaN(start)) return rpcError(seen, -32602, 'Invalid cursor')
    const end = start + config.pageSize
    return result({ [name]: entries.slice(start, end), ...(end < entries.length && { nextCursor: `at-${end}` }) }, true)
  }
  if (method === 'tools/call' && config.tools) {
    if (!config.tools.some((listed) => listed?.name === params.name)) return rpcError(seen, -32602, 'Unknown tool')
    const owed = config.paymentRequests[params.name]
    if (!owed) return result({ content: [{ type: 'text', text: 'private-tool-output' }] })
    return result({ isError: true, structuredContent: owed, content: [{ type: 'text', text: JSON.stringify(owed) }] })
  }
  if (method === 'resources/read' && config.resources?.some((listed) => listed?.uri === params.uri))
    return result({ contents: [{ uri: params.uri, text: 'private-resource-text' }] }, true)
  if (method === 'prompts/get' && config.prompts?.some((listed) => listed?.name === params.name))
    return result({ messages: [{ role: 'user', content: { type: 'text', text: 'private-prompt-text' } }] })
  if (method === 'resources/read' && config.resources) return rpcError(seen, isModern ? -32602 : -32002, 'Not found')
  if (method === 'prompts/get' && config.prompts) return rpcError(seen, -32602, 'Unknown prompt')
  return rpcError(seen, -32601, 'Method not found', isModern ? 404 : 200)
}

function capabilitiesOf({ tools, resources, prompts }: FakeConfig) {
  return { ...(tools && { tools: {} }), ...(resources && { resources: {} }), ...(prompts && { prompts: {} }) }
}

function answerModern(seen: Seen, config: FakeConfig): Answer {
  const { method, params, headers, id } = seen
  const unsupported = rpcError(seen, -32022, 'Unsupported protocol version', 400, {
    supported: [MODERN],
    requested: '',
  })
  if (method === 'initialize') return unsupported
  const version = params?._meta?.[`${META}protocolVersion`]
  if (!version || !params._meta[`${META}clientCapabilities`]) return rpcError(seen, -32602, 'Missing _meta', 400)
  if (headers['mcp-method'] !== method || headers['mcp-protocol-version'] !== version)
    return rpcError(seen, -32020, 'Mismatch', 400)
  const name = params.name ?? params.uri
  if (/^[\x21-\x7e]+$/.test(name ?? '') && headers['mcp-name'] !== name) return rpcError(seen, -32020, 'Mismatch', 400)
  if (version !== MODERN) return unsupported
  const result = (value, cacheable) =>
    rpcResult(seen, {
      ...value,
      resultType: 'complete',
      ...(cacheable && { ttlMs: 0, cacheScope: 'public' }),
      _meta: { [`${META}serverInfo`]: config.serverInfo },
    })
  if (method === 'server/discover') {
    return result(
      { supportedVersions: [MODERN], capabilities: capabilitiesOf(config), instructions: config.instructions },
      true,
    )
  }
  if (method !== 'subscriptions/listen') return serve(seen, config, result)
  const acknowledged = { _meta: { [`${META}subscriptionId`]: id }, notifications: {} }
  const body = { jsonrpc: '2.0', method: 'notifications/subscriptions/acknowledged', params: acknowledged }
  return { ...plain(200, body), sse: true, leaveOpen: true }
}

function answerLegacy(seen: Seen, config: FakeConfig, sessions: Set<string>): Answer {
  const { method, headers } = seen
  if (method === 'initialize') {
    const { revision: protocolVersion, serverInfo, instructions } = config
    const answer = rpcResult(seen, { protocolVersion, capabilities: capabilitiesOf(config), serverInfo, instructions })
    if (config.sessions) answer.headers['mcp-session-id'] = randomUUID()
    return answer
  }
  const session = headers['mcp-session-id'] as string
  if (config.sessions && !session) return rpcError(seen, -32000, 'Missing session', 400)
  if (config.sessions && !sessions.has(session)) return rpcError(seen, -32001, 'Session not found', 404)
  if ((headers['mcp-protocol-version'] ?? config.revision) !== config.revision)
    return rpcError(seen, -32000, 'Bad version', 400)
  if (seen.verb === 'DELETE' && config.sessions) return plain(200)
  if (seen.verb !== 'POST') return plain(405)
  if (seen.id === undefined || !method) return plain(202)
  return method === 'ping' ? rpcResult(seen, {}) : serve(seen, config, (value) => rpcResult(seen, value))
}

function parse(request: IncomingMessage, text: string, era: FakeConfig['era']): Seen & { fault?: number } {
  const url = new URL(request.url, `http://${request.headers.host}`)
  const seen = {
    verb: request.method,
    path: url.pathname,
    url,
    headers: request.headers,
    text,
    isModern: era === 'modern',
  }
  if (request.method !== 'POST') return seen
  try {
    const { jsonrpc, id, method, params, result, error } = JSON.parse(text)
    if (jsonrpc !== '2.0' || !(typeof method === 'string' || result || error)) return { ...seen, fault: -32600 }
    return {
      ...seen,
      id,
      method,
      params,
      isModern: era === 'modern' || (era === 'dual' && params?._meta !== undefined),
    }
  } catch {
    return { ...seen, fault: -32700 }
  }
}

function write(response: ServerResponse, { status, headers, body, sse, leaveOpen }: Answer) {
  const isJson = body !== undefined && typeof body !== 'string'
  const type = sse ? 'text/event-stream' : isJson ? 'application/json' : undefined
  const text = isJson ? JSON.stringify(body) : (body ?? '')
  response.writeHead(status, { ...(type && { 'content-type': type }), ...headers })
  response[leaveOpen ? 'write' : 'end'](sse && isJson ? `event: message\ndata: ${text}\n\n` : text)
}

/** A server that follows the specification to the letter, until `bend` plants a fault in it. */
export async function fakeServer(overrides: Partial<FakeConfig> = {}) {
  const config: FakeConfig = {
    era: 'legacy',
    revision: '2025-11-25',
    sessions: false,
    sse: false,
    serverInfo: { name: 'books', version: '1.0.0' },
    tools: [tool('find_book'), tool('list_shelves')],
    pageSize: Number.POSITIVE_INFINITY,
    paymentRequests: {},
    delayMs: 0,
    ...overrides,
  }
  const sessions = new Set<string>()
  const log: Seen[] = []

  function correctAnswer(seen: ReturnType<typeof parse>): Answer {
    if (seen.path !== (config.path ?? '/mcp')) return plain(404, 'Not found')
    if (seen.headers.origin && seen.headers.origin !== seen.url.origin)
      return rpcError({}, -32000, 'Forbidden origin', 403)
    if (seen.fault) return rpcError({}, seen.fault, 'Malformed', 400)
    if (seen.isModern) return seen.verb === 'POST' ? answerModern(seen, config) : plain(405)
    return answerLegacy(seen, config, sessions)
  }

  const listener = await listen(
    async (request, response) => {
      const seen = parse(request, await bodyOf(request).catch(() => ''), config.era)
      log.push(seen)
      const correct = structuredClone(correctAnswer(seen))
      correct.sse ||= config.sse && correct.status === 200 && correct.body !== undefined
      const bent = await config.bend?.(seen, correct, response)
      if (bent === 'handled') return
      const answer = (bent as Answer)?.status && (bent as Answer).headers ? (bent as Answer) : correct
      if (answer.headers['mcp-session-id']) sessions.add(answer.headers['mcp-session-id'])
      if (seen.verb === 'DELETE' && answer.status === 200) sessions.delete(seen.headers['mcp-session-id'] as string)
      write(response, answer)
    },
    { delayMs: config.delayMs },
  )
  const listed = (name: unknown) => config.tools?.some((entry) => entry?.name === name)
  return {
    ...listener,
    config,
    log,
    openSessions: () => sessions.size,
    /** The listed tools that were called. */
    calls: () =>
      log
        .filter(({ method, params }) => method === 'tools/call' && listed(params.name))
        .map(({ params }) => params.name),
  }
}
