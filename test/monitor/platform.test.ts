import { describe, expect, it } from 'vitest'
import { createApp } from '../../functions/app.ts'
import { sign } from '../servers/qstash.ts'
import { REDIS_SERVER } from '../support/redis.ts'
import { fake } from '../support/servers.ts'
import { logged, startInstance, watch } from './instance.ts'
import { DESTINATION, PUBLIC_URL, redisForThisTest, watchScaled } from './scaled.ts'

const app = createApp({ clientAddress: () => 'client' })

it.each([
  ['list', 'lists'],
  ['put', 'writes'],
])('a spent KV quota for %s is named', async (verb, noun) => {
  const { kv, call, tick, server } = await watch()
  kv.hooks.before = (operation) => {
    if (operation.startsWith(verb)) throw new Error(`KV ${verb}() limit exceeded for the day.`)
  }
  const { status, json, headers } = await call('POST', '/v1/monitors', { body: { endpoint: server.url } })
  expect([status, json.detail]).toEqual([503, expect.stringContaining(`daily quota of Workers KV ${noun}`)])
  const retryAt = new Date(Date.now() + Number(headers.get('retry-after')) * 1000)
  expect(retryAt.toISOString()).toContain('T00:00:')
  await tick().catch(() => {})
  expect(logged.join()).toContain(`daily quota of Workers KV ${noun}`)
})

it('QStash is left to its own waits when the store is away', async () => {
  const { kv, env, monitor } = await watchScaled({ onRedis: false })
  kv.hooks.before = () => {
    throw new Error('KV is away')
  }
  const body = JSON.stringify({ checks: [monitor.id] })
  const headers = { 'upstash-signature': sign(DESTINATION, body) }
  const response = await app.request(DESTINATION, { method: 'POST', headers, body }, env)
  expect([response.status, response.headers.get('retry-after')]).toEqual([503, null])
})

it.each([
  [PUBLIC_URL, 200],
  ['http://localhost', 200],
  ['https://other.example.com', 403],
  ['null', 403],
])('/mcp behind a proxy answers the origin %s with %i', async (origin, status) => {
  const headers = { origin, 'content-type': 'application/json', accept: 'application/json, text/event-stream' }
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })
  const response = await app.request(
    '/mcp',
    { method: 'POST', headers, body },
    { PUBLIC_URL: `${PUBLIC_URL}/lookout/` },
  )
  expect(response.status).toBe(status)
})

describe.skipIf(!REDIS_SERVER)('on Redis', () => {
  it('MAX_MONITORS holds when creations race', async () => {
    const { call } = startInstance({ ...(await redisForThisTest()).variables, MAX_MONITORS: '2' })
    const body = { endpoint: (await fake()).url }
    const answers = await Promise.all(Array.from({ length: 8 }, () => call('POST', '/v1/monitors', { body })))
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 201, ...Array(6).fill(409)])
    expect(answers.find(({ status }) => status === 409).json.detail).toContain('MAX_MONITORS')
    expect((await call('GET', '/v1/monitors')).json.monitors).toHaveLength(2)
  })
})
