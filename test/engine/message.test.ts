import { createContext, runInContext } from 'node:vm'
import { build } from 'esbuild'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { type CheckMessageOptions, checkMessage } from '../../lib/engine/message.ts'
import { InputError, verdictOf } from '../../lib/model/finding.ts'
import { REVISIONS } from '../../lib/model/revisions.ts'
import { METHODS } from '../../lib/rules/message/protocol/methods.ts'
import { check, faults, JULY, JUNE, MODERN_META, NOVEMBER, request, response } from '../rules/message/support.ts'
import { ROOT } from '../support/needs.ts'

const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"weather","arguments":{"city":"Paris"}}}'
const NULL_ID = '{"jsonrpc":"2.0","id":null,"method":"ping"}'

describe('checkMessage', () => {
  test.each([JUNE, NOVEMBER] as const)('in %s a call is clean, and a null id is one error', (revision) => {
    expect(check(CALL, revision)).toEqual({ verdict: 'pass', findings: [] })
    expect(check(NULL_ID, revision)).toMatchObject({
      verdict: 'fail',
      findings: [{ severity: 'error', location: '$.id' }],
    })
  })

  test('a finding has a path, a pointer, a position and a fix, also after a BOM and CRLF', () => {
    const text = '\uFEFF{"jsonrpc": "2.0", "id": 1,\r\n "method": "tools/call",\r\n "params": {"name": 7}}'
    expect(check(text).findings).toMatchObject([
      { location: '$.params.name', pointer: '/params/name', line: 3, column: 21, fix: 'Make it a string.' },
    ])
  })

  test.each(['', '{"jsonrpc":', '{"a":1,}', '// note\n{}', `${CALL}\n${CALL}`])('%j is not JSON', (text) => {
    expect(check(text)).toMatchObject({ verdict: 'fail', findings: [{ code: 'message/invalid-json', location: '$' }] })
  })

  test('a duplicate key is reported where it is repeated, however it is escaped', () => {
    expect(check('{"jsonrpc":"2.0","id":1,\n"\\u0069d":2,"method":"ping"}').findings).toMatchObject([
      { code: 'message/duplicate-key', location: '$.id', line: 2, column: 1 },
    ])
  })

  test('a revision before June 2025 is judged with a notice', () => {
    expect(check(CALL, '2024-11-05')).toMatchObject({ verdict: 'pass', findings: [{ code: 'message/not-checked' }] })
  })

  test('control characters in a key or a value are spelled out', () => {
    const { findings } = check(request('prompts/get', { name: 'a', arguments: { '\u009b\u202e': 1 }, _meta: '\u202e' }))
    expect(findings).toHaveLength(2)
    for (const { message } of findings) expect(message).toMatch(/^[ -~]+$/)
  })

  test.each([
    [undefined],
    [{ text: CALL }],
    [{ text: CALL, protocolVersion: '2025' }],
    [{ text: {}, protocolVersion: JUNE }],
    [{ text: CALL, protocolVersion: JUNE, mode: 'batch' }],
  ])('the arguments %j throw', (options) => {
    expect(() => checkMessage(options as CheckMessageOptions)).toThrow(InputError)
  })

  test('its browser bundle runs without Node, the network or generated code', async () => {
    const { outputFiles } = await build({
      entryPoints: [`${ROOT}/lib/engine/message.ts`],
      bundle: true,
      platform: 'browser',
      globalName: 'lookout',
      write: false,
    })
    const page = createContext({ TextEncoder, URL, atob, text: NULL_ID }, { codeGeneration: { strings: false } })
    const script = `${outputFiles[0]?.text}; JSON.stringify(lookout.checkMessage({ text, protocolVersion: '${JUNE}' }))`
    expect(JSON.parse(runInContext(script, page))).toEqual(check(NULL_ID, JUNE))
  })
})

describe('limits', () => {
  const withData = (data: string) => `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"data":${data}}}`
  const ofBytes = (bytes: number) => withData(`"${'a'.repeat(bytes - withData('""').length)}"`)
  const ofValues = (values: number) => withData(JSON.stringify(Array(values - 6).fill(0)))
  const ofLevels = (levels: number) => withData('['.repeat(levels - 2) + ']'.repeat(levels - 2))

  test.each([
    ['1 MB', ofBytes, 1_000_000],
    ['10,000 JSON values', ofValues, 10_000],
    ['64 levels', ofLevels, 64],
  ])('%s are checked, and one more is refused', (name, make, limit) => {
    expect(check(make(limit)).findings).toEqual([])
    expect(check(make(limit + 1)).findings).toMatchObject([
      { code: 'message/limit', severity: 'error', message: expect.stringContaining(name) },
    ])
  })

  test('size is counted in bytes', () => expect(faults(withData(`"${'é'.repeat(500_000)}"`))).toEqual(['error $']))

  test('256 findings are given, errors first, and the last says how many are left out', () => {
    const resources = [...Array(300).fill({ name: 'a', uri: 'no scheme' }), 5]
    const { verdict, findings } = check(response({ resources }), NOVEMBER, { method: 'resources/list' })
    expect([verdict, findings.length, findings[0]?.location]).toEqual(['fail', 256, '$.result.resources[300]'])
    expect(findings.at(-1)?.message).toMatch(/^46 more findings/)
  })

  test('a huge key above many faults does not multiply the answer', () => {
    const inputResponses = { ['k'.repeat(900_000)]: { roots: Array(9000).fill(1) } }
    const answer = check(request('tools/call', { _meta: MODERN_META, name: 'a', inputResponses }), JULY)
    expect(answer.findings).toHaveLength(256)
    expect(JSON.stringify(answer).length).toBeLessThan(500_000)
  })
})

describe('fuzzing', () => {
  const codes = new Set(ALL_RULES.map(({ code }) => code))
  const words = fc.constantFrom(
    ...'_meta name type text content tools inputSchema properties items $ref required enum task resultType'.split(' '),
    ...'input_required inputRequests messages object string array # __proto__ constructor toString'.split(' '),
  )
  const value = fc.anything({ key: words, values: [words, fc.jsonValue({ maxDepth: 1 })], maxDepth: 5, maxKeys: 4 })
  const method = fc.constantFrom(...METHODS.keys())
  const json = fc
    .oneof(
      value,
      value.map(response),
      fc.tuple(method, value).map((call) => request(...call)),
      value.map((inputSchema) => ({ name: 'a', inputSchema })),
    )
    .map((message) => JSON.stringify(message))
  const damaged = fc
    .tuple(json, fc.nat(80), fc.string({ unit: 'binary', maxLength: 3 }))
    .map(([text, at, noise]) => text.slice(0, at) + noise + text.slice(at + 1))

  test('any text gives a verdict and well-formed findings', () => {
    const options = fc.record({
      text: fc.oneof(json, json, damaged),
      protocolVersion: fc.constantFrom(...REVISIONS),
      mode: fc.constantFrom('message', 'message', 'tool'),
      method,
    })
    const property = fc.property(options, (given) => {
      const { verdict, findings } = checkMessage(given)
      expect(verdict).toBe(verdictOf(findings))
      for (const { code, location, line = 0, column = 0, fix } of findings) {
        expect([codes.has(code), location[0], line > 0, column > 0, !!fix]).toEqual([true, '$', true, true, true])
      }
    })
    fc.assert(property, { seed: 7, numRuns: 3000 })
  }, 60_000)
})
