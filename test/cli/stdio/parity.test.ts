import { describe, expect, it, vi } from 'vitest'
import { validate } from '../../../cli/node.ts'
import { SUITES } from '../../../lib/rules/compliance/suites.ts'
import { type FakeConfig, rpcError, rpcResult, tool } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'
import { faultsOf, nodeServer } from './support.ts'

vi.setConfig({ testTimeout: 60_000 })

const on = (method: string, bend: FakeConfig['bend']): Partial<FakeConfig> => ({
  bend: (seen, answer, response) => seen.method === method && answer.status !== 400 && bend(seen, answer, response),
})
const edit = (method: string, fields: object) =>
  on(method, (_, { body }) => body.result && void Object.assign(body.result, fields))
const editReply = (method: string, fields: object) => on(method, (_, { body }) => void Object.assign(body, fields))
const MODERN = { era: 'modern' } as const

/** Each fault, and one finding that it must give. */
const FAULTS: [fault: string, finding: string | undefined, config: Partial<FakeConfig>][] = [
  ['none', undefined, { resources: [], prompts: [] }],
  ['none, in both eras', undefined, { era: 'dual' }],
  ['none, in the modern era', undefined, MODERN],
  ['a refused handshake', 'error CON-204', on('initialize', (seen) => rpcError(seen, -32603))],
  ['no serverInfo', 'error compliance/initialize', edit('initialize', { serverInfo: undefined })],
  [
    'any version agreed to',
    'warning compliance/version_negotiation',
    {
      bend: ({ params }, { body }) =>
        params?.protocolVersion === '1999-01-01' && void Object.assign(body.result, { protocolVersion: '1999-01-01' }),
    },
  ],
  ['tools as an object', 'error compliance/tools/list', edit('tools/list', { tools: {} })],
  ['a tool without a schema', 'error compliance/tool_shape', { tools: [tool('a', { inputSchema: undefined })] }],
  [
    'resources as a string',
    'error compliance/result_shape',
    { resources: [], ...edit('resources/list', { resources: 'oops' }) },
  ],
  ['a null cursor', 'error compliance/pagination', edit('tools/list', { nextCursor: null })],
  [
    'prompts declared and not served',
    'error compliance/capabilities_answer',
    { prompts: [], ...on('prompts/list', (seen) => rpcError(seen, -32601)) },
  ],
  ['a ping with a body', 'error compliance/ping', edit('ping', { pong: true })],
  [
    'an unknown method that works',
    'error compliance/unknown_method',
    on('mcp-lookout/no-such-method', (seen) => rpcResult(seen, {})),
  ],
  [
    'an unknown tool that works',
    'error compliance/bogus_tool_call',
    on('tools/call', (seen) => rpcResult(seen, { content: [] })),
  ],
  ['no jsonrpc', 'error compliance/jsonrpc_envelope', editReply('tools/list', { jsonrpc: undefined })],
  [
    'an id as text',
    'error compliance/id_echo',
    on('tools/list', ({ id }, { body }) => void Object.assign(body, { id: String(id) })),
  ],
  [
    'another id',
    'error compliance/id_echo',
    on('ping', ({ id }, { body }) => typeof id === 'number' && void Object.assign(body, { id: 424_242 })),
  ],
  [
    'a tool result without content',
    'error',
    on('tools/call', (seen) => seen.params.name === 'find_book' && rpcResult(seen, { content: 'oops' })),
  ],
  [
    'a prompt without messages',
    'error',
    {
      prompts: [{ name: 'review' }],
      ...on('prompts/get', (seen) => seen.params.name === 'review' && rpcResult(seen, {})),
    },
  ],
  [
    "the hosts' capabilities refused",
    'error',
    on('initialize', (seen) => Object.keys(seen.params.capabilities).length > 0 && rpcError(seen, -32602)),
  ],
  [
    'no server/discover',
    'error compliance/discover',
    { ...MODERN, ...on('server/discover', (seen) => rpcError(seen, -32601, 'No.', 404)) },
  ],
  ['no resultType', 'error compliance/result_type', { ...MODERN, ...edit('tools/list', { resultType: undefined }) }],
  ['no cache hints', 'error compliance/cache_hints', { ...MODERN, ...edit('tools/list', { ttlMs: undefined }) }],
]

const HTTP_ONLY = SUITES.full
  .filter(({ transports }) => !transports.includes('stdio'))
  .map(({ id }) => `compliance/${id}`)

describe('a planted fault gives the same findings over HTTP and over stdio', () => {
  it.each(FAULTS)('%s', async (_fault, finding, config) => {
    const { url } = await fake(config)
    const options = { probe: 'read-only', timeout: 20_000 } as const
    const overHttp = await validate({ ...options, endpoint: url })
    const overStdio = await validate({ ...options, command: nodeServer('bridge.ts', url) })
    const shared = faultsOf(overHttp).filter((fault) => !HTTP_ONLY.includes(fault.split(' ')[1]))
    expect(faultsOf(overStdio)).toEqual(shared)
    expect([overStdio.state, overStdio.protocol.era]).toEqual([overHttp.state, overHttp.protocol.era])
    if (finding) expect(shared.join('\n')).toContain(finding)
    else expect(shared).toEqual([])
  })
})
