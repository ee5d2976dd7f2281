import { afterEach, beforeEach, expect, vi } from 'vitest'
import { LOCAL_DEFAULTS } from '../../cli/local/variables.ts'
import { runScheduled } from '../../cron/scheduled.ts'
import { createApp } from '../../functions/app.ts'
import { type FakeConfig, paymentRequired } from '../servers/fake.ts'
import { fake, forThisTest } from '../support/servers.ts'
import { ADMIN_TOKEN, ENCRYPTION_KEY } from '../support/worker.ts'
import { startReceiver } from './receiver.ts'
import { memoryKv } from './stores/memory-kv.ts'

export { ADMIN_TOKEN }

export const address = (digit: number) => `0x${String(digit).padStart(40, '2')}`

export const isCall = (seen) => seen.method === 'tools/call' && seen.params.name === 'find_book'

const realNow = Date.now
let skipped = 0
/** Every line that was logged in this test. */
export const logged: string[] = []

beforeEach(() => {
  skipped = 0
  logged.length = 0
  vi.spyOn(Date, 'now').mockImplementation(() => realNow() + skipped)
  for (const level of ['log', 'error'] as const)
    vi.spyOn(console, level).mockImplementation((line) => logged.push(line))
})
afterEach(() => vi.restoreAllMocks())

export function skip(seconds: number) {
  skipped += seconds * 1000
}

/** The real app and the real cron handler in this process, on a KV in memory and a clock that can be moved on. */
export function startInstance(variables = {}, network = {}) {
  const kv = memoryKv()
  const env = { ...LOCAL_DEFAULTS, ADMIN_TOKEN, ENCRYPTION_KEY, LOOKOUT_KV: kv, ...variables }
  const app = createApp({ clientAddress: () => 'client', ...network })
  async function call(method: string, path: string, { body = undefined, token = ADMIN_TOKEN, bindings = {} } = {}) {
    const headers = token ? { authorization: `Bearer ${token}` } : {}
    const response = await app.request(path, { method, headers, body: JSON.stringify(body) }, { ...env, ...bindings })
    const text = await response.text()
    const json = /json/.test(response.headers.get('content-type') ?? '') ? JSON.parse(text) : undefined
    return { status: response.status, headers: response.headers, text, json }
  }
  async function create(body: object) {
    const created = await call('POST', '/v1/monitors', { body })
    expect(created.status, created.text).toBe(201)
    return created.json
  }
  /** Fires the cron trigger that many seconds from now. */
  function tick(seconds = 300, host = {}) {
    skip(seconds)
    return runScheduled(env, { ...network, sleep: async (ms) => skip(ms / 1000), ...host })
  }
  return { kv, env, call, create, tick }
}

/** An instance that monitors a server whose tool `find_book` is paid, with one webhook. */
export async function watch(config: Partial<FakeConfig> = {}, settings = {}, variables = {}) {
  const instance = startInstance(variables)
  const server = await fake({ paymentRequests: { find_book: paymentRequired() }, ...config })
  const receiver = await forThisTest(startReceiver())
  const monitor = await instance.create({ endpoint: server.url, webhooks: [{ url: receiver.url }], ...settings })
  const path = `/v1/monitors/${monitor.id}`
  const get = async (rest = '') => (await instance.call('GET', path + rest)).json
  const heard = () => receiver.verified(monitor.webhooks[0].secret)
  return {
    ...instance,
    server,
    receiver,
    monitor,
    path,
    get,
    heard,
    /** Each event that was heard, as its type or as the kinds of its changes. */
    story: () => heard().map(({ type, data }) => data.changes?.map(({ kind }) => kind).join('+') ?? type),
    check: async () => (await instance.call('POST', `${path}/check`)).json,
    patch: (body: object, token = ADMIN_TOKEN) => instance.call('PATCH', path, { body, token }),
    payTo(digit: number) {
      server.config.paymentRequests.find_book = paymentRequired({ payTo: address(digit) })
    },
    async ticks(count: number) {
      for (let done = 0; done < count; done++) await instance.tick()
    },
  }
}
