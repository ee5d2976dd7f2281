import { describe, expect, it } from 'vitest'
import { html, paymentRequired, plain } from '../../servers/fake.ts'
import { watch } from '../instance.ts'

const down = () => plain(503)

describe('an outage', () => {
  it.each([
    ['down', down],
    ['not-mcp', () => html(200)],
  ])('is announced once after two checks that find it %s, and is no change', async (state, bend) => {
    const { server, ticks, story, heard } = await watch()
    server.config.bend = bend
    await ticks(1)
    expect(story()).toEqual([])
    await ticks(3)
    server.config.bend = undefined
    await ticks(2)
    expect(story()).toEqual(['server.down', 'server.recovered'])
    expect(heard()[0].data).toMatchObject({ state, failures: 2 })
    expect(heard()[1].data.since).toBe(heard()[0].data.since)
  })

  it('needs its failures in a row', async () => {
    const { server, ticks, story } = await watch()
    for (const bend of [down, undefined, down, () => plain(429), down, undefined]) {
      server.config.bend = bend
      await ticks(1)
    }
    expect(story()).toEqual([])
  })

  it('that recurs gets new ids, and a change made during it is reported on recovery', async () => {
    const { server, payTo, ticks, story, heard } = await watch({}, { failureThreshold: 1 })
    for (const digit of [1, 3]) {
      server.config.bend = down
      await ticks(1)
      payTo(digit)
      server.config.bend = undefined
      await ticks(1)
    }
    const once = ['server.down', 'server.recovered', 'pay-to-changed']
    expect(story()).toEqual([...once, ...once])
    expect(new Set(heard().map(({ id }) => id)).size).toBe(6)
  })

  it('is not ended by a 429', async () => {
    const { server, ticks, story } = await watch({}, { failureThreshold: 1 })
    for (const bend of [down, () => plain(429), down]) {
      server.config.bend = bend
      await ticks(1)
    }
    expect(story()).toEqual(['server.down'])
  })

  it('at creation leaves the first answer to be the baseline', async () => {
    const { server, monitor, call, path, payTo, ticks, story } = await watch({ bend: down }, { failureThreshold: 1 })
    expect(monitor.status.state).toBe('down')
    expect((await call('GET', `${path}/snapshot`)).status).toBe(404)
    await ticks(1)
    server.config.bend = undefined
    await ticks(2)
    payTo(1)
    await ticks(1)
    expect(story()).toEqual(['server.down', 'server.recovered', 'pay-to-changed'])
  })
})

describe('being turned away', () => {
  it('by a bot wall is no outage', async () => {
    const { server, ticks, story, get } = await watch({}, { failureThreshold: 1 })
    server.config.bend = () => html(403, '<html>Just a moment...</html>', { 'cf-mitigated': 'challenge' })
    await ticks(3)
    expect((await get()).status).toMatchObject({ state: 'blocked', verdict: 'unknown', downSince: null })
    server.config.bend = undefined
    await ticks(1)
    expect(story()).toEqual(['server.degraded', 'server.restored'])
  })

  it('with Retry-After keeps us away for that long', async () => {
    const { server, ticks } = await watch()
    server.config.bend = () => plain(429, undefined, { 'retry-after': '1000' })
    await ticks(1)
    server.log.length = 0
    await ticks(3)
    expect(server.log).toEqual([])
    await ticks(1)
    expect(server.log).not.toEqual([])
  })

  it('with Retry-After in the second read keeps us away too, and loses no change', async () => {
    const { server, payTo, ticks, story } = await watch()
    payTo(1)
    let reads = 0
    server.config.bend = ({ method }) =>
      method === 'initialize' && ++reads === 2 && plain(429, '', { 'retry-after': '1000' })
    await ticks(1)
    server.log.length = 0
    await ticks(3)
    expect(server.log).toEqual([])
    await ticks(1)
    expect(story()).toEqual(['pay-to-changed'])
  })

  it('in the second read is not followed by a third, for the verdict', async () => {
    const { server, check } = await watch()
    server.config.paymentRequests.find_book = paymentRequired({ payTo: 'nobody' })
    let turnedAway = false
    server.config.bend = ({ method }) => {
      turnedAway ||= method === 'tools/call' && server.calls().filter((name) => name === 'find_book').length === 3
      return turnedAway && plain(429)
    }
    await check()
    expect(server.log.findLast(({ method }) => method).params.name).toBe('find_book')
  })

  it('at creation gives one change, and no recovery, once we are let in', async () => {
    const { server, ticks, story, get } = await watch({ bend: () => plain(401) })
    await ticks(1)
    server.config.bend = undefined
    await ticks(2)
    expect((await get()).status).toMatchObject({ state: 'up', verdict: 'pass' })
    expect(story()).toEqual(['auth-settings-changed'])
  })
})
