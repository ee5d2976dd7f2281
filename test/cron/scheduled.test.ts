import { describe, expect, it } from 'vitest'
import { logged, skip, startInstance, watch } from '../monitor/instance.ts'
import { paymentRequired, tool } from '../servers/fake.ts'
import { OFFICIAL_SERVERS } from '../servers/official.ts'
import { fake, forThisTest } from '../support/servers.ts'

/** A `fetch` with a Worker's caps: six requests await headers while the rest queue, and only so many are sent. */
function platform() {
  const stats = { allowed: Number.POSITIVE_INFINITY, waiting: 0, mostWaiting: 0, refused: 0 }
  const hanging = new Set<string>()
  const capped = async (url: string, init: RequestInit) => {
    if (stats.allowed-- <= 0) {
      stats.refused++
      throw new Error('Too many subrequests.')
    }
    stats.mostWaiting = Math.max(stats.mostWaiting, ++stats.waiting)
    try {
      if (!hanging.has(url)) return await fetch(url, init)
      return await new Promise<Response>((_, reject) => init.signal.addEventListener('abort', reject))
    } finally {
      stats.waiting--
    }
  }
  return { stats, hanging, fetch: capped }
}

async function fleet(size: number, variables = {}) {
  const { stats, hanging, fetch } = platform()
  const instance = startInstance(variables, { fetch })
  const server = await fake({ paymentRequests: { find_book: paymentRequired() } })
  const ids: string[] = []
  const endpointOf = (index: number) => `${server.url}?n=${index}`
  for (let index = 0; index < size; index++) {
    ids.push((await instance.create({ endpoint: endpointOf(index), failureThreshold: 1 })).id)
  }
  const histories = () =>
    Promise.all(ids.map(async (id) => (await instance.call('GET', `/v1/monitors/${id}/history`)).json.checks))
  /** The state of each check after the first, for each monitor. */
  const states = async () => (await histories()).map((checks) => checks.slice(0, -1).map(({ state }) => state))
  return { ...instance, stats, server, states, hang: (index: number) => hanging.add(endpointOf(index)) }
}

describe('a tick over 50 monitors, of which the first 5 hang', () => {
  const expected = [...Array(5).fill(['down']), ...Array(45).fill(['up'])]

  it('checks them all on six connections, and finds only those down', async () => {
    const { hang, tick, states, stats } = await fleet(50)
    for (let index = 0; index < 5; index++) hang(index)
    stats.mostWaiting = 0
    await tick(300, { timeout: 2000 })
    expect(await states()).toEqual(expected)
    expect(stats.mostWaiting).toBeLessThanOrEqual(6)
  })

  it('gives each its turn over several ticks, where one allows 50 subrequests', async () => {
    const { hang, tick, states, stats, env } = await fleet(50)
    for (let index = 0; index < 5; index++) hang(index)
    Object.assign(env, { MAX_SUBREQUESTS: '50' })
    skip(300)
    for (let round = 0; round < 10; round++) {
      stats.allowed = 50
      await tick(1, { timeout: 2000 })
    }
    expect(await states()).toEqual(expected)
    expect(stats.refused).toBe(0)
  })
})

describe('running out', () => {
  it('of subrequests before MAX_SUBREQUESTS says so marks nobody down', async () => {
    const { tick, states, stats } = await fleet(8)
    stats.allowed = 20
    await tick()
    expect(stats.refused).toBeGreaterThan(0)
    stats.allowed = Number.POSITIVE_INFINITY
    await tick(1)
    expect(await states()).toEqual(Array(8).fill(['up']))
  })

  it('of time leaves a monitor due', async () => {
    const { tick, states } = await fleet(2)
    await tick(300, { windowMs: 0 })
    expect(await states()).toEqual([[], []])
    await tick(1)
    expect(await states()).toEqual([['up'], ['up']])
  })

  it('of KV operations leaves the rest to the next tick', async () => {
    const { tick, states, kv } = await fleet(130)
    kv.operations.length = 0
    await tick()
    expect(kv.operations.length).toBeLessThan(1000)
    expect((await states()).flat().length).toBeLessThan(130)
    await tick(1)
    expect(await states()).toEqual(Array(130).fill(['up']))
  })

  it('on every check of one large server starves no other', async () => {
    const { create, tick, call, env } = startInstance()
    const tools = Array.from({ length: 40 }, (_, index) => tool(`find_${index}`))
    const paymentRequests = Object.fromEntries(tools.map(({ name }) => [name, paymentRequired()]))
    const large = await create({ endpoint: (await fake({ tools, paymentRequests })).url })
    const small = await create({ endpoint: (await fake()).url })
    Object.assign(env, { MAX_SUBREQUESTS: '20' })
    for (const seconds of [300, 1, 1]) await tick(seconds)
    expect((await call('GET', `/v1/monitors/${small.id}/history`)).json.checks).toHaveLength(2)
    const { status } = (await call('GET', `/v1/monitors/${large.id}`)).json
    expect(status).toMatchObject({ state: 'up', failures: 0, problem: expect.stringContaining('MAX_SUBREQUESTS') })
  })

  it('on every full check still leaves routine ones, which find changes', async () => {
    const { tick, payTo, story, call, path } = await watch({}, {}, { MAX_SUBREQUESTS: '14' })
    expect((await call('POST', `${path}/check`)).status).toBe(503)
    for (const seconds of [1, 1]) await tick(seconds)
    payTo(1)
    await tick()
    await tick(1)
    expect(story()).toEqual(['pay-to-changed'])
  })
})

it('a busy tick, with one connection for each check, reads every official server whole', async () => {
  const { create, tick, call } = startInstance()
  for (const { start } of [...OFFICIAL_SERVERS, ...OFFICIAL_SERVERS])
    await create({ endpoint: (await forThisTest(start())).url })
  for (const seconds of [300, 86_400]) await tick(seconds)
  for (const { id } of (await call('GET', '/v1/monitors')).json.monitors) {
    const { checks } = (await call('GET', `/v1/monitors/${id}/history`)).json
    expect(checks).toMatchObject(Array(3).fill({ state: 'up', partial: false, events: 0 }))
  }
})

it('a paused monitor is not checked', async () => {
  const { server, ticks } = await watch({}, { paused: true })
  server.log.length = 0
  await ticks(2)
  expect(server.log).toEqual([])
})

it('each check logs one line', async () => {
  const { ticks, monitor } = await watch()
  await ticks(1)
  const line = { event: 'check', monitorId: monitor.id, state: 'up', verdict: 'pass', events: 0 }
  expect(logged.map((text) => JSON.parse(text))).toMatchObject([
    { ...line, kind: 'full' },
    { ...line, kind: 'routine' },
  ])
})

it('another ENCRYPTION_KEY is our problem, not an outage', async () => {
  const { env, ticks, get, patch, server } = await watch({}, { headers: { 'x-api-key': 'first-secret' } })
  env.ENCRYPTION_KEY = Buffer.alloc(32, 9).toString('base64')
  await ticks(3)
  expect((await get()).status).toMatchObject({ failures: 0, problem: expect.stringContaining('ENCRYPTION_KEY') })
  expect((await get('/events')).events).toMatchObject([{ type: 'server.degraded', data: { reason: 'not-checked' } }])
  const mended = await patch({ endpoint: server.url, headers: { 'x-api-key': 'first-secret' } })
  expect(mended.json.status).toMatchObject({ state: 'up', problem: null })
})
