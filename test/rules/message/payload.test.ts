import { describe, expect, test } from 'vitest'
import { toLocation } from '../../../lib/base/json/path.ts'
import { REVISIONS } from '../../../lib/model/revisions.ts'
import { checkResult } from '../../../lib/rules/message/protocol/results.ts'
import {
  check,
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

const INITIALIZE = { protocolVersion: NOVEMBER, capabilities: {}, clientInfo: { name: 'client', version: '1' } }
const TASK = { taskId: 't', status: 'working', createdAt: 'now', lastUpdatedAt: 'now', ttl: null }

const form = (field: unknown) =>
  request('elicitation/create', { message: 'Pick', requestedSchema: { type: 'object', properties: { field } } })

describe('params', () => {
  test.each([
    [request('tools/call'), 'error $.params'],
    [request('tools/call', {}), 'error $.params.name'],
    [request('tools/call', { name: 'a', arguments: '{}' }), 'error $.params.arguments'],
    [request('tools/list', { cursor: null }), 'error $.params.cursor'],
    [request('ping', { _meta: { progressToken: {} } }), 'error $.params._meta.progressToken'],
    [request('initialize', { ...INITIALIZE, clientInfo: { name: 'a' } }), 'error $.params.clientInfo.version'],
    [request('prompts/get', { name: 'a', arguments: { count: 1 } }), 'error $.params.arguments.count'],
    [request('logging/setLevel', { level: 'warn' }), 'error $.params.level'],
    [request('resources/read', { uri: 'notes.txt' }), 'warning $.params.uri'],
    [
      request('elicitation/create', { message: 'Go', url: 'https://a.example', elicitationId: 'e' }),
      'error $.params.mode',
    ],
    [form({ type: 'object' }), 'error $.params.requestedSchema.properties.field.type'],
    [form({ type: 'string', enum: [1] }), 'warning $.params.requestedSchema.properties.field.enum[0]'],
    [notification('notifications/cancelled'), 'error $.params'],
    [notification('notifications/progress', { progressToken: 1, progress: '5' }), 'error $.params.progress'],
  ])('%j gives %s', (message, fault) => expect(faults(message)).toEqual([fault]))

  test('the fix for a missing field names what it holds, or its misspelling', () => {
    const fixOf = (message: unknown) => check(message).findings.map(({ fix }) => fix)
    expect(fixOf(request('tools/call'))).toEqual(['Add "params", as an object with "name".'])
    expect(fixOf(request('tasks/get', { task_id: 'a' }))).toEqual(['Rename "task_id" to "taskId".'])
  })

  test('a request of July 2026 carries its version and capabilities', () => {
    expect(faults(request('tools/list', { _meta: MODERN_META }), JULY)).toEqual([])
    expect(faults(request('tools/call', { name: 'a' }), JULY)).toEqual(['error $.params._meta'])
  })

  test('a message that names another version gets a warning', () => {
    expect(faults(request('initialize', INITIALIZE), NOVEMBER)).toEqual([])
    expect(faults(request('initialize', INITIALIZE), JUNE)).toEqual(['warning $.params.protocolVersion'])
    const _meta = { ...MODERN_META, 'io.modelcontextprotocol/protocolVersion': NOVEMBER }
    expect(faults(request('tools/list', { _meta }), JULY)).toEqual([
      'warning $.params._meta["io.modelcontextprotocol/protocolVersion"]',
    ])
  })
})

describe('methods', () => {
  test.each([
    ['initialize', JULY, NOVEMBER],
    ['server/discover', NOVEMBER, JULY],
    ['tasks/get', JUNE, NOVEMBER],
    ['roots/list', JULY, NOVEMBER],
  ] as const)('%s in %s is named as a method of %s', (method, revision, home) => {
    expect(check(request(method), revision).findings).toMatchObject([
      {
        code: 'message/method-revision',
        severity: 'warning',
        location: '$.method',
        message: expect.stringContaining(home),
      },
    ])
  })

  test('a method of the tasks extension passes in July 2026', () => {
    expect(check(request('tasks/get'), JULY)).toMatchObject({ verdict: 'pass', findings: [{ location: '$.method' }] })
  })

  test.each(['vendor/reload', 'constructor', '__proto__'])('%s gets a scope notice', (method) => {
    expect(check(request(method)).findings).toMatchObject([{ code: 'message/not-checked', severity: 'info' }])
  })

  test.each([
    ['tool/call', 'tools/call'],
    ['initialized', 'notifications/initialized'],
    ['logging/set_level', 'logging/setLevel'],
  ])('%s is taken for %s', (written, meant) => {
    expect(check(request(written)).findings[0]?.fix).toBe(`Did you mean "${meant}"?`)
  })
})

describe('results', () => {
  const inContent = (block: unknown) => faults(response({ content: [block] }), NOVEMBER, { method: 'tools/call' })
  const modern = (method: string, result: object) =>
    faults(response({ resultType: 'complete', ...result }), JULY, { method })

  test('are checked only when the method is given', () => {
    const message = response({ tools: [{ name: 5 }] })
    expect(check(message)).toMatchObject({ verdict: 'pass', findings: [{ severity: 'info', location: '$.result' }] })
    expect(check(message, NOVEMBER, { method: 'notifications/progress' }).verdict).toBe('pass')
    expect(faults(message, NOVEMBER, { method: 'tools/list' })).toContain('error $.result.tools[0].name')
  })

  test.each([
    [{ type: 'text', text: 1 }, 'error $.result.content[0].text'],
    [{ type: 'json', json: {} }, 'error $.result.content[0].type'],
    [{ type: 'constructor' }, 'error $.result.content[0].type'],
    [{ text: 'a' }, 'error $.result.content[0].type'],
    [{ type: 'image', data: 'aGk=', mime_type: 'image/png' }, 'error $.result.content[0].mimeType'],
    [{ type: 'image', data: 'data:image/png;base64,aGk=', mimeType: 'image/png' }, 'warning $.result.content[0].data'],
    [{ type: 'resource', resource: { uri: 'a:b', blob: 1 } }, 'error $.result.content[0].resource.blob'],
  ])('one mistake in the block %j gives one finding', (block, fault) => expect(inContent(block)).toEqual([fault]))

  test('a misspelled optional field gets a note', () => {
    const { findings } = check(response({ content: [], is_error: true }), NOVEMBER, { method: 'tools/call' })
    expect(findings).toMatchObject([
      { severity: 'info', location: '$.result.is_error', fix: 'Rename it to "isError".' },
    ])
  })

  test('a call may be answered with a task in November 2025 only', () => {
    expect(faults(response({ task: TASK }), NOVEMBER, { method: 'tools/call' })).toEqual([])
    expect(faults(response({ task: TASK }), JUNE, { method: 'tools/call' })).toEqual(['error $.result.content'])
  })

  test('July 2026 requires resultType and cache hints', () => {
    expect(faults(response({}), JULY)).toEqual(['error $.result.resultType'])
    expect(modern('tools/list', { tools: [], cacheScope: 'public' })).toEqual(['error $.result.ttlMs'])
    expect(modern('tools/list', { tools: [], ttlMs: 0, cacheScope: '' })).toEqual(['error $.result.cacheScope'])
    expect(modern('resources/read', { contents: [], ttlMs: 0 })).toEqual(['error $.result.cacheScope'])
    expect(modern('resources/read', { contents: [] })).toEqual([])
  })

  test('resultType picks the shape', () => {
    const asking = { resultType: 'input_required', requestState: 's' }
    expect(modern('tools/call', asking)).toEqual([])
    expect(modern('tools/call', {})).toEqual(['error $.result.content'])
    expect(modern('tools/list', asking)).toEqual(['error $.result.resultType'])
    expect(modern('tools/call', { resultType: 'input_required' })).toEqual(['warning $.result.resultType'])
    expect(modern('tools/call', { resultType: 'done', content: [] })).toEqual(['warning $.result.resultType'])
    expect(modern('tools/call', { resultType: 'task' })).toEqual([])
  })

  test('more than 100 completions are an error once the schema says so', () => {
    const completion = { values: Array(101).fill('a') }
    const method = 'completion/complete'
    expect(faults(response({ completion }), NOVEMBER, { method })).toEqual(['warning $.result.completion.values'])
    expect(modern(method, { completion })).toEqual(['error $.result.completion.values'])
  })

  test.each(REVISIONS)('a parsed list of %s has no size limit, and paths start at the result', (revision) => {
    const tools = Array.from({ length: 10_000 }, (_, index) => ({
      name: `t ${index}`,
      inputSchema: { type: 'object' },
    }))
    const result = { resultType: 'complete', ttlMs: 0, cacheScope: 'public', tools: [...tools, { name: 'last' }] }
    const places = checkResult('tools/list', result, revision).map(({ path }) => toLocation(path))
    expect(places).toEqual(['tools[10000].inputSchema'])
    expect(checkResult('vendor/list', null, revision)).toEqual([])
  })
})

describe('errors', () => {
  test.each([
    [JULY, { code: -32002 }, ['warning $.error.code']],
    [JULY, { code: -32050 }, ['warning $.error.code']],
    [JULY, { code: -32000 }, []],
    [JULY, { code: -32022, data: { requested: '1' } }, ['error $.error.data.supported']],
    [NOVEMBER, { code: -32002 }, []],
    [NOVEMBER, { code: -32042 }, ['warning $.error.data']],
    [NOVEMBER, { code: -32042, data: { x402Version: 2 } }, []],
  ] as const)('in %s, %j gives %j', (revision, error, expected) => {
    expect(faults(failure({ message: 'No', ...error }), revision)).toEqual(expected)
  })
})
