import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { RedisClient } from '../../../lib/monitor/stores/redis/client.ts'
import { REDIS_LEASE_MS } from '../../../lib/monitor/stores/redis/lease.ts'
import { RedisStore } from '../../../lib/monitor/stores/redis/store.ts'
import { REDIS_SERVER, startRedis } from '../../support/redis.ts'
import { attemptOf, commitTo, eventsOf, monitorOf, outcomeOf, refOf, START } from './records.ts'

describe.skipIf(!REDIS_SERVER)('Redis', async () => {
  const redis = REDIS_SERVER && (await startRedis())
  const monitor = monitorOf(1, { key: 'books' })
  let store: RedisStore
  let now: number

  beforeEach(async () => {
    await redis.reset()
    now = Date.now()
    store = new RedisStore(new RedisClient(redis.settings), () => now)
    await store.create(monitor, outcomeOf(monitor))
  })
  afterEach(() => vi.useRealTimers())

  it('lets a lease expire, and then refuses the commit of its old holder', async () => {
    const old = await store.claim(monitor.id)
    now += REDIS_LEASE_MS - 1
    expect(await store.claim(monitor.id)).toBe('busy')
    now += 2
    const next = await store.claim(monitor.id)
    expect(await old.commit(outcomeOf(monitor, { events: eventsOf(monitor, 1), report: { old: true } }))).toBe(false)
    await old.release()
    expect(await store.claim(monitor.id)).toBe('busy')
    expect(await next.commit(outcomeOf(monitor, { events: eventsOf(monitor, 2), keep: true }))).toBe(true)
    await next.release()
    expect(await store.events(monitor.id, 10)).toEqual(eventsOf(monitor, 2))
    expect((await store.baseline(monitor.id)).report).toBeNull()
  })

  it('renews the lease of a check that takes long, until it is released', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
    const lease = () => redis.direct('HGET', `lookout:monitor:${monitor.id}`, 'lease')
    const claim = await store.claim(monitor.id)
    const first = await lease()
    now += REDIS_LEASE_MS / 2
    vi.advanceTimersByTime(REDIS_LEASE_MS / 2)
    await vi.waitFor(async () => expect(await lease()).not.toBe(first), 20_000)
    now += REDIS_LEASE_MS - 1
    expect(await store.claim(monitor.id)).toBe('busy')
    await claim.release()
    expect(vi.getTimerCount()).toBe(0)
  })

  it('takes back at once a lease that it could not end, or whose granting it never heard of', async () => {
    const claim = await store.claim(monitor.id)
    redis.fail('drop')
    await claim.release()
    redis.fail('lose-answer')
    await expect(store.claim(monitor.id)).rejects.toThrow('Redis did not answer.')
    redis.fail()
    expect(await commitTo(store, monitor)).toBe(true)
  })

  it('sends a commit once, though its answer is lost', async () => {
    await commitTo(store, monitor)
    const claim = await store.claim(monitor.id)
    redis.fail('lose-answer')
    redis.commands.length = 0
    await expect(claim.commit(outcomeOf(monitor, { at: now }))).rejects.toThrow('Redis did not answer.')
    expect(redis.commands).toHaveLength(1)
    redis.fail()
    await claim.release()
    expect(await store.checks(monitor.id)).toHaveLength(3)
    expect(await store.dueMonitors(now)).toEqual([])
  })

  it.each(['drop', 'lose-answer'] as const)('reads and claims through one "%s"', async (fault) => {
    await commitTo(store, monitor)
    redis.commands.length = 0
    redis.hooks.fault = () => ([1, 3].includes(redis.commands.length) ? fault : undefined)
    expect((await store.load(monitor.id)).monitor).toEqual(monitor)
    expect(await commitTo(store, monitor)).toBe(true)
    expect(redis.commands).toHaveLength(5)
  })

  it('gives a key to one of the monitors that race for it', async () => {
    const racers = [2, 3, 4].map((number) => monitorOf(number, { key: 'maps' }))
    const results = await Promise.allSettled(racers.map((racer) => store.create(racer, outcomeOf(racer))))
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)
    expect(await store.count()).toBe(2)
    await expect(store.update({ ...monitor, key: 'maps' })).rejects.toThrow('Another monitor has this key')
    expect(await store.idOfKey('books')).toBe(monitor.id)
  })

  it('stops scheduling a monitor that was paused during its check', async () => {
    const claim = await store.claim(monitor.id)
    await store.update({ ...monitor, paused: true })
    await claim.commit(outcomeOf(monitor)).finally(claim.release)
    await (await store.claim(monitor.id)).release()
    expect(await store.dueMonitors(Number.MAX_SAFE_INTEGER)).toEqual([])
  })

  it('keeps only its counters of a deleted monitor, whatever is written late', async () => {
    const events = eventsOf(monitor, 1, 2)
    await commitTo(store, monitor, { events })
    const held = await store.dueQueue.checks({ now, limit: 10, hold: true })
    const delivery = await store.claimDelivery(refOf(events[0]))
    await store.remove(monitor.id)
    await delivery.settle(attemptOf(events[0], 'retrying'), delivery.delivery).finally(delivery.release)
    await store.logAttempt(attemptOf(events[0]))
    await store.dueQueue.restoreChecks(held)
    expect(held).toHaveLength(1)
    expect(await redis.direct('KEYS', '*')).toEqual(['lookout:counters'])
  })

  it('reads a history of events that is larger than one answer may be', async () => {
    const padding = 'x'.repeat(250_000)
    const events = eventsOf(monitor, ...Array(45).keys()).map((event) => ({ ...event, padding }))
    for (const event of events) await commitTo(store, monitor, { events: [event] })
    expect((await store.events(monitor.id, 100)).map(({ id }) => id)).toEqual(events.map(({ id }) => id).reverse())
  })

  it('forgets attempts after 30 days', async () => {
    await store.logAttempt(attemptOf(eventsOf(monitor, 1)[0]))
    expect(await store.attempts(monitor.id)).toHaveLength(1)
    now = START + 31 * 86_400_000
    expect(await store.attempts(monitor.id)).toEqual([])
  })

  it('loads its scripts again when Redis has forgotten them', async () => {
    await redis.direct('SCRIPT', 'FLUSH')
    expect(await commitTo(store, monitor)).toBe(true)
  })

  it('names a token that is refused, and quotes neither it nor the command', async () => {
    const stranger = new RedisStore(new RedisClient({ ...redis.settings, token: 'wrong-token' }))
    const error = await stranger.load(monitor.id).catch((thrown) => thrown)
    expect([error.message, error.cause]).toEqual(['Redis refused UPSTASH_REDIS_REST_TOKEN.', undefined])
  })
})
