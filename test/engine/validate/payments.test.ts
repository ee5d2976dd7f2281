import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { McpServerValidator, validate } from '../../../lib/index.ts'
import { html, paymentRequired, plain, rpcError, rpcResult, tool } from '../../servers/fake.ts'
import { codesOf, fake } from '../../support/servers.ts'

const start = (endpoint: string, more = {}) => McpServerValidator.start({ endpoint, ...more })
const base64 = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64')
const asText = (value: unknown) => [{ type: 'text', text: JSON.stringify(value) }]
const oneTool = (answer, more = {}) =>
  fake({ tools: [tool('find_book')], bend: (seen) => seen.params?.name === 'find_book' && answer(seen), ...more })

describe('a live payment request', () => {
  it('fills the entries and categories', async () => {
    const { entries, categories, verdict } = await validate({
      endpoint: (await fake({ paymentRequests: { find_book: paymentRequired() } })).url,
    })
    const { network, ...terms } = paymentRequired().accepts[0]
    expect(verdict).toBe('pass')
    expect(entries.x402).toMatchObject({
      version: 2,
      restrictedCalls: [{ toolName: 'find_book', paymentRequired: paymentRequired() }],
      networks: [network],
      schemes: ['exact'],
      perTool: { find_book: { byNetwork: { [network]: terms }, options: [{ price: '0.01 USDC on Base' }] } },
    })
    expect(categories).toMatchObject({
      supportsX402: true,
      hasValidPaymentRequirements: true,
      supportsExactScheme: true,
      supportsEvm: true,
      supportsSolana: false,
    })
  })

  it.each([
    ['as JSON-RPC error 402', (seen) => rpcError(seen, 402, 'Pay', 200, paymentRequired()), 'PRB-006'],
    ['as JSON-RPC error -32042', (seen) => rpcError(seen, -32042, 'Pay', 200, { x402: paymentRequired() }), 'PRB-006'],
    [
      'as specified',
      (seen) =>
        rpcResult(seen, { isError: true, structuredContent: paymentRequired(), content: asText(paymentRequired()) }),
      'PRB-007',
    ],
    ['in the body of an HTTP 402', () => plain(402, paymentRequired()), 'PRB-008'],
    [
      'in the header of an HTTP 402',
      () => html(402, 'Pay', { 'payment-required': base64(paymentRequired()) }),
      'PRB-008',
    ],
    [
      'as base64',
      (seen) =>
        rpcResult(seen, {
          isError: true,
          structuredContent: { paymentRequired: base64(paymentRequired()) },
          content: [],
        }),
      'PRB-009',
    ],
    ['in the text alone', (seen) => rpcResult(seen, { isError: true, content: asText(paymentRequired()) }), 'PRB-011'],
  ])('is found %s', async (_how, answer, code) => {
    const report = await start((await oneTool(answer)).url)
    expect(codesOf(report)).toEqual([code])
    expect(report).toMatchObject({
      state: 'up',
      entries: { x402: { perTool: { find_book: { options: [{ valid: true }] } } } },
    })
  })

  it('is an error when the key for it holds only an excuse', async () => {
    const result = { isError: true, content: [], _meta: { 'x402/error': { error: 'PRICE_COMPUTE_FAILED' } } }
    const report = await start((await oneTool((seen) => rpcResult(seen, result))).url)
    expect(codesOf(report)).toEqual(expect.arrayContaining(['PRB-011', 'PAY-030']))
  })

  it("is not mistaken for another protocol's error", async () => {
    const report = await start((await oneTool((seen) => rpcError(seen, -32042, 'Pay', 200, { challenges: [] }))).url)
    expect(report).toMatchObject({
      findings: [],
      categories: { supportsX402: false },
      coverage: { inconclusive: [{ name: 'find_book' }] },
    })
  })

  it('for the whole endpoint is checked too', async () => {
    const sound = await validate({ endpoint: (await fake({ bend: () => plain(402, paymentRequired()) })).url })
    expect(sound).toMatchObject({ state: 'payment-required', verdict: 'unknown', categories: { supportsX402: true } })
    const broken = await validate({
      endpoint: (await fake({ bend: () => plain(402, paymentRequired({ amount: '0.01' })) })).url,
    })
    expect(broken).toMatchObject({ state: 'payment-required', verdict: 'fail' })
  })

  const cases = JSON.parse(readFileSync(new URL('../lint/fixtures/cases.json', import.meta.url), 'utf8')).filter(
    ({ type }) => type === 'payment',
  )

  it.each(cases)('holds for the case $name', async ({ input, where, expect: expected }) => {
    const { findings } = await start((await fake({ paymentRequests: { find_book: input } })).url)
    const place = `restrictedCalls[0]${where.replace(/\/(\d+)/g, '[$1]').replaceAll('/', '.')}`
    const severities = findings.filter(({ location }) => location.startsWith(place)).map(({ severity }) => severity)
    expect(['error', 'warning'].find((severity) => severities.includes(severity)) ?? 'clean').toBe(expected)
  })
})

describe('tool calls', () => {
  const TOOLS = [
    tool('marked'),
    tool('get_unmarked', { annotations: undefined }),
    tool('frobnicate', { annotations: undefined }),
    tool('delete_all'),
  ]

  it.each([
    [{}, ['marked', 'get_unmarked']],
    [{ headers: { 'x-api-key': 'abcdefgh' } }, ['marked']],
    [{ probe: 'none', probeTools: ['frobnicate'] }, ['frobnicate']],
    [{ probe: 'all' }, ['marked', 'get_unmarked', 'frobnicate', 'delete_all']],
  ])('follow the policy for %j', async (options, expected) => {
    const server = await fake({ tools: TOOLS })
    const { coverage } = await start(server.url, options)
    expect(server.calls().toSorted()).toEqual(expected.toSorted())
    expect(coverage.probed).toEqual(expected)
    expect(coverage.skipped).toHaveLength(TOOLS.length - expected.length)
  })

  it('treat a query as a credential', async () => {
    const server = await fake({ tools: TOOLS })
    await start(`${server.url}?key=abcdefgh`)
    expect(server.calls()).toEqual(['marked'])
  })

  it('warn of a named tool that is not listed', async () => {
    expect(codesOf(await start((await fake()).url, { probeTools: ['find_book', 'fnid_book'] }))).toEqual(['PRB-020'])
  })

  it("keep no tool's output", async () => {
    expect(JSON.stringify(await validate({ endpoint: (await fake()).url }))).not.toContain('private-tool-output')
    const crashed = await validate({ endpoint: (await oneTool(() => plain(500, 'private-tool-output'))).url })
    expect(codesOf(crashed)).toEqual(['PRB-004', 'result/every-call-fails'])
    expect(JSON.stringify(crashed)).not.toContain('private-tool-output')
  })

  it('mirror marked arguments and odd names in headers, in the modern era', async () => {
    const properties = { region: { enum: ['São Paulo'], 'x-mcp-header': 'Region' } }
    const server = await fake({
      era: 'modern',
      tools: [tool('läs', { inputSchema: { type: 'object', properties, required: ['region'] } })],
    })
    await start(server.url)
    expect(server.log.find(({ method }) => method === 'tools/call').headers).toMatchObject({
      'mcp-name': '=?base64?bMOkcw==?=',
      'mcp-param-region': '=?base64?U8OjbyBQYXVsbw==?=',
    })
  })
})
