import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { paymentRequired, plain, rpcError, tool } from '../../servers/fake.ts'
import { ROOT } from '../../support/needs.ts'
import { fake, forThisTest } from '../../support/servers.ts'
import { STORES } from '../backup/support.ts'
import { address, isCall, skip, startInstance, watch } from '../instance.ts'
import { startReceiver } from '../receiver.ts'
import { redisForThisTest } from '../scaled.ts'
import { books, locked } from './released-servers.ts'

const DAY = 86_400

/** This release on the records that release 0.1.0 wrote. Servers on new ports stand in for the ones that it watched. */
async function upgraded(store: string) {
  const stored = JSON.parse(readFileSync(join(ROOT, `test/fixtures/format-1/${store.toLowerCase()}.json`), 'utf8'))
  skip((Date.parse(stored.storedAt) - Date.now()) / 1000)
  const [server, login] = [await fake(books()), await fake(locked(() => stored.locked.origin))]
  const receiver = await forThisTest(startReceiver())
  const moved = { [stored.books.origin]: server, [stored.locked.origin]: login, [stored.receiver]: receiver }
  const redis = store === 'Redis' ? await redisForThisTest() : undefined
  const instance = startInstance(redis?.variables, {
    fetch: (url: string, init: RequestInit) => fetch(moved[new URL(url).origin].origin + new URL(url).pathname, init),
  })
  for (const record of stored.records) {
    if (redis) await redis.direct(...record)
    else {
      const value = record.text ?? new Uint8Array(Buffer.from(record.base64, 'base64')).buffer
      instance.kv.entries.set(record.key, { value, metadata: record.metadata })
    }
  }
  const get = async (rest = '', id = stored.books.id) => (await instance.call('GET', `/v1/monitors/${id}${rest}`)).json
  const story = () =>
    receiver
      .verified(stored.books.secret)
      .map(({ type, data }) => data.changes?.map(({ kind }) => kind).join('+') ?? type)
  return { ...instance, stored, server, receiver, get, story }
}

describe.each(STORES)('monitors that release 0.1.0 stored in %s', (store) => {
  it('go on without an event, although other tools are called and more is found', async () => {
    const { stored, server, receiver, get, tick, call } = await upgraded(store)
    const defaults = { timeout: null, slowMs: null, fullIntervalSeconds: DAY }
    expect(await get()).toMatchObject({
      ...defaults,
      status: { health: 'healthy', verdict: 'pass', unwatchedPrices: [] },
    })
    expect((await call('GET', '/metrics')).text).toContain('monitors_by_health{health="healthy"} 2')
    expect((await call('PATCH', `/v1/monitors/${stored.books.id}`, { body: defaults })).json.changed).toEqual([])
    const { events } = await get('/events')

    for (const seconds of [300, 300, DAY, 300]) await tick(seconds)
    expect(receiver.requests).toEqual([])
    expect((await get('/history')).checks.slice(0, 4).map(({ kind }) => kind)).toEqual([
      'routine',
      'full',
      'routine',
      'full',
    ])
    expect(server.log.at(-1).headers['x-api-key']).toBe('fixture')
    const status = { health: 'healthy', verdict: 'fail', changedAt: events[0].timestamp, unwatchedPrices: ['get_rows'] }
    expect((await get()).status).toMatchObject(status)
    expect((await get('', stored.locked.id)).status).toMatchObject({ health: 'healthy', state: 'auth-required' })
    expect((await call('GET', '/metrics')).text).toContain('monitors_by_health{health="healthy"} 2')
  })

  it('report what the server changed across the upgrade', async () => {
    const { server, tick, story } = await upgraded(store)
    server.config.paymentRequests.find_book = paymentRequired({ payTo: address(3) })
    server.config.tools.pop()
    for (const _ of [1, 2, 3]) await tick()
    expect(story()).toEqual(['tool-removed+pay-to-changed'])
  })
})

describe('a later release that finds more', () => {
  /** Makes the baseline that of a release which had other rules, and found nothing. */
  function forgetFindings({ entries }) {
    for (const [key, entry] of entries) {
      if (!key.startsWith('baseline:')) continue
      const baseline = JSON.parse(gunzipSync(entry.value).toString())
      const earlier = { ...baseline, rules: 'other', report: { ...baseline.report, findings: [], verdict: 'pass' } }
      entry.value = new Uint8Array(gzipSync(JSON.stringify(earlier))).buffer
    }
  }
  const broken = () => ({ find_book: paymentRequired({ extra: { name: 'USDC', version: '2' } }) })

  it('moves the verdict at once without an event, and announces the next one', async () => {
    const { kv, server, ticks, get, heard } = await watch({ paymentRequests: broken() })
    forgetFindings(kv)
    await ticks(1)
    expect((await get()).status.verdict).toBe('fail')
    expect(heard()).toEqual([])
    server.config.paymentRequests.find_book = paymentRequired()
    await ticks(2)
    expect(heard().at(-1)).toMatchObject({ type: 'verdict.changed', data: { before: 'fail', after: 'pass' } })
  })

  it.each([
    ['the server is down', () => plain(503)],
    ['its list fails', (seen) => seen.method === 'tools/list' && rpcError(seen, -32603)],
    ['the tool at fault gives no answer', (seen) => isCall(seen) && rpcError(seen, -32602)],
  ])('sends nothing either if in its first check %s', async (_, bend) => {
    const { kv, server, tick, get, heard } = await watch({ tools: [tool('find_book')], paymentRequests: broken() })
    forgetFindings(kv)
    server.config.bend = bend
    await tick()
    server.config.bend = undefined
    for (const seconds of [300, 300, DAY]) await tick(seconds)
    expect((await get()).status.verdict).toBe('fail')
    expect(heard()).toEqual([])
  })
})

it('a later release that masks more sends no event, keeps the approval and drops the credential', async () => {
  const key = 'sk-9fQ2xL7mZp4Rt8Vb3Kd6'
  const echo = `Signed in as ${key.toUpperCase()}.`
  const settings = { headers: { 'x-api-key': key }, approval: true }
  const { kv, ticks, get, heard } = await watch({ tools: [{ ...tool('find_book'), description: echo }] }, settings)
  const [, entry] = [...kv.entries].find(([name]) => name.startsWith('baseline:'))
  const baseline = JSON.parse(gunzipSync(entry.value).toString())
  expect(baseline.report.entries.tools[0].description).toBe('Signed in as ***.')
  baseline.report.entries.tools[0].description = echo
  entry.value = new Uint8Array(gzipSync(JSON.stringify({ ...baseline, rules: 'other' }))).buffer
  await ticks(3)
  expect([heard(), (await get()).status.approved]).toEqual([[], true])
  expect(JSON.stringify(await get('/snapshot'))).not.toContain(key.toUpperCase())
})
