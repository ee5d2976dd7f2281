import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { request } from 'node:http'
import { join } from 'node:path'
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { estimateTokens } from '../../../lib/model/tokens.ts'
import { bundleWorker } from '../../../scripts/bundle.ts'
import { startReceiver } from '../../monitor/receiver.ts'
import { paymentRequired } from '../../servers/fake.ts'
import { scratchFolder } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'
import { REDIS_SERVER, startRedis } from '../../support/redis.ts'
import { codesOf, fake, forThisTest } from '../../support/servers.ts'
import { ADMIN_TOKEN, ENCRYPTION_KEY } from '../../support/worker.ts'

const folder = scratchFolder()
const bundle = join(folder, 'deno.js')
beforeAll(() => bundleWorker(bundle, 'functions/deno.ts'))

const SETTINGS = { ADMIN_TOKEN, ENCRYPTION_KEY, ALLOW_PRIVATE_TARGETS: 'true', MIN_INTERVAL_SECONDS: '1' }
const NEW_PAYEE = paymentRequired({ payTo: `0x${'2'.repeat(40)}` })

function launch(variables = {}, flags = ['--unstable-cron']) {
  const args = ['run', '--no-config', '--allow-net=127.0.0.1,localhost', '--allow-env', ...flags, bundle]
  const quiet = { DENO_NO_UPDATE_CHECK: '1', DENO_DIR: join(folder, 'cache'), NO_COLOR: '1' }
  const env = { PATH: process.env.PATH, PORT: '0', ...quiet, ...SETTINGS, ...variables }
  const child = spawn(join(ROOT, 'node_modules/.bin/deno'), args, { cwd: folder, env })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output += text
    })
  }
  onTestFinished(() => void child.kill('SIGKILL'))
  return { child, output: () => output, exitCode: once(child, 'close').then(([code]) => code) }
}

async function startDeno(...options: Parameters<typeof launch>) {
  const deno = launch(...options)
  await vi.waitFor(() => expect(deno.output()).toMatch(/running at http:\/\/127\.0\.0\.1:\d+\n/), 30_000)
  const [url] = /http:\S+/.exec(deno.output())
  async function post(path: string, body: object) {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` }
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })
    return { status: response.status, json: await response.json() }
  }
  return { ...deno, url, post }
}

describe('Deno without Redis', () => {
  it('serves a validation, the pages and MCP, and says what monitors need', async () => {
    const [deno, server] = await Promise.all([startDeno(), fake({ paymentRequests: { find_book: paymentRequired() } })])
    const { json: report } = await deno.post('/v1/validate', { endpoint: server.url })
    expect(report).toMatchObject({ state: 'up', verdict: 'pass', categories: { supportsX402: true } })
    expect(report.tokens).toEqual(estimateTokens(server.config.tools))

    const page = await (await fetch(deno.url)).text()
    const script = await fetch(deno.url + /<script[^>]* src="([^"]+)"/.exec(page)[1])
    expect([script.status, script.headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')])
    const tools = await fetch(`${deno.url}/mcp`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
    })
    expect(await tools.text()).toContain('inputSchema')

    const { json: problem } = await deno.post('/v1/monitors', { endpoint: server.url })
    expect(problem.detail).toContain('UPSTASH_REDIS_REST_URL')
    expect(deno.output()).toContain('Monitors are off')
    expect((await deno.post('/v1/reports', { report, receipt: '' })).json.detail).toContain('it has no store')
  })

  it('refuses a name that resolves to a private address', async () => {
    const preload = ['--preload', join(ROOT, 'test/functions/deno/alias-dns.js')]
    const [deno, server] = await Promise.all([startDeno({ ALLOW_PRIVATE_TARGETS: '' }, preload), fake()])
    const { status, json } = await deno.post('/v1/validate', {
      endpoint: `http://inner.example.com:${server.port}/mcp`,
    })
    expect([status, codesOf(json)]).toEqual([400, ['VAL-209']])
  })

  it('tells clients apart by their connection, and not by a header', async () => {
    const deno = await startDeno({ RATE_LIMIT_PER_MINUTE: '1', HOST: '127.0.0.1' })
    const statusFrom = async (localAddress: string, claimed: string) => {
      const headers = { 'x-forwarded-for': claimed, 'cf-connecting-ip': claimed, 'x-real-ip': claimed }
      const [response] = await once(request(`${deno.url}/metrics`, { localAddress, headers }).end(), 'response')
      return response.resume().statusCode
    }
    expect(await statusFrom('127.0.0.1', '192.0.2.1')).toBe(401)
    expect(await statusFrom('127.0.0.1', '192.0.2.2')).toBe(429)
    // Only Linux gives loopback more than one address.
    if (process.platform === 'linux') expect(await statusFrom('127.0.0.2', '192.0.2.1')).toBe(401)
  })

  it('does not start where it cannot look a name up', async () => {
    const deno = launch({}, ['--preload', join(ROOT, 'test/functions/deno/no-look-up.js')])
    expect(await deno.exitCode).toBe(2)
    expect(deno.output()).toContain('Use Deno 2.1 or later')
  })

  it.each([
    [{ UPSTASH_REDIS_REST_URL: 'http://127.0.0.1:1' }, 'UPSTASH_REDIS_REST_TOKEN is not set'],
    [{ UPSTASH_REDIS_REST_URL: 'http://127.0.0.1:1', UPSTASH_REDIS_REST_TOKEN: 't' }, '--unstable-cron'],
    [{ PORT: 'eighty' }, 'PORT must be a whole number'],
  ])('does not start with %j', async (variables, reason) => {
    const deno = launch(variables, [])
    expect(await deno.exitCode).toBe(2)
    expect(deno.output()).toContain(reason)
  })
})

describe.skipIf(!REDIS_SERVER)('Deno on Redis', () => {
  it('shares a report, and writes one as HTML', async () => {
    const [deno, server] = [await startDeno((await startRedis()).variables), await fake()]
    const validation = `${deno.url}/v1/validate?endpoint=${server.url}`
    const made = await fetch(validation)
    const receipt = made.headers.get('report-receipt')
    const { json: link } = await deno.post('/v1/reports', { report: await made.json(), receipt })
    expect(await (await fetch(link.url)).text()).toContain('list_shelves')
    expect(await (await fetch(`${validation}&format=html`)).text()).toMatch(/<style>:root.*list_shelves/s)
  })

  async function watchOnDeno(intervalSeconds: number) {
    const deno = await startDeno((await startRedis()).variables)
    const [server, receiver] = await Promise.all([
      fake({ paymentRequests: { find_book: paymentRequired() } }),
      forThisTest(startReceiver()),
    ])
    const settings = { endpoint: server.url, intervalSeconds, webhooks: [{ url: receiver.url }] }
    const { json: monitor } = await deno.post('/v1/monitors', settings)
    server.config.paymentRequests.find_book = NEW_PAYEE
    return { deno, receiver, monitor, heard: () => receiver.verified(monitor.webhooks[0].secret) }
  }

  it('runs a scheduled check that sends a webhook', { timeout: 150_000 }, async () => {
    const { deno, monitor, heard } = await watchOnDeno(1)
    expect(await (await fetch(monitor.badgeUrl)).text()).toContain('up · pass')
    await vi.waitFor(() => expect(heard()).toHaveLength(1), { timeout: 130_000, interval: 250 })
    expect(heard()[0]).toMatchObject({ type: 'server.changed', data: { monitorId: monitor.id, impact: 'risky' } })
    expect(deno.output()).toMatch(/"event":"check".*"events":1/)
  })

  it('ends a delivery that it has begun before it exits', async () => {
    const { deno, receiver, monitor, heard } = await watchOnDeno(3600)
    receiver.reply.status = 500
    await deno.post(`/v1/monitors/${monitor.id}/check`, {})
    await vi.waitFor(() => expect(receiver.requests).not.toEqual([]), 10_000)
    receiver.reply.status = 204
    deno.child.kill('SIGTERM')
    expect(await deno.exitCode).toBe(0)
    expect(heard()).toHaveLength(1)
  })
})
