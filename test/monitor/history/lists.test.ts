import { describe, expect, it } from 'vitest'
import { publicPage } from '../../../lib/monitor/fleet/public-page.ts'
import { openService } from '../../../lib/monitor/instance/open-service.ts'
import { ENDPOINT } from '../../engine/results/in-process.ts'
import { REDIS_SERVER } from '../../support/redis.ts'
import { STORES } from '../backup/support.ts'
import { skip } from '../instance.ts'
import { redisForThisTest } from '../scaled.ts'
import { instanceWithServer } from './support.ts'

/** An instance with copies of one public monitor, named 100 and up. */
async function copies(store: string, count: number) {
  const redis = store === 'Redis' ? await redisForThisTest() : undefined
  const instance = await instanceWithServer('KV', redis?.variables)
  const open = () => openService(instance.env, { keepAlive() {} })
  const { id } = await instance.create({ endpoint: ENDPOINT, probe: 'none', public: true, name: '100' })
  const { monitor, state } = await open().store.load(id)
  const all = [monitor]
  for (let n = 1; n < count; n++) all.push({ ...monitor, id: `mon_${String(n).padStart(24, '0')}`, name: `${100 + n}` })
  await Promise.all(all.slice(1).map((one) => open().store.create(one, { state, events: [], deliveries: [] })))
  /** The result of some work, and the store's operations that it took. */
  async function counted<Result>(work: () => Promise<Result>): Promise<[Result, string[]]> {
    const log = redis?.commands ?? instance.kv.operations
    log.length = 0
    return [await work(), log.map((one) => String(one).split(/[ ,]/)[0].toUpperCase())]
  }
  return { ...instance, redis, open, all, counted }
}

describe.each(STORES)('the public list on %s', { timeout: 120_000 }, (store) => {
  it('is worked out once a minute, and never shows a monitor that has been hidden since', async () => {
    const { open, all, counted, call } = await copies(store, 105)
    const page = (position = 0) => publicPage(open(), position, ({ monitor }) => monitor.name)
    const first = await page()
    expect([first.rows.length, first.total, first.nextCursor]).toEqual([100, 105, '100'])
    const [again, operations] = await counted(page)
    expect([again, operations.length]).toEqual([first, 2])
    expect((await page(103)).rows).toEqual(['200', '201', '202', '203', '204'])
    const [beyond, more] = await counted(() => page(987_654))
    expect([beyond.rows, more.length]).toEqual([[], 3])

    const edits = [['PATCH', { public: false }], ['PATCH', { name: '999' }], ['DELETE']] as const
    for (const [at, [method, body]] of edits.entries()) {
      await call(method, `/v1/monitors/${all[at].id}`, { body })
      expect((await page()).rows[0]).toBe(`${101 + at}`)
    }
    await call('PATCH', `/v1/monitors/${all[0].id}`, { body: { public: true } })
    skip(61)
    expect((await page()).rows[0]).toBe('100')
  })
})

describe.skipIf(!REDIS_SERVER)('the index on Redis', { timeout: 120_000 }, () => {
  it('is read once, then only where it was written, and again when its log has moved on', async () => {
    const { open, all, counted, redis, server, tick } = await copies('Redis', 3)
    const read = async () => {
      const [listings, commands] = await counted(() => open().store.listings(Date.now()))
      return [
        listings
          .map(({ name, health }) => `${name} ${health}`)
          .sort()
          .join(),
        commands.includes('HSCAN'),
      ]
    }
    expect(await read()).toEqual(['100 healthy,101 healthy,102 healthy', true])
    await open().store.update({ ...all[1], paused: true })
    await open().store.remove(all[2].id)
    expect(await read()).toEqual(['100 healthy,101 paused', false])

    const logged = () => redis.direct('LLEN', 'lookout:listing-changes')
    const before = await logged()
    await tick()
    expect(await logged()).toBe(before)
    server.isDown = true
    for (const _ of [1, 2]) await tick()
    expect(await read()).toEqual(['100 down,101 paused', false])

    await open().store.update({ ...all[1], name: 'new', paused: true })
    await redis.direct('LPUSH', 'lookout:listing-changes', ...Array.from({ length: 1100 }, (_, n) => `other ${n}`))
    await open().store.update(all[0])
    expect([await logged(), await read()]).toEqual([1000, ['100 down,new paused', true]])
  })
})
