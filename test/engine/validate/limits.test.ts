import { describe, expect, it } from 'vitest'
import { inspectServer } from '../../../lib/engine/inspect-server.ts'
import { McpServerValidator, validate } from '../../../lib/index.ts'
import { paymentRequired, plain, rpcResult, tool } from '../../servers/fake.ts'
import { codesOf, errorsOf, fake } from '../../support/servers.ts'

const start = (endpoint: string, more = {}) => McpServerValidator.start({ endpoint, ...more })
const tools = (count: number, more = {}) => Array.from({ length: count }, (_, index) => tool(`find_${index}`, more))
const JSON_TYPE = { 'content-type': 'application/json' }
const listing = (answer) =>
  fake({
    sessions: true,
    prompts: [{ name: 'review' }],
    bend: (seen, _, response) => seen.method === 'tools/list' && answer(seen, response),
  })

function endless(type: string, piece: string, pauseMs: number) {
  return (_seen, response) => {
    response.writeHead(200, { 'content-type': type }).write(type === 'application/json' ? '[' : '')
    const timer = setInterval(() => response.write(piece), pauseMs)
    response.on('close', () => clearInterval(timer))
    return 'handled'
  }
}

describe('a server that misbehaves on tools/list', () => {
  it.each([
    ['hangs', () => 'handled', 'CON-208', 'within 1500 ms', 1500],
    ['drips', endless('application/json', ' ', 20), 'CON-208', 'within 1500 ms', 1500],
    ['sends comments for ever', endless('text/event-stream', ':\n\n', 20), 'CON-208', 'within 1500 ms', 1500],
    ['hangs up', (_, response) => response.destroy() && 'handled', 'CON-208', 'connection was lost'],
    ['floods with JSON', endless('application/json', ' '.repeat(2 ** 20), 1), 'CON-214', '8 MiB'],
    ['floods with one event', endless('text/event-stream', `data: ${'x'.repeat(2 ** 20)}\n`, 1), 'CON-214', '8 MiB'],
    ['nests', () => plain(200, '['.repeat(100_000), JSON_TYPE), 'CON-214', '128 levels'],
    ['sends too many values', () => plain(200, `[${'0,'.repeat(500_000)}0]`, JSON_TYPE), 'CON-214', '500,000'],
    [
      'has pages without end',
      (seen) => rpcResult(seen, { tools: [], nextCursor: `${seen.id}` }),
      'CON-214',
      '200 pages',
    ],
    [
      'has too many tools',
      (seen) => rpcResult(seen, { tools: tools(10_001, { annotations: {} }) }),
      'CON-214',
      '10,000 items',
    ],
    [
      'has pages that add up',
      (seen) => rpcResult(seen, { tools: [], pad: 'x'.repeat(7e6), nextCursor: `${seen.id}` }),
      'CON-214',
      '32 MiB',
    ],
    [
      'has values that add up',
      (seen) => rpcResult(seen, { tools: [], pad: Array(4e5).fill(0), nextCursor: `${seen.id}` }),
      'CON-214',
      '1,500,000',
    ],
    ['redirects in a loop', () => plain(307, '', { location: '/mcp' }), 'CON-208', 'limit of 5'],
  ])(
    'and %s gives a report of the rest, which names the cause',
    async (_what, answer, code, cause, timeout = 20_000) => {
      const server = await listing(answer)
      const report = await start(server.url, { timeout, probe: 'none' })
      expect(report.findings).toMatchObject([{ code, message: expect.stringContaining(cause) }])
      expect(report).toMatchObject({
        state: 'up',
        entries: { prompts: [{ name: 'review' }] },
        coverage: { complete: { tools: false } },
      })
      expect(server.openSessions()).toBe(0)
    },
  )
})

describe('a run', () => {
  it('is down when the handshake hangs, even if fetch ignores its signal', async () => {
    const report = await start('https://mcp.example.com/mcp', { timeout: 50, fetch: () => new Promise(() => {}) })
    expect(report).toMatchObject({ state: 'down', findings: [{ code: 'CON-201' }] })
  })

  it('ends at its deadline with what it has, blames nothing, and ends its sessions', async () => {
    const server = await fake({
      sessions: true,
      tools: tools(60),
      bend: ({ method }) => method === 'tools/call' && 'handled',
    })
    const report = await validate({ endpoint: server.url, timeout: 1500 })
    expect(report).toMatchObject({ state: 'up', verdict: 'pass', entries: { tools: { length: 60 } } })
    expect(codesOf(report)).toContain('CON-215')
    expect(report.coverage.probed.length + report.coverage.skipped.length).toBe(60)
    expect(report.coverage.inconclusive).toHaveLength(report.coverage.probed.length)
    expect(server.log.some(({ method }) => method === 'notifications/cancelled')).toBe(true)
    expect(server.openSessions()).toBe(0)
  })

  it('keeps to six requests in flight and 200 tool calls', async () => {
    const server = await fake({ era: 'dual', sessions: true, tools: tools(210), delayMs: 10 })
    const { coverage } = await validate({ endpoint: server.url })
    expect(server.stats.mostInFlight).toBeLessThanOrEqual(6)
    expect([server.calls().length, coverage.skipped.length]).toEqual([200, 10])
  })

  it('counts a stream that it hung up on, until the server can have noticed', async () => {
    const open = { now: 0, most: 0 }
    const server = await fake({
      tools: tools(30),
      bend({ method }, answer, response) {
        if (method !== 'tools/call') return
        open.most = Math.max(open.most, ++open.now)
        response.on('close', () => open.now--)
        Object.assign(answer, { sse: true, leaveOpen: true })
      },
    })
    expect((await start(server.url)).coverage.probed).toHaveLength(30)
    expect(open.most).toBeLessThanOrEqual(6)
  })

  it('holds no more payment options than a list may have items', async () => {
    const owed = paymentRequired({}, { accepts: Array(300).fill(paymentRequired().accepts[0]) })
    const paymentRequests = Object.fromEntries(tools(40).map(({ name }) => [name, owed]))
    const report = await start((await fake({ tools: tools(40), paymentRequests })).url)
    expect(report.entries.x402.paymentOptions).toHaveLength(10_000)
    expect(codesOf(report)).toContain('PAY-034')
  })

  it('finds a fault far down a long list, and stops collecting where every entry has many', async () => {
    const shapeMessage = async (listed) => {
      const { compliance } = await validate({ endpoint: (await fake({ tools: listed })).url, probe: 'none' })
      return compliance.results.find(({ id }) => id === 'result_shape').message
    }
    expect(await shapeMessage([...tools(350), tool('last', { title: 1 })])).toContain('tools[350].title')
    const inputSchema = { type: 'object', required: Array(20).fill(1) }
    expect(await shapeMessage(tools(350, { inputSchema }))).toMatch(/\(And 1\d\d more\.\)$/)
  })

  it('calls no further tool after a 429, and passes Retry-After on', async () => {
    const server = await fake({
      sessions: true,
      tools: tools(40),
      bend: ({ params }) => params?.name === 'find_2' && plain(429, '', { 'retry-after': '120' }),
    })
    const report = await start(server.url, { concurrency: 1 })
    expect(server.calls()).toEqual(['find_0', 'find_1', 'find_2'])
    expect(report).toMatchObject({
      state: 'up',
      verdict: 'pass',
      retryAfterSeconds: 120,
      coverage: { skipped: { length: 37 } },
    })
    expect(server.openSessions()).toBe(0)
  })

  it.each([0, 1, 2, 3])('that may send only %i requests is cut short, and is no outage', async (left) => {
    let budget = left
    const { report, cutShort } = await inspectServer({
      endpoint: (await fake()).url,
      compliance: true,
      lint: true,
      budget: { take: () => budget-- > 0 },
    })
    expect({ cutShort, verdict: report.verdict, errors: errorsOf(report) }).toEqual({
      cutShort: true,
      verdict: 'unknown',
      errors: [],
    })
  })
})
