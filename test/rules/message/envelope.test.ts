import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js'
import { describe, expect, test } from 'vitest'
import { REVISIONS } from '../../../lib/model/revisions.ts'
import { checkEnvelope } from '../../../lib/rules/message/envelope.ts'
import {
  check,
  EXACT_REVISIONS,
  failure,
  faults,
  JULY,
  JUNE,
  MODERN_META,
  NOVEMBER,
  notification,
  request,
  response,
} from './support.ts'

const ERROR = { code: -32700, message: 'Parse error' }

describe('the envelope', () => {
  test.each([
    ['no jsonrpc', { id: 1, method: 'x' }, '$.jsonrpc'],
    ['a numeric jsonrpc', { ...request('x'), jsonrpc: 2 }, '$.jsonrpc'],
    ['a null id', { ...request('x'), id: null }, '$.id'],
    ['a boolean id', { ...request('x'), id: true }, '$.id'],
    ['a fractional id', { ...request('x'), id: 1.5 }, '$.id'],
    ['a request with no id', notification('tools/list', { _meta: MODERN_META }), '$.id'],
    ['a notification with an id', request('notifications/tools/list_changed'), '$.id'],
    ['a notification with a null id', { ...request('notifications/tools/list_changed'), id: null }, '$.id'],
    ['a numeric method', { ...request('x'), method: 1 }, '$.method'],
    ['params with no method', { jsonrpc: '2.0', id: 1, params: {} }, '$.method'],
    ['positional params', request('tools/call', ['weather']), '$.params'],
    ['null params', request('tools/call', null), '$.params'],
    ['nothing but an id', { jsonrpc: '2.0', id: 1 }, '$'],
    ['a misspelled result', { jsonrpc: '2.0', id: 1, results: {} }, '$'],
    ['a result and an error', { ...response({ resultType: 'complete' }), error: ERROR }, '$.error'],
    ['a null result beside an error', { ...failure(ERROR), result: null }, '$.result'],
    ['a method and a result', { ...request('x'), result: {} }, '$.result'],
    ['a null result', response(null), '$.result'],
    ['a result with no id', { jsonrpc: '2.0', result: { resultType: 'complete' } }, '$.id'],
    ['an error that is text', failure('broken'), '$.error'],
    ['an error code that is text', failure({ ...ERROR, code: '-32700' }), '$.error.code'],
    ['an error with no message', failure({ code: 1 }), '$.error.message'],
    ['an error with a null id', { ...failure(ERROR), id: null }, '$.id'],
    ['a batch', [request('x'), request('y')], '$'],
    ['a string', '"ping"', '$'],
  ])('%s is one error', (_name, message, location) => {
    for (const revision of EXACT_REVISIONS) expect(faults(message, revision)).toEqual([`error ${location}`])
  })

  test('an error response may omit its id from November 2025 on', () => {
    const message = { jsonrpc: '2.0', error: ERROR }
    expect(faults(message, JUNE)).toEqual(['error $.id'])
    expect(faults(message, NOVEMBER)).toEqual([])
    expect(faults(message, JULY)).toEqual([])
  })

  test('an unknown member is a warning, since the official SDK rejects it', () => {
    const message = { ...request('ping'), sessionId: 'a' }
    expect(JSONRPCMessageSchema.safeParse(message).success).toBe(false)
    expect(faults(message)).toEqual(['warning $.sessionId'])
  })

  test.each(REVISIONS)('a parsed message of %s is judged by its envelope alone', (revision) => {
    const codes = (message: unknown) => checkEnvelope(message, revision).map(({ rule }) => rule.code)
    expect(codes(response({}))).toEqual([])
    expect(codes(request('tools/call', { name: 1 }))).toEqual([])
    expect(codes({ ...failure(ERROR), id: null })).toEqual(['message/error-id-null'])
  })
})

describe('a numeric id', () => {
  const ping = (id: string) => `{"jsonrpc":"2.0","id":${id},"method":"ping"}`

  test.each(['0', '-0', '-1', '1.0', '1e2', '1.5E+1', '100e-2', '0e999', '9007199254740991', '-9007199254740991'])(
    '%s is a safe integer',
    (id) => expect(faults(ping(id))).toEqual([]),
  )

  test.each([
    '9007199254740992',
    '9007199254740993',
    '-9007199254740993',
    '1.00000000000000000001',
    '9007199254740990.6',
    '15e-1',
    '1e-400',
    '1e400',
  ])('%s is refused, and quoted as it was written', (id) => {
    expect(check(ping(id)).findings).toMatchObject([
      { severity: 'error', location: '$.id', message: expect.stringContaining(` ${id},`) },
    ])
  })

  test('is not rounded where a cancellation names it', () => {
    const text = '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2.0000000000000000001}}'
    expect(faults(text)).toEqual(['error $.params.requestId'])
  })
})
