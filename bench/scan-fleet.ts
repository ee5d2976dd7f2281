import { readdirSync, readFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'

// A stand-in registry and the servers that it lists, each host on a loopback address of its own. The shares of the
// kinds and of the two large hosts are those of the public registry.

/** Of each 100 listings: how many, and the state that a scan must give. */
const KINDS = {
  open: [55, 'up'],
  slow: [2, 'up'],
  limited: [1, 'up'],
  flaky: [1, 'up'],
  locked: [25, 'auth-required'],
  website: [9, 'not-mcp'],
  dead: [6, 'down'],
  template: [1, 'skipped'],
} as const
type Kind = keyof typeof KINDS

const HUNDRED = Object.entries(KINDS).flatMap(([kind, [share]]) => Array<Kind>(share).fill(kind as Kind))
const SLOW_MS = 150
const LISTINGS_PER_SMALL_HOST = 4
/** Nothing of ours listens there. */
const DEAD_HOSTS = '127.2'

const kindOf = (id: number): Kind => HUNDRED[(id * 37) % 100] as Kind

export interface Fleet {
  registry: string
  expectedState(name: string): string
  /** What the servers saw since the last call. */
  takeStats(): { requests: number; mostInFlight: number; otherRequests: number }
  close(): void
}

export async function startFleet(count: number, corpus: string): Promise<Fleet> {
  const lists = readdirSync(corpus).map((file) => {
    const { tools } = JSON.parse(readFileSync(join(corpus, file), 'utf8'))
    return JSON.stringify({ tools })
  })
  const inFlight = new Map<string | undefined, number>()
  const firstSeen = new Map<number, number>()
  const fresh = (): ReturnType<Fleet['takeStats']> => ({ requests: 0, mostInFlight: 0, otherRequests: 0 })
  let stats = fresh()
  let port = 0

  /** Sorted as a registry is: each large host's listings stand together, and the second comes last. */
  function hostOf(id: number): string {
    const small = Math.floor(id / LISTINGS_PER_SMALL_HOST)
    const address = `${Math.floor(small / 250)}.${1 + (small % 250)}`
    if (kindOf(id) === 'dead') return `${DEAD_HOSTS}.${address}`
    if (id < count * 0.15) return '127.0.1.1'
    return id >= count * 0.85 ? '127.0.1.2' : `127.1.${address}`
  }

  function page(query: URLSearchParams): string {
    const from = Number(query.get('cursor'))
    const length = Math.min(Number(query.get('limit') ?? 30), 100, count - from)
    const servers = Array.from({ length }, (_, at) => {
      const id = from + at
      const url = `http://${hostOf(id)}:${port}/${kindOf(id) === 'template' ? '{tenant}' : id}/mcp`
      const server = { name: `com.example/s${id}`, description: 'A server', version: '1.0.0' }
      const _meta = { 'io.modelcontextprotocol.registry/official': { status: 'active', isLatest: true } }
      return { server: { ...server, remotes: [{ type: 'streamable-http', url }] }, _meta }
    })
    const nextCursor = from + length < count ? String(from + length) : undefined
    return JSON.stringify({ servers, metadata: { nextCursor, count: length } })
  }

  function answer(id: number, body: string): [status: number, headers: Record<string, string>, body?: string] {
    const kind = kindOf(id)
    const json = { 'content-type': 'application/json' }
    const { id: rpcId, method } = JSON.parse(body || '{}')
    if (method && !/^(initialize|server\/discover|notifications\/initialized|tools\/list)$/.test(method))
      stats.otherRequests++
    if (kind === 'locked') return [401, { 'www-authenticate': 'Bearer' }]
    if (kind === 'website') return [404, { 'content-type': 'text/html' }, '<title>Not found</title>']
    if (!firstSeen.has(id)) firstSeen.set(id, Date.now())
    const isEarly = Date.now() - (firstSeen.get(id) as number) < 900
    if (kind === 'limited' && isEarly) return [429, { 'retry-after': '1' }]
    if (kind === 'flaky' && isEarly) return [502, {}]
    if (rpcId === undefined) return [202, {}]
    const reply = (member: string): [number, typeof json, string] => [
      200,
      json,
      `{"jsonrpc":"2.0","id":${rpcId},${member}}`,
    ]
    if (method === 'tools/list') return reply(`"result":${lists[id % lists.length]}`)
    if (method !== 'initialize') return reply('"error":{"code":-32601,"message":"Method not found"}')
    const serverInfo = { name: `s${id}`, version: '1.0.0' }
    return reply(
      `"result":${JSON.stringify({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo })}`,
    )
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url as string, 'http://127.0.0.1')
    if (pathname === '/v0.1/servers') return void response.end(page(searchParams))
    const host = request.socket.localAddress
    const change = (by: number): number => inFlight.set(host, (inFlight.get(host) ?? 0) + by).get(host) as number
    stats.requests++
    stats.mostInFlight = Math.max(stats.mostInFlight, change(1))
    const id = Number(pathname.split('/')[1])
    const [status, headers, body] = answer(id, await text(request))
    // Each answer takes a moment, or no two requests would ever be seen in flight together.
    await new Promise((resolve) => setTimeout(resolve, kindOf(id) === 'slow' ? SLOW_MS : 1))
    change(-1)
    response.writeHead(status, headers).end(body)
  }

  const servers: Server[] = []
  const hosts = new Set(['127.0.0.1', ...Array.from({ length: count }, (_, id) => hostOf(id))])
  for (const host of hosts) {
    if (host.startsWith(DEAD_HOSTS)) continue
    const server = createServer(serve)
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(port, host, resolve))
    port = (server.address() as AddressInfo).port
    servers.push(server)
  }
  return {
    registry: `http://127.0.0.1:${port}`,
    expectedState: (name) => KINDS[kindOf(Number(name.replace('com.example/s', '')))][1],
    takeStats() {
      const taken = stats
      stats = fresh()
      firstSeen.clear()
      return taken
    },
    close() {
      for (const server of servers) server.close().closeAllConnections()
    },
  }
}
