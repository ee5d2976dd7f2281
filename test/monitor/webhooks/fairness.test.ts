import { describe, expect, it } from 'vitest'
import { paymentRequired } from '../../servers/fake.ts'
import { REDIS_SERVER } from '../../support/redis.ts'
import { fake, forThisTest } from '../../support/servers.ts'
import { address, skip, startInstance } from '../instance.ts'
import { startReceiver } from '../receiver.ts'
import { redisForThisTest } from '../scaled.ts'

const STUCK: Record<string, (healthy: string, index: number) => string> = {
  'one URL': () => 'http://127.0.0.1:1/stuck',
  "one URL on the healthy one's origin": (healthy) => `${healthy}/stuck`,
  'many URLs': (_, index) => `http://127.0.0.1:1/${index}/stuck`,
  'many origins': (_, index) => `http://127.0.0.1:${index + 1}/stuck`,
}

describe.each(REDIS_SERVER ? ['KV', 'Redis'] : ['KV'])(
  'on %s, a healthy webhook gets its event in the same tick',
  (store) => {
    it.each(store === 'KV' ? Object.keys(STUCK) : ['many origins'])(
      'behind 100 deliveries stuck at %s',
      { timeout: 120_000 },
      async (where) => {
        // No request to a stuck URL leaves this function. Each that hangs spends its time on the tick's clock.
        let hangs = false
        const network = async (url: string, init: RequestInit) => {
          if (!url.endsWith('/stuck')) return fetch(url, init)
          if (!hangs) return new Response(null, { status: 503, headers: { 'retry-after': '600' } })
          await new Promise((timedOut) => init.signal.addEventListener('abort', timedOut))
          skip(10 / 3)
          throw init.signal.reason
        }
        const { create, tick, call } = startInstance(store === 'KV' ? {} : (await redisForThisTest()).variables, {
          fetch: network,
        })
        const paid = () => fake({ paymentRequests: { find_book: paymentRequired() } })
        const [busy, calm, receiver] = await Promise.all([paid(), paid(), forThisTest(startReceiver())])
        const ids = []
        for (let index = 0; index < 20; index++) {
          const webhooks = [0, 1, 2, 3, 4].map((at) => ({ url: STUCK[where](receiver.url, index * 5 + at) }))
          ids.push((await create({ endpoint: busy.url, webhooks })).id)
        }
        busy.config.paymentRequests.find_book = paymentRequired({ payTo: address(1) })
        for (const seconds of [300, 1]) await tick(seconds)
        for (const id of ids) await call('PATCH', `/v1/monitors/${id}`, { body: { paused: true } })
        expect((await call('GET', '/metrics')).text).toContain('deliveries_pending 100')

        const monitor = await create({ endpoint: calm.url, webhooks: [{ url: receiver.url }] })
        calm.config.paymentRequests.find_book = paymentRequired({ payTo: address(1) })
        hangs = true
        await tick(1000, { timeout: 2000, windowMs: 15_000 })
        expect(receiver.verified(monitor.webhooks[0].secret)).toMatchObject([{ type: 'server.changed' }])
      },
    )
  },
)
