import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { measureJson } from '../../../lib/base/json/bounded.ts'
import { createHttpClient } from '../../../lib/client/http/client.ts'
import { validate } from '../../../lib/index.ts'
import { challengeParameter } from '../../../lib/model/challenge.ts'
import { resultOf } from '../../../lib/model/exchange.ts'

const SEEDED = { seed: 402, numRuns: 200 }
const endpoint = 'https://mcp.example.com/mcp'

describe('measureJson', () => {
  const count = (value) =>
    1 + (value && typeof value === 'object' ? Object.values(value).reduce((sum, item) => sum + count(item), 0) : 0)

  it('counts the values that a parser would build', () => {
    fc.assert(
      fc.property(
        fc.jsonValue({ stringUnit: fc.constantFrom('"', '\\', ',', '[', '}', 'a') }),
        fc.nat(2),
        (value, indent) => {
          expect(measureJson(JSON.stringify(value, null, indent))).toEqual({ values: count(value) })
        },
      ),
      SEEDED,
    )
  })

  it('allows the limits themselves', () => {
    expect(measureJson('[[0]]', { values: 3, nesting: 2 }).excess).toBeUndefined()
    expect(measureJson('[[0]]', { values: 2, nesting: 2 }).excess).toContain('2 JSON values')
    expect(measureJson('[[0]]', { values: 3, nesting: 1 }).excess).toContain('1 levels')
  })
})

describe('an SSE reply', () => {
  it('reads the same however its lines end and its bytes are split', async () => {
    const property = fc.asyncProperty(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.integer({ min: 1, max: 9 }),
      async (text, end, size) => {
        const lines = [
          ': hello',
          '',
          'id: 1',
          'data:',
          '',
          'event: message',
          'data: {"jsonrpc":"2.0","id":1,',
          `data: "result":${JSON.stringify({ text })}}`,
          '',
          '',
        ]
        const bytes = new TextEncoder().encode(lines.join(end))
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
          bytes.slice(index * size, (index + 1) * size),
        )
        const fetch = async () =>
          new Response(ReadableStream.from(chunks), { headers: { 'content-type': 'text/event-stream' } })
        const exchange = await createHttpClient({ endpoint, fetch }).send({
          method: 'POST',
          rpc: { method: 'ping', id: 1 },
        })
        expect(resultOf(exchange)).toEqual({ text })
        expect(exchange.stream.unterminated).toBeFalsy()
      },
    )
    await fc.assert(property, SEEDED)
  })
})

describe('a WWW-Authenticate header', () => {
  it('gives back a quoted parameter, whatever the others hold', () => {
    const text = fc.string({ unit: fc.constantFrom('"', '\\', ',', ' ', 'scope=', 'x') })
    fc.assert(
      fc.property(text, text, (other, value) => {
        expect(
          challengeParameter(`Bearer realm=${JSON.stringify(other)}, Scope=${JSON.stringify(value)}`, 'scope'),
        ).toBe(value)
      }),
      SEEDED,
    )
  })
})

describe('whatever a server answers', () => {
  const junk = fc.jsonValue({ maxDepth: 2 })
  const entry = fc.oneof(
    junk,
    fc.record(
      { name: fc.constantFrom('get_a', 'constructor', 5), inputSchema: junk, annotations: junk },
      { requiredKeys: [] },
    ),
  )
  const odd = (usual: unknown) => fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, junk)
  const result = fc.record({
    protocolVersion: odd('2025-11-25'),
    supportedVersions: fc.oneof(junk, fc.constant(['2026-07-28'])),
    capabilities: odd({ tools: {}, resources: {}, prompts: {} }),
    serverInfo: junk,
    tools: fc.array(entry, { maxLength: 3 }),
    resources: junk,
    nextCursor: odd(undefined),
    structuredContent: fc.record({ x402Version: odd(2), accepts: fc.array(junk) }),
    isError: junk,
  })
  const error = fc.record({
    code: fc.oneof(junk, fc.constantFrom(402, -32022, -32601)),
    message: fc.oneof(junk, fc.constant({ toString: 1 })),
    data: junk,
  })
  const body = fc.oneof(junk, fc.record({ jsonrpc: odd('2.0'), id: fc.constantFrom(0, { toString: 1 }), error }), {
    weight: 6,
    arbitrary: fc.record({ jsonrpc: odd('2.0'), id: junk, result }),
  })
  const answer = fc.record({
    body,
    sse: fc.boolean(),
    status: fc.oneof({ weight: 8, arbitrary: fc.constant(200) }, fc.constantFrom(400, 401, 402, 404, 500)),
  })

  it('the result is a report', async () => {
    const property = fc.asyncProperty(fc.array(answer, { minLength: 1, maxLength: 8 }), async (answers) => {
      let turn = 0
      const fetch = async () => {
        const { body: value, sse, status } = answers[turn++ % answers.length]
        const text = JSON.stringify(value)
        return new Response(sse ? `data: ${text}\n\n` : text, {
          status,
          headers: { 'content-type': sse ? 'text/event-stream' : 'application/json' },
        })
      }
      expect((await validate({ endpoint, fetch, targets: ['openai'] })).formatVersion).toBe(1)
    })
    await fc.assert(property, { ...SEEDED, numRuns: 300, endOnFailure: true })
  })
})
