import { describe, expect, it } from 'vitest'
import { connectRedis } from '../../../lib/monitor/stores/redis/client.ts'
import { emptyInstance, exportAll, importAll, STORES } from '../backup/support.ts'
import { logged, skip } from '../instance.ts'
import { DAY, toolsOf, watched, word } from './support.ts'

/** The keys that are stored, and the bytes of their content. */
async function storage({ kv, env }): Promise<{ keys: string[]; bytes: number }> {
  if (!env.UPSTASH_REDIS_REST_URL) {
    const sizes = [...kv.entries].map(
      ([key, { value, metadata }]) => key.length + Buffer.byteLength(value) + JSON.stringify(metadata).length,
    )
    return { keys: [...kv.entries.keys()], bytes: sizes.reduce((sum, size) => sum + size, 0) }
  }
  const redis = connectRedis({ url: env.UPSTASH_REDIS_REST_URL, token: env.UPSTASH_REDIS_REST_TOKEN })
  const keys = (await redis.exec<string[]>(['KEYS', '*'])).filter((key) => !key.includes(':rate'))
  const reads = { hash: ['HGETALL'], list: ['LRANGE', 0, -1], zset: ['ZRANGE', 0, -1, 'WITHSCORES'], string: ['GET'] }
  let bytes = 0
  for (const key of keys) {
    const [command, ...rest] = reads[await redis.exec<string>(['TYPE', key])]
    bytes += key.length + [await redis.exec([command, key, ...rest])].flat().join('').length
  }
  return { keys, bytes }
}

describe.each(STORES)('440 days of one monitor, on %s', (store) => {
  it('keeps the right versions and totals in bounded space, and moves them to the other store', {
    timeout: 600_000,
  }, async () => {
    const settings = { intervalSeconds: DAY / 3, fullIntervalSeconds: 366 * DAY, approval: true }
    const instance = await watched(store, settings)
    const { server, get, call, path, monitor } = instance
    const seen = [{ at: new Date(Date.now()).toISOString(), tools: server.tools }]
    const bytes = {}
    for (let day = 1; day <= 440; day++) {
      if (day % 4 === 0) server.tools = ['find_book', `tool_${word(day)}`]
      server.isDown = false
      await instance.tick(DAY / 2)
      seen.push({ at: new Date(Date.now()).toISOString(), tools: server.tools })
      server.isDown = day % 8 === 2
      if (day % 4 === 2) await instance.tick(DAY / 2)
      else skip(DAY / 2)
      if (day === 400 || day === 440) bytes[day] = (await storage(instance)).bytes
    }

    const { versions } = await get('/versions')
    expect(versions).toHaveLength(101)
    expect(versions.at(-1)).toMatchObject({ id: monitor.status.version, approved: true, impact: 'none' })
    expect(versions[0]).toMatchObject({ current: true, approved: false, impact: 'breaking' })
    const oldestKept = versions[99].firstSeenAt
    // The approved version stood until day 4, and the last 100 began on day 44.
    const sampled = [...seen.entries()].filter(([day]) => day % 7 === 0 || [3, 4, 43, 44, 440].includes(day))
    for (const [day, { at, tools }] of sampled) {
      const { status, json } = await call('GET', `${path}/snapshot?at=${at}`)
      expect(status === 200 ? toolsOf(json) : status, `day ${day}`).toEqual(day < 4 || day >= 44 ? tools : 404)
    }

    const checks = logged.map((line) => JSON.parse(line)).filter(({ event }) => event === 'check')
    expect(checks).toHaveLength(551)
    const expected = Object.entries(Object.groupBy(checks, ({ at }) => at.slice(0, 10))).map(([date, own]) => ({
      date,
      checks: own.length,
      up: own.filter(({ state }) => state === 'up').length,
      degraded: 0,
      down: own.filter(({ state }) => state === 'down').length,
    }))
    const { days } = await get('/uptime?days=1000')
    expect(days).toMatchObject(expected.slice(-400))
    expect((await get('/uptime')).days).toEqual(days.slice(-90))

    expect(bytes[440], JSON.stringify(bytes)).toBeLessThan(Math.min(bytes[400] * 1.03, 1_000_000))

    await instance.approve(versions[5].id)
    const other = await emptyInstance(STORES.find((name) => name !== store) ?? store)
    await importAll(other, await exportAll(instance))
    for (const rest of ['/versions', '/uptime?days=400', '/snapshot?version=approved', `/snapshot?at=${oldestKept}`]) {
      expect((await other.call('GET', path + rest)).json).toEqual(await get(rest))
    }
    expect((await other.call('GET', '/v1/monitors?approved=false')).json.monitors).toMatchObject([
      { status: { approved: false, approvedVersion: versions[5].id } },
    ])

    await call('DELETE', path)
    const left = (await storage(instance)).keys.filter((key) => key.includes(monitor.id))
    expect(left).toEqual(store === 'KV' ? [`deleted:${monitor.id}`] : [])
  })
})
