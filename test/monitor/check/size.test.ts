import { expect, it } from 'vitest'
import { estimateTokens } from '../../../lib/model/tokens.ts'
import { openService } from '../../../lib/monitor/instance/open-service.ts'
import { tool } from '../../servers/fake.ts'
import { watch } from '../instance.ts'

it('sizes the snapshot as it now is, and makes no event of the size', async () => {
  const { server, ticks, get, story, env, monitor } = await watch({}, { ignore: [{ kind: 'tool-added' }] })
  server.config.tools = [...server.config.tools, tool('find_film')]
  await ticks(3)
  expect((await get('/snapshot')).tokens).toEqual(estimateTokens(server.config.tools))
  expect(story()).toEqual([])
  const { store } = openService(env, { now: Date.now, log() {}, keepAlive() {} })
  expect(Object.keys((await store.baseline(monitor.id)).report)).not.toContain('tokens')
})

it('ignores a new payee under the name payments, and nothing else', async () => {
  const { server, ticks, payTo, story } = await watch({}, { ignore: [{ kind: 'payments' }] })
  payTo(7)
  server.config.tools = [...server.config.tools, tool('find_film')]
  await ticks(3)
  expect(story()).toEqual(['tool-added'])
})
