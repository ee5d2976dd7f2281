import { once } from 'node:events'
import { request } from 'node:http'
import { hostname } from 'node:os'
import { json } from 'node:stream/consumers'
import { describe, expect, it } from 'vitest'
import { outboundRule } from '../../cli/local/variables.ts'
import { createApp } from '../../functions/app.ts'
import { createMemoryRateLimiter } from '../../lib/monitor/instance/rate-limiter.ts'
import { paymentRequired, plain, tool } from '../servers/fake.ts'
import { deadUrl } from '../servers/listen.ts'
import { OFFICIAL_SERVERS } from '../servers/official.ts'
import { codesOf, fake, forThisTest } from '../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../support/worker.ts'

const local = await startWorker()
const query = (fields: object) => `/v1/validate?${new URLSearchParams(fields)}`

describe('/v1/validate in the real bundle', () => {
  it.each(OFFICIAL_SERVERS)('reports on $name', async ({ start, era }) => {
    const server = await forThisTest(start())
    const report = await (
      await fetch(local.url + query({ endpoint: server.url, timeout: 20_000, targets: 'anthropic' }))
    ).json()
    expect(report).toMatchObject({
      verdict: 'pass',
      protocol: { era },
      targets: ['anthropic'],
      coverage: { probed: { length: 2 } },
    })
    expect(report.compliance.results.filter(({ excuse }) => excuse === 'unverified')).toEqual([])
    await expect.poll(server.openSessions).toBe(0)
  })

  it('gives a 200 for a broken server', async () => {
    const response = await local.post('/v1/validate', { endpoint: await deadUrl() })
    expect([response.status, (await response.json()).state]).toEqual([200, 'down'])
  })

  it('gives a report on a server that hangs', async () => {
    const server = await fake({
      bend: (_, __, response) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n') && 'handled',
    })
    expect(await (await local.post('/v1/validate', { endpoint: server.url, timeout: 300 })).json()).toMatchObject({
      state: 'down',
    })
  })

  it("keeps a server's text as text, for people", async () => {
    const name = '\u001b[31m<b>x</b> @all [a](https://example.com)\nPASS'
    const server = await fake({
      serverInfo: { name, version: '1' },
      tools: [tool(name), tool('find_book')],
      paymentRequests: { find_book: paymentRequired() },
    })
    const text = await fetch(local.url + query({ endpoint: server.url, format: 'text' }))
    expect(text.headers.get('content-type')).toContain('text/plain')
    const body = await text.text()
    expect(body).toMatch(/^WARN {2}http:[\s\S]*find_book +0\.01 USDC on Base/)
    expect(body).not.toContain('\u001b')
    expect(body).not.toMatch(/^PASS/m)
    const markdown = await (await local.post('/v1/validate', { endpoint: server.url, format: 'markdown' })).text()
    expect(markdown.replace(/`[^`\n]*`/g, '')).not.toMatch(/<b>|@all|https:\/\/example/)
  })

  it.each([
    [{}, 'VAL-201'],
    [{ endpoint: 'nonsense' }, 'VAL-204'],
    [{ endpoint: 'http://127.0.0.1:1', timeout: 'soon' }, 'VAL-205'],
    [{ endpoint: 'http://127.0.0.1:1', timeout: -1 }, 'VAL-206'],
    [{ endpoint: 'http://127.0.0.1:1', timeout: 30_001 }, 'VAL-207'],
    [{ endpoint: 'http://127.0.0.1:1', concurrency: 7 }, 'VAL-207'],
  ])('refuses %j with %s, by GET and by POST', async (fields, code) => {
    for (const response of [await fetch(local.url + query(fields)), await local.post('/v1/validate', fields)]) {
      expect([response.status, response.headers.get('content-type')]).toEqual([400, 'application/problem+json'])
      expect(codesOf(await response.json())).toEqual([code])
    }
  })

  it.each([
    ['not JSON', '{"endpoint":', 400, 'VAL-217'],
    ['too deep', '['.repeat(129), 413, 'VAL-216'],
    ['too many values', `[${'0,'.repeat(500_000)}0]`, 413, 'VAL-216'],
  ])('refuses a body that is %s', async (_what, body, status, code) => {
    const response = await fetch(`${local.url}/v1/validate`, { method: 'POST', body })
    expect([response.status, codesOf(await response.json())]).toEqual([status, [code]])
  })

  // Only its start is sent: the refusal closes the connection, and would race with the rest of an upload.
  it('refuses a body that announces too large a size', async () => {
    const upload = request(`${local.url}/v1/validate`, {
      method: 'POST',
      headers: { 'content-length': 16 * 2 ** 20 + 1 },
    })
    upload.write(' ')
    const [response] = await once(upload, 'response')
    expect([response.statusCode, codesOf(await json(response))]).toEqual([413, ['VAL-216']])
    upload.destroy()
  })

  it('calls tools that may change things only for a POST with the admin token', async () => {
    const server = await fake({ tools: [tool('delete_all')] })
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` }
    for (const choice of [{ probe: 'all' }, { probeTools: ['delete_all'] }]) {
      expect((await local.post('/v1/validate', { endpoint: server.url, ...choice })).status).toBe(403)
      expect((await fetch(local.url + query({ endpoint: server.url, ...choice }), { headers })).status).toBe(403)
    }
    expect(server.log).toEqual([])
    await local.post('/v1/validate', { endpoint: server.url, probe: 'all' }, ADMIN_TOKEN)
    expect(server.calls()).toEqual(['delete_all'])
  })

  it('checks compliance', async () => {
    const server = await fake({ bend: ({ method }) => method === 'notifications/initialized' && plain(200) })
    expect((await (await local.post('/v1/compliance', { endpoint: server.url })).json()).summary).toEqual({
      pass: 6,
      warn: 0,
      fail: 0,
      skip: 0,
      total: 6,
    })
    expect(
      await (await local.post('/v1/compliance?format=text', { endpoint: server.url, suite: 'full' })).text(),
    ).toContain('fail  notification_202')
  })
})

describe('a local instance', () => {
  const statusWith = (headers) =>
    new Promise((resolve) =>
      request(`${local.url}/healthz`, { headers }, (response) => resolve(response.resume().statusCode)).end(),
    )

  it.each([
    [{ host: 'rebound.example.com' }, 403],
    [{ origin: 'https://example.com' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ 'sec-fetch-site': 'same-site' }, 403],
    [{ origin: local.url, 'sec-fetch-site': 'same-origin' }, 200],
    [{ host: `localhost:${new URL(local.url).port}` }, 200],
  ])('answers %j with %i', async (headers, status) => {
    expect(await statusWith(headers)).toBe(status)
  })
})

describe('an instance that allows no private targets', () => {
  it('is also kept from them by the local runtime, for a name that only resolves to one', async () => {
    const [allowed, other] = [await fake({ sessions: true, sse: true, era: 'dual' }), await fake()]
    const mayReach = outboundRule({ ALLOW_PRIVATE_TARGETS: 'false', QSTASH_URL: allowed.origin })
    const worker = await startWorker({}, { mayReach })
    const reportOn = async ({ url }) => (await worker.post('/v1/validate', { endpoint: url })).json()
    expect(await reportOn(allowed)).toMatchObject({ state: 'up', findings: [] })
    expect(await reportOn(other)).toMatchObject({
      state: 'down',
      findings: [{ message: expect.stringContaining('private') }],
    })
    expect(other.stats.requests).toBe(0)
  })

  it('reaches a listening server by no spelling of loopback', async () => {
    const worker = await startWorker({ ALLOW_PRIVATE_TARGETS: 'false' })
    const server = await fake()
    const hosts = [
      '127.0.0.1',
      '127.1',
      '2130706433',
      '0x7f.1',
      '0177.0.0.1',
      '0.0.0.0',
      '[::ffff:127.0.0.1]',
      '[::1]',
      'localhost',
      'LocalHost.',
      'a.localhost',
      'example.com@127.0.0.1',
    ]
    for (const host of [...hosts, hostname().split('.')[0]]) {
      for (const route of ['/v1/validate', '/v1/compliance']) {
        const response = await worker.post(
          route,
          { endpoint: `http://${host}:${server.port}/mcp`, allowPrivate: true },
          ADMIN_TOKEN,
        )
        expect(codesOf(await response.json()), host).toEqual(['VAL-209'])
      }
    }
    expect(server.stats.requests).toBe(0)
  })
})

describe('tokens and rate limits', () => {
  function instance(variables: object) {
    const app = createApp({
      clientAddress: (c) => c.req.header('client'),
      fetch: async () => new Response(null, { status: 404 }),
    })
    return async (endpoint: string, headers = {}) =>
      app.request(query({ endpoint }), { headers: { client: '203.0.113.1', ...headers } }, variables)
  }

  it('need the API token or the admin token once the first is set', async () => {
    const ask = instance({ API_TOKEN: 'api', ADMIN_TOKEN: 'admin' })
    const statusFor = async (token) =>
      (await ask('https://example.com/mcp', { authorization: `Bearer ${token}` })).status
    expect([await statusFor(''), await statusFor('other'), await statusFor('api'), await statusFor('admin')]).toEqual([
      401, 401, 200, 200,
    ])
  })

  it('count each client, an IPv6 network as one', async () => {
    const ask = instance({ RATE_LIMIT_PER_MINUTE: '2' })
    for (const last of [1, 2])
      expect((await ask(`https://a${last}.example.com/mcp`, { client: `2001:db8::${last}` })).status).toBe(200)
    const refused = await ask('https://a3.example.com/mcp', { client: '2001:db8::3' })
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true])
    expect((await ask('https://a3.example.com/mcp')).status).toBe(200)
  })

  it('count each target host, however it is spelled', async () => {
    const ask = instance({ RATE_LIMIT_PER_MINUTE: '2' })
    const statuses = []
    for (const [index, host] of ['example.com', 'EXAMPLE.com:8443', 'example.com.'].entries()) {
      statuses.push((await ask(`https://${host}/mcp`, { client: `203.0.113.${index}` })).status)
    }
    expect(statuses).toEqual([200, 200, 429])
  })

  it('start afresh after a minute', async () => {
    let now = 0
    const limiter = createMemoryRateLimiter(() => now)
    expect([await limiter.take('a', 1), await limiter.take('a', 1)]).toEqual([0, 60])
    now = 60_000
    expect(await limiter.take('a', 1)).toBe(0)
  })

  it('name a setting that cannot be read', async () => {
    expect((await (await instance({ RATE_LIMIT_PER_MINUTE: 'many' })('https://example.com')).json()).detail).toContain(
      'RATE_LIMIT_PER_MINUTE',
    )
  })
})
