import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { McpServerValidator, validate } from '../../../lib/index.ts'
import { html, plain, rpcError, rpcResult, tool } from '../../servers/fake.ts'
import { deadUrl, listen } from '../../servers/listen.ts'
import { OFFICIAL_SERVERS, sdk1Sse, serverEverything } from '../../servers/official.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'
import { codesOf, errorsOf, fake, forThisTest } from '../../support/servers.ts'

const start = (endpoint: string, more = {}) => McpServerValidator.start({ endpoint, ...more })
const namesOf = (entries) => entries.map(({ name }) => name)

describe('servers on the official SDKs', () => {
  it.each(OFFICIAL_SERVERS)('$name is read whole, with no error', async ({ start: startServer, era, transport }) => {
    const server = await forThisTest(startServer())
    const report = await validate({ endpoint: server.url })
    expect(report).toMatchObject({ state: 'up', verdict: 'pass', protocol: { era, transport } })
    expect(report.protocol.unconfirmedEra).toBeUndefined()
    expect(report.entries).toMatchObject({
      serverName: 'books',
      protocolVersion: era === 'legacy' ? '2025-11-25' : '2026-07-28',
      resources: [{ name: 'shelf' }],
      prompts: [{ name: 'review' }],
      latency: { ping: expect.any(Number), listTools: expect.any(Number) },
    })
    expect(server.calls.toSorted()).toEqual(['find_book_0', 'find_book_1'])
    expect(report.coverage).toMatchObject({
      skipped: [{ name: 'delete_book' }],
      inconclusive: [],
      hint: expect.stringContaining('--probe-tool'),
    })
    await expect.poll(server.openSessions).toBe(0)
  })

  it.each(OFFICIAL_SERVERS)('$name is read with one request at a time', async ({ start: startServer }) => {
    const server = await forThisTest(startServer({ delayMs: 5 }))
    expect(await validate({ endpoint: server.url, concurrency: 1 })).toMatchObject({
      verdict: 'pass',
      coverage: { probed: { length: 2 } },
    })
    expect(server.stats.mostInFlight).toBe(1)
  })

  it('server-everything has no error', async () => {
    const report = await validate({ endpoint: (await forThisTest(serverEverything())).url, probe: 'none' })
    expect(errorsOf(report)).toEqual([])
    expect(report).toMatchObject({
      protocol: { era: 'legacy' },
      categories: { supportsTasks: true },
      resourceTemplates: { length: 2 },
    })
  })
})

describe('the drop-in form', () => {
  it('has exactly the 12 categories and 13 entries, and no compliance or lint', async () => {
    const report = await start((await fake({ tools: [tool('find book!', { description: undefined })] })).url)
    expect(Object.keys(report.categories).join()).toBe(
      'isReachable,supportsMcp,hasTools,hasResources,hasPrompts,supportsX402,hasValidPaymentRequirements,supportsExactScheme,supportsEvm,supportsSolana,supportsTasks,supportsMcpApps',
    )
    expect(Object.keys(report.entries).join()).toBe(
      'endpoint,serverName,serverVersion,serverDescription,protocolVersion,capabilities,instructions,tools,resources,prompts,x402,latency,timestamp',
    )
    expect(report).toMatchObject({ formatVersion: 1, status: true, findings: [] })
    expect(report).not.toHaveProperty('compliance')
  })

  it('reads tasks and apps from extensions', async () => {
    const extensions = { 'io.modelcontextprotocol/tasks': {}, 'io.modelcontextprotocol/ui': {} }
    const server = await fake({
      era: 'modern',
      bend: (_, { body }) => body?.result?.capabilities && void Object.assign(body.result.capabilities, { extensions }),
    })
    expect((await start(server.url)).categories).toMatchObject({ supportsTasks: true, supportsMcpApps: true })
  })
})

describe('arguments', () => {
  const endpoint = 'http://127.0.0.1:1/mcp'
  it.each([
    ['VAL-201', undefined],
    ['VAL-201', {}],
    ['VAL-202', { endpoint: 7 }],
    ['VAL-203', { endpoint: '  ' }],
    ['VAL-204', { endpoint: 'example.com/mcp' }],
    ['VAL-204', { endpoint: 'file:///etc/hosts' }],
    ['VAL-205', { endpoint, timeout: '100' }],
    ['VAL-205', { endpoint, timeout: Number.NaN }],
    ['VAL-206', { endpoint, timeout: 0 }],
    ['VAL-207', { endpoint, probe: 'some' }],
    ['VAL-207', { endpoint, headers: { a: 'secret\r\nb: c' } }],
    ['VAL-207', { endpoint, headers: { host: 'example.com' } }],
    ['VAL-208', { endpoint, headers: { 'X-Payment': 'secret' } }],
    ['VAL-208', { endpoint, headers: { 'payment-signature': 'secret' } }],
    ['VAL-209', { endpoint, allowPrivate: false }],
  ])('%s is thrown for %j', async (code, options) => {
    const error = await McpServerValidator.start(options).catch((thrown) => thrown)
    expect(error).toBeInstanceOf(Error)
    expect(codesOf(error)).toEqual([code])
    expect(error.message).not.toContain('secret')
  })

  it('that are only unusual are accepted', async () => {
    const { url } = await fake()
    const report = await start(` ${url.replace('http', 'HTTP')} `, {
      timeout: 1e12,
      headers: { 'X-Payment-Plan': 'gold' },
      probe: 'none',
    })
    expect(report.state).toBe('up')
  })

  it('end the run when the signal aborts, after its session', async () => {
    const controller = new AbortController()
    const server = await fake({
      sessions: true,
      bend: ({ method }) => method === 'tools/call' && (controller.abort(new Error('Enough')) ?? 'handled'),
    })
    await expect(start(server.url, { signal: controller.signal })).rejects.toThrow('Enough')
    expect(server.openSessions()).toBe(0)
  })
})

describe('states', () => {
  it('is down, with every category false, when nothing answers', async () => {
    const report = await start(await deadUrl())
    expect(report).toMatchObject({
      state: 'down',
      verdict: 'fail',
      findings: [{ code: 'CON-201', message: expect.stringContaining('refused') }],
    })
    expect(Object.values(report.categories)).not.toContain(true)
  })

  const FUTURE = { supported: ['2031-01-01'] }
  it.each([
    ['a 502', () => html(502), 'down', 'fail', 'CON-204'],
    ['a web page', () => html(200), 'not-mcp', 'fail', 'CON-204'],
    ['a 404', () => html(404), 'not-mcp', 'fail', 'CON-204'],
    ['a REST API', () => plain(200, { ok: true }), 'not-mcp', 'fail', 'CON-204'],
    ['another JSON-RPC service', (seen) => rpcError(seen, -32601), 'not-mcp', 'fail', 'CON-204'],
    ['an HTML 403', () => html(403), 'blocked', 'unknown', 'CON-212'],
    [
      'a challenge page with a 503',
      () => html(503, '<title>Just a moment...</title>'),
      'blocked',
      'unknown',
      'CON-212',
    ],
    ['a 429', () => plain(429), 'blocked', 'unknown', 'CON-213'],
    [
      'only a later revision',
      (seen) => rpcError(seen, -32022, 'Unsupported', 400, FUTURE),
      'blocked',
      'unknown',
      'CON-219',
    ],
    ['a bare 401', () => plain(401), 'auth-required', 'unknown', 'AUTH-010'],
    ['a JSON 403', () => plain(403, { message: 'Missing key' }), 'auth-required', 'unknown', 'AUTH-010'],
    [
      'an error about an API key',
      (seen) => rpcError(seen, -32001, 'Invalid API key'),
      'auth-required',
      'unknown',
      'AUTH-010',
    ],
    [
      'a redirect to a login page',
      ({ path }) => (path === '/mcp' ? plain(302, '', { location: '/login' }) : html(200)),
      'auth-required',
      'unknown',
      'AUTH-010',
    ],
    [
      'a 402 with no payment request',
      () => plain(402, 'Deployment disabled'),
      'payment-required',
      'unknown',
      'CON-218',
    ],
  ])('tells %s', async (_what, bend, state, verdict, code) => {
    const report = await validate({ endpoint: (await fake({ bend })).url })
    expect(report).toMatchObject({ state, verdict, categories: { isReachable: true, supportsMcp: false } })
    expect(codesOf(report)).toEqual([code])
  })

  it('is unknown when the handshake is open but the tools are not', async () => {
    const server = await fake({ sessions: true, bend: ({ method }) => method === 'tools/list' && plain(401) })
    expect(await validate({ endpoint: server.url })).toMatchObject({
      state: 'auth-required',
      verdict: 'unknown',
      coverage: { complete: { tools: false } },
    })
    expect(server.openSessions()).toBe(0)
  })

  it("suggests a site's /mcp only if that answers", async () => {
    const server = await fake({ sessions: true })
    expect((await start(server.origin)).findings).toMatchObject([{ code: 'CON-204', fix: `Use ${server.url}.` }])
    expect(server.openSessions()).toBe(0)
    const site = await fake({ bend: () => html(200) })
    expect((await start(site.origin)).findings[0].message).not.toContain('/mcp')
  })

  it('warns of plain HTTP on a public host alone', async () => {
    const server = await fake()
    const through = (url, init) => fetch(server.origin + new URL(url).pathname, init)
    expect(codesOf(await start('http://mcp.example.com/mcp', { fetch: through }))).toEqual(['CON-217'])
    expect(codesOf(await start('https://mcp.example.com/mcp', { fetch: through }))).toEqual([])
  })

  it('does not wait out a legacy server that ignores server/discover', async () => {
    const server = await fake({ bend: ({ method }) => method === 'server/discover' && 'handled' })
    expect(await start(server.url, { timeout: 600_000 })).toMatchObject({
      status: true,
      protocol: { era: 'legacy', unconfirmedEra: 'modern' },
    })
  })

  it('says so when a server takes the id 0 for a notification', async () => {
    const { findings } = await start((await fake({ bend: ({ id }) => !id && plain(202) })).url)
    expect(findings).toMatchObject([{ code: 'CON-204', fix: expect.stringContaining('id is 0') }])
  })

  it.each([400, 405, 415])('finds the old transport behind a POST that gets %i', async (status) => {
    const server = await forThisTest(sdk1Sse())
    const refusing = async (url, init) =>
      url === server.url && init.method === 'POST' ? new Response(null, { status }) : fetch(url, init)
    expect((await start(server.url, { fetch: refusing })).protocol.transport).toBe('sse')
  })

  it('ends a session that the server opened unasked', async () => {
    const server = await fake({
      sessions: true,
      bend: ({ method }, { headers }) =>
        method === 'server/discover' && void Object.assign(headers, { 'mcp-session-id': 'stray' }),
    })
    await start(server.url)
    expect(server.openSessions()).toBe(0)
  })
})

describe('lists', () => {
  const many = (make) => Array.from({ length: 7 }, (_, index) => make(`n${index}`))

  it.each(['legacy', 'modern'] as const)('are read page by page in the %s era', async (era) => {
    const lists = {
      tools: many(tool),
      resources: many((name) => ({ name, uri: `books://${name}` })),
      resourceTemplates: many((name) => ({ name, uriTemplate: `books://${name}/{id}` })),
      prompts: many((name) => ({ name })),
    }
    const { entries, resourceTemplates, status } = await start((await fake({ era, pageSize: 3, ...lists })).url)
    expect({ ...entries, resourceTemplates, status }).toMatchObject({ ...lists, status: true })
  })

  it('are asked for only when declared', async () => {
    const server = await fake({ tools: undefined })
    expect(await start(server.url)).toMatchObject({
      findings: [{ code: 'PRB-005' }],
      coverage: { complete: { tools: true, prompts: true } },
    })
    expect(server.log.filter(({ method }) => method?.endsWith('/list'))).toEqual([])
  })

  it('keep the sound tools beside malformed ones', async () => {
    const report = await start(
      (await fake({ tools: [null, { name: 7 }, tool('find_book'), 'x', tool('__proto__')] })).url,
    )
    expect(namesOf(report.entries.tools)).toEqual([7, 'find_book', '__proto__'])
    expect(report).toMatchObject({ findings: [{ code: 'CON-209' }], coverage: { probed: ['find_book', '__proto__'] } })
  })

  it.each([
    ['tools/list', (seen) => rpcError(seen, -32603), ['CON-208']],
    ['tools/list', (seen) => rpcResult(seen, { tools: 'none' }), ['CON-209']],
    ['tools/list', (seen) => rpcResult(seen, []), ['CON-209']],
    ['resources/list', () => html(500), ['CON-210']],
    ['resources/templates/list', (seen) => rpcError(seen, -32601), []],
    ['prompts/list', (seen) => rpcError(seen, -32601), ['CON-211']],
  ])('that fail at %s are named, and the rest is kept', async (failing, answer, codes) => {
    const report = await start(
      (await fake({ resources: [], prompts: [], bend: (seen) => seen.method === failing && answer(seen) })).url,
    )
    expect(codesOf(report)).toEqual(codes)
    expect(Object.values(report.coverage.complete).filter((complete) => !complete)).toHaveLength(codes.length)
  })

  it.each([
    [null, [], true],
    ['at-0', ['CON-216'], false],
  ])('end when every page has the cursor %j, with each tool once', async (nextCursor, codes, complete) => {
    const report = await start(
      (
        await fake({
          bend: ({ method }, { body }) => method === 'tools/list' && void Object.assign(body.result, { nextCursor }),
        })
      ).url,
    )
    expect(namesOf(report.entries.tools)).toEqual(['find_book', 'list_shelves'])
    expect([codesOf(report), report.coverage.complete.tools]).toEqual([codes, complete])
  })
})

describe('streams', () => {
  const events = (write: (json: string) => string, leaveOpen = false) =>
    fake({
      bend: (_, answer) =>
        answer.body?.result && { ...answer, sse: true, leaveOpen, body: write(JSON.stringify(answer.body)) },
    })

  it.each([
    ['CRLF', (json) => `event: message\r\ndata: ${json}\r\n\r\n`],
    ['CR alone', (json) => `data: ${json}\r\r`],
    ['an empty first event', (json) => `id: 1\ndata:\n\ndata: ${json}\n\n`],
    [
      'a BOM, comments and a notification',
      (json) => `\uFEFF: hi\n\ndata: {"jsonrpc":"2.0","method":"notifications/message"}\n\ndata: ${json}\n\n`,
    ],
    ['data on several lines', (json) => `data: ${json.replace(',', ',\ndata: ')}\n\n`],
  ])('with %s are clean, and are read even if left open', async (_what, write) => {
    expect((await validate({ endpoint: (await events(write)).url })).findings).toEqual([])
    expect(await start((await events(write, true)).url)).toMatchObject({
      status: true,
      entries: { tools: { length: 2 } },
    })
  })

  it('are resumed when the server hangs up before its reply', async () => {
    const held = []
    const server = await fake({
      sessions: true,
      bend({ method, headers }, answer) {
        if (headers['last-event-id']) return held[Number(headers['last-event-id']) - 1]
        return (
          method === 'tools/list' && {
            ...answer,
            sse: true,
            body: `id: ${held.push({ ...answer, sse: true })}\nretry: 10\ndata:\n\n`,
          }
        )
      },
    })
    expect(await start(server.url)).toMatchObject({ status: true, entries: { tools: { length: 2 } } })
  })

  it("get an answer to the server's own ping", async () => {
    let finish: () => void
    const server = await fake({
      bend({ method, text }, { body }, response) {
        if (text.includes('"id":"are-you-there","result":{}')) finish()
        if (method !== 'tools/list') return undefined
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write('data: {"jsonrpc":"2.0","id":"are-you-there","method":"ping"}\n\n')
        finish = () => response.end(`data: ${JSON.stringify(body)}\n\n`)
        return 'handled'
      },
    })
    expect((await start(server.url)).entries.tools).toHaveLength(2)
  })

  it('of the old transport that close at once are no MCP server', async () => {
    const server = await forThisTest(
      listen(({ method }, response) =>
        response.writeHead(method === 'GET' ? 200 : 405, { 'content-type': 'text/event-stream' }).end(': bye\n\n'),
      ),
    )
    expect((await start(server.url)).state).toBe('not-mcp')
  })
})

describe.skipIf(!hasCorpus())('the corpus of tool lists', () => {
  const CHANGES_THINGS =
    /create|delete|remove|update|write|edit|move|click|close|navigate|resize|install|push|merge|fork|exec|upload|toggle|trigger|press|drag/

  it('is read whole from loopback, and no tool that changes things is called', async () => {
    for (const file of readdirSync(join(CORPUS, 'tools'))) {
      const dump = JSON.parse(readFileSync(join(CORPUS, 'tools', file), 'utf8'))
      const { tools } = dump.result ?? dump
      const server = await fake({ tools, pageSize: 10 })
      const report = await start(server.url)
      expect(report.entries.tools, file).toEqual(tools)
      const called = tools.filter(({ name }) => server.calls().includes(name))
      const risky = called.filter(
        ({ name, annotations }) =>
          annotations?.destructiveHint || annotations?.readOnlyHint === false || CHANGES_THINGS.test(name),
      )
      expect(namesOf(risky), file).toEqual([])
    }
  })
})
