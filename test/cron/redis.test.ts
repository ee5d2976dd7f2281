import { describe, expect, it } from 'vitest'
import { runScheduled } from '../../cron/scheduled.ts'
import { RedisClient } from '../../lib/monitor/stores/redis/client.ts'
import { RedisStore } from '../../lib/monitor/stores/redis/store.ts'
import { logged, skip, startInstance } from '../monitor/instance.ts'
import { redisForThisTest, watchScaled } from '../monitor/scaled.ts'
import { monitorOf, outcomeOf } from '../monitor/stores/records.ts'
import { REDIS_SERVER } from '../support/redis.ts'
import { fake } from '../support/servers.ts'

const checkedIds = () => logged.map((line) => JSON.parse(line)).flatMap((line) => (line.state ? [line.monitorId] : []))

describe.skipIf(!REDIS_SERVER)('a tick on Redis', () => {
  it('costs two commands, and two more for a routine check', async () => {
    const { redis, tick, kv } = await watchScaled({ viaQStash: false })
    // These load the scripts of both kinds of commit.
    for (const _ of [1, 2]) await tick()
    const commandsOf = async (seconds: number) => {
      redis.commands.length = 0
      await tick(seconds)
      return redis.commands.length
    }
    expect([await commandsOf(0), await commandsOf(300), kv.operations]).toEqual([2, 4, []])
  })

  it('keeps to the limit of a busy host, and lets it hold up no other', async () => {
    const redis = await redisForThisTest()
    const [busy, other] = [await fake(), await fake()]
    const gate = { opened: Promise.resolve(), open() {}, waiting: 0 }
    const gated = async (url: string, init: RequestInit) => {
      if (url.startsWith(other.url)) gate.open()
      gate.waiting += Number(url.startsWith(busy.url))
      await gate.opened
      return fetch(url, init)
    }
    const { create, tick } = startInstance({ ...redis.variables, MAX_CHECKS_PER_HOST: '2' }, { fetch: gated })
    for (let count = 0; count < 8; count++) await create({ endpoint: busy.url, intervalSeconds: 60 })
    await create({ endpoint: other.url, intervalSeconds: 60 })
    logged.length = 0
    busy.stats.mostInFlight = 0
    gate.waiting = 0
    // The busy host answers only once the other, which is last in line, has been asked.
    const waitingThen = new Promise<number>((resolve) => {
      gate.open = () => resolve(gate.waiting)
    })
    gate.opened = waitingThen.then(() => {})
    await tick(60)
    expect(await waitingThen).toBeLessThanOrEqual(2)
    expect(busy.stats.mostInFlight).toBeLessThanOrEqual(2)
    expect(logged.map((line) => JSON.parse(line).state)).toEqual(Array(9).fill('up'))
  })

  it('checks each monitor once, where two instances tick together', async () => {
    const redis = await redisForThisTest()
    const { create, env } = startInstance(redis.variables)
    const { url } = await fake()
    const ids = []
    for (let count = 0; count < 10; count++) ids.push((await create({ endpoint: url })).id)
    logged.length = 0
    skip(300)
    await Promise.all([runScheduled(env), runScheduled({ ...env })])
    expect(checkedIds().sort()).toEqual(ids.sort())
  })

  it('counts its commands among its subrequests, and still stores what it has seen', async () => {
    const redis = await redisForThisTest()
    const { create, tick, env } = startInstance(redis.variables)
    const server = await fake()
    for (let count = 0; count < 20; count++) await create({ endpoint: server.url, intervalSeconds: 100 })
    Object.assign(env, { MAX_SUBREQUESTS: '50' })
    logged.length = 0
    skip(100)
    for (let round = 0; round < 8; round++) {
      const before = redis.commands.length + server.stats.requests
      await tick(0)
      expect(redis.commands.length + server.stats.requests - before).toBeLessThanOrEqual(50)
    }
    expect(new Set(checkedIds()).size).toBe(20)
  })

  it('publishes more than a page in batches, and past messages that are rejected', async () => {
    const { redis, qstash, tick, monitor, env } = await watchScaled()
    const store = new RedisStore(new RedisClient(redis.settings))
    for (let number = 1; number < 620; number++) await store.create(monitorOf(number), outcomeOf(monitorOf(number)))
    // These subrequests are enough for groups of five.
    Object.assign(env, { MAX_SUBREQUESTS: '105' })
    qstash.hooks.message = () => (qstash.published.length % 2 ? 'reject' : undefined)
    await tick()
    const groups = qstash.published.map(({ body }) => JSON.parse(body).checks)
    expect([groups.flat().length, new Set(groups.flat()).size]).toEqual([620, 620])
    expect([groups.length, qstash.stats.batches]).toEqual([125, 2])
    expect(qstash.published.some(({ body }) => body.includes(monitor.id))).toBe(true)
    const rejected = groups.filter((_, index) => index % 2 === 0).flat()
    expect((await store.dueMonitors(Date.now())).sort()).toEqual(rejected.sort())
  })
})
