import { describe, expect, it } from 'vitest'
import { html, paymentRequired, plain, rpcError, tool } from '../../servers/fake.ts'
import { exportAll, importAll, STORES, variablesFor } from '../backup/support.ts'
import { isCall, skip, startInstance, watch } from '../instance.ts'

const DAY = 86_400
const DEGRADED = ['server.degraded', 'server.restored']
const down = () => plain(503)
const failingList = (seen) => seen.method === 'tools/list' && rpcError(seen, -32603)
/** Moves the clock on during the handshake, which is slow without anyone waiting. */
const slowHandshake = (seen) => void (seen.method === 'initialize' && skip(9))

/** Checks that the status, the badge, the page, the feed, the uptime and the metrics all say the same. */
async function expectDegraded({ call, get, monitor: { id } }, reason: string) {
  const text = async (path: string) => (await call('GET', path)).text
  expect((await get()).status).toMatchObject({ health: 'degraded', reason })
  expect((await call('GET', `/badge/${id}.json`)).json).toMatchObject({
    message: `degraded · ${reason}`,
    color: 'orange',
  })
  const page = await text(`/m/${id}`)
  expect(page).toContain('<div class="verdict warn"><span class="stamp">degraded</span>')
  if (reason !== 'not-checked') expect(page).not.toContain('100% over')
  expect(await text(`/m/${id}/feed.atom`)).toContain((await get('/events')).events[0].id)
  const metrics = await text('/metrics')
  expect(metrics).toContain(`monitors_degraded{reason="${reason}"} 1`)
  expect(metrics.match(/monitors_by_health\S+ [^0]/g)).toEqual(['monitors_by_health{health="degraded"} 1'])
}

async function expectHealthy({ call, get, monitor: { id } }) {
  expect((await get()).status).toMatchObject({ health: 'healthy', reason: null })
  expect((await call('GET', `/badge/${id}.json`)).json.color).toBe('brightgreen')
  const { text } = await call('GET', '/metrics')
  expect(text.match(/monitors_(by_health|degraded)\S+ [^0]/g)).toEqual(['monitors_by_health{health="healthy"} 1'])
}

describe.each(STORES)('on %s', (store) => {
  const start = async (settings = {}) => watch({}, { public: true, ...settings }, await variablesFor(store))

  it.each([
    ['list-failing', 2, failingList, /^tools\/list cannot be read.*-32603/],
    ['auth-required', 2, () => plain(401), /was open and now asks for a login/],
    ['payment-required', 2, () => plain(402, paymentRequired()), /now asks for payment/],
    ['blocked', 6, () => html(403, '<title>Just a moment</title>'), /being stopped/],
    ['blocked', 6, (seen) => isCall(seen) && plain(429), /429/],
    ['prices-unread', 2, (seen) => isCall(seen) && plain(500), /"find_book" cannot be read: .*500/],
    ['slow', 2, slowHandshake, /slowMs allows 8000/],
  ])('%s is announced once after %i checks in a row, and so is its end', async (reason, needed, bend, message) => {
    const watched = await start({ slowMs: 8000 })
    const { server, ticks, payTo, story, heard, get } = watched
    for (const [fault, checks] of [
      [bend, 1],
      [undefined, 1],
      [bend, needed - 1],
    ]) {
      server.config.bend = fault
      await ticks(checks)
    }
    expect(story()).toEqual([])
    await ticks(1)
    expect(heard()).toMatchObject([{ data: { reason, message: expect.stringMatching(message) } }])
    expect(heard()[0].data.since).toBe((await get('/history')).checks[needed - 1].at)
    await ticks(1)
    await expectDegraded(watched, reason)

    payTo(1)
    server.config.bend = undefined
    await ticks(2)
    expect(story()).toEqual([...DEGRADED, 'pay-to-changed'])
    expect(heard()[1].data).toMatchObject({ reason, since: heard()[0].data.since })
    expect((await get()).status.changedAt).toBe(heard()[2].timestamp)
    await expectHealthy(watched)
  })

  it('not-checked is announced once when this instance cannot do the checks, and so is its end', async () => {
    const watched = await start()
    const { ticks, story, get } = watched
    const failing = () => Promise.reject(new Error('Too many subrequests.'))
    const fetchAllButMcp = (url: string, init: RequestInit) => (url.endsWith('/mcp') ? failing() : fetch(url, init))
    const cutTicks = async (count: number) => {
      for (let done = 0; done < count; done++) await watched.tick(300, { fetch: fetchAllButMcp })
    }
    await cutTicks(1)
    await ticks(1)
    await cutTicks(1)
    expect((await get('/events')).events).toEqual([])
    await cutTicks(5)
    await expectDegraded(watched, 'not-checked')
    await ticks(1)
    expect(story()).toEqual(DEGRADED)
    await expectHealthy(watched)
  })

  it('flapping begins with the third outage of a day, quietens short ones, and ends after a steady day', async () => {
    const watched = await start({ failureThreshold: 1 })
    const { server, tick, ticks, story, heard } = watched
    const outage = async (checks: number) => {
      server.config.bend = down
      await ticks(checks)
      server.config.bend = undefined
      await ticks(1)
    }
    for (const checks of [1, 1, 1, 2, 5]) await outage(checks)
    const whole = ['server.down', 'server.recovered']
    expect(story()).toEqual([...whole, ...whole, 'server.degraded'])
    expect(heard()[4].data.reason).toBe('flapping')
    await expectDegraded(watched, 'flapping')
    await outage(6)
    await tick(DAY - 3600)
    expect(story().slice(5)).toEqual(whole)
    await tick(3600)
    expect(story().slice(7)).toEqual(['server.restored'])
    await expectHealthy(watched)
    await outage(1)
    expect(story().slice(8)).toEqual(whole)
  })

  it('a monitor whose checks have stopped is stale, in the metrics too', async () => {
    const { get, call, patch } = await start()
    skip(3600)
    expect((await get()).status.health).toBe('stale')
    const { text } = await call('GET', '/metrics')
    expect(text.match(/monitors_by_health\S+ [^0]/g)).toEqual(['monitors_by_health{health="stale"} 1'])
    expect((await patch({ paused: true })).json.status.health).toBe('paused')
  })
})

describe('a degraded monitor', () => {
  async function play({ server, ticks }, ...bends) {
    for (const bend of bends) {
      server.config.bend = bend
      await ticks(1)
    }
  }
  const locked = () => plain(401)

  it('is what a lasting 401 after an outage gives, and no recovery', async () => {
    const watched = await watch({}, { public: true })
    await play(watched, down, down, locked)
    expect((await watched.get()).status.health).toBe('down')
    await play(watched, locked, locked)
    expect(watched.story()).toEqual(['server.down', 'server.degraded'])
    await expectDegraded(watched, 'auth-required')
    await play(watched, undefined)
    expect(watched.story().slice(2)).toEqual(['server.recovered', 'server.restored'])
  })

  it('is what a 401 and a 503 give that take turns', async () => {
    const watched = await watch()
    await play(watched, locked, down, locked, down)
    expect(watched.story()).toEqual(['server.degraded'])
  })

  it('announces each reason once, and is restored when none is left', async () => {
    const watched = await watch()
    await play(watched, failingList, failingList, locked, locked, failingList, locked, locked, down, down, undefined)
    expect(watched.heard().map(({ type, data }) => (type === 'server.degraded' ? data.reason : type))).toEqual([
      ...['list-failing', 'auth-required'],
      ...['server.down', 'server.recovered', 'server.restored'],
    ])
  })

  it('is restored when the tool that gave no price is removed, or may no longer be called', async () => {
    const paymentRequests = { find_book: paymentRequired(), list_shelves: paymentRequired() }
    const watched = await watch({ paymentRequests })
    const failing = (seen) => seen.method === 'tools/call' && plain(500)
    await play(watched, failing, failing)
    watched.server.config.tools.pop()
    await play(watched, failing)
    expect(watched.story()).toEqual(['server.degraded', 'tool-removed'])
    const { status } = (await watched.patch({ probe: 'none' })).json
    expect(status).toMatchObject({ health: 'healthy', unwatchedPrices: ['find_book'] })
  })

  it('is not one whose server always asks for a login', async () => {
    const { ticks, story, get } = await watch({ bend: locked })
    await ticks(3)
    expect([story(), (await get()).status.health]).toEqual([[], 'healthy'])
  })

  it('is not one whose outages are spread over more than a day', async () => {
    const watched = await watch({}, { failureThreshold: 1 })
    for (const _ of [1, 2, 3]) {
      await play(watched, down, undefined)
      await watched.tick(DAY / 2)
    }
    expect(new Set(watched.story())).toEqual(new Set(['server.down', 'server.recovered']))
  })

  it('is one whose credentials no longer decrypt', async () => {
    const { env, ticks, get } = await watch({}, { headers: { authorization: 'Bearer key' } })
    env.ENCRYPTION_KEY = Buffer.alloc(32, 8).toString('base64')
    await ticks(6)
    const data = { reason: 'not-checked', message: expect.stringContaining('ENCRYPTION_KEY') }
    expect((await get('/events')).events).toMatchObject([{ type: 'server.degraded', data }])
    expect((await get()).status).toMatchObject({ health: 'degraded', stale: true })
  })

  it('is one whose full check never fits, until one does', async () => {
    const { tick, story, get } = await watch()
    const noRoomForFull = (url: string, init: RequestInit) =>
      String(init.body).includes('list_shelves') ? Promise.reject(new Error('Too many subrequests.')) : fetch(url, init)
    for (const seconds of [DAY, 60, 60]) await tick(seconds, { fetch: noRoomForFull })
    expect(story()).toEqual([])
    for (const seconds of [3 * 3600, 60, 60, 300]) await tick(seconds, { fetch: noRoomForFull })
    expect((await get()).status).toMatchObject({ health: 'degraded', reason: 'not-checked' })
    await tick(3 * 3600)
    expect(story()).toEqual(DEGRADED)
  })
})

describe('a key that has expired', () => {
  const accepting = (key: string) => (seen) => seen.headers.authorization !== key && plain(401)
  async function expired() {
    const watched = await watch({ bend: accepting('old-key-1') }, { headers: { authorization: 'old-key-1' } })
    watched.server.config.bend = accepting('new-key-2')
    watched.server.config.tools.pop()
    await watched.ticks(2)
    return watched
  }

  it('keeps the baseline when it is replaced, so that what changed meanwhile is reported', async () => {
    const { patch, get, heard } = await expired()
    expect(heard()[0].data.message).toMatch(/no longer accepts the monitor's credentials/)
    expect((await patch({ headers: { Authorization: 'new-key-2' } })).json.status.health).toBe('healthy')
    expect((await get('/events')).events.reverse()).toMatchObject([
      ...DEGRADED.map((type) => ({ type })),
      { data: { changes: [{ kind: 'tool-removed' }] } },
    ])
  })

  it('is not mended by another header that does not get in either', async () => {
    const { patch, ticks, story, get } = await expired()
    await patch({ headers: { 'x-api-key': 'new-key-2' } })
    await ticks(2)
    expect([story(), (await get()).status.reason]).toEqual([['server.degraded'], 'auth-required'])
  })
})

describe('the settings of a check', () => {
  it('try a handshake that timed out once more, and only once', async () => {
    const { server, patch, ticks, story, get } = await watch({}, { failureThreshold: 1 })
    const handshakes = () => server.log.splice(0).filter(({ method }) => method === 'initialize').length
    await patch({ timeout: 1500 })
    handshakes()
    server.config.bend = () => server.log.length <= 2 && 'handled'
    await ticks(1)
    expect([handshakes(), (await get()).status.state, story()]).toEqual([2, 'up', []])

    await patch({ timeout: 500 })
    server.config.bend = () => 'handled'
    await ticks(1)
    expect([handshakes(), story()]).toEqual([2, ['server.down']])
    expect((await get('/events')).events[0].data.reason).toContain('500 ms')
  })

  it('give the time between full checks', async () => {
    const { ticks, get } = await watch({}, { fullIntervalSeconds: 850 })
    await ticks(4)
    expect((await get('/history')).checks.map(({ kind }) => kind[0]).join('')).toBe('rfrrf')
  })

  it('go through an export', async () => {
    const settings = { timeout: 20_000, slowMs: 3000, fullIntervalSeconds: 3600 }
    const [watched, target] = [await watch({}, settings), startInstance()]
    await importAll(target, await exportAll(watched))
    expect((await target.call('GET', watched.path)).json).toMatchObject(settings)
  })

  it.each([{ timeout: 0 }, { timeout: 30_001 }, { slowMs: -1 }, { fullIntervalSeconds: 0.5 }])(
    'refuse %o',
    async (body) => {
      const { status, text } = await (await watch()).patch(body)
      expect([status, text]).toEqual([400, expect.stringContaining(Object.keys(body)[0])])
    },
  )
})

it('names the prices that are not watched, and says at creation how to include them', async () => {
  const priced = tool('send_letter', { annotations: {}, _meta: { x402: { price: '$0.01' } } })
  const tools = [tool('find_book'), priced, tool('delete_book', { annotations: {} })]
  const { monitor, ticks, get, patch } = await watch({ tools })
  expect(monitor.status.unwatchedPrices).toEqual(['send_letter'])
  expect(monitor.hint).toMatch(/"send_letter".*probeTools/)
  await ticks(1)
  expect((await get()).status.unwatchedPrices).toEqual(['send_letter'])
  expect((await patch({ probeTools: ['send_letter'] })).json.status.unwatchedPrices).toEqual([])
  expect((await watch()).monitor).not.toHaveProperty('hint')
})
