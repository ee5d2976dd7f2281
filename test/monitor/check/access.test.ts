import { describe, expect, it, vi } from 'vitest'
import { paymentRequired, plain } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'
import { address, startInstance, watch } from '../instance.ts'

vi.setConfig({ testTimeout: 120_000 })

const GATES = { open: undefined, login: () => plain(401), paywall: () => plain(402, paymentRequired()) }

describe('a server that has never let us in', () => {
  it.each([
    ['paywall', 'open', 'now-free'],
    ['paywall', 'login', 'payment-option-removed'],
    ['login', 'open', 'auth-settings-changed'],
    ['login', 'paywall', 'now-paid'],
  ])('is reported once when it goes from %s to %s', async (from, to, kind) => {
    const { server, ticks, story, get, heard } = await watch({ bend: GATES[from] })
    server.config.bend = GATES[to]
    await ticks(4)
    expect(story()).toEqual([kind])
    expect((await get()).status).toMatchObject({ health: 'healthy', changedAt: heard()[0].timestamp })
  })

  it('is not reported when its owner ignores that, or gives the monitor a key that works', async () => {
    const ignoring = await watch({ bend: GATES.paywall }, { ignore: [{ kind: 'payments' }] })
    ignoring.server.config.bend = undefined
    await ignoring.ticks(2)
    const bend = (seen) => seen.headers.authorization !== 'Bearer right-key' && plain(401)
    const keyed = await watch({ bend }, { headers: { authorization: 'Bearer wrong-key' } })
    await keyed.ticks(1)
    await keyed.patch({ headers: { authorization: 'Bearer right-key' } })
    for (const { story, get } of [ignoring, keyed]) expect([story(), (await get()).status.tools]).toEqual([[], 2])
  })

  it('keeps its baseline through one read that got in', async () => {
    const { server, ticks, story } = await watch({ bend: GATES.paywall })
    let handshakes = 0
    server.config.bend = (seen) => {
      if (seen.method === 'initialize') handshakes++
      return handshakes > 1 && GATES.paywall()
    }
    await ticks(1)
    server.config.bend = () => plain(402, paymentRequired({ payTo: address(1) }))
    await ticks(2)
    expect(story()).toEqual(['pay-to-changed'])
  })

  it('gives two events a day while it keeps going from paywall to login and back', async () => {
    const { server, ticks, tick, story } = await watch({ bend: GATES.paywall })
    for (const gate of ['login', 'paywall', 'login', 'paywall', 'login']) {
      server.config.bend = GATES[gate]
      await ticks(2)
    }
    expect(story()).toHaveLength(2)
    await tick(86_400)
    expect(story()).toEqual(['payment-option-removed', 'now-paid', 'payment-option-removed'])
  })
})

describe("a new key in the endpoint's path", () => {
  const [OLD, NEW] = ['a1b2c3d4e5f6a7b8', 'z9y8x7w6v5u4t3s2']

  async function keyed(config = {}) {
    const server = await fake(config)
    const { create, call, tick } = startInstance({}, { fetch: (_, init) => fetch(server.url, init) })
    const at = (path: string) => new URL(path, server.url).href
    const monitor = await create({ endpoint: at(`/k/${OLD}/mcp`), public: true, approval: true })
    const get = async (rest = '') => (await call('GET', `/v1/monitors/${monitor.id}${rest}`)).json
    const patch = (body: object) => call('PATCH', `/v1/monitors/${monitor.id}`, { body })
    const moveTo = (path: string, more = {}) => patch({ endpoint: at(path), ...more })
    const kinds = async () => (await get('/events')).events.flatMap(kindsIn)
    return { server, monitor, call, tick, get, patch, moveTo, kinds }
  }
  const kindsIn = ({ type, data }) => data.changes?.map(({ kind }) => kind) ?? type

  it('hides no change made at that moment, and is none itself where the server quotes it', async () => {
    const { server, moveTo, kinds, call, monitor } = await keyed({ instructions: `Your key is ${OLD}.` })
    server.config.tools.pop()
    server.config.instructions = `Your key is ${NEW}.`
    await moveTo(`/k/${NEW}/mcp`)
    expect(await kinds()).toEqual(['tool-removed'])
    expect((await call('GET', `/m/${monitor.id}/feed.atom`)).text).not.toMatch(new RegExp(`${OLD}|${NEW}`))
  })

  it('keeps the approval of a server that quotes it', async () => {
    const { server, moveTo } = await keyed({ instructions: `Your key is ${OLD}.` })
    server.config.instructions = `Your key is ${NEW}.`
    expect((await moveTo(`/k/${NEW}/mcp`)).json.status.approved).toBe(true)
  })

  it('starts a new baseline where the server has another name, or more than a key differs', async () => {
    const { server, moveTo, kinds, get } = await keyed()
    server.config.tools.pop()
    server.config.serverInfo = { name: 'maps', version: '9' }
    await moveTo(`/k/${NEW}/mcp`)
    expect((await get()).status.tools).toBe(1)
    server.config.instructions = 'Ask for a map.'
    await moveTo(`/k/${OLD}/other`)
    expect(await kinds()).toEqual([])
  })

  it('does not hide a later change of name', async () => {
    const { server, moveTo, kinds, patch, tick } = await keyed()
    await moveTo(`/k/${NEW}/mcp`, { paused: true })
    await patch({ paused: false })
    await tick()
    server.config.serverInfo = { ...server.config.serverInfo, name: 'maps' }
    await tick()
    expect(await kinds()).toEqual(['server-name-changed'])
  })
})

it('delivers an event once on KV when another isolate ticks while a PATCH is still sending it', async () => {
  const { kv, env, payTo, patch, receiver, heard } = await watch()
  const elsewhere = startInstance({ ...env, LOOKOUT_KV: { ...kv } })
  // The other isolate's copy of the outbox is from the moment of the first attempt.
  receiver.hooks.fault = () => void kv.freeze(/^outbox:/)
  payTo(1)
  await patch({ targets: ['openai'] })
  await vi.waitUntil(() => receiver.requests.length > 0, { timeout: 30_000 })
  await elsewhere.tick(1)
  expect(heard()).toHaveLength(1)
})
