import { expect, it, vi } from 'vitest'
import { startReceiver } from '../monitor/receiver.ts'
import { paymentRequired, plain } from '../servers/fake.ts'
import { scratchFolder } from '../support/cli.ts'
import { fake, forThisTest } from '../support/servers.ts'
import { startWorker } from '../support/worker.ts'

const NEW_PAYEE = paymentRequired({ payTo: `0x${'2'.repeat(40)}` })
const PATIENCE = { timeout: 40_000, interval: 200 }

async function register(worker: Awaited<ReturnType<typeof startWorker>>) {
  const server = await fake({ paymentRequests: { find_book: paymentRequired() } })
  const receiver = await forThisTest(startReceiver())
  const body = { endpoint: server.url, intervalSeconds: 1, webhooks: [{ url: receiver.url }] }
  const monitor = await (await worker.post('/v1/monitors', body)).json()
  const get = async (rest: string) => {
    const headers = { authorization: `Bearer ${monitor.token}` }
    return (await fetch(`${worker.url}/v1/monitors/${monitor.id}${rest}`, { headers })).json()
  }
  return { server, receiver, monitor, get, heard: () => receiver.verified(monitor.webhooks[0].secret) }
}

it('the real bundle stays quiet, then reports a new payTo and an outage once each', async () => {
  const worker = await startWorker()
  const { server, monitor, get, heard } = await register(worker)
  const checks = async (count: number) => {
    const wanted = (await get('/history')).checks.length + count
    await vi.waitFor(async () => {
      await worker.tick()
      expect((await get('/history')).checks.length).toBeGreaterThanOrEqual(wanted)
    }, PATIENCE)
  }
  await checks(3)
  expect(heard()).toEqual([])
  expect(await (await fetch(monitor.badgeUrl)).text()).toContain('up · pass')

  server.config.paymentRequests.find_book = NEW_PAYEE
  await checks(3)
  expect(heard()).toMatchObject([{ type: 'server.changed', data: { impact: 'risky' } }])

  server.config.bend = () => plain(503)
  await checks(3)
  server.config.bend = undefined
  await checks(2)
  expect(heard().map(({ type }) => type)).toEqual(['server.changed', 'server.down', 'server.recovered'])
})

it('an event outlives a restart while its receiver is down, and keeps its id', async () => {
  const kvFolder = scratchFolder()
  const first = await startWorker({}, { kvFolder })
  const { server, receiver, monitor, heard } = await register(first)
  receiver.reply.status = 503
  server.config.paymentRequests.find_book = NEW_PAYEE
  const { events } = await (await first.post(`/v1/monitors/${monitor.id}/check`, {}, monitor.token)).json()
  await first.stop()

  receiver.reply.status = 204
  const second = await startWorker({}, { kvFolder })
  await vi.waitFor(async () => {
    await second.tick()
    expect(heard()).not.toEqual([])
  }, PATIENCE)
  await second.tick()
  expect(heard()).toEqual(events)
})

it('the real bundle retries without a tick, and checks once for many viewers of a badge', async () => {
  const worker = await startWorker()
  const { server, receiver, monitor, heard } = await register(worker)
  receiver.reply.status = 503
  server.config.paymentRequests.find_book = NEW_PAYEE
  await worker.post(`/v1/monitors/${monitor.id}/check`, {}, monitor.token)
  await vi.waitFor(() => expect(receiver.requests).toHaveLength(1), PATIENCE)
  receiver.reply.status = 204
  await vi.waitFor(() => expect(heard()).toHaveLength(1), PATIENCE)

  server.log.length = 0
  const views = Array.from({ length: 10 }, () => fetch(`${worker.url}/badge?endpoint=${server.url}`))
  expect((await Promise.all(views)).map(({ status }) => status)).toEqual(Array(10).fill(200))
  expect(server.log.filter(({ method }) => method === 'initialize')).toHaveLength(1)
})

it('ticks that overlap check the others while one server hangs, and leave that one alone', async () => {
  const worker = await startWorker()
  const [slow, healthy] = [await register(worker), await register(worker)]
  slow.server.config.bend = () => 'handled'
  slow.server.log.length = 0
  healthy.server.config.paymentRequests.find_book = NEW_PAYEE
  const ticks: Promise<void>[] = []
  await vi.waitFor(async () => {
    ticks.push(worker.tick())
    expect((await healthy.get('/history')).checks.length).toBeGreaterThan(3)
  }, PATIENCE)
  expect(slow.server.stats.mostInFlight).toBeLessThanOrEqual(6)
  expect(healthy.heard()).toHaveLength(1)
  await slow.server.close()
  await Promise.all(ticks)
})
