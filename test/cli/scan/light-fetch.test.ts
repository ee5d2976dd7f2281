import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { BAD_PORTS, lightFetch } from '../../../cli/scan/light-fetch.ts'
import { inspectServer } from '../../../lib/engine/inspect-server.ts'
import { bodyOf, deadUrl, type Handler, listen } from '../../servers/listen.ts'
import { answer } from './support.ts'

const JSON_TYPE = { 'content-type': 'application/json' }

async function serve(handler: Handler) {
  const server = await listen(handler)
  onTestFinished(async () => void (await server.close()))
  return server
}

/** A correct server whose replies `write` sends. */
const replying =
  (write): Handler =>
  async (request, response) => {
    const text = await answer(await bodyOf(request)).text()
    if (text) write(response, text)
    else response.writeHead(202).end()
  }

const encoded = (encoding, encode) =>
  replying((response, text) =>
    response.writeHead(200, { ...JSON_TYPE, 'content-encoding': encoding }).end(encode(text)),
  )

const always =
  (status, headers = {}, body = ''): Handler =>
  (_, response) =>
    response.writeHead(status, headers).end(body)

async function seenWith(fetch, endpoint) {
  const plan = { listsOnly: true, compliance: false, lint: true, timeout: 5000 }
  const { report, challenge } = await inspectServer({ endpoint, fetch, ...plan })
  // Node's two clients have different codes for a lost connection.
  const findings = report.findings.map(({ code, message }) => [code, message.replace(/ \([A-Z_]+\)/, '')])
  return { state: report.state, tools: report.entries.tools.length, findings, challenge }
}

const SERVERS: [name: string, state: string, Handler][] = [
  ['plain JSON', 'up', replying((response, text) => response.writeHead(200, JSON_TYPE).end(text))],
  ['gzip', 'up', encoded('gzip', gzipSync)],
  ['gzip without its trailer', 'up', encoded('GZIP', (text) => gzipSync(text).subarray(0, -8))],
  ['deflate', 'up', encoded('deflate', deflateSync)],
  ['Brotli', 'up', encoded('br', brotliCompressSync)],
  ['an unknown encoding', 'up', encoded('utf-8', String)],
  ['Brotli in name only', 'down', encoded('br', String)],
  ['gzip in name only', 'down', encoded('gzip', String)],
  ['gzip that unpacks past the limit', 'not-mcp', encoded('gzip', (text) => gzipSync(text + ' '.repeat(20_000_000)))],
  [
    'a stream that stays open',
    'up',
    replying((response, text) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${text}\n\n`),
    ),
  ],
  [
    'early hints',
    'up',
    replying((response, text) => {
      response.writeEarlyHints({ link: '</a.css>; rel=preload' })
      response.writeHead(200, JSON_TYPE).end(text)
    }),
  ],
  [
    'a body that is cut off',
    'down',
    replying((response, text) => response.writeHead(200, JSON_TYPE).write(text.slice(0, 9), () => response.destroy())),
  ],
  ['a connection closed unanswered', 'down', (request) => request.socket.destroy()],
  ['bytes that are not HTTP', 'down', (request) => request.socket.end('SSH-2.0-server\r\n')],
  ['204', 'not-mcp', always(204)],
  ['999', 'down', always(999)],
  ['two challenges', 'auth-required', always(401, { 'www-authenticate': ['Basic realm="é"', 'Bearer'] })],
  ['a redirect in a circle', 'not-mcp', always(307, { location: '/mcp' })],
]

describe("the scan's HTTP client sees what fetch sees", () => {
  it.each(SERVERS)('%s', async (_, state, handler) => {
    const { url } = await serve(handler)
    const seen = await seenWith(lightFetch, url)
    expect(seen).toEqual(await seenWith(fetch, url))
    expect(seen).toMatchObject({ state, tools: state === 'up' ? 1 : 0 })
  })

  it('a closed port, and a port that speaks no TLS', async () => {
    const plain = await serve(always(200))
    for (const [url, words] of [
      [await deadUrl(), 'refused'],
      [plain.url.replace('http:', 'https:'), 'TLS'],
    ]) {
      const seen = await seenWith(lightFetch, url)
      expect(seen).toEqual(await seenWith(fetch, url))
      expect(seen.findings.join()).toContain(words)
    }
  })

  it('keeps away from the ports that fetch keeps away from', async () => {
    // This dispatcher sends nothing.
    const dispatcher = {
      dispatch() {
        throw new Error('allowed')
      },
    }
    for (const port of [...BAD_PORTS, 80, 443, 3000, 8080]) {
      const { cause } = await fetch(`http://127.0.0.1:${port}`, { dispatcher }).catch((error) => error)
      expect([port, cause.message]).toEqual([port, BAD_PORTS.has(port) ? 'bad port' : 'allowed'])
    }
    await expect(lightFetch('http://127.0.0.1:25', { signal: AbortSignal.abort() })).rejects.toThrow('bad port')
  })
})

describe("the scan's connections", () => {
  it('carry a whole look on one', async () => {
    const sockets = new Set()
    const { url, stats } = await serve((request, response) => {
      sockets.add(request.socket)
      return SERVERS[0][2](request, response)
    })
    await seenWith(lightFetch, url)
    expect([stats.requests, sockets.size]).toEqual([3, 1])
  })

  it('are closed when the signal aborts, before or after the headers', async () => {
    for (const sendsHeaders of [false, true]) {
      const sockets = []
      const { url } = await serve((request, response) => {
        sockets.push(request.socket)
        if (sendsHeaders) response.flushHeaders()
      })
      const controller = new AbortController()
      const answered = lightFetch(url, { method: 'GET', signal: controller.signal })
      const read = answered.then((response) => response.text())
      await (sendsHeaders ? answered : vi.waitUntil(() => sockets.length, 10_000))
      controller.abort()
      await expect(read).rejects.toThrow()
      await vi.waitUntil(() => sockets[0].destroyed, 10_000)
    }
  })
})
