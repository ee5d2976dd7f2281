import { describe, expect, it } from 'vitest'
import { checkCompliance } from '../../../lib/engine/compliance.ts'
import { validate } from '../../../lib/engine/validate.ts'
import { html, plain, rpcError, tool } from '../../servers/fake.ts'
import { deadUrl } from '../../servers/listen.ts'
import { OFFICIAL_SERVERS, serverEverything } from '../../servers/official.ts'
import { run } from '../../support/cli.ts'
import { errorsOf, fake, forThisTest } from '../../support/servers.ts'

const CORE = ['initialize', 'content_type', 'tools/list', 'tool_shape', 'unknown_method', 'bogus_tool_call']
const FULL_HOUSE = { resources: [{ uri: 'books://shelf', name: 'shelf' }], prompts: [{ name: 'review' }], pageSize: 1 }

const full = (endpoint: string, more = {}) => checkCompliance({ endpoint, suite: 'full', ...more })
const withStatus = ({ results }, status: string) =>
  results.filter((result) => result.status === status).map(({ id }) => id)
const resultOf = ({ results }, id: string) => results.find((result) => result.id === id)

describe('a correct server', () => {
  it.each([
    { era: 'legacy' },
    { era: 'legacy', sessions: true, sse: true },
    { era: 'legacy', revision: '2025-03-26' },
    { era: 'legacy', revision: '2024-11-05' },
    { era: 'modern' },
    { era: 'modern', sse: true },
    { era: 'dual', sessions: true },
  ] as const)('%j passes everything, and keeps no session of ours', async (config) => {
    const server = await fake({ ...FULL_HOUSE, ...config })
    const core = await checkCompliance({ endpoint: server.url })
    expect(core.results.map(({ id }) => id)).toEqual(CORE)
    expect(core.summary).toEqual({ pass: 6, warn: 0, fail: 0, skip: 0, total: 6 })
    const { results } = await full(server.url)
    expect(results.filter(({ status }) => status !== 'pass')).toEqual([])
    expect(new Set(results.map(({ id }) => id)).size).toBe(results.length)
    expect(server.calls()).toEqual([])
    expect(server.openSessions()).toBe(0)
    expect(await validate({ endpoint: server.url })).toMatchObject({ status: true, verdict: 'pass', findings: [] })
  })

  it('is judged by the revision that it negotiated', async () => {
    const compliance = await full((await fake({ revision: '2025-03-26' })).url)
    expect(resultOf(compliance, 'version_header')).toBeUndefined()
    expect(resultOf(compliance, 'ping').spec).toContain('/2025-03-26/')
  })

  it('passes the tool probes when it declares no tools, and is not asked for any', async () => {
    const server = await fake({ tools: undefined })
    expect((await checkCompliance({ endpoint: server.url })).summary.pass).toBe(6)
    expect(server.log.filter(({ method }) => method?.startsWith('tools/'))).toEqual([])
  })

  it('is not called even if it lists the name that we use for an unknown tool', async () => {
    const server = await fake({ tools: [tool('mcp_lookout_no_such_name')] })
    expect((await checkCompliance({ endpoint: server.url })).summary.pass).toBe(6)
    expect(server.calls()).toEqual([])
  })

  it('may insist on an Accept header with both types, and learns who we are', async () => {
    const server = await fake({
      bend: ({ verb, headers }) =>
        verb === 'POST' && headers.accept !== 'application/json, text/event-stream' && plain(406),
    })
    expect((await full(server.url)).summary).toMatchObject({ warn: 0, fail: 0 })
    expect(server.log.every(({ headers }) => headers['user-agent'].startsWith('mcp-lookout/'))).toBe(true)
    expect(server.log.find(({ method }) => method === 'initialize').params.clientInfo.name).toBe('mcp-lookout')
  })
})

describe('servers on the official SDKs', () => {
  it.each([...OFFICIAL_SERVERS, { name: 'server-everything', start: serverEverything }])(
    '$name fails nothing, and warns only of defaults',
    async ({ start }) => {
      const server = await forThisTest(start())
      const { results } = await full(server.url)
      expect(results.filter(({ status, excuse }) => status !== 'pass' && excuse !== 'sdk-default')).toEqual([])
      expect(server.calls ?? []).toEqual([])
      await expect.poll(server.openSessions).toBe(0)
    },
  )
})

describe('results', () => {
  it('list every malformed tool at once', async () => {
    const broken = Array.from({ length: 30 }, (_, index) => tool(`broken_${index}`, { inputSchema: 'none' }))
    const server = await fake({
      tools: [tool('sound'), ...broken, { inputSchema: { type: 'object' } }, 7],
      pageSize: 10,
    })
    const { message } = resultOf(await checkCompliance({ endpoint: server.url }), 'tool_shape')
    for (const expected of [
      ...broken.map(({ name }) => `"${name}"`),
      'tools[31] has a name that is missing',
      'tools[32] is a number',
    ]) {
      expect(message).toContain(expected)
    }
    expect(message).not.toContain('sound')
  })

  it('name the worse era of a dual-era server', async () => {
    const server = await fake({
      era: 'dual',
      bend: ({ method, isModern }) => method === 'tools/call' && !isModern && html(500),
    })
    expect(resultOf(await checkCompliance({ endpoint: server.url }), 'bogus_tool_call')).toMatchObject({
      status: 'fail',
      message: expect.stringMatching(/^Legacy era \(2025-11-25\)/),
      response: { status: 500, body: expect.stringContaining('<html>') },
    })
  })

  it('hold one failure for a server that is down', async () => {
    const compliance = await full(await deadUrl())
    expect(compliance).toMatchObject({ state: 'down', summary: { pass: 0, warn: 5, fail: 1 } })
  })

  it.each([
    ['blocked', html(403)],
    ['blocked', plain(429, '', { 'retry-after': '30' })],
    ['auth-required', plain(401)],
  ])('neither pass nor fail a server that is %s', async (state, answer) => {
    const server = await fake({ bend: () => answer })
    expect(await full(server.url)).toMatchObject({ state, summary: { pass: 0, fail: 0 } })
    expect(server.log.length).toBeLessThanOrEqual(2)
  })

  it.each([plain(502), plain(429), html(403), plain(401)])(
    'leave a probe unverified when a gateway answers it with $status',
    async (answer) => {
      const server = await fake({ bend: ({ method }) => method?.includes('no-such') && answer })
      const report = await validate({ endpoint: server.url })
      expect(resultOf(report.compliance, 'unknown_method')).toMatchObject({ status: 'warn', excuse: 'unverified' })
      expect(report.verdict).toBe('pass')
    },
  )

  it('blame nothing on a server that keeps only its newest session', async () => {
    let newest: string
    const server = await fake({
      sessions: true,
      bend(seen, answer) {
        newest = answer.headers['mcp-session-id'] ?? newest
        return (seen.headers['mcp-session-id'] ?? newest) !== newest && rpcError(seen, -32001, 'Session not found', 404)
      },
    })
    expect((await validate({ endpoint: server.url })).verdict).toBe('pass')
  })

  it.each([
    ['unknown_method', ({ method }) => method?.includes('no-such')],
    ['bogus_tool_call', ({ method }) => method === 'tools/call'],
  ])('fail %s for a bare 404 in a session that goes on', async (id, isHit) => {
    const server = await fake({ sessions: true, bend: (seen) => isHit(seen) && html(404) })
    expect(withStatus(await checkCompliance({ endpoint: server.url }), 'fail')).toEqual([id])
  })

  it('take a bare 404 to every later request for a lost session', async () => {
    const server = await fake({ sessions: true, bend: ({ text }) => /no.such/.test(text) && plain(404) })
    expect((await checkCompliance({ endpoint: server.url })).summary).toMatchObject({ warn: 2, fail: 0 })
  })

  it('do not take the names in an error for a demand for credentials', async () => {
    const server = await fake({
      bend: (seen) => seen.method === 'tools/call' && rpcError(seen, -32602, 'Unknown tool. Try: authenticate'),
    })
    expect((await checkCompliance({ endpoint: server.url })).summary.pass).toBe(6)
  })

  it('do not blame the version check for a broken list', async () => {
    const server = await fake({ bend: ({ method }) => method === 'tools/list' && html(500) })
    expect(resultOf(await full(server.url), 'version_header').status).toBe('pass')
  })

  it('end every session of a server that insists on the version header', async () => {
    const server = await fake({
      sessions: true,
      bend: ({ verb, headers }) => verb === 'DELETE' && !headers['mcp-protocol-version'] && plain(400),
    })
    await full(server.url)
    expect(server.openSessions()).toBe(0)
  })

  it('keep malformed messages out of the session that the rest of the run uses', async () => {
    const server = await fake({ sessions: true })
    await validate({ endpoint: server.url, malformed: true })
    const sessionsOf = (test) => server.log.filter(test).map(({ headers }) => headers['mcp-session-id'])
    const malformed = sessionsOf(({ verb, method }) => verb === 'POST' && !method)
    expect(malformed).toHaveLength(2)
    expect(malformed).not.toContain(sessionsOf(({ method }) => method === 'tools/call')[0])
  })

  it('fail only the redirect when it leads from HTTPS to HTTP, which is not followed', async () => {
    const asked = []
    const fetch = async (url) => {
      asked.push(url)
      return new Response(null, { status: 307, headers: { location: 'http://mcp.example.com/mcp/' } })
    }
    const endpoint = 'https://mcp.example.com/mcp'
    expect(withStatus(await full(endpoint, { fetch }), 'fail')).toEqual(['redirect'])
    expect(withStatus(await checkCompliance({ endpoint, fetch }), 'fail')).toEqual(['initialize'])
    expect(errorsOf(await validate({ endpoint, fetch }))).toMatchObject([
      { code: 'CON-204', message: expect.stringContaining('from HTTPS') },
    ])
    expect(new Set(asked)).toEqual(new Set([endpoint]))
  })

  it('become findings of a report, by their status', async () => {
    const server = await fake({
      bend: ({ method, verb }) => (method === 'notifications/initialized' ? plain(200) : verb === 'GET' && plain(400)),
    })
    expect((await validate({ endpoint: server.url })).findings).toMatchObject([
      { code: 'compliance/notification_202', severity: 'error', fix: expect.stringContaining('202') },
      { code: 'compliance/get_stream', severity: 'warning' },
    ])
  })
})

describe('a curl line, in a real shell', () => {
  const shell = async (line: string) => (await run('sh', ['-c', line], { env: { no_proxy: '*' } })).stdout

  it.each([{ sessions: false }, { sessions: true }, { era: 'modern' }] as const)(
    'shows the same fault on %j',
    async (config) => {
      const server = await fake({
        ...config,
        bend: ({ method }, { body }) =>
          method === 'tools/call' && body.error.message === 'Unknown tool' && html(500, 'It broke'),
      })
      const { status, curl } = resultOf(await checkCompliance({ endpoint: server.url }), 'bogus_tool_call')
      expect(status).toBe('fail')
      expect(await shell(curl)).toMatch(/^HTTP\/1.1 500[\s\S]*It broke$/)
      expect(server.openSessions()).toBe(0)
    },
  )

  it('ends a session first, to show what an ended one gets', async () => {
    const server = await fake({
      sessions: true,
      bend: (_, answer) => answer.body?.error?.code === -32001 && plain(400, 'Gone'),
    })
    expect(await shell(resultOf(await full(server.url), 'session_ended').curl)).toMatch(/^HTTP\/1.1 400[\s\S]*Gone$/)
  })

  it('works on the HTTP+SSE transport', async () => {
    const server = await forThisTest(OFFICIAL_SERVERS.find(({ transport }) => transport === 'sse').start())
    expect(await shell(resultOf(await checkCompliance({ endpoint: server.url }), 'bogus_tool_call').curl)).toContain(
      '"isError":true',
    )
  })

  it("passes a server's text on as text", async () => {
    const cursor = "'; echo broke-out; '$(echo broke-out)`echo broke-out`\n\u001b\u202e\\"
    const server = await fake({
      bend: ({ method, params }, { body }) =>
        method === 'tools/list' && !params && body.result && void Object.assign(body.result, { nextCursor: cursor }),
    })
    const { curl } = resultOf(await full(server.url), 'pagination')
    expect(curl).toMatch(/^[\x20-\x7e]+$/)
    server.log.length = 0
    expect(await shell(curl)).not.toContain('broke-out')
    expect(server.log.map(({ params }) => params.cursor)).toEqual([cursor])
  })
})
