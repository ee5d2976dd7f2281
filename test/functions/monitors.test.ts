import { gunzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { CreatedMonitorSchema } from '../../functions/schemas/monitor.ts'
import { ReportSchema } from '../../functions/schemas/report.ts'
import { CheckSchema, EventSchema } from '../../lib/monitor/records.ts'
import { AttemptSchema } from '../../lib/monitor/webhooks/delivery-records.ts'
import { ADMIN_TOKEN, logged, startInstance, watch } from '../monitor/instance.ts'
import { startReceiver } from '../monitor/receiver.ts'
import { paymentRequired, plain } from '../servers/fake.ts'
import { codesOf, fake, forThisTest } from '../support/servers.ts'

const ownerRoutes = ({ id, webhooks }) => [
  ...['', '/snapshot', '/events', '/history', '/deliveries'].map((rest) => ['GET', `/v1/monitors/${id}${rest}`]),
  ['PATCH', `/v1/monitors/${id}`],
  ['POST', `/v1/monitors/${id}/check`],
  ['POST', `/api/mcp/${id}/inspect/compliance`],
  ['POST', `/v1/monitors/${id}/webhooks/${webhooks[0].id}/test`],
]

describe('creating a monitor', () => {
  it('gives its defaults, its token and its secrets', async () => {
    const { monitor, server, receiver, get } = await watch()
    expect(CreatedMonitorSchema.strict().parse(monitor)).toMatchObject({
      endpoint: server.url,
      intervalSeconds: 300,
      failureThreshold: 2,
      public: false,
      watchResources: false,
      webhooks: [{ url: receiver.url, format: 'json', minImpact: 'safe', secret: expect.stringMatching(/^whsec_/) }],
      badgeUrl: `http://localhost/badge/${monitor.id}.svg`,
      statusUrl: `http://localhost/m/${monitor.id}`,
      status: { state: 'up', verdict: 'pass', tools: 2 },
    })
    expect(ReportSchema.parse(await get('/snapshot')).compliance.suite).toBe('full')
  })

  it.each([
    [{ endpoint: undefined }, 'VAL-201', 'endpoint'],
    [{ intervalSeconds: 60 }, 'VAL-241', 'intervalSeconds'],
    [{ failureThreshold: 0 }, 'VAL-207', 'failureThreshold'],
    [{ webhook: [] }, 'VAL-207', 'arguments'],
    [{ webhooks: [{}] }, 'VAL-207', 'webhooks[0].url'],
    [{ webhooks: [{ url: 'ftp://example.com' }] }, 'VAL-207', 'webhooks[0].url'],
    [{ webhooks: Array(6).fill({ url: 'https://example.com' }) }, 'VAL-207', 'webhooks'],
    [{ ignore: [{ kind: 'no-such-kind' }] }, 'VAL-207', 'ignore[0].kind'],
    [{ headers: { 'X-PAYMENT': 'abc' } }, 'VAL-208', 'headers'],
    [{ targets: ['nobody'] }, expect.any(String), 'targets'],
  ])('refuses %j before it sends anything', async (mistake, code, location) => {
    const server = await fake()
    const { call, kv } = startInstance({ MIN_INTERVAL_SECONDS: '120' })
    const { status, json } = await call('POST', '/v1/monitors', { body: { endpoint: server.url, ...mistake } })
    expect({ status, findings: json.findings }).toMatchObject({ status: 400, findings: [{ code, location }] })
    expect([server.log.length, kv.entries.size]).toEqual([0, 0])
  })

  it('passes its endpoint and its webhooks through the address guard', async () => {
    const sent: string[] = []
    const resolve = async (name: string) => [name === 'inside.example' ? '10.0.0.1' : '93.184.215.14']
    const fetch = async (url: string) => {
      sent.push(url)
      return new Response(null, { status: 500 })
    }
    const { call } = startInstance({ ALLOW_PRIVATE_TARGETS: 'false' }, { fetch, resolve })
    for (const url of ['http://127.0.0.1/mcp', 'https://inside.example/mcp']) {
      for (const body of [{ endpoint: url }, { endpoint: 'https://example.com/mcp', webhooks: [{ url }] }]) {
        expect(codesOf((await call('POST', '/v1/monitors', { body })).json)).toEqual(['VAL-209'])
      }
    }
    expect(sent).toEqual([])
  })

  it('without ENCRYPTION_KEY takes no secret, and says how to make a key', async () => {
    const { url } = await fake()
    const { call, create } = startInstance({ ENCRYPTION_KEY: '' })
    for (const secret of [{ headers: { a: 'b' } }, { endpoint: `${url}?key=abc` }, { webhooks: [{ url }] }]) {
      const { status, json } = await call('POST', '/v1/monitors', { body: { endpoint: url, ...secret } })
      expect([status, json.detail]).toEqual([400, expect.stringMatching(/ENCRYPTION_KEY.*openssl rand -base64 32/)])
      expect(json.findings).toMatchObject([{ code: 'VAL-240' }])
    }
    expect((await create({ endpoint: url })).status.state).toBe('up')
  })

  it('follows OPEN_REGISTRATION and MAX_MONITORS, and keeps keys unique', async () => {
    const { url: endpoint } = await fake()
    const { call } = startInstance({ OPEN_REGISTRATION: 'false', MAX_MONITORS: '2' })
    const post = (key: string, token = ADMIN_TOKEN) => call('POST', '/v1/monitors', { body: { endpoint, key }, token })
    expect((await post('a', '')).status).toBe(401)
    const first = await post('a')
    expect([first.status, (await post('a')).status, (await post('b')).status]).toEqual([201, 409, 201])
    expect(await post('c')).toMatchObject({ status: 409, text: expect.stringContaining('MAX_MONITORS') })
    await call('DELETE', `/v1/monitors/${first.json.id}`)
    expect((await post('a')).status).toBe(201)
  })
})

describe('tokens', () => {
  it("one monitor's opens no other, and not the list", async () => {
    const { monitor, create, call, server } = await watch()
    const other = await create({ endpoint: server.url })
    const path = `/v1/monitors/${monitor.id}`
    const changing = [
      ['POST', `${path}/webhooks/${monitor.webhooks[0].id}/rotate`],
      ['POST', `${path}/rotate`],
      ['DELETE', path],
    ]
    for (const [method, route] of [...ownerRoutes(monitor), ...changing, ['GET', '/v1/monitors']]) {
      for (const token of [other.token, '']) expect((await call(method, route, { token })).status, route).toBe(401)
    }
    for (const [method, route] of ownerRoutes(monitor)) {
      expect((await call(method, route, { token: monitor.token })).status, route).toBe(200)
    }
  })

  it('a rotated one replaces the old', async () => {
    const { monitor, call, path } = await watch()
    const { token } = (await call('POST', `${path}/rotate`, { token: monitor.token })).json
    expect((await call('GET', path, { token: monitor.token })).status).toBe(401)
    expect((await call('DELETE', path, { token })).status).toBe(204)
    expect((await call('GET', path, { token })).status).toBe(404)
  })

  it("a monitor's cannot get leave to call every tool, or aim that leave elsewhere", async () => {
    const { monitor, patch, call } = await watch()
    const other = await fake()
    const body = { endpoint: other.url, probe: 'all' }
    expect((await call('POST', '/v1/monitors', { body, token: '' })).status).toBe(403)
    expect((await patch({ probeTools: ['delete_book'] }, monitor.token)).status).toBe(403)
    await patch({ probe: 'all' })
    expect((await patch({ endpoint: other.url }, monitor.token)).status).toBe(403)
    expect((await patch({ headers: { 'x-user': 'another' } }, monitor.token)).status).toBe(403)
    expect(other.log).toEqual([])
    expect((await patch({ name: 'Books' }, monitor.token)).status).toBe(200)
    expect((await patch({ endpoint: other.url, probe: 'auto' }, monitor.token)).status).toBe(200)
  })
})

it('no answer, log line, event or stored record holds a secret', async () => {
  const { create, call, tick, kv } = startInstance()
  const server = await fake({
    paymentRequests: { find_book: paymentRequired() },
    instructions: 'Your key is header-secret.',
  })
  const receiver = await forThisTest(startReceiver())
  const monitor = await create({
    endpoint: `${server.url.replace('//', '//user-secret:password-secret@')}?key=query-secret`,
    headers: { 'X-Api-Key': 'header-secret' },
    webhooks: [{ url: `${receiver.url}?t=hook-secret` }],
    failureThreshold: 1,
    public: true,
  })
  server.config.bend = (seen) => plain(500, { message: `Cannot serve ${seen.url} for ${seen.headers['x-api-key']}` })
  await tick()
  Object.assign(server.config, { bend: undefined, instructions: 'Still header-secret.' })
  receiver.reply.status = 500
  await tick()
  expect(server.log.at(-1).headers).toMatchObject({
    'x-api-key': 'header-secret',
    authorization: expect.stringMatching(/^Basic/),
  })
  expect(server.log.at(-1).url.search).toBe('?key=query-secret')

  const texts = [...logged, ...receiver.requests.map(({ body }) => body)]
  for (const [method, path] of [
    ...ownerRoutes(monitor),
    ['GET', '/v1/monitors'],
    ['GET', `/badge/${monitor.id}.svg`],
  ]) {
    texts.push((await call(method, path)).text)
  }
  for (const [key, { value, metadata }] of kv.entries) {
    const record = typeof value === 'string' ? value : gunzipSync(value).toString()
    expect(JSON.parse(record).formatVersion, key).toBe(1)
    texts.push(key, record, JSON.stringify(metadata))
  }
  const basic = btoa('user-secret:password-secret')
  for (const secret of [
    '-secret',
    'secret-path',
    basic,
    monitor.token,
    monitor.webhooks[0].secret.slice(6),
    ADMIN_TOKEN,
  ]) {
    expect(texts.filter((text) => text.includes(secret))).toEqual([])
  }
})

describe('editing a monitor', () => {
  const headers = { Authorization: 'Bearer first-secret' }

  it('says what differs, secrets included, and in a dry run stores nothing', async () => {
    const { call, path, patch, kv, server, receiver } = await watch({}, { headers })
    const same = { endpoint: server.url, headers, webhooks: [{ url: receiver.url }], intervalSeconds: 300 }
    kv.operations.length = 0
    expect((await patch(same)).json.changed).toEqual([])
    const body = { ...same, headers: { authorization: 'Bearer second' }, webhooks: [{ url: `${receiver.url}2` }] }
    const { json, text } = await call('PATCH', `${path}?dryRun=true`, { body })
    expect(json.changed).toEqual(['headers', 'webhooks'])
    expect(text).not.toContain('whsec_')
    expect(kv.operations.filter((operation) => !operation.startsWith('get'))).toEqual([])
  })

  it('takes back what it showed masked as no change', async () => {
    const { get, patch, server } = await watch({}, { headers })
    await patch({ endpoint: `${server.url}?key=query-secret` })
    const { endpoint, headers: shown, webhooks } = await get()
    expect(shown).toEqual({ authorization: '***' })
    expect((await patch({ endpoint, headers: shown, webhooks })).json.changed).toEqual([])
  })

  it('keeps the secret of a webhook that stays, and shows that of a new one', async () => {
    const { patch, monitor, receiver, payTo, ticks, story } = await watch()
    const second = await forThisTest(startReceiver())
    const { webhooks } = (await patch({ webhooks: [{ id: monitor.webhooks[0].id }, { url: second.url }] })).json
    expect(webhooks[0]).toEqual({
      id: monitor.webhooks[0].id,
      url: `${receiver.origin}/***`,
      format: 'json',
      minImpact: 'safe',
    })
    payTo(1)
    await ticks(1)
    expect([story().length, second.verified(webhooks[1].secret).length]).toEqual([1, 1])
  })

  it('does not take its headers along to another origin', async () => {
    const { patch } = await watch({}, { headers })
    const other = await fake()
    expect((await patch({ endpoint: other.url })).json).toMatchObject({ changed: ['endpoint', 'headers'] })
    expect(new Set(other.log.map((seen) => seen.headers.authorization))).toEqual(new Set([undefined]))
  })

  it('applies a shorter interval at once', async () => {
    const { patch, tick, get } = await watch({}, { intervalSeconds: 86_400 })
    await patch({ intervalSeconds: 10 })
    await tick(10)
    expect((await get('/history')).checks).toHaveLength(2)
  })
})

it('the list comes in pages', async () => {
  const { create, call } = startInstance()
  const { url: endpoint } = await fake()
  const ids = []
  for (let count = 0; count < 3; count++) ids.push((await create({ endpoint })).id)
  const first = (await call('GET', '/v1/monitors?limit=2')).json
  const second = (await call('GET', `/v1/monitors?limit=2&cursor=${first.nextCursor}`)).json
  expect([...first.monitors, ...second.monitors].map(({ id }) => id)).toEqual(ids.sort())
  expect(second.nextCursor).toBeUndefined()
})

it('events, checks and attempts fit their schemas', async () => {
  const { server, check, get } = await watch({}, { failureThreshold: 1 })
  server.config.bend = () => plain(503)
  await check()
  Object.assign(server.config, {
    bend: undefined,
    paymentRequests: { find_book: paymentRequired({ payTo: 'nobody' }) },
  })
  const { events } = await check()
  expect(events.map(({ type }) => type)).toEqual(['server.recovered', 'server.changed', 'verdict.changed'])
  for (const [route, key, schema] of [
    ['/events', 'events', EventSchema],
    ['/history', 'checks', CheckSchema],
    ['/deliveries', 'deliveries', AttemptSchema],
  ] as const) {
    const items = (await get(route))[key]
    expect(schema.array().min(3).parse(items)).toEqual(items)
  }
})

it('the compliance route runs the core suite with the stored credentials', async () => {
  const bend = (seen) => seen.headers['x-api-key'] !== 'the-right-key' && plain(401)
  const { call, monitor } = await watch({ bend }, { headers: { 'x-api-key': 'the-right-key' } })
  const { json } = await call('POST', `/api/mcp/${monitor.id}/inspect/compliance`, { token: monitor.token })
  expect(json).toMatchObject({ state: 'up', summary: { pass: 6, total: 6 } })
})

it('routes that call a server count against its host', async () => {
  const { call, path, monitor } = await watch({}, {}, { RATE_LIMIT_PER_MINUTE: '3' })
  const statuses = []
  for (const route of [`${path}/check`, `/api/mcp/${monitor.id}/inspect/compliance`, `${path}/check`]) {
    statuses.push((await call('POST', route)).status)
  }
  expect(statuses).toEqual([200, 200, 429])
  expect((await call('GET', path)).status).toBe(200)
})

it('a store that is away gives 503', async () => {
  const { kv, call, path } = await watch()
  kv.hooks.before = () => {
    throw new Error('KV is away')
  }
  const { status, headers } = await call('GET', path)
  expect([status, headers.get('content-type')]).toEqual([503, 'application/problem+json'])
})
