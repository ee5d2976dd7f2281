import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client'
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { describe, expect, it, onTestFinished } from 'vitest'
import { validate } from '../../lib/index.ts'
import { html, paymentRequired, tool } from '../servers/fake.ts'
import { fake } from '../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../support/worker.ts'

const worker = await startWorker()
const INFO = { name: 'test', version: '1.0.0' }

const CLIENTS = {
  'SDK 1': () => [new Client1(INFO), Transport1],
  'SDK 2, legacy': () => [new Client2(INFO), Transport2],
  'SDK 2, modern': () => [new Client2(INFO, { versionNegotiation: { mode: 'auto' } }), Transport2],
}

async function connect(make = CLIENTS['SDK 1'], base = worker.url, token = '') {
  const [client, Transport] = make()
  const headers = token ? { authorization: `Bearer ${token}` } : {}
  await client.connect(new Transport(new URL(`${base}/mcp`), { requestInit: { headers } }))
  onTestFinished(() => client.close())
  const call = async (name: string, args: object) => {
    const { content, isError = false } = await client.callTool({ name, arguments: args })
    return { text: content[0].text, isError }
  }
  return { client, call }
}

const says = (pattern: RegExp, isError = false) => ({ text: expect.stringMatching(pattern), isError })

describe('/mcp in the real bundle', () => {
  it.each(Object.entries(CLIENTS))('serves every tool to the client of %s', async (_name, make) => {
    const { client, call } = await connect(make)
    const server = await fake({
      paymentRequests: { find_book: paymentRequired() },
      bend: ({ method }) => method?.includes('no-such') && html(500),
    })
    const endpoint = server.url
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
      'validate',
      'check_compliance',
      'compare',
      'lint',
    ])
    expect(await call('validate', { endpoint })).toEqual(says(/^Verdict: fail[\s\S]*find_book: 0\.01 USDC on Base/))
    expect(await call('check_compliance', { endpoint })).toEqual(
      says(/5 pass \/ 0 warn \/ 1 fail[\s\S]*fail unknown_method/),
    )
    expect(
      await call('compare', { before: { tools: [...server.config.tools, tool('get_more')] }, after: endpoint }),
    ).toEqual(says(/^Impact: breaking[\s\S]*get_more/))
    expect(await call('lint', { text: JSON.stringify([tool('a.b')]), targets: ['openai'] })).toEqual(
      says(/error provider\/name-pattern for openai/),
    )
  })

  it('passes our own validation', async () => {
    const report = await validate({ endpoint: `${worker.url}/mcp`, targets: ['anthropic', 'openai'] })
    expect(report.findings.filter(({ severity }) => severity !== 'info')).toEqual([])
    expect(report).toMatchObject({ verdict: 'pass', protocol: { era: 'dual' }, coverage: { probed: ['lint'] } })
  })

  it('keeps a result short, however much there is to say', async () => {
    const tools = Array.from({ length: 2000 }, (_, index) =>
      tool(`bad name ${index}`, { inputSchema: { type: `t${index}` } }),
    )
    const { call } = await connect()
    const results = [
      await call('validate', { endpoint: (await fake({ tools })).url, probe: 'none' }),
      await call('lint', { text: JSON.stringify(tools) }),
      await call('compare', { before: { tools }, after: { tools: [] } }),
    ]
    for (const { text } of results) {
      expect(text).toContain(' more ')
      expect(text.length).toBeLessThan(8000)
    }
  })

  it('has the limits of the routes', async () => {
    const server = await fake({ tools: [tool('delete_all')] })
    const endpoint = server.url
    const { call } = await connect()
    expect(await call('validate', { endpoint, probe: 'all' })).toEqual(says(/admin token/, true))
    expect(await call('validate', { endpoint, timeout: 60_000 })).toEqual(says(/at most 30000/, true))
    expect(await call('validate', { endpoint, headers: { 'x-payment': 'a' } })).toEqual(says(/VAL-208/, true))
    expect(server.log).toEqual([])
    await (await connect(undefined, worker.url, ADMIN_TOKEN)).call('validate', { endpoint, probe: 'all' })
    expect(server.calls()).toEqual(['delete_all'])
    expect((await worker.post('/mcp', [{ jsonrpc: '2.0', id: 1, method: 'ping' }])).status).toBe(400)
  })

  it('has their token and their address guard', async () => {
    const guarded = await startWorker({ API_TOKEN: 'api-token', ALLOW_PRIVATE_TARGETS: 'false' })
    const server = await fake()
    await expect(connect(undefined, guarded.url)).rejects.toThrow('API token')
    const { call } = await connect(undefined, guarded.url, 'api-token')
    expect(await call('check_compliance', { endpoint: server.url })).toEqual(says(/VAL-209/, true))
    expect(await call('compare', { before: server.url, after: server.url })).toEqual(says(/VAL-209/, true))
    expect(server.log).toEqual([])
  })
})
