import { describe, expect, it } from 'vitest'
import { createApp } from '../../functions/app.ts'
import { ENDPOINT } from '../engine/results/in-process.ts'
import { STORES } from './backup/support.ts'
import { instanceWithServer } from './history/support.ts'
import { ADMIN_TOKEN } from './instance.ts'

const BODY = { endpoint: ENDPOINT, key: 'books', probe: 'none', webhooks: [{ url: 'http://127.0.0.1:1/hook' }] }

async function creator(store: string, variables = {}) {
  const instance = await instanceWithServer(store, variables)
  async function post(key: string, { body = BODY as object, token = ADMIN_TOKEN, from = 'here' } = {}) {
    const app = createApp({ clientAddress: () => from, ...instance.network })
    const headers = { 'idempotency-key': key, ...(token && { authorization: `Bearer ${token}` }) }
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
