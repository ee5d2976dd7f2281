import { createHash } from 'node:crypto'
import { describe, expect, it, vi } from 'vitest'
import { groupsOf, MAX_GROUP } from '../../../lib/monitor/dispatch/groups.ts'
import { sign } from '../../servers/qstash.ts'
import { REDIS_SERVER } from '../../support/redis.ts'
import { fake } from '../../support/servers.ts'
import { logged, skip } from '../instance.ts'
import { DESTINATION, watchScaled } from '../scaled.ts'

const checkedIds = () => logged.map((line) => JSON.parse(line)).flatMap((line) => (line.state ? [line.monitorId] : []))

describe('groups', () => {
  const due = (hosts: number[]) =>
    hosts.map((host, index) => {
      const digest = createHash('sha256').update(String(host)).digest('hex').slice(0, 16)
      return { id: String(index), host: digest, dueAt: 0, holdSeconds: 300 }
    })
  const fleet = { monitors: 10_000, size: MAX_GROUP }

  it('are well filled where every monitor has a host of its own', () => {
    const sizes = groupsOf(due([...Array(2000).keys()]), fleet).map(({ checks }) => checks.length)
    expect(sizes.reduce((sum, size) => sum + size)).toBe(2000)
    expect(Math.max(...sizes)).toBeLessThanOrEqual(40)
    expect(sizes.length).toBeLessThanOrEqual(70)
  })

  it('give a host the same key whatever else is due, and a crowded host its own', () => {
    const [alone] = groupsOf(due([7]), fleet)
    const groups = groupsOf(due([7, 7, ...Array(50).fill(8), 1, 2, 3]), fleet)
    expect(groups.filter(({ checks }) => checks.some(({ id }) => id === '0'))).toMatchObject([{ key: alone.key }])
    expect(groups.filter(({ key }) => key.startsWith('lookout-host-')).map(({ checks }) => checks.length)).toEqual([
      25, 25,
    ])
  })
})

describe.skipIf(!REDIS_SERVER)('in one message', () => {
  /** The first monitor, and after it one more on its host and one on another. */
  async function three() {
    const settings = { intervalSeconds: 60, timeout: 30_000 }
    const watched = await watchScaled({ settings })
    const { create, server, monitor, tick } = watched
    const neighbour = await create({ endpoint: server.url, ...settings })
    const other = await create({ endpoint: (await fake()).url, ...settings })
    await tick(60)
    logged.length = 0
    return { ...watched, ids: [monitor.id, neighbour.id, other.id] }
  }

  it('a check that hangs holds up neither another host nor its own', async () => {
    const { qstash, flush, server, ids } = await three()
    expect(qstash.published.map(({ body }) => JSON.parse(body).checks)).toEqual([ids])
    const gate = Promise.withResolvers<void>()
    const real = fetch
    let isHanging = true
    vi.spyOn(globalThis, 'fetch').mockImplementation(async (url, init) => {
      if (isHanging && String(url).startsWith(server.url)) await gate.promise
      return real(url, init)
    })
    const first = qstash.flush()
    await vi.waitFor(() => expect(qstash.published).toHaveLength(2), 40_000)
    isHanging = false
    await vi.waitFor(async () => {
      await qstash.flush()
      expect(checkedIds().sort()).toEqual(ids.slice(1).sort())
    }, 20_000)
    expect(qstash.published[1].headers['upstash-flow-control-key']).toBe(
      qstash.published[0].headers['upstash-flow-control-key'],
    )
    gate.resolve()
    await first.then(flush)
    expect([checkedIds().sort(), qstash.answers]).toEqual([ids.sort(), [204, 204]])
  }, 90_000)

  it('a check that fails repeats no other, and is due again at once', async () => {
    const { redis, qstash, flush, tick, ids } = await three()
    redis.hooks.fault = (command) => (command.includes(`lookout:monitor:${ids[0]}`) ? 'refuse' : undefined)
    await flush()
    expect([checkedIds().sort(), qstash.answers]).toEqual([ids.slice(1).sort(), [204]])
    redis.fail()
    await tick(0).then(flush)
    expect(checkedIds().sort()).toEqual(ids.sort())
  })

  it('a host gets one check at a time', async () => {
    const { flush, server } = await three()
    server.stats.mostInFlight = 0
    await flush()
    expect([checkedIds().length, server.stats.mostInFlight]).toEqual([3, 1])
  })

  it('of the form that release 0.1.0 queued, the check is done', async () => {
    const { qstash, monitor, payTo, story, flush } = await watchScaled()
    payTo(1)
    skip(300)
    const body = JSON.stringify({ checks: [monitor.id], deliveries: [] })
    await qstash.route.send(DESTINATION, {
      method: 'POST',
      body,
      headers: { 'upstash-signature': sign(DESTINATION, body) },
    })
    await flush()
    expect(story()).toEqual(['pay-to-changed'])
  })
})
