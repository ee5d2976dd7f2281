import { describe, expect, it } from 'vitest'
import { checkCompliance } from '../../../lib/engine/compliance.ts'
import { SUITES } from '../../../lib/rules/compliance/suites.ts'
import { type FakeConfig, html, plain, rpcError, rpcResult, tool } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'

type Bend = FakeConfig['bend']

const FULL_HOUSE = { resources: [{ uri: 'books://shelf', name: 'shelf' }], prompts: [{ name: 'review' }] }
const MODERN = { era: 'modern' } as const
const STATEFUL = { sessions: true }
const NO_SUCH_METHOD = 'mcp-lookout/no-such-method'

const on = (method: string, bend: Bend): Partial<FakeConfig> => ({
  bend: (seen, answer, response) =>
    seen.method === method && answer.body?.error?.message !== 'Bad version' && bend(seen, answer, response),
})
const edit = (method: string, change: (result) => unknown) =>
  on(method, (_, { body }) => body.result && void change(body.result))
const whenCode = (code: number, bend: Bend): Partial<FakeConfig> => ({
  bend: (seen, answer, response) => answer.body?.error?.code === code && bend(seen, answer, response),
})
const set = (fields: object) => (target: object) => void Object.assign(target, fields)
const modernList = (seen) => rpcResult(seen, { tools: [], resultType: 'complete', ttlMs: 0, cacheScope: 'public' })

const capabilitiesIn = ({ params }) =>
  params?.capabilities ?? params?._meta?.['io.modelcontextprotocol/clientCapabilities'] ?? {}
const refusing = (isRefused): Partial<FakeConfig> => ({
  bend: (seen) => isRefused(capabilitiesIn(seen)) && rpcError(seen, -32603, 'Unrecognized field', 500),
})
/** Streams `message` before the reply to tools/list. */
const streaming = (message: object) =>
  on('tools/list', (_, answer) => {
    const events = [{ jsonrpc: '2.0', ...message }, answer.body].map((data) => `data: ${JSON.stringify(data)}\n\n`)
    return answer.status === 200 && set({ sse: true, body: events.join('') })(answer)
  })
const serving = (isServed) => whenCode(-32020, (seen) => isServed(seen) && modernList(seen))
const withExtension = (id: string) =>
  edit('server/discover', ({ capabilities }) => set({ extensions: { [id]: {}, 'com.example/fine': {} } })(capabilities))

let shuffles = 0

const FAULTS: [probe: string, status: 'warn' | 'fail', fault: string, config: Partial<FakeConfig>][] = [
  ['initialize', 'fail', 'an error', on('initialize', (seen) => rpcError(seen, -32603))],
  ['initialize', 'fail', 'no capabilities', edit('initialize', set({ capabilities: undefined }))],
  ['initialize', 'fail', 'capabilities as []', edit('initialize', set({ capabilities: [] }))],
  ['initialize', 'fail', 'no serverInfo', edit('initialize', set({ serverInfo: undefined }))],
  ['initialize', 'fail', 'a made-up version', { revision: '1.0' }],
  ['initialize', 'fail', '406 to the right Accept header', { bend: () => plain(406) }],
  ['content_type', 'warn', 'text/plain', { bend: (_, { headers }) => set({ 'content-type': 'text/plain' })(headers) }],
  [
    'content_type',
    'fail',
    'SSE labelled as JSON',
    { sse: true, bend: (_, { headers }) => set({ 'content-type': 'application/json' })(headers) },
  ],
  [
    'content_type',
    'fail',
    'an unfinished event',
    on('ping', (_, answer) => set({ sse: true, body: `data: ${JSON.stringify(answer.body)}\n` })(answer)),
  ],
  ['tools/list', 'fail', 'an object for the array', edit('tools/list', set({ tools: {} }))],
  ['tools/list', 'fail', 'declared but not served', on('tools/list', (seen) => rpcError(seen, -32601))],
  ['tool_shape', 'fail', 'no inputSchema', { tools: [tool('a', { inputSchema: undefined }), null] }],
  ['unknown_method', 'fail', 'an HTML 500', on(NO_SUCH_METHOD, () => html(500))],
  ['unknown_method', 'fail', 'an empty 200', on(NO_SUCH_METHOD, () => plain(200))],
  ['unknown_method', 'fail', 'a result', on(NO_SUCH_METHOD, (seen) => rpcResult(seen, {}))],
  ['bogus_tool_call', 'fail', 'an HTML 500', on('tools/call', () => html(500))],
  ['bogus_tool_call', 'fail', 'a success', on('tools/call', (seen) => rpcResult(seen, { content: [] }))],
  [
    'bogus_tool_call',
    'warn',
    'an isError result',
    on('tools/call', (seen) => rpcResult(seen, { content: [], isError: true })),
  ],
  ['jsonrpc_envelope', 'fail', 'no jsonrpc', { bend: (_, { body }) => body && void delete body.jsonrpc }],
  [
    'jsonrpc_envelope',
    'fail',
    'error: null beside a result',
    { bend: (_, { body }) => body?.result && set({ error: null })(body) },
  ],
  [
    'jsonrpc_envelope',
    'fail',
    'a code that is a string',
    whenCode(-32601, (_, { body }) => set({ code: 'nope' })(body.error)),
  ],
  [
    'id_echo',
    'fail',
    'numbers as strings',
    { bend: (_, { body }) => body?.result && set({ id: String(body.id) })(body) },
  ],
  [
    'id_echo',
    'fail',
    'strings as 0, on a stream',
    { sse: true, bend: ({ id }, { body }) => typeof id === 'string' && set({ id: 0 })(body) },
  ],
  ['parse_error', 'warn', 'an HTML 500', whenCode(-32700, () => html(500))],
  ['invalid_request', 'warn', 'accepted', whenCode(-32600, () => plain(202))],
  ['unknown_method_code', 'warn', 'another code', on(NO_SUCH_METHOD, (seen) => rpcError(seen, -32603))],
  ['pagination', 'fail', 'nextCursor: null', edit('tools/list', set({ nextCursor: null }))],
  ['pagination', 'fail', 'the same cursor for ever', edit('tools/list', set({ nextCursor: 'at-0' }))],
  [
    'pagination',
    'fail',
    '"" for ever',
    on('tools/list', (seen, answer) => (seen.params?.cursor ? answer : rpcResult(seen, { tools: [], nextCursor: '' }))),
  ],
  [
    'pagination',
    'warn',
    '"" once',
    on('tools/list', (seen, answer) =>
      seen.params?.cursor === ''
        ? rpcResult(seen, { tools: [] })
        : answer.body.result && set({ nextCursor: '' })(answer.body.result),
    ),
  ],
  ['pagination', 'fail', 'a cursor that it then refuses', edit('tools/list', set({ nextCursor: 'broken' }))],
  [
    'invalid_cursor',
    'warn',
    'ignored',
    { pageSize: 1, ...on('tools/list', (seen, { body }) => body.error && rpcResult(seen, { tools: [] })) },
  ],
  [
    'capabilities_answer',
    'fail',
    'resources declared but not served',
    on('resources/list', (seen) => rpcError(seen, -32601)),
  ],
  ['result_shape', 'fail', 'a resource with no name', { resources: [{ uri: 'books://shelf' }] }],
  [
    'sdk_accepts',
    'fail',
    'a property schema of true',
    { tools: [tool('a', { inputSchema: { type: 'object', properties: { a: true } } })] },
  ],
  ['sdk_accepts', 'fail', 'an outputSchema with no type', { tools: [tool('a', { outputSchema: {} })] }],
  [
    'sdk_accepts',
    'fail',
    'a stray key beside the result',
    on('tools/list', (_, { body }) => body.result && set({ ok: true })(body)),
  ],
  [
    'stream_closes',
    'warn',
    'open after an unknown method',
    { sse: true, ...on(NO_SUCH_METHOD, (_, answer) => set({ leaveOpen: true })(answer)) },
  ],
  ['origin', 'warn', 'no check', { bend: (seen) => seen.headers.origin && rpcResult(seen, {}) }],
  [
    'cors',
    'warn',
    'the session header not exposed',
    {
      ...STATEFUL,
      bend: ({ headers }, answer) => headers.origin && set({ 'access-control-allow-origin': '*' })(answer.headers),
    },
  ],
  ['unknown_resource', 'warn', 'empty contents', on('resources/read', (seen) => rpcResult(seen, { contents: [] }))],
  ['unknown_prompt', 'warn', 'an internal error', on('prompts/get', (seen) => rpcError(seen, -32603))],
  [
    'notification_202',
    'fail',
    '200 with null',
    on('notifications/initialized', () => plain(200, 'null', { 'content-type': 'application/json' })),
  ],
  ['notification_202', 'fail', 'an empty 200', on('notifications/initialized', () => plain(200))],
  ['notification_202', 'warn', '204', on('notifications/initialized', () => plain(204))],
  ['ping', 'fail', 'unknown', on('ping', (seen) => rpcError(seen, -32601))],
  ['ping', 'fail', 'a result that is not empty', edit('ping', set({ pong: true }))],
  [
    'version_negotiation',
    'warn',
    'an echo',
    on(
      'initialize',
      ({ params }, { body }) => body.result && set({ protocolVersion: params.protocolVersion })(body.result),
    ),
  ],
  [
    'version_negotiation',
    'fail',
    'the current version refused',
    {
      revision: '2025-06-18',
      ...on(
        'initialize',
        (seen) =>
          seen.params.protocolVersion !== '2025-06-18' && rpcError(seen, -32602, 'Unsupported protocol version'),
      ),
    },
  ],
  [
    'version_header',
    'warn',
    'ignored',
    { bend: (seen) => seen.headers['mcp-protocol-version'] === '1999-01-01' && rpcResult(seen, { tools: [] }) },
  ],
  [
    'session_id',
    'fail',
    'a space in it',
    {
      ...STATEFUL,
      ...on(
        'initialize',
        (_, { headers }) =>
          headers['mcp-session-id'] && set({ 'mcp-session-id': `a ${headers['mcp-session-id']}` })(headers),
      ),
    },
  ],
  [
    'session_required',
    'warn',
    'served without one',
    { ...STATEFUL, ...on('tools/list', (seen) => !seen.headers['mcp-session-id'] && rpcResult(seen, { tools: [] })) },
  ],
  [
    'session_ended',
    'fail',
    '400 after DELETE',
    { ...STATEFUL, ...whenCode(-32001, (_, answer) => set({ status: 400 })(answer)) },
  ],
  [
    'session_ended',
    'fail',
    '403 after DELETE',
    { ...STATEFUL, ...whenCode(-32001, (_, answer) => set({ status: 403 })(answer)) },
  ],
  [
    'session_ended',
    'warn',
    '400 for an invented id',
    {
      ...STATEFUL,
      bend: ({ verb }, answer) =>
        verb === 'DELETE' ? plain(405) : answer.status === 404 && set({ status: 400 })(answer),
    },
  ],
  ['get_stream', 'warn', '400', { bend: ({ verb }) => verb === 'GET' && plain(400) }],
  [
    'discover',
    'fail',
    'no supportedVersions',
    { ...MODERN, ...edit('server/discover', set({ supportedVersions: undefined })) },
  ],
  [
    'discover',
    'fail',
    'not served',
    { ...MODERN, ...on('server/discover', (seen, { status }) => status === 200 && rpcError(seen, -32601, 'No', 404)) },
  ],
  [
    'result_type',
    'fail',
    'missing',
    { ...MODERN, bend: (_, { body }) => body?.result && set({ resultType: undefined })(body.result) },
  ],
  ['cache_hints', 'fail', 'no ttlMs', { ...MODERN, ...edit('tools/list', set({ ttlMs: undefined })) }],
  ['cache_hints', 'fail', 'an empty cacheScope', { ...MODERN, ...edit('tools/list', set({ cacheScope: '' })) }],
  ['server_info', 'warn', 'missing', { ...MODERN, ...edit('server/discover', set({ _meta: undefined })) }],
  [
    'tool_order',
    'warn',
    'shuffled',
    {
      ...MODERN,
      ...on(
        'tools/list',
        ({ headers }, { body }) =>
          body.result && !headers['mcp-session-id'] && shuffles++ % 2 && void body.result.tools.reverse(),
      ),
    },
  ],
  [
    'unsupported_version',
    'warn',
    'served',
    { ...MODERN, ...whenCode(-32022, (seen) => seen.method !== 'initialize' && modernList(seen)) },
  ],
  ['header_mismatch', 'warn', 'served', { ...MODERN, ...whenCode(-32020, modernList) }],
  [
    'header_mismatch',
    'warn',
    'a wrong Mcp-Method',
    { ...MODERN, ...serving(({ headers }) => headers['mcp-method'] === 'prompts/list') },
  ],
  ['header_mismatch', 'warn', 'no Mcp-Method', { ...MODERN, ...serving(({ headers }) => !headers['mcp-method']) }],
  ['header_mismatch', 'warn', 'a wrong Mcp-Name', { ...MODERN, ...serving(({ headers }) => headers['mcp-name']) }],
  [
    'header_mismatch',
    'warn',
    'a wrong Mcp-Name, with no tools',
    { ...MODERN, tools: undefined, ...serving(({ headers }) => headers['mcp-name']) },
  ],
  [
    'header_mismatch',
    'warn',
    'no version header',
    { ...MODERN, ...serving(({ headers }) => !headers['mcp-protocol-version']) },
  ],
  [
    'header_mismatch',
    'warn',
    'a version header that differs',
    { ...MODERN, ...serving(({ text }) => text.includes('2099')) },
  ],
  ['host_handshake', 'fail', 'elicitation.form refused', refusing(({ elicitation }) => elicitation?.form)],
  [
    'host_handshake',
    'fail',
    'an unknown capability refused',
    refusing((capabilities) => capabilities.mcpLookoutUnknown),
  ],
  [
    'host_handshake',
    'fail',
    'extensions refused in the modern era',
    { ...MODERN, ...refusing(({ extensions }) => extensions) },
  ],
  ['no_server_requests', 'fail', 'a ping', { ...MODERN, ...streaming({ id: 'ask', method: 'ping' }) }],
  [
    'unasked_log',
    'warn',
    'a log message',
    { ...MODERN, ...streaming({ method: 'notifications/message', params: { level: 'info', data: 'Hello' } }) },
  ],
  [
    'reserved_error_codes',
    'warn',
    '-32050',
    { ...MODERN, ...on('tools/call', (seen, { status }) => status === 200 && rpcError(seen, -32050)) },
  ],
  [
    'cache_scope_pages',
    'warn',
    'a private last page',
    {
      ...MODERN,
      pageSize: 1,
      ...edit('tools/list', (result) => !result.nextCursor && set({ cacheScope: 'private' })(result)),
    },
  ],
  ['extension_ids', 'warn', 'no prefix', { ...MODERN, ...withExtension('tasks') }],
  ['extension_ids', 'warn', 'a URL', { ...MODERN, ...withExtension('https://example.com/ext') }],
  [
    'missing_meta',
    'warn',
    'served',
    { ...MODERN, bend: (seen, { body }) => body?.error?.message === 'Missing _meta' && modernList(seen) },
  ],
  [
    'unknown_method_404',
    'warn',
    '200',
    { ...MODERN, ...on(NO_SUCH_METHOD, (_, answer) => set({ status: 200 })(answer)) },
  ],
  ['retired_error_codes', 'warn', '-32002', { ...MODERN, ...on('resources/read', (seen) => rpcError(seen, -32002)) }],
  [
    'no_sessions',
    'warn',
    'an id is minted',
    { ...MODERN, ...on('server/discover', (_, { headers }) => set({ 'mcp-session-id': 'abc' })(headers)) },
  ],
  [
    'legacy_hint',
    'warn',
    'no versions named',
    { ...MODERN, ...on('initialize', (seen) => rpcError(seen, -32601, 'Method not found', 404)) },
  ],
  [
    'listen_ack',
    'fail',
    'a notification first',
    {
      ...MODERN,
      ...on('subscriptions/listen', (_, { body }) => set({ method: 'notifications/tools/list_changed' })(body)),
    },
  ],
]

const REDIRECTS: [status: number, expected: string][] = [
  [307, 'warn'],
  [308, 'warn'],
  [301, 'fail'],
]

describe('a server with one fault', () => {
  it.each(FAULTS)('%s gives %s for %s, and nothing else is blamed', async (id, status, _fault, config) => {
    const server = await fake({ ...FULL_HOUSE, ...config })
    const { results } = await checkCompliance({ endpoint: server.url, suite: 'full' })
    const blamed = results.filter(
      (result) => result.status !== 'pass' && (result.excuse !== 'unverified' || result.id === id),
    )
    expect(blamed.map((result) => [result.id, result.status, result.excuse === 'unverified'])).toEqual([
      [id, status, false],
    ])
    expect(server.calls()).toEqual([])
  })

  it.each(REDIRECTS)('redirect gives the right status for a %i, and names the final URL', async (status, expected) => {
    const server = await fake({ bend: ({ path }) => path === '/old' && plain(status, undefined, { location: '/mcp' }) })
    const { results, summary } = await checkCompliance({ endpoint: `${server.origin}/old`, suite: 'full' })
    expect(results.find(({ id }) => id === 'redirect')).toMatchObject({
      status: expected,
      message: expect.stringContaining(server.url),
      response: { status },
    })
    expect(summary.pass).toBe(summary.total - 1)
  })

  it('is there for every probe', () => {
    expect(new Set([...FAULTS.map(([id]) => id), 'redirect'])).toEqual(new Set(SUITES.full.map(({ id }) => id)))
  })
})
