import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { finish } from '../../../lib/model/finish.ts'
import { readToolReply } from '../../../lib/model/tool-outcome.ts'
import { judgePayments, MAX_PAYMENT_FINDINGS } from '../../../lib/rules/x402/judge.ts'
import { X402_RULES } from '../../../lib/rules/x402/rules.ts'
import { EVM, evm, paymentRequired, SOLANA, v1 } from './payment-requests.ts'

function judge(calls, revision) {
  const { problems, ...judgement } = judgePayments(calls, revision)
  return { ...judgement, findings: finish(problems) }
}

const PAYMENT_REQUIRED = paymentRequired({ error: 'Zahlung nötig' })
const base64 = (value) => Buffer.from(JSON.stringify(value)).toString('base64')
const text = (value) => [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }]
const http = (status, body, headers = {}) => ({ status, headers, body })
const result = (fields) => http(200, { jsonrpc: '2.0', id: 1, result: fields })
const failure = (fields) => result({ isError: true, ...fields })
const rpcError = (code, data, status = 200) =>
  http(status, { jsonrpc: '2.0', id: 1, error: { code, message: 'SECRET', data } })
const specified = (value) => failure({ structuredContent: value, content: text(value) })
const call = (toolName, reply, tool) => ({ toolName, tool, outcome: readToolReply(reply) })

function summaryOf(reply, { revision = '2025-11-25', tool } = {}) {
  return judge([call('find_books', reply, tool)], revision).findings.map(({ code, severity }) => `${code} ${severity}`)
}

const CARRIERS = [
  ['as specified', specified(PAYMENT_REQUIRED), ['PRB-007 info']],
  [
    'with a wrapped copy as text',
    failure({
      structuredContent: PAYMENT_REQUIRED,
      content: text({ 'x402/error': { code: 402, data: PAYMENT_REQUIRED } }),
    }),
    ['PRB-007 info'],
  ],
  [
    'with prose as text',
    failure({ structuredContent: PAYMENT_REQUIRED, content: text('SECRET') }),
    ['PRB-007 info', 'PRB-012 warning'],
  ],
  ['without text', failure({ structuredContent: PAYMENT_REQUIRED, content: [] }), ['PRB-012 warning']],
  [
    'with another price as text',
    failure({ structuredContent: PAYMENT_REQUIRED, content: text(evm({ amount: '1' })) }),
    ['PRB-007 info', 'PRB-013 warning'],
  ],
  ['only as text', failure({ content: text(PAYMENT_REQUIRED) }), ['PRB-011 warning']],
  [
    'in a later text, after a prefix',
    failure({ content: [...text('SECRET'), ...text(`Pay: ${JSON.stringify(PAYMENT_REQUIRED)}`)] }),
    ['PRB-011 warning'],
  ],
  ['in _meta', failure({ _meta: { 'x402/error': PAYMENT_REQUIRED }, content: text('SECRET') }), ['PRB-011 warning']],
  ['as error 402', rpcError(402, PAYMENT_REQUIRED), ['PRB-006 warning']],
  ['as error -32402', rpcError(-32402, PAYMENT_REQUIRED), ['PRB-006 error']],
  ['as error -32042', rpcError(-32042, PAYMENT_REQUIRED), ['PRB-006 warning']],
  ['in data.x402', rpcError(-32042, { x402: PAYMENT_REQUIRED, note: 'SECRET' }), ['PRB-006 warning']],
  ['under another error code', rpcError(-32000, PAYMENT_REQUIRED, 400), ['PRB-006 warning']],
  ['as an HTTP 402 body', http(402, PAYMENT_REQUIRED), ['PRB-008 warning']],
  ['as a JSON-RPC error over HTTP 402', rpcError(402, PAYMENT_REQUIRED, 402), ['PRB-008 warning']],
  ['in the header', http(402, undefined, { 'payment-required': base64(PAYMENT_REQUIRED) }), ['PRB-008 warning']],
  [
    'in header and body',
    http(402, PAYMENT_REQUIRED, { 'payment-required': base64(PAYMENT_REQUIRED) }),
    ['PRB-008 warning'],
  ],
  [
    'in the header, with version 1 in the body',
    http(402, v1(), { 'payment-required': base64(PAYMENT_REQUIRED) }),
    ['PRB-008 warning'],
  ],
  [
    'in the header, with another price in the body',
    http(402, evm({ amount: '1' }), { 'payment-required': base64(PAYMENT_REQUIRED) }),
    ['PRB-008 warning', 'PRB-013 warning'],
  ],
  [
    'in the body, with an unreadable header',
    http(402, PAYMENT_REQUIRED, { 'payment-required': '%%' }),
    ['PRB-008 warning'],
  ],
  [
    'in base64 under paymentRequired',
    failure({ structuredContent: { paymentRequired: base64(PAYMENT_REQUIRED), note: 'SECRET' } }),
    ['PRB-009 warning'],
  ],
  [
    'under paymentRequired without isError',
    result({ structuredContent: { paymentRequired: base64(PAYMENT_REQUIRED) } }),
    ['PRB-009 warning'],
  ],
  ['under another key', failure({ structuredContent: { error: { x402: PAYMENT_REQUIRED } } }), ['PRB-009 warning']],
]

const OTHERS = [
  ['a result', result({ content: text('SECRET') }), 'free'],
  [
    'prose about x402',
    result({ content: text(`SECRET: x402 sends ${JSON.stringify(PAYMENT_REQUIRED)} from https://api.example.com`) }),
    'free',
  ],
  [
    'a catalogue of payment requests',
    result({ structuredContent: { items: [{ ...PAYMENT_REQUIRED, url: 'https://api.example.com' }] } }),
    'free',
  ],
  ['an example payment request', result({ structuredContent: { title: 'SECRET', example: PAYMENT_REQUIRED } }), 'free'],
  [
    'a page about x402',
    result({ structuredContent: { title: 'x402', query: 'x402', url: 'https://example.com/x402' } }),
    'free',
  ],
  [
    'an API that takes no x402',
    result({ structuredContent: { x402: false, endpoint: 'https://api.example.com' } }),
    'free',
  ],
  [
    'a payment request as output',
    result({ structuredContent: PAYMENT_REQUIRED, content: text(PAYMENT_REQUIRED) }),
    'refused',
  ],
  ['a tool error', failure({ content: text('SECRET x402 payment required') }), 'refused'],
  ['an error that lists accepted values', failure({ structuredContent: { accepts: ['json', 'csv'] } }), 'refused'],
  ['a request for input', result({ resultType: 'input_required', inputRequests: {} }), 'refused'],
  ['invalid params', rpcError(-32602, 'SECRET'), 'refused'],
  ['invalid params over HTTP 400', rpcError(-32602, undefined, 400), 'refused'],
  ['another payment protocol', rpcError(-32042, { httpStatus: 402, challenges: [{ method: 'tempo' }] }), 'mpp'],
  ['its failed verification', rpcError(-32043, { challenges: [] }), 'refused'],
  ['that protocol over HTTP 402', rpcError(-32042, { challenges: [] }, 402), 'refused'],
  ['URL elicitation', rpcError(-32042, { elicitations: [{ url: 'https://example.com/SECRET' }] }), 'refused'],
  ...[401, 403, 429].map((status) => [`HTTP ${status}`, http(status, undefined), 'refused']),
  ["a host's 402 page", http(402, undefined), 'refused'],
  ["a host's 402 JSON", http(402, { error: { code: 402, message: 'SECRET deployment disabled' } }), 'refused'],
  ['HTTP 502', http(502, undefined), 'exception'],
  ['HTTP 404', http(404, { error: 'SECRET' }), 'exception'],
  ['an internal error', rpcError(-32603), 'exception'],
  ['a body that is not JSON-RPC', http(200, ['SECRET']), 'exception'],
  [
    'a pointer in structuredContent',
    result({ structuredContent: { x402: { url: 'https://api.example.com/SECRET' } } }),
    'api-pointer',
  ],
  [
    'a pointer as text',
    result({ content: text({ protocol: 'x402', url: 'https://api.example.com/SECRET' }) }),
    'api-pointer',
  ],
  [
    'a pointer in an error',
    failure({ content: text({ message: 'Pay with x402.', endpoint: 'https://api.example.com' }) }),
    'api-pointer',
  ],
]

describe('how a payment request arrives', () => {
  it.each(CARRIERS)('finds one %s, and keeps nothing else', (_, reply, findings) => {
    const outcome = readToolReply(reply)
    expect(outcome.paymentRequired).toEqual(PAYMENT_REQUIRED)
    expect(JSON.stringify(outcome)).not.toContain('SECRET')
    expect(summaryOf(reply)).toEqual(findings)
  })

  it.each(OTHERS)('takes %s for no payment request', (_, reply, kind) => {
    const outcome = readToolReply(reply)
    expect(outcome.kind).toBe(kind)
    expect(JSON.stringify(outcome)).not.toContain('SECRET')
    expect(summaryOf(reply)).toEqual(
      { exception: ['PRB-004 info'], mpp: ['PRB-015 info'], 'api-pointer': ['PRB-010 info'] }[kind] ?? [],
    )
  })

  it.each([
    ['error 402 without data', rpcError(402), ['PRB-006 warning', 'PAY-001 error']],
    ['error 402 with text as data', rpcError(402, 'pay'), ['PRB-006 warning', 'PAY-002 error']],
    ['an unreadable header', http(402, {}, { 'payment-required': '%%' }), ['PRB-008 warning', 'PAY-002 error']],
    ['a version 1 body', http(402, v1()), ['PRB-008 warning', 'PAY-012 warning']],
    [
      'a payment request without a version',
      specified(paymentRequired({ x402Version: undefined })),
      ['PRB-007 info', 'PAY-010 error'],
    ],
    [
      'a price that could not be computed',
      failure({ _meta: { 'x402/error': { x402Version: 2, error: 'PRICE_COMPUTE_FAILED' } } }),
      ['PRB-011 warning', 'PAY-020 error', 'PAY-030 error'],
    ],
  ])('judges %s', (_, reply, findings) => {
    expect(summaryOf(reply)).toEqual(findings)
  })

  it('makes -32042 an error only where the revision forbids it', () => {
    expect(summaryOf(rpcError(-32042, PAYMENT_REQUIRED), { revision: '2026-07-28' })).toEqual(['PRB-006 error'])
    expect(summaryOf(rpcError(402, PAYMENT_REQUIRED), { revision: '2026-07-28' })).toEqual(['PRB-006 warning'])
  })

  it("warns when the payment request fails the tool's outputSchema, and only then", () => {
    const output = { type: 'object', required: ['books'] }
    const judged = (outputSchema, reply = specified(PAYMENT_REQUIRED)) => summaryOf(reply, { tool: { outputSchema } })
    expect(judged(output)).toEqual(['PRB-007 info', 'PRB-014 warning'])
    expect(judged({ type: 'object', additionalProperties: false })).toContain('PRB-014 warning')
    expect(judged({ type: 'object', properties: { books: { type: 'array' } } })).toEqual(['PRB-007 info'])
    expect(judged({ anyOf: [output, { required: ['x402Version'] }] })).toEqual(['PRB-007 info'])
    expect(judged({ $ref: '#' })).toEqual(['PRB-007 info'])
    expect(judged(output, failure({ content: text(PAYMENT_REQUIRED) }))).toEqual(['PRB-011 warning'])
  })

  it('has a case for every PRB rule', () => {
    const tested = new Set([
      'PRB-004',
      'PRB-010',
      'PRB-014',
      'PRB-015',
      ...CARRIERS.flatMap(([, , found]) => found.map((line) => line.slice(0, 7))),
    ])
    expect(X402_RULES.map(({ code }) => code).filter((code) => code.startsWith('PRB'))).toEqual([...tested].sort())
  })

  it('finds no payment request in arbitrary JSON', () => {
    const places = [
      (junk) => http(402, junk),
      (junk) => http(200, junk),
      result,
      specified,
      (junk) => rpcError(-32042, junk),
    ]
    fc.assert(
      fc.property(
        fc.constantFrom(...places),
        fc.jsonValue(),
        (place, junk) => readToolReply(place(junk)).kind !== 'payment-required',
      ),
      { seed: 402, numRuns: 500 },
    )
  })
})

describe('judgePayments', () => {
  it('numbers payment requests, not calls, and gathers their terms', () => {
    const second = paymentRequired({ accepts: [SOLANA, { ...EVM, payTo: '0x1' }] })
    const calls = [
      call('free', result({})),
      call('a', specified(PAYMENT_REQUIRED)),
      call('__proto__', specified(second)),
    ]
    const { findings, x402, categories } = judge(calls, '2025-11-25')
    expect(findings).toMatchObject([
      { code: 'PRB-007', location: 'probe(a)', message: '"a" asks for 0.01 USDC on Base over x402.' },
      { code: 'PRB-007', location: 'probe(__proto__)' },
      { code: 'PAY-082', location: 'restrictedCalls[1].accepts[1].payTo', tool: '__proto__' },
    ])
    expect(x402).toMatchObject({ version: 2, networks: [EVM.network, SOLANA.network], schemes: ['exact'] })
    expect(x402.restrictedCalls[0]).toEqual({ toolName: 'a', paymentRequired: PAYMENT_REQUIRED })
    expect(x402.paymentOptions.map(({ valid }) => valid)).toEqual([true, true, false])
    expect(Object.keys(x402.perTool)).toEqual(['a', '__proto__'])
    expect(Object.values(categories)).toEqual(Array(5).fill(true))
  })

  it('has nothing to say without a payment request', () => {
    const { x402, categories } = judge([call('free', result({}))], '2025-11-25')
    expect(x402).toEqual({
      version: null,
      restrictedCalls: [],
      paymentOptions: [],
      networks: [],
      schemes: [],
      perTool: {},
    })
    expect(Object.values(categories)).toEqual(Array(5).fill(false))
  })

  it('judges an unpayable payment request for the whole endpoint', () => {
    const { findings, categories } = judge([call('*', http(402, v1({ extra: {} })))], '2025-11-25')
    expect(findings[0]).toMatchObject({ location: 'probe(*)', message: expect.stringMatching(/^The endpoint /) })
    expect(findings.filter(({ tool }) => tool)).toEqual([])
    expect(categories).toMatchObject({ supportsX402: true, supportsEvm: true, hasValidPaymentRequirements: false })
  })

  it('bounds the findings of many floods', () => {
    const outcome = readToolReply(rpcError(402, paymentRequired({ accepts: Array(100_000).fill({}) })))
    const calls = Array.from({ length: 20 }, (_, index) => ({ toolName: `t${index}`, outcome }))
    const { findings } = judge(calls, '2025-11-25')
    expect(findings).toHaveLength(20 + MAX_PAYMENT_FINDINGS + 1)
    expect(findings.at(-1).code).toBe('PAY-003')
  })
})
