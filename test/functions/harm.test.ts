import { describe, expect, it } from 'vitest'
import { checkCompliance, validate } from '../../lib/index.ts'
import { startInstance } from '../monitor/instance.ts'
import { mcpHandlerServer } from '../servers/peers.ts'
import { errorsOf, fake, forThisTest } from '../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../support/worker.ts'

const worker = await startWorker({ LOCAL_ONLY: 'false' })

async function callTool(name: string, args: object) {
  const response = await fetch(`${worker.url}/mcp`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  })
  return response.text()
}

describe('mcp-handler 1.1.0, which a broken body ends', () => {
  it('survives validate, a monitor, a badge, /mcp and a stranger who asks for broken bodies', async () => {
    const server = await forThisTest(mcpHandlerServer())
    const endpoint = server.url
    const json = async (path: string, body?: object, token?: string) => (await worker.post(path, body, token)).json()

    expect(await validate({ endpoint })).toMatchObject({ verdict: 'pass', coverage: { probed: ['get_loan'] } })
    const monitor = await json('/v1/monitors', { endpoint }, ADMIN_TOKEN)
    expect(monitor.status).toMatchObject({ state: 'up', verdict: 'pass' })
    const badge = await fetch(`${worker.url}/badge?format=json&endpoint=${encodeURIComponent(endpoint)}`)
    expect((await badge.json()).message).toContain('up')
    expect(await callTool('validate', { endpoint })).toContain('Verdict: pass')
    expect(await callTool('check_compliance', { endpoint, suite: 'full' })).toContain('0 fail / 2 skip')
    expect((await json('/v1/compliance', { endpoint, suite: 'full' })).summary).toMatchObject({ fail: 0, skip: 2 })
    expect((await json('/v1/validate', { endpoint, malformed: true })).compliance.summary.skip).toBe(2)

    expect((await checkCompliance({ endpoint })).state).toBe('up')
    expect(server.isRunning()).toBe(true)
  })

  const died = expect.stringMatching(/stopped answering after a body that is not JSON.*died/)

  it('is reported to have died by the full suite', async () => {
    const server = await forThisTest(mcpHandlerServer())
    const { results } = await checkCompliance({ endpoint: server.url, suite: 'full' })
    expect(results.filter(({ status }) => status === 'fail')).toMatchObject([{ id: 'parse_error', message: died }])
    expect(await server.exited).toEqual([1, null])
  })

  it('is reported to have died by an instance, for its admin', async () => {
    const server = await forThisTest(mcpHandlerServer())
    const response = await worker.post('/v1/validate', { endpoint: server.url, malformed: true }, ADMIN_TOKEN)
    expect(errorsOf(await response.json())).toMatchObject([{ code: 'CON-220', message: died }])
  })
})

it('a local instance sends broken bodies with no token, but only when asked', async () => {
  const { call } = startInstance({ LOCAL_ONLY: 'true' })
  const { url: endpoint } = await fake()
  const post = async (path: string, body: object) => (await call('POST', path, { token: '', body })).json
  expect((await post('/v1/compliance', { endpoint, suite: 'full' })).summary.skip).toBe(0)
  expect((await post('/v1/validate', { endpoint, malformed: true })).compliance.summary.skip).toBe(0)
  expect((await post('/v1/validate', { endpoint })).compliance.summary.skip).toBe(2)
})

it("the Worker takes Cloudflare's answer for its own failure to connect", async () => {
  const server = await fake({ bend: () => ({ status: 530, headers: {}, body: 'error code: 1016' }) })
  expect(await (await worker.post('/v1/validate', { endpoint: server.url })).json()).toMatchObject({
    categories: { isReachable: false },
    findings: [{ code: 'CON-201', message: expect.stringContaining('does not resolve') }],
  })
})
