import { describe, expect, it } from 'vitest'
import { paymentRequired, plain, tool } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'
import { STORES, variablesFor } from '../backup/support.ts'
import { address, skip, startInstance, watch } from '../instance.ts'

const DAY = 86_400
const namesOf = (count: number) => Array.from({ length: count }, (_, index) => `get_${index + 1}`)
const paid = (names: string[]) => ({
  tools: names.map((name) => tool(name)),
  paymentRequests: Object.fromEntries(names.map((name) => [name, paymentRequired()])),
})
const newPayee = () => paymentRequired({ payTo: address(3) })

/** Each request takes 700 ms of virtual time on one of the tick's six connections. */
const slowly = () => void skip(0.7 / 6)

describe.each(STORES)('six monitors of 50 paid tools at 700 ms a request, on %s', (store) => {
  it("all report the last tool's new payee within three checks", async () => {
    const { create, tick, call } = startInstance(await variablesFor(store))
    const servers = await Promise.all(namesOf(6).map(() => fake(paid(namesOf(50)))))
    const ids = []
    for (const { url } of servers) ids.push((await create({ endpoint: url })).id)
    for (const { config } of servers) {
      config.paymentRequests.get_50 = newPayee()
      config.bend = slowly
    }
    for (const _ of [1, 2, 3]) await tick()
    const get = async (id: string, rest: string) => (await call('GET', `/v1/monitors/${id}${rest}`)).json
    const histories = await Promise.all(ids.map(async (id) => (await get(id, '/history')).checks))
    // Without this, the checks would have had time for every tool.
    expect(histories.filter((checks) => checks.at(-2).partial).length).toBeGreaterThanOrEqual(5)
    for (const id of ids) {
      const changes = [{ kind: 'pay-to-changed', subject: 'get_50' }]
      expect((await get(id, '/events')).events).toMatchObject([{ data: { changes } }])
    }
  }, 120_000)
})

describe('tools take turns', () => {
  it('in the daily check, which finds that the last has become paid', async () => {
    const { server, tick, story } = await watch({ ...paid(namesOf(40)), paymentRequests: {} })
    server.config.paymentRequests.get_40 = paymentRequired()
    server.config.bend = ({ method }) => void (method === 'tools/call' && skip(1))
    await tick(DAY)
    expect(story()).toEqual([])
    await tick(DAY)
    expect(story()).toEqual(['now-paid'])
  }, 60_000)

  it('past the limit of 200 calls', async () => {
    const { server, check, ticks, story, get } = await watch(paid(namesOf(205)))
    expect((await get('/snapshot')).entries.x402.perTool).not.toHaveProperty('get_205')
    await check()
    server.config.paymentRequests.get_205 = newPayee()
    await ticks(2)
    expect(story()).toEqual(['pay-to-changed'])
  }, 120_000)

  it('behind a rate limit, and a change that got no second read is read again first', async () => {
    const { server, ticks, story } = await watch(paid(namesOf(20)))
    server.config.paymentRequests.get_12 = newPayee()
    server.config.bend = ({ method }) => method === 'tools/call' && server.calls().length > 8 && plain(429)
    for (const _ of [1, 2, 3]) {
      server.log.length = 0
      await ticks(1)
    }
    expect(story()).toEqual(['pay-to-changed'])
  })
})

it('a routine check of a server with sessions and one paid tool costs 7 requests', async () => {
  const { server, ticks, get } = await watch({ sessions: true })
  server.log.length = 0
  await ticks(1)
  expect([server.log.length, (await get('/history')).checks[0]]).toMatchObject([7, { kind: 'routine', requests: 7 }])
})
