import { expect, test } from 'vitest'
import { MESSAGE_RULES } from '../../../lib/rules/message/rules.ts'
import { check, failure, JULY, JUNE, MODERN_META, NOVEMBER, request, response } from './support.ts'

const PING = request('ping')
const CLIENT = { capabilities: {}, clientInfo: { name: 'a', version: '1' } }

/** A code, the place where it is raised, and a message that has no other fault. */
const CASES: [string, string, ...Parameters<typeof check>][] = [
  ['message/invalid-json', '$', '{"jsonrpc":'],
  ['message/limit', '$', request('ping', { padding: 'x'.repeat(1_100_000) })],
  ['message/wrong-mode', '$', { name: 'find', inputSchema: { type: 'object' } }],
  ['message/wrong-mode', '$', PING, NOVEMBER, { mode: 'tool' }],
  ['message/duplicate-key', '$.id', '{"jsonrpc":"2.0","id":1,"id":2,"method":"ping"}'],
  ['message/not-an-object', '$', [PING]],
  ['message/jsonrpc', '$.jsonrpc', { ...PING, jsonrpc: '1.0' }],
  ['message/kind', '$', { jsonrpc: '2.0', id: 1 }],
  ['message/id', '$.id', { ...PING, id: 1.5 }],
  ['message/error-id-null', '$.id', { ...failure({ code: -32700, message: 'Parse error' }), id: null }],
  ['message/notification-id', '$.id', request('notifications/initialized')],
  ['message/unknown-member', '$.trace', { ...PING, trace: 'a' }],
  ['message/field-missing', '$.params.name', request('tools/call', {})],
  ['message/field-type', '$.params.name', request('tools/call', { name: 7 })],
  ['message/field-value', '$.params.level', request('logging/setLevel', { level: 'loud' })],
  ['message/field-format', '$.params.uri', request('resources/read', { uri: 'not a uri' })],
  ['message/field-spelling', '$.params.Cursor', request('tools/list', { Cursor: 'a' })],
  ['message/method-revision', '$.method', request('ping', { _meta: MODERN_META }), JULY],
  ['message/version-mismatch', '$.params.protocolVersion', request('initialize', { protocolVersion: JUNE, ...CLIENT })],
  ['message/result-type', '$.result.resultType', response({ resultType: 'partial' }), JULY, { method: 'tools/call' }],
  ['message/error-code', '$.error.code', failure({ code: -32002, message: 'Not found' }), JULY],
  ['message/not-checked', '$', PING, '2024-11-05'],
]

test.each(CASES)('%s is raised at %s', (code, location, ...input) => {
  expect(check(...input).findings).toMatchObject([{ code, location }])
})

test('message/too-many-findings ends a list that was cut', () => {
  const numbers = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`a${index}`, index]))
  const { findings } = check(request('prompts/get', { name: 'a', arguments: numbers }))
  expect(findings.length).toBeLessThan(300)
  expect(findings.at(-1)).toMatchObject({ code: 'message/too-many-findings', severity: 'info' })
})

test('every message rule has a case', () => {
  const tested = new Set([...CASES.map(([code]) => code), 'message/too-many-findings'])
  expect(new Set(MESSAGE_RULES.map(({ code }) => code))).toEqual(tested)
})
