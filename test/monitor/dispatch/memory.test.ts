import { setImmediate as settle } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { createMemoryBudget, SHARED_BYTES } from '../../../lib/monitor/dispatch/memory.ts'
import { tool } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'
import { startInstance } from '../instance.ts'

it('large checks wait in order for room, and small ones never', async () => {
  const open = createMemoryBudget()
  const admitted: number[] = []
  const shares = [3, 0.5, 0.5, 0.5, 0.01].map((part, index) => {
    const share = open()
    share.reserve(part * SHARED_BYTES).then(() => admitted.push(index))
    return share
  })
  await settle()
  expect(admitted.sort()).toEqual([0, 4])
  shares[0].release()
  await settle()
  expect(admitted).toEqual([0, 4, 1, 2])
})

it('only the oldest large check may grow past the budget', () => {
  const open = createMemoryBudget()
  const [first, second] = [open(), open()]
  expect([first.grow(SHARED_BYTES / 2), second.grow(SHARED_BYTES / 2)]).toEqual([true, true])
  expect([second.grow(SHARED_BYTES), first.grow(4 * SHARED_BYTES)]).toEqual([false, true])
  expect([first.wasRefused, second.wasRefused]).toEqual([false, true])
})

it('a check whose server has outgrown its share runs again in the same tick, and counts once', async () => {
  const { create, tick, call } = startInstance()
  const server = await fake({ tools: [tool('update_shelf', { annotations: {} })] })
  const monitors = [await create({ endpoint: server.url, failureThreshold: 1 })]
  monitors.push(await create({ endpoint: server.url, failureThreshold: 1 }))
  server.config.tools[0]._meta = { notes: 'x'.repeat(SHARED_BYTES) }
  await tick()
  for (const { id } of monitors) {
    const get = async (rest: string) => (await call('GET', `/v1/monitors/${id}/${rest}`)).json
    expect((await get('history')).checks).toMatchObject(Array(2).fill({ state: 'up', partial: false }))
    expect((await get('events')).events.map(({ type }) => type)).toEqual(['server.changed'])
  }
})
