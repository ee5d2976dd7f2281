import { randomBytes } from 'node:crypto'
import { beforeEach, describe, expect, it } from 'vitest'
import { InputError } from '../../../lib/model/finding.ts'
import { RETENTION, type Store } from '../../../lib/monitor/store.ts'
import { KvStore } from '../../../lib/monitor/stores/kv/store.ts'
import { RedisClient } from '../../../lib/monitor/stores/redis/client.ts'
import { RedisStore } from '../../../lib/monitor/stores/redis/store.ts'
import { REDIS_SERVER, startRedis } from '../../support/redis.ts'
import { memoryKv } from './memory-kv.ts'
import { attemptOf, commitTo, eventsOf, monitorOf, outcomeOf, refOf, START } from './records.ts'

const redis = REDIS_SERVER && (await startRedis())

async function emptyRedisStore() {
  await redis.reset()
  return new RedisStore(new RedisClient(redis.settings))
}

const MINUTE = 60_000

for (const [name, open, available] of [
  ['KV', async () => new KvStore(memoryKv()), true],
  ['Redis', emptyRedisStore, REDIS_SERVER],
] as const) {
  describe.skipIf(!available)(`the store on ${name}`, () => {
    let store: Store
    beforeEach(async () => {
      store = await open()
    })

    async function add(number = 1, settings = {}, outcome = {}) {
      const monitor = monitorOf(number, settings)
      await store.create(monitor, outcomeOf(monitor, outcome))
      return monitor
    }

    it('gives back what was stored, text that looks like a number included', async () => {
      const monitor = await add(1, { name: '123', key: '007' })
      const { state, check, baseline } = outcomeOf(monitor)
      expect(await store.load(monitor.id)).toEqual({ monitor, state })
      expect(await store.baseline(monitor.id)).toEqual(baseline)
      expect(await store.checks(monitor.id)).toEqual([check])
      await store.cache('word', '42', 60)
      expect(await store.cached('word')).toBe('42')
    })

    it('has nothing for a monitor that was never there', async () => {
      const { id } = monitorOf(9)
      const single = [store.load(id), store.baseline(id), store.claim(id), store.idOfKey('none'), store.cached('none')]
      expect(await Promise.all(single)).toEqual(Array(5).fill(undefined))
      const lists = [store.checks(id), store.events(id, 10), store.attempts(id), store.dueMonitors(START)]
      expect(await Promise.all(lists)).toEqual([[], [], [], []])
      expect(await store.list({ limit: 5 })).toEqual({ monitors: [] })
    })

    it('lists in pages, and counts', async () => {
      for (const number of [3, 1, 5, 2, 4]) await add(number)
      const pages = []
      let cursor: string | undefined
      do {
        const page = await store.list({ cursor, limit: 2 })
        pages.push(page.monitors.map(({ monitor }) => Number(monitor.id.at(-1))))
        cursor = page.nextCursor
      } while (cursor)
      expect(pages).toEqual([[1, 2], [3, 4], [5]])
      expect(await store.count()).toBe(5)
    })

    it.each(['books', '__proto__', 'büch er:*'])('finds a monitor by the key %s while it has it', async (key) => {
      const monitor = await add(1, { key })
      expect(await store.idOfKey(key)).toBe(monitor.id)
      await store.update({ ...monitor, key: 'other' })
      expect([await store.idOfKey(key), await store.idOfKey('other')]).toEqual([undefined, monitor.id])
      await store.remove(monitor.id)
      expect(await store.idOfKey('other')).toBeUndefined()
    })

    it('gives what is due, the longest overdue first', async () => {
      const late = await add(1, {}, { at: START })
      const later = await add(2, {}, { at: START - MINUTE })
      await add(3, { intervalSeconds: 3600 })
      await add(4, { paused: true })
      expect(await store.dueMonitors(START - MINUTE)).toEqual([])
      expect(await store.dueMonitors(START + MINUTE)).toEqual([later.id, late.id])
    })

    it('moves the due time with a commit, and with an edit', async () => {
      const monitor = await add()
      const isDue = async (minutes: number) => (await store.dueMonitors(START + minutes * MINUTE)).length === 1
      await commitTo(store, monitor, { at: START + MINUTE })
      expect([await isDue(1), await isDue(2)]).toEqual([false, true])
      await store.update({ ...monitor, paused: true })
      expect(await isDue(1000)).toBe(false)
      await store.update({ ...monitor, intervalSeconds: 3600 })
      expect([await isDue(2), await isDue(61)]).toEqual([false, true])
      await store.update({ ...monitor, targetVersion: 1 })
      expect(await isDue(0)).toBe(true)
    })

    it('grants one claim at a time', async () => {
      const { id } = await add()
      const claims = await Promise.all(Array.from({ length: 8 }, () => store.claim(id)))
      const [granted, ...others] = claims.filter((claim) => claim !== 'busy')
      expect(others).toEqual([])
      await granted.release()
      expect(await commitTo(store, granted.monitor)).toBe(true)
    })

    it('keeps an edit that is made during a check', async () => {
      const monitor = await add()
      const claim = await store.claim(monitor.id)
      await store.update({ ...monitor, name: 'Edited', targetVersion: 1 })
      expect(await claim.commit(outcomeOf(monitor, { at: Date.now() }))).toBe(true)
      await claim.release()
      expect((await store.load(monitor.id)).monitor.name).toBe('Edited')
      expect(await store.dueMonitors(Date.now())).toEqual([monitor.id])
    })

    it('refuses a commit to a monitor that was deleted, and keeps nothing of it', async () => {
      const monitor = await add()
      await commitTo(store, monitor, { events: eventsOf(monitor, 1) })
      const claim = await store.claim(monitor.id)
      await store.remove(monitor.id)
      expect(await claim.commit(outcomeOf(monitor, { events: eventsOf(monitor, 2) }))).toBe(false)
      await claim.release()
      expect(await store.count()).toBe(0)
      await store.update(monitor)
      expect(await store.load(monitor.id)).toBeUndefined()
      expect([await store.events(monitor.id, 10), await store.dueDeliveries(Date.now())]).toEqual([[], []])
    })

    it('stores nothing of a check whose snapshot is too large', async () => {
      const monitor = await add()
      const report = { noise: randomBytes(5.5 * 2 ** 20).toString('base64') }
      await expect(commitTo(store, monitor, { report, events: eventsOf(monitor, 1) })).rejects.toThrow(InputError)
      expect([await store.events(monitor.id, 10), (await store.baseline(monitor.id)).report]).toEqual([[], null])
    })

    it('stores a snapshot that is just within its limit', async () => {
      const monitor = await add()
      const noise = randomBytes(4.8 * 2 ** 20).toString('base64')
      await commitTo(store, monitor, { report: { noise } })
      expect((await store.baseline(monitor.id)).report.noise === noise).toBe(true)
    })

    it('queues an event once, however often it is committed', async () => {
      const monitor = await add()
      const events = eventsOf(monitor, 1)
      await commitTo(store, monitor, { events })
      const claim = await store.claimDelivery(refOf(events[0]))
      await claim.settle(attemptOf(events[0]))
      await claim.release()
      await commitTo(store, monitor, { events })
      expect(await store.events(monitor.id, 10)).toEqual(events)
      expect(await store.dueDeliveries(Date.now())).toEqual([])
      expect(await store.claimDelivery(refOf(events[0]))).toBeUndefined()
    })

    it('hands a delivery to one claimant, and keeps the oldest event first through its retries', async () => {
      const monitor = await add()
      const events = eventsOf(monitor, 1, 2)
      await commitTo(store, monitor, { events })
      const claim = await store.claimDelivery(refOf(events[0]))
      expect(await store.claimDelivery(refOf(events[0]))).toBeUndefined()
      const retry = { ...claim.delivery, attempts: 1, dueAt: START + MINUTE }
      await claim.settle(attemptOf(events[0], 'retrying'), retry)
      await claim.release()
      expect(await store.dueDeliveries(START)).toEqual([
        { ...refOf(events[1]), attempts: 0, route: { origin: 'https://example.com', receiver: 'wh_1' } },
      ])
      expect(await store.dueDeliveries(START + MINUTE)).toMatchObject(events.map(refOf))
      const again = await store.claimDelivery(refOf(events[0]))
      await again.release()
      expect(again.delivery).toEqual(retry)
      expect(await store.attempts(monitor.id)).toEqual([attemptOf(events[0], 'retrying')])
      expect(await store.dueDeliveries(START + MINUTE)).toHaveLength(2)
    })

    it('keeps the newest checks, events and attempts', async () => {
      const monitor = await add()
      const events = eventsOf(monitor, ...Array(RETENTION.events + 5).keys())
      await commitTo(store, monitor, { events })
      for (const event of events) await store.logAttempt(attemptOf(event))
      for (let at = 1; at <= RETENTION.checks + 60; at++) await commitTo(store, monitor, { at: START + at, keep: true })
      const newest = events.toReversed().slice(0, RETENTION.events)
      expect(await store.events(monitor.id, 1000)).toEqual(newest)
      expect(await store.events(monitor.id, 2)).toEqual(newest.slice(0, 2))
      expect(await store.attempts(monitor.id)).toEqual(newest.map((event) => attemptOf(event)))
      const times = (await store.checks(monitor.id)).map(({ at }) => Date.parse(at) - START)
      expect([times.length, times[0], times.at(-1)]).toEqual([RETENTION.checks, RETENTION.checks + 60, 61])
    })

    it('counts monitors by their state, through checks, pauses and deletions', async () => {
      const [first, second, third] = [await add(1), await add(2), await add(3)]
      await add(4)
      await commitTo(store, first, { state: 'down' })
      await store.update({ ...second, paused: true })
      await commitTo(store, { ...second, paused: true }, { state: 'down' })
      await store.remove(third.id)
      const counts = async () => Object.entries((await store.stats(START)).monitors).filter(([, count]) => count)
      expect(Object.fromEntries(await counts())).toEqual({ up: 1, down: 1, paused: 1 })
      await store.update(second)
      expect(Object.fromEntries(await counts())).toEqual({ up: 1, down: 2 })
    })

    it('refuses a record of a later format', async () => {
      const { id } = await add(1, { formatVersion: 2 })
      await expect(store.load(id)).rejects.toThrow('format version 2')
      for (const _ of [1, 2]) await expect(store.claim(id)).rejects.toThrow('format version 2')
    })
  })
}
