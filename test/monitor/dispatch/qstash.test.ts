import { describe, expect, it } from 'vitest'
import { SIGNING_KEYS, sign } from '../../servers/qstash.ts'
import { REDIS_SERVER } from '../../support/redis.ts'
import { fake } from '../../support/servers.ts'
import { logged, skip, startInstance } from '../instance.ts'
import { DESTINATION, watchScaled } from '../scaled.ts'

const checksIn = (messages) => messages.flatMap(({ body }) => JSON.parse(body).checks)

for (const onRedis of [true, false]) {
  describe.skipIf(onRedis && !REDIS_SERVER)(`QStash, with the monitors in ${onRedis ? 'Redis' : 'KV'}`, () => {
    it('runs a check in an invocation of its own, and a duplicate gives no second event or request', async () => {
      const { qstash, flush, tick, payTo, story, server, get } = await watchScaled({ onRedis })
      qstash.hooks.message = () => 'repeat'
      payTo(1)
      server.log.length = 0
      await tick()
      expect(server.log).toEqual([])
      await flush()
      const requests = server.log.length
      const { body } = qstash.published[0]
      await qstash.route.send(DESTINATION, {
        method: 'POST',
        body,
        headers: { 'upstash-signature': sign(DESTINATION, body) },
      })
      expect([qstash.answers, story()]).toEqual([[204, 204], ['pay-to-changed']])
      expect([(await get('/history')).checks.length, server.log.length]).toEqual([2, requests])
    })

    it('publishes a monitor once while its message is in flight, and again if that is lost', async () => {
      const { qstash, flush, tick, payTo, story } = await watchScaled({ onRedis })
      qstash.hooks.message = () => 'lose'
      payTo(1)
      for (const seconds of [300, 60, 60, 60]) await tick(seconds)
      expect(qstash.published).toHaveLength(1)
      qstash.hooks.message = undefined
      await tick(120)
      await flush()
      expect(story()).toEqual(['pay-to-changed'])
    })

    it('checks a monitor with an interval of a second at each tick, without a delay', async () => {
      const { qstash, flush, tick, get } = await watchScaled({ onRedis, settings: { intervalSeconds: 1 } })
      for (let round = 0; round < 4; round++) await tick(1).then(flush)
      expect((await get('/history')).checks).toHaveLength(5)
      expect(qstash.headerNames).not.toContain('upstash-delay')
    })

    it.each(['refuse', 'drop'] as const)('leaves a monitor due when its batch meets "%s"', async (fault) => {
      const { qstash, tick, monitor } = await watchScaled({ onRedis })
      qstash.hooks.batch = () => fault
      await tick()
      expect(logged.join()).toContain('"event":"publish-failed","messages":1')
      qstash.hooks.batch = undefined
      await tick(0)
      expect([qstash.stats.batches, checksIn(qstash.published)]).toEqual([2, [monitor.id]])
    })

    it('leaves due only those of a batch that were rejected', async () => {
      const { qstash, tick, create, monitor: rejected } = await watchScaled({ onRedis })
      const crowded = await fake()
      for (let count = 0; count < 10; count++) await create({ endpoint: crowded.url })
      qstash.hooks.message = ({ body }) => (body.includes(rejected.id) ? 'reject' : undefined)
      await tick()
      expect(qstash.published.splice(0)).toHaveLength(2)
      await tick(0)
      expect(checksIn(qstash.published)).toEqual([rejected.id])
    })

    it('has a failed delivery tried again through a message', async () => {
      const { qstash, flush, tick, payTo, story, receiver } = await watchScaled({ onRedis })
      Object.assign(receiver.reply, { status: 503, headers: { 'retry-after': '30' } })
      payTo(1)
      await tick().then(flush)
      receiver.reply.status = 204
      for (const seconds of [30, 0]) await tick(seconds)
      expect(qstash.published.filter(({ body }) => body.includes('evt_'))).toHaveLength(1)
      await flush()
      expect(story()).toEqual(['pay-to-changed'])
    })

    it('limits the checks of each host, and spreads a crowd over time', async () => {
      const { qstash, tick, create } = await watchScaled({ onRedis, variables: { MAX_CHECKS_PER_HOST: '2' } })
      const other = await fake()
      for (let count = 0; count < 30; count++) await create({ endpoint: `${other.url}?n=${count}` })
      await tick()
      const valuesOf = (name: string) => new Set(qstash.published.map(({ headers }) => headers[name]))
      expect(valuesOf('upstash-flow-control-key').size).toBe(2)
      expect([...valuesOf('upstash-flow-control-value')]).toEqual(['parallelism=2'])
      expect([...valuesOf('upstash-delay')]).toEqual([undefined, '1s'])
    })
  })
}

describe('the route that QStash calls', () => {
  async function due() {
    const watched = await watchScaled({ onRedis: false })
    skip(300)
    watched.server.log.length = 0
    const body = JSON.stringify({ checks: [watched.monitor.id] })
    const post = (signature: string | undefined, sent = body, url = DESTINATION) =>
      watched.qstash.route.send(url, {
        method: 'POST',
        body: sent,
        headers: signature ? { 'upstash-signature': signature } : {},
      })
    return { ...watched, body, post }
  }

  it('refuses what QStash did not sign for this body and this URL', async () => {
    const { body, post, server } = await due()
    const unsigned = `${Buffer.from('{"alg":"none"}').toString('base64url')}.${sign(DESTINATION, body).split('.')[1]}.`
    const local = 'http://127.0.0.1/v1/qstash'
    const large = body + ' '.repeat(100_000)
    const responses = await Promise.all([
      post(undefined),
      post('not a token'),
      post(unsigned),
      post(sign(DESTINATION, body, 'another key')),
      post(sign(DESTINATION, '{"checks":[]}')),
      post(sign(DESTINATION, body), `${body} `),
      post(sign(DESTINATION, body), `\uFEFF${body}`),
      post(sign(DESTINATION, body), ''),
      post(sign(DESTINATION, large), large),
      post(sign(local, body), body, local),
      post(sign(DESTINATION, body, undefined, { iss: 'Someone' })),
      post(sign(DESTINATION, body, undefined, { exp: Date.now() / 1000 - 900 })),
      post(sign(DESTINATION, body, undefined, { body: undefined })),
    ])
    expect(responses.map(({ status }) => status)).toEqual(Array(13).fill(401))
    expect(responses[0].headers.get('content-type')).toBe('application/problem+json')
    expect(server.log).toEqual([])
    expect((await post(sign(DESTINATION, body))).status).toBe(204)
  })

  it.each(Object.entries(SIGNING_KEYS))('takes the %s key, under whatever host a proxy gives it', async (_, key) => {
    const { body, post, get } = await due()
    expect((await post(sign(DESTINATION, body, key), body, 'http://tunnel.example.net/v1/qstash')).status).toBe(204)
    expect((await get('/history')).checks).toHaveLength(2)
  })

  it('is the only one that a local instance serves under a foreign host', async () => {
    const { qstash } = await due()
    expect((await qstash.route.send(new URL('/v1/monitors', DESTINATION).href, {})).status).toBe(403)
  })

  it('is content with a monitor that is gone, and refuses a body that is no message', async () => {
    const { body, post, call, path } = await due()
    await call('DELETE', path)
    const statusOf = async (text: string) => (await post(sign(DESTINATION, text), text)).status
    expect([await statusOf(body), await statusOf('{"checks":[1]}'), await statusOf('{')]).toEqual([204, 400, 400])
  })

  it('is not there without QStash', async () => {
    expect((await startInstance().call('POST', '/v1/qstash', { body: {} })).status).toBe(404)
  })
})

it.skipIf(!REDIS_SERVER)(
  'no secret reaches a message, Redis or the log, and no telemetry reaches Upstash',
  async () => {
    const settings = { headers: { 'x-api-key': 'header-secret' } }
    const scaled = await watchScaled({ settings, variables: { RATE_LIMIT_PER_MINUTE: '100' } })
    const { redis, qstash, flush, tick, payTo, monitor, server, patch, story, env } = scaled
    await patch({ endpoint: `${server.url}?key=query-secret` })
    payTo(1)
    redis.fail('refuse')
    await expect(tick()).rejects.toThrow('Redis answered with an error.')
    redis.fail()
    qstash.hooks.batch = () => (qstash.stats.batches === 1 ? 'drop' : undefined)
    for (const _ of [1, 2]) await tick().then(flush)
    expect(story()).toEqual(['pay-to-changed'])
    const seen = JSON.stringify([qstash.published, redis.commands, logged])
    const ours = Object.entries(env).flatMap(([name, value]) => (/TOKEN|KEY/.test(name) ? [value] : []))
    const secrets = ['header-secret', 'query-secret', 'secret-path', monitor.token, monitor.webhooks[0].secret, ...ours]
    expect(secrets.filter((secret) => seen.includes(secret))).toEqual([])
    expect(JSON.stringify(qstash.published)).not.toContain('127.0.0.1')
    expect([...redis.headerNames, ...qstash.headerNames].filter((name) => /telemetry/i.test(name))).toEqual([])
  },
)
