import { randomBytes } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { RETENTION } from '../../../lib/monitor/store.ts'
import { paymentRequired, plain, tool } from '../../servers/fake.ts'
import { address, watch } from '../instance.ts'

const distinct = (events) => [...new Map(events.map((event) => [event.id, event])).values()]
const payees = (events) => distinct(events).map(({ data }) => data.changes[0].after)

describe.each([
  ['every key', /./],
  ['the baseline', /^baseline:/],
  ['the check state', /^state:/],
  ['the events and the outbox', /^(event|outbox):/],
])('with stale reads of %s', (_, keys) => {
  it('a change is sent under one id', async () => {
    const { kv, payTo, ticks, check, heard } = await watch()
    kv.freeze(keys)
    payTo(1)
    await ticks(2)
    await check()
    kv.thaw()
    await ticks(2)
    expect(payees(heard())).toEqual([address(1)])
  })

  it('a change and its undoing are both heard', async () => {
    const { kv, server, payTo, ticks, check, heard } = await watch()
    kv.freeze(keys)
    payTo(1)
    await check()
    server.config.paymentRequests.find_book = paymentRequired()
    await check()
    kv.thaw()
    await ticks(2)
    expect(payees(heard())).toEqual([address(1), paymentRequired().accepts[0].payTo])
  })

  it('an outage that was announced is ended', async () => {
    const { kv, server, ticks, check, heard } = await watch({}, { failureThreshold: 1 })
    kv.freeze(keys)
    server.config.bend = () => plain(503)
    await ticks(1)
    server.config.bend = undefined
    await check()
    kv.thaw()
    await ticks(2)
    expect(distinct(heard()).map(({ type }) => type)).toEqual(['server.down', 'server.recovered'])
  })
})

describe('KV', () => {
  it('does not bring back a deleted monitor, whatever stale checks and edits write', async () => {
    const { kv, call, path, patch, payTo, ticks, monitor, receiver } = await watch()
    kv.freeze()
    await call('DELETE', path)
    payTo(1)
    await ticks(1)
    expect((await patch({ name: 'Back again' })).status).toBe(200)
    kv.thaw()
    expect((await call('GET', path)).status).toBe(404)
    expect((await call('GET', '/v1/monitors')).json.monitors).toEqual([])
    await ticks(2)
    expect([...kv.entries.keys()]).toEqual([`deleted:${monitor.id}`])
    expect(receiver.requests).toEqual([])
  })

  it('does not let a stale check undo an edit', async () => {
    const { kv, patch, ticks, get } = await watch()
    kv.freeze()
    await patch({ name: 'Books', paused: true })
    await ticks(1)
    kv.thaw()
    expect(await get()).toMatchObject({ name: 'Books', paused: true })
  })

  it('does not take a baseline that it has yet to show for none', async () => {
    const { kv, payTo, ticks, check, story } = await watch()
    const entries = [...kv.entries]
    kv.entries.clear()
    kv.freeze(/^(baseline|state):/)
    for (const [key, entry] of entries) kv.entries.set(key, entry)
    payTo(1)
    await ticks(1)
    await check()
    kv.thaw()
    await ticks(1)
    expect(story()).toEqual(['pay-to-changed'])
  })

  it('gives checks that race in several places one event id', async () => {
    const { kv, call, path, payTo, heard, get } = await watch()
    payTo(1)
    const places = Array.from({ length: 4 }, () => ({ bindings: { LOOKOUT_KV: { ...kv } } }))
    await Promise.all(places.map((place) => call('POST', `${path}/check`, place)))
    expect(payees(heard())).toEqual([address(1)])
    expect((await get('/events')).events).toHaveLength(1)
  })

  it('gives checks that race in one place one delivery', async () => {
    const { check, tick, payTo, story } = await watch()
    payTo(1)
    await Promise.all([check(), tick(), check(), check()])
    expect(story()).toEqual(['pay-to-changed'])
  })

  it('loses no change whichever operation of a tick it stops answering at', async () => {
    const { kv, payTo, tick, heard } = await watch()
    let reached = true
    const expected: string[] = []
    for (let failAt = 0; reached; failAt++) {
      let operations = 0
      kv.hooks.before = () => {
        if (operations++ >= failAt) throw new Error('KV is away')
      }
      payTo(1000 + failAt)
      expected.push(address(1000 + failAt))
      await tick().catch((error) => expect(error.name).toBe('StoreError'))
      reached = operations > failAt
      kv.hooks.before = undefined
      await tick()
    }
    expect(expected.length).toBeGreaterThan(15)
    expect(payees(heard())).toEqual(expected)
  })

  it('is written again when it refuses a second write to a key within a second', async () => {
    const { kv, patch, get } = await watch()
    kv.hooks.before = (operation) => {
      if (!operation.startsWith('put')) return
      kv.hooks.before = undefined
      throw new Error('KV PUT failed: 429 Too Many Requests')
    }
    expect((await patch({ name: 'Books' })).status).toBe(200)
    expect((await get()).name).toBe('Books')
  })

  it('keeps a bounded history', async () => {
    const { payTo, tick, get, kv } = await watch()
    for (let change = 0; change < RETENTION.events + 3; change++) {
      payTo(1000 + change)
      await tick()
    }
    const { events } = await get('/events')
    expect(events[0].data.changes[0].after).toBe(address(1002 + RETENTION.events))
    expect([...kv.entries.keys()].filter((key) => key.startsWith('event:'))).toHaveLength(RETENTION.events)
    expect((await get('/deliveries')).deliveries).toHaveLength(RETENTION.attempts)
  })

  it('refuses a snapshot past its limit, and says so on the monitor', async () => {
    const { server, ticks, story, get } = await watch()
    server.config.tools.push(tool('get_noise', { _meta: { noise: randomBytes(5.5 * 2 ** 20).toString('base64') } }))
    await ticks(1)
    expect((await get()).status).toMatchObject({ state: 'up', problem: expect.stringContaining('5 MiB') })
    expect(story()).toEqual([])
  })

  it('refuses a record of a later format', async () => {
    const { kv, call, path, monitor } = await watch()
    const entry = kv.entries.get(`monitor:${monitor.id}`)
    entry.value = JSON.stringify({ ...JSON.parse(entry.value as string), formatVersion: 2 })
    expect(await call('GET', path)).toMatchObject({ status: 503, text: expect.stringContaining('format version 2') })
  })
})
