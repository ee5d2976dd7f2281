import { randomUUID } from 'node:crypto'
import { getRequestListener } from '@hono/node-server'
import { McpServer as McpServer1 } from '@modelcontextprotocol/sdk/server/mcp.js'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { createMcpHandler, McpServer as McpServer2 } from '@modelcontextprotocol/server'
import * as z from 'zod'
import { listen } from './listen.ts'

interface Options {
  /** How many read-only tools, besides `delete_book`. */
  tools?: number
  delayMs?: number
}

function fill(server, calls: string[], tools: number, schemaOf: (shape) => unknown) {
  const inputSchema = schemaOf({ title: z.string().min(3).describe('The title of the book.') })
  const register = (name: string, annotations) =>
    server.registerTool(name, { description: `Does ${name} in the catalogue.`, inputSchema, annotations }, () => {
      calls.push(name)
      return { content: [{ type: 'text', text: 'Done.' }] }
    })
  for (let index = 0; index < tools; index++) register(`find_book_${index}`, { readOnlyHint: true })
  register('delete_book', { destructiveHint: true })
  server.registerResource('shelf', 'books://shelf', {}, (uri) => ({ contents: [{ uri: uri.href, text: 'Empty.' }] }))
  server.registerPrompt('review', { description: 'Asks for a review.' }, () => ({ messages: [] }))
  return server
}

const INFO = { name: 'books', version: '1.0.0' }
const sdk1Server = (calls: string[], tools = 2) => fill(new McpServer1(INFO), calls, tools, (shape) => shape)

async function stateful(makeServer: () => { server; cleanup?: (id: string) => void }, delayMs?: number) {
  const sessions = new Map<string, StreamableHTTPServerTransport>()
  const listener = await listen(
    async (request, response) => {
      const id = request.headers['mcp-session-id'] as string | undefined
      if (id) {
        const known = sessions.get(id)
        if (known) return known.handleRequest(request, response)
        const error = { code: -32001, message: 'Session not found' }
        return response
          .writeHead(404, { 'content-type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', error, id: null }))
      }
      const { server, cleanup } = makeServer()
      const transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (newId) => void sessions.set(newId, transport),
        onsessionclosed: (oldId) => {
          sessions.delete(oldId)
          cleanup?.(oldId)
        },
      })
      await server.connect(transport)
      await transport.handleRequest(request, response)
    },
    { delayMs },
  )
  return { ...listener, openSessions: () => sessions.size }
}

export async function sdk1Stateful({ tools, delayMs }: Options = {}) {
  const calls: string[] = []
  return { ...(await stateful(() => ({ server: sdk1Server(calls, tools) }), delayMs)), calls }
}

export async function sdk1Stateless({ tools, delayMs }: Options = {}) {
  const calls: string[] = []
  const listener = await listen(
    async (request, response) => {
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
      response.on('close', () => transport.close())
      await sdk1Server(calls, tools).connect(transport)
      await transport.handleRequest(request, response)
    },
    { delayMs },
  )
  return { ...listener, calls, openSessions: () => 0 }
}

export async function sdk1Sse({ tools, delayMs }: Options = {}) {
  const calls: string[] = []
  const streams = new Map<string, SSEServerTransport>()
  const listener = await listen(
    async (request, response) => {
      const url = new URL(request.url, 'http://localhost')
      if (request.method === 'GET' && url.pathname === '/sse') {
        const transport = new SSEServerTransport('/messages', response)
        streams.set(transport.sessionId, transport)
        response.on('close', () => streams.delete(transport.sessionId))
        return sdk1Server(calls, tools).connect(transport)
      }
      const transport = url.pathname === '/messages' && streams.get(url.searchParams.get('sessionId'))
      return transport ? transport.handlePostMessage(request, response) : response.writeHead(404).end('Not found')
    },
    { delayMs, path: '/sse' },
  )
  return { ...listener, calls, openSessions: () => streams.size }
}

async function sdk2({ tools = 2, delayMs }: Options, handlerOptions = {}) {
  const calls: string[] = []
  const handler = createMcpHandler(() => fill(new McpServer2(INFO), calls, tools, z.object), handlerOptions)
  const serve = getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false })
  return { ...(await listen(serve, { delayMs })), calls, openSessions: () => 0 }
}

export const sdk2Dual = (options: Options = {}) => sdk2(options)
export const sdk2Modern = (options: Options = {}) => sdk2(options, { legacy: 'reject' })

/** Its gzip tool fetches a URL, so it is looked at with `probe: 'none'`. */
export async function serverEverything() {
  process.env.GZIP_ALLOWED_DOMAINS = '127.0.0.1'
  const { createServer } = await import('@modelcontextprotocol/server-everything/dist/server/index.js')
  return stateful(createServer)
}

export const OFFICIAL_SERVERS = [
  { name: 'SDK 1 stateful', start: sdk1Stateful, era: 'legacy', transport: 'streamable-http' },
  { name: 'SDK 1 stateless', start: sdk1Stateless, era: 'legacy', transport: 'streamable-http' },
  { name: 'SDK 1 HTTP+SSE', start: sdk1Sse, era: 'legacy', transport: 'sse' },
  { name: 'SDK 2 dual-era', start: sdk2Dual, era: 'dual', transport: 'streamable-http' },
  { name: 'SDK 2 modern-only', start: sdk2Modern, era: 'modern', transport: 'streamable-http' },
]
