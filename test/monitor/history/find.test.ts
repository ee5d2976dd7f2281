import { describe, expect, it } from 'vitest'
import { settingsRow } from '../../../lib/monitor/fleet/listing.ts'
import { connectRedis } from '../../../lib/monitor/stores/redis/client.ts'
import { ENDPOINT } from '../../engine/results/in-process.ts'
import { REDIS_SERVER } from '../../support/redis.ts'
import { STORES } from '../backup/support.ts'
import { skip } from '../instance.ts'
import { instanceWithServer } from './support.ts'

const redisOf = ({ env }) =>
  connectRedis({ url: env.UPSTASH_REDIS_REST_URL, token: env.UPSTASH_REDIS_REST_TOKEN }, 60_000)

/** So many tags that the row does not fit KV's metadata. */
const LONG_TAGS = Array.from({ length: 19 }, (_, n) => `${n}`.padEnd(64, 'é'))

async function fleet(store: string) {
  const instance = await instanceWithServer(store)
  const add = (name: string, settings = {}) => instance.create({ endpoint: ENDPOINT, probe: 'none', name, ...settings })
  const made = {
    books: await add('Books', { tags: ['prod', 'eu', 'prod'] }),
    long: await add('Archive', { tags: ['prod', ...LONG_TAGS], intervalSeconds: 3600 }),
    dead: await add('Maps "a\\b"\nc', { endpoint: `${ENDPOINT}/dead`, tags: ['__proto__'] }),
    paused: await add('Dormant', { paused: true, key: 'old-books' }),
  }
  const find = async (query: string) => (await instance.call('GET', `/v1/monitors?${query}`)).json
  const names = async (query: string) =>
    (await find(`order=worst&${query}`)).monitors.map(({ name }) => name.slice(0, 4))
  return { ...instance, made, find, names }
}

describe.each(STORES)('finding monitors on %s', { timeout: 60_000 }, (store) => {
  it('filters by health, tag and words, and follows edits, checks and the clock', async () => {
    const { made, find, names, call, tick, server } = await fleet(store)
    expect(await find('order=worst&health=down')).toMatchObject({
      total: 1,
      counts: { healthy: 2, degraded: 0, down: 1, paused: 1, stale: 0, unapproved: 0 },
      tags: expect.arrayContaining([
        { tag: 'prod', monitors: 2 },
        { tag: '__proto__', monitors: 1 },
      ]),
    })
    expect(await names('health=&tag=&q=')).toEqual(['Maps', 'Arch', 'Book', 'Dorm'])
    expect(await names('health=down&health=paused')).toEqual(['Maps', 'Dorm'])
    expect([await names('tag=prod'), await names('tag=prod&tag=eu'), await names('tag=pro')]).toEqual([
      ['Arch', 'Book'],
      ['Book'],
      [],
    ])
    expect([await names('q=BOOKS'), await names('q=books+eu'), await names('q=/dead')]).toEqual([
      ['Book', 'Dorm'],
      ['Book'],
      ['Maps'],
    ])
    expect(await names(`q=${made.long.id}`)).toEqual(['Arch'])
    expect((await call('GET', '/v1/monitors?health=down&health=sick')).status).toBe(400)

    for (const order of ['id', 'worst']) {
      const first = await find(`order=${order}&tag=prod&limit=1`)
      const second = await find(`order=${order}&tag=prod&limit=1&cursor=${first.nextCursor}`)
      expect([...first.monitors, ...second.monitors].map(({ name }) => name).sort()).toEqual(['Archive', 'Books'])
      expect(second.nextCursor).toBeUndefined()
    }

    skip(890)
    expect(await names('health=stale')).toEqual([])
    for (const seconds of [20, 1000]) {
      skip(seconds)
      expect(await names('health=stale')).toEqual(['Book', 'Maps'])
    }
    server.isDown = true
    for (const _ of [1, 2]) await tick()
    await call('PATCH', `/v1/monitors/${made.books.id}`, { body: { tags: ['test'] } })
    await call('DELETE', `/v1/monitors/${made.dead.id}`)
    expect([await names('health=down'), await names('tag=prod')]).toEqual([['Book'], ['Arch']])
  })

  it('finds monitors that were stored before there was an index, and indexes them', async () => {
    const instance = await fleet(store)
    const { kv, names, made } = instance
    if (store === 'Redis') await redisOf(instance).exec(['DEL', 'lookout:listings'])
    for (const [key, entry] of kv.entries) {
      const { intervalSeconds, paused, targetVersion } = (entry.metadata ?? {}) as Record<string, unknown>
      if (key.startsWith('monitor:')) entry.metadata = { intervalSeconds, paused, targetVersion, key: null }
    }
    expect(await names('q=books')).toEqual(['Book', 'Dorm'])
    kv.operations.length = 0
    expect(await names('q=nothing')).toEqual([])
    if (store === 'Redis') expect(await redisOf(instance).exec(['HLEN', 'lookout:listings'])).toBe(8)
    else expect(kv.operations.filter((one) => !one.startsWith('list'))).toEqual([`get monitor:${made.long.id}`])
  })

  it('gives series for each monitor, and for the worst where there are too many', async () => {
    const { call, made } = await fleet(store)
    const lines = async (query: string) => (await call('GET', `/metrics${query}`)).text.split('\n')
    const dead = `id="${made.dead.id}",name="Maps \\"a\\\\b\\"\\nc"`
    expect(await lines('')).toEqual(
      expect.arrayContaining([
        `mcp_lookout_monitor_info{id="${made.books.id}",name="Books",key="",tags="prod,eu",health="healthy",reason=""} 1`,
        `mcp_lookout_monitor_tools{id="${made.books.id}",name="Books"} 2`,
        'mcp_lookout_monitors_without_series 0',
      ]),
    )
    const bounded = await lines('?monitors=1')
    expect(bounded.filter((line) => line.startsWith('mcp_lookout_monitor_up'))).toEqual([
      `mcp_lookout_monitor_up{${dead}} 0`,
    ])
    expect(bounded).toContain('mcp_lookout_monitors_without_series 3')
  })
})

it('reads no snapshot on KV', async () => {
  const { kv, names } = await fleet('KV')
  kv.operations.length = 0
  await names('q=books')
  expect(kv.operations.filter((one) => /baseline|version/.test(one))).toEqual([])
})

describe.skipIf(!REDIS_SERVER)('10,000 monitors on Redis', () => {
  it('are searched with a few commands', { timeout: 120_000 }, async () => {
    const instance = await instanceWithServer('Redis')
    const { id } = await instance.create({ endpoint: ENDPOINT, probe: 'none' })
    const redis = redisOf(instance)
    const monitor = JSON.parse(await redis.exec<string>(['HGET', `lookout:monitor:${id}`, 'monitor']))
    const copy = `local record, status = redis.call('HGET', 'lookout:monitor:' .. ARGV[1], 'state'), redis.call('HGET', 'lookout:listings', ARGV[1] .. ':status')
      for n = 1, 9999 do
        local id = string.format('mon_%024d', n)
        local function own(text) return (string.gsub(string.gsub(text, ARGV[1], id), 'NAME', 'server-' .. n .. '.')) end
        redis.call('HSET', 'lookout:monitor:' .. id, 'monitor', own(ARGV[2]), 'state', record)
        redis.call('HSET', 'lookout:listings', id, own(ARGV[3]), id .. ':status', status)
        redis.call('ZADD', 'lookout:ids', 0, id)
      end`
    const named = { ...monitor, name: 'NAME' }
    await redis.exec(['EVAL', copy, 0, id, JSON.stringify(named), JSON.stringify(settingsRow(named))])
    const commands = async () =>
      Number(/total_commands_processed:(\d+)/.exec(await redis.exec<string>(['INFO', 'stats']))[1])
    const before = await commands()
    const { json } = await instance.call('GET', '/v1/monitors?q=server-4242.&order=worst')
    expect(json).toMatchObject({ total: 1, monitors: [{ name: 'server-4242.' }] })
    expect((await commands()) - before).toBeLessThan(25)
    expect((await instance.call('GET', '/v1/monitors?order=worst')).json.counts.healthy).toBe(10_000)
  })
})
