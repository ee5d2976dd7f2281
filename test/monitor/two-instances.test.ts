import { describe, expect, it, vi } from 'vitest'
import { fakeServer, paymentRequired } from '../servers/fake.ts'
import { qstashStandIn, sign } from '../servers/qstash.ts'
import { REDIS_SERVER, startRedis } from '../support/redis.ts'
import { forThisTest } from '../support/servers.ts'
import { startWorker } from '../support/worker.ts'
import { startReceiver } from './receiver.ts'

const PUBLIC_URL = 'https://lookout.example.com'

async function twoInstances(variables = {}, settings = {}) {
  const redis = await startRedis()
  const first = await startWorker({ ...redis.variables, ...variables })
  const second = await startWorker({ ...redis.variables, ...variables })
  const server = await forThisTest(fakeServer({ paymentRequests: { find_book: paymentRequired() } }))
  const receiver = await forThisTest(startReceiver())
  const body = { endpoint: server.url, webhooks: [{ url: receiver.url }], ...settings }
  const monitor = await (await first.post('/v1/monitors', body)).json()
  const read = async (rest = '') => {
    const headers = { authorization: `Bearer ${monitor.token}` }
    return (await fetch(`${second.url}/v1/monitors/${monitor.id}${rest}`, { headers })).json()
  }
  server.config.paymentRequests.find_book = paymentRequired({ amount: '20000' })
  async function expectOneEvent() {
    await vi.waitFor(async () => expect((await read('/deliveries')).deliveries).toHaveLength(1), 20_000)
    const { events } = await read('/events')
    expect(events).toMatchObject([{ type: 'server.changed' }])
    expect(receiver.verified(monitor.webhooks[0].secret)).toEqual(events)
  }
  return { redis, first, second, server, monitor, read, expectOneEvent }
}

describe.skipIf(!REDIS_SERVER)('two instances of the real bundle on one Redis', () => {
  it('share a monitor, and give one event for eight checks that race', async () => {
    const { redis, first, second, server, monitor, read, expectOneEvent } = await twoInstances({
      RATE_LIMIT_PER_MINUTE: '100',
    })
    expect(await read()).toMatchObject({ id: monitor.id, endpoint: server.url, status: { state: 'up' } })
    const racers = [first, second, first, second, first, second, first, second]
    const responses = await Promise.all(
      racers.map((instance) => instance.post(`/v1/monitors/${monitor.id}/check`, undefined, monitor.token)),
    )
    expect(responses.map(({ status }) => status)).toEqual(Array(8).fill(200))
    const answers = await Promise.all(responses.map((response) => response.json()))
    expect(answers.flatMap(({ events }) => events)).toHaveLength(1)
    await expectOneEvent()
    expect(await redis.direct('KEYS', 'lookout:rate:*')).not.toEqual([])

    await redis.stop()
    expect(await read()).toMatchObject({ status: 503 })
    expect((await (await first.post('/v1/validate', { endpoint: server.url })).json()).state).toBe('up')
  }, 180_000)

  it('publish a due monitor once between them, and take only what QStash signed', async () => {
    const qstash = await forThisTest(qstashStandIn())
    const { first, second, expectOneEvent } = await twoInstances(
      { ...qstash.variables, PUBLIC_URL },
      { intervalSeconds: 1 },
    )
    await vi.waitFor(async () => {
      qstash.hooks.message = () => 'repeat'
      await Promise.all([first.tick(), second.tick()])
      expect(qstash.published).not.toEqual([])
    }, 20_000)
    expect(qstash.published).toHaveLength(1)

    const turns = [first, second]
    const send = (url: string, init: RequestInit) => fetch(url.replace(PUBLIC_URL, turns.reverse()[0].url), init)
    const [{ destination, body }] = qstash.published
    for (const signature of [sign(destination, body, 'another key'), sign(destination, '{}')]) {
      const refused = await send(destination, { method: 'POST', body, headers: { 'upstash-signature': signature } })
      expect(refused.status).toBe(401)
    }
    qstash.route.send = send
    await qstash.flush()
    expect(qstash.answers).toEqual([204, 204])
    await expectOneEvent()
  }, 180_000)
})
