import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { checkCompliance } from '../../../lib/engine/compliance.ts'
import { takeSnapshot, validate } from '../../../lib/engine/validate.ts'
import { html, plain, rpcError, tool } from '../../servers/fake.ts'
import { cases, serve, TOOL } from '../../servers/live-cases.mjs'
import { codesOf, errorsOf, fake, forThisTest } from '../../support/servers.ts'

const started = (id: string) => forThisTest(cases.find((known) => known.id === id).start())
const failuresOf = ({ results }) => results.filter(({ status }) => status === 'fail')

describe('sessions that the server does not know', () => {
  it.each([2, 3, 20])('are one error with %i replicas, in every kind of run', async (replicas) => {
    const { url: endpoint } = await forThisTest(serve({ replicas })())
    const found = [{ code: 'CON-221', message: expect.stringContaining('replica') }]
    expect(errorsOf(await takeSnapshot({ endpoint }))).toMatchObject(found)
    expect(errorsOf(await validate({ endpoint }))).toMatchObject(found)
    expect(failuresOf(await checkCompliance({ endpoint }))).toMatchObject([{ message: found[0].message }])
  })

  it('are no error after one restart', async () => {
    let forgotten: unknown
    const server = await fake({
      sessions: true,
      bend(seen) {
        forgotten ??= seen.headers['mcp-session-id']
        return forgotten && seen.headers['mcp-session-id'] === forgotten && rpcError(seen, -32001, 'No session', 404)
      },
    })
    expect(errorsOf(await validate({ endpoint: server.url }))).toEqual([])
  })

  it('are not a missing ping', async () => {
    const server = await fake({ sessions: true, bend: ({ method }) => method === 'ping' && plain(404) })
    expect(codesOf(await takeSnapshot({ endpoint: server.url }))).toEqual([])
  })
})

it('names the URL of an endpoint event that leads nowhere, and guesses the right one', async () => {
  const report = await validate({ endpoint: (await started('sse-endpoint-lacks-prefix')).url })
  expect(errorsOf(report)).toMatchObject([
    { message: expect.stringContaining('to post to "/post"'), fix: expect.stringContaining('"/books/post"') },
  ])
})

describe('a refused Host', () => {
  it.each([
    ['the Go SDK', plain(403, 'Forbidden: invalid Host header "mcp.example.com"\n')],
    ['the Python SDK', plain(421, 'Invalid Host header')],
    ['the TypeScript SDK', rpcError({}, -32000, 'Invalid Host: mcp.example.com', 403)],
    ['Starlette', plain(400, 'Invalid host header')],
    ['Vite', plain(403, 'Blocked request. This host ("mcp.example.com") is not allowed.')],
    ['a proxy', plain(421)],
  ])('is named, as %s refuses it', async (_who, answer) => {
    const server = await fake({ bend: () => answer })
    const message = expect.stringContaining(`Host header "127.0.0.1:${server.port}"`)
    expect(await validate({ endpoint: server.url })).toMatchObject({
      verdict: 'fail',
      findings: [{ code: 'CON-223', message }],
    })
  })

  it('is not a bot wall that mentions a host', async () => {
    const server = await fake({ bend: () => html(403, '<p>You have been blocked.</p><p>Host: example.com</p>') })
    expect(codesOf(await validate({ endpoint: server.url }))).toEqual(['CON-212'])
  })
})

describe('bytes that are not UTF-8', () => {
  it('are one error, which names the request and the label', async () => {
    const { url: endpoint } = await started('http-latin1')
    const message = expect.stringMatching(/tools\/list holds bytes that are not UTF-8 .*ISO-8859-1/)
    expect(errorsOf(await validate({ endpoint }))).toMatchObject([{ code: 'CON-222', message }])
    expect(failuresOf(await checkCompliance({ endpoint }))).toMatchObject([{ id: 'content_type', message }])
  })

  it("are found in a tool's result, which is not shown", async () => {
    const result = { content: [{ type: 'text', text: 'private café' }] }
    const server = await forThisTest(serve({ encoding: 'latin1', result })())
    const report = await validate({ endpoint: server.url })
    expect(errorsOf(report)).toMatchObject([{ code: 'CON-222', message: expect.stringContaining(TOOL.name) }])
    expect(JSON.stringify(report)).not.toContain('private caf')
  })

  it('are not a replacement character, or a letter that two chunks share', async () => {
    const server = await fake({ tools: [tool('find_book', { description: 'Finds a café book: \uFFFD 📚.' })] })
    const byteByByte = async (url, init) => {
      const response = await fetch(url, init)
      const bytes = new Uint8Array(await response.arrayBuffer())
      return new Response(ReadableStream.from(Array.from(bytes, (byte) => Uint8Array.of(byte))), response)
    }
    expect(codesOf(await takeSnapshot({ endpoint: server.url, fetch: byteByByte }))).toEqual([])
  })
})

describe("Cloudflare's own answers", () => {
  const answering = (status: number, code = status) => ({
    endpoint: 'https://mcp.example.com/mcp',
    fetch: async () => new Response(`error code: ${code}`, { status, headers: { server: 'cloudflare' } }),
  })

  it.each([
    [530, 1016, 'does not resolve'],
    [521, 521, 'refused'],
    [522, 522, 'timed out'],
    [525, 525, 'TLS handshake'],
    [526, 526, 'certificate'],
    [403, 1003, 'IP address'],
  ])('are our failure to connect on Workers: %i (%i)', async (status, code, cause) => {
    vi.stubGlobal('navigator', { userAgent: 'Cloudflare-Workers' })
    onTestFinished(() => void vi.unstubAllGlobals())
    expect(await validate(answering(status, code))).toMatchObject({
      state: 'down',
      categories: { isReachable: false },
      findings: [{ code: 'CON-201', message: expect.stringContaining(cause) }],
    })
  })

  it('are named elsewhere', async () => {
    expect((await validate(answering(521))).findings).toMatchObject([
      { code: 'CON-204', message: expect.stringContaining('Cloudflare could not reach the server') },
    ])
  })
})

it('finds what 2026-07-28 forbids on the stream of a tool call, and shows none of it', async () => {
  const log = { jsonrpc: '2.0', method: 'notifications/message', params: { level: 'info', data: 'private-log' } }
  const ask = { jsonrpc: '2.0', id: 1, method: 'elicitation/create', params: { message: 'private-question' } }
  const server = await fake({
    era: 'modern',
    bend(seen, answer) {
      if (seen.params?.name === 'list_shelves') return rpcError(seen, -32077, 'No.')
      if (seen.params?.name !== 'find_book') return undefined
      const body = [log, ask, answer.body].map((data) => `data: ${JSON.stringify(data)}\n\n`).join('')
      return { ...answer, sse: true, body }
    },
  })
  const report = await validate({ endpoint: server.url })
  expect(codesOf(report).filter((code) => code.startsWith('compliance/'))).toEqual([
    'compliance/no_server_requests',
    'compliance/unasked_log',
    'compliance/reserved_error_codes',
  ])
  expect(JSON.stringify(report)).not.toContain('private-')
})
