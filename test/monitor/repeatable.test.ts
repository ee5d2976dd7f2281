import { describe, expect, it } from 'vitest'
import { createApp } from '../../functions/app.ts'
import { ENDPOINT } from '../engine/results/in-process.ts'
import { DESKTOP, protectedServer, startIssuer } from '../servers/issuer.ts'
import { forThisTest } from '../support/servers.ts'
import { STORES } from './backup/support.ts'
import { instanceWithServer } from './history/support.ts'
import { ADMIN_TOKEN, skip } from './instance.ts'

const BODY = { endpoint: ENDPOINT, key: 'books', probe: 'none', webhooks: [{ url: 'http://127.0.0.1:1/hook' }] }

async function creator(store: string, variables = {}, overrides: { fetch?: typeof fetch } = {}) {
  const instance = await instanceWithServer(store, variables)
  instance.network.fetch = overrides.fetch ?? instance.network.fetch
  async function post(key: string, { body = BODY as object, token = ADMIN_TOKEN, from = 'here', agent = 'curl' } = {}) {
    const app = createApp({ clientAddress: () => from, ...instance.network })
    const headers = { 'idempotency-key': key, 'user-agent': agent, ...(token && { authorization: `Bearer ${token}` }) }
    const response = await app.request(
      '/v1/monitors',
      { method: 'POST', headers, body: JSON.stringify(body) },
      instance.env,
    )
    return { ...(await response.json()), status: response.status }
  }
  return { ...instance, post, count: async () => (await instance.call('GET', '/v1/monitors')).json.monitors.length }
}

describe.each(STORES)('Idempotency-Key on %s', { timeout: 60_000 }, (store) => {
  it('makes one monitor of requests that come together or later, even at the limit of monitors', async () => {
    const { post, count, call } = await creator(store, { MAX_MONITORS: '1' })
    const [first, ...others] = [...(await Promise.all([post('a'), post('a'), post('a')])), await post('"a"')]
    for (const other of others)
      expect(other).toMatchObject({ status: 201, id: first.id, token: first.token, webhooks: first.webhooks })
    expect(await count()).toBe(1)
    expect((await call('GET', `/v1/monitors/${first.id}`, { token: first.token })).status).toBe(200)
  })

  it('finishes a creation whose first request still hangs', async () => {
    const { post, count, server, call } = await creator(store)
    const [reached, gate] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
    server.onRequest = () => {
      server.onRequest = async () => {}
      reached.resolve()
      return gate.promise
    }
    const hanging = post('a')
    await reached.promise
    const { id, token } = await post('a')
    await call('PATCH', `/v1/monitors/${id}`, { token, body: { name: 'Edited' } })
    gate.resolve()
    expect([await hanging, await count()]).toMatchObject([{ id, token, name: 'Edited' }, 1])
  })

  it("gives a guest's repeat the token only until that is used, and only for an hour where there is doubt", async () => {
    const { post, call, count } = await creator(store, { OPEN_REGISTRATION: 'true' })
    const send = (key: string, from = 'here') => post(key, { body: { ...BODY, key: null }, token: '', from })
    const [used, idle] = [crypto.randomUUID(), crypto.randomUUID()]
    const [first, second, third] = [await send(used), await send(idle), await send('short')]
    expect([(await send(used, 'there')).token, (await send('short')).token]).toEqual([first.token, third.token])
    expect((await call('GET', `/v1/monitors/${first.id}`, { token: first.token })).status).toBe(200)
    const refused = [await send(used)]
    skip(3601)
    refused.push(await send(idle, 'there'), await send('short'))
    expect(refused.map(({ status }) => status)).toEqual([409, 409, 409])
    expect(JSON.stringify(refused)).not.toMatch(/mon_|mlt_|whsec_/)
    expect([(await send(idle)).token, await count()]).toEqual([second.token, 3])
  })

  it('spends each refresh token of a grant once, however often the creation is repeated', async () => {
    const issuer = await forThisTest(startIssuer({ tokenSeconds: 600 }))
    const server = await forThisTest(protectedServer(issuer, {}))
    const { post, count, env } = await creator(store, { RATE_LIMIT_PER_MINUTE: '100000' }, { fetch })
    const oauth = { clientId: DESKTOP, refreshToken: await issuer.refreshToken(server.url) }
    const send = () => post('a', { body: { endpoint: server.url, oauth } })
    const answers = await Promise.all([send(), send(), send()])
    skip(3600)
    answers.push(await send())
    for (const answer of answers)
      expect(answer).toMatchObject({ status: 201, id: answers[0].id, token: answers[0].token })
    const app = createApp({ clientAddress: () => 'here' })
    const check = { method: 'POST', headers: { authorization: `Bearer ${answers[0].token}` } }
    const checked = await (await app.request(`/v1/monitors/${answers[0].id}/check`, check, env)).json()
    expect([checked.report.state, checked.events, await count()]).toEqual(['up', [], 1])
    const spent = issuer.tokenCalls.flatMap((call) => call.refresh_token ?? [])
    expect([spent.length, new Set(spent).size]).toEqual([2, 2])
  })

  it('refuses other settings, and revives neither a replaced token nor a deleted monitor', async () => {
    const { post, call, count } = await creator(store)
    const { id } = await post('a')
    expect((await post('a', { body: { ...BODY, name: 'Other' } })).status).toBe(422)
    expect((await post('x'.repeat(256))).status).toBe(400)
    await call('POST', `/v1/monitors/${id}/rotate`)
    expect(await post('a')).toMatchObject({ status: 409, detail: expect.stringMatching(/replaced/) })
    await call('DELETE', `/v1/monitors/${id}`)
    expect([await post('a'), await count()]).toMatchObject([
      { status: 409, detail: expect.stringMatching(/deleted/) },
      0,
    ])
  })
})

it('stores neither the key, the token nor a secret', async () => {
  const { post, kv } = await creator('KV')
  const key = crypto.randomUUID()
  const { token, webhooks } = await post(key)
  const stored = JSON.stringify([...kv.entries])
  for (const secret of [key, token, webhooks[0].secret]) expect(stored).not.toContain(secret)
})

it('holds a short key to its caller, and lets a random one follow a caller to another address', async () => {
  const { post } = await creator('KV', { OPEN_REGISTRATION: 'true' })
  const body = { endpoint: ENDPOINT, probe: 'none' }
  const idFor = async (key: string, from: string, token = '') => (await post(key, { body, token, from })).id
  const short = [
    await idFor('1', 'a'),
    await idFor('1', 'a'),
    await idFor('1', 'b'),
    await idFor('1', 'a', ADMIN_TOKEN),
  ]
  expect(short.map((id) => short.indexOf(id))).toEqual([0, 0, 2, 3])
  const key = crypto.randomUUID()
  expect(await idFor(key, 'a')).toBe(await idFor(key, 'b'))
})

it.each([
  'create-monitor-for-the-books-server',
  '9e107d9d372bb6826bd81d3542a419d6',
  '2ed6657d-e927-568b-95e1-2665a8aea6a2',
  '00000000-0000-4000-8000-000000000001',
])('gives each caller of the predictable key %s a monitor of their own', async (key) => {
  const { post } = await creator('KV', { OPEN_REGISTRATION: 'true' })
  const tokens = []
  for (const caller of [{}, {}, { from: 'there' }, { agent: 'wget' }]) {
    tokens.push((await post(key, { body: { endpoint: ENDPOINT, probe: 'none' }, token: '', ...caller })).token)
  }
  expect(tokens.map((token) => tokens.indexOf(token))).toEqual([0, 0, 2, 3])
})
