import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { LINT_TYPES } from '../../../lib/engine/lint/types.ts'
import { InputError, lint, validate } from '../../../lib/index.ts'
import { fake } from '../../support/servers.ts'
import { CONFIG, MANIFEST, paymentRequired, pretty, textAt, tool } from './samples.ts'

const DOTTED = tool('books.find')
const reply = (result) => ({ jsonrpc: '2.0', id: 1, result })

function refusalOf(options) {
  try {
    lint(options)
  } catch (error) {
    if (error instanceof InputError) return error.findings[0]
    throw error
  }
  throw new Error('It was not refused.')
}

const codesOf = (options) => lint(options).findings.map(({ code }) => code)

describe('tools as people save them', () => {
  it.each([
    ['a result', pretty({ tools: [DOTTED] }), '/tools/0/name'],
    ['a bare array', pretty([DOTTED]), '/0/name'],
    ['one tool', pretty(DOTTED), '/name'],
    ['a reply', pretty(reply({ tools: [DOTTED] })), '/result/tools/0/name'],
    ['a report', pretty({ formatVersion: 1, entries: { tools: [DOTTED] } }), '/entries/tools/0/name'],
    ['a BOM on one line', `\uFEFF${JSON.stringify([DOTTED])}`, '/0/name'],
    ['CRLF', pretty([DOTTED]).replaceAll('\n', '\r\n'), '/0/name'],
    [
      'a capture',
      `HTTP/1.1 200 OK\r\n\r\nevent: message\ndata: ${JSON.stringify(reply({ tools: [DOTTED] }))}\n\n`,
      '/result/tools/0/name',
    ],
  ])('gives the same finding at the right place in %s', (_name, text, pointer) => {
    const { type, verdict, findings } = lint({ text, filename: 'a.json', targets: ['anthropic'] })
    expect([type, verdict]).toEqual(['tools', 'fail'])
    expect(findings).toMatchObject([{ code: 'provider/name-pattern', file: 'a.json', pointer, target: 'anthropic' }])
    expect(textAt(text, findings[0])).toMatch(/^"name": ?"books.find"/)
  })

  it('notes one page of a longer list, and refuses a report that read none of it', () => {
    expect(codesOf({ text: pretty({ tools: [tool()], nextCursor: 'b' }) })).toEqual(['meta/partial-list'])
    expect(codesOf({ text: pretty({ tools: [tool()], nextCursor: null }) })).toEqual([])
    const unread = { entries: { tools: [] }, coverage: { complete: { tools: false } } }
    expect(refusalOf({ text: pretty(unread) }).message).toContain('could not be read')
  })

  it('judges by the revision that is asked for, else by the one that the file shows', () => {
    const tools = [tool('list_books', { outputSchema: { type: 'array', items: {} } })]
    const report = (protocolVersion) => pretty({ entries: { protocolVersion, tools } })
    expect(lint({ text: pretty(tools) })).toMatchObject({ verdict: 'fail', protocolVersion: '2025-11-25' })
    expect(lint({ text: pretty(tools), protocolVersion: '2026-07-28' }).verdict).not.toBe('fail')
    expect(lint({ text: pretty({ resultType: 'complete', tools }) }).protocolVersion).toBe('2026-07-28')
    expect(lint({ text: report('2026-07-28'), protocolVersion: '2025-11-25' }).verdict).toBe('fail')
    expect(codesOf({ text: report('2026-07-28') })).not.toContain('meta/spec-version')
    expect(codesOf({ text: report('2031-01-01') })).toContain('meta/spec-version')
  })

  it('gives the tools against the targets', () => {
    const { fit, toolCount } = lint({ text: pretty([DOTTED, tool()]), targets: ['anthropic', 'gemini'] })
    expect(toolCount).toBe(2)
    expect(fit.rows).toEqual([
      { tool: 'books.find', verdicts: ['fail', 'pass'] },
      { tool: 'find_books', verdicts: ['pass', 'pass'] },
    ])
  })
})

describe('detection', () => {
  it.each([
    ['server-json', pretty(MANIFEST)],
    ['client-config', pretty(CONFIG)],
    ['client-config', '{ // mine\n "servers": { "a": { "command": "node" }, } }'],
    ['client-config', '[mcp_servers.books]\ncommand = "node"\n'],
    ['payment', pretty(paymentRequired())],
    ['message', '{"jsonrpc":"2.0","id":1,"method":"ping"}'],
    ['message', 'data: {"jsonrpc":"2.0","id":1,"result":{}}\n\n'],
    ['tools', pretty([tool('configure', { inputSchema: { type: 'object', properties: { mcpServers: {} } } })])],
  ])('finds a sound %s in %j', (type, text) => {
    const result = lint({ text })
    expect(result.type).toBe(type)
    expect(result.verdict).not.toBe('fail')
  })

  it('takes JSON with only a toolSet for a Higress config', () => {
    const toolSet = { name: 'library', serverTools: [{ serverName: 'books', tools: ['find'] }] }
    expect(lint({ text: pretty({ toolSet }) })).toMatchObject({ type: 'higress', verdict: 'pass' })
  })

  it('reads a Higress config, and lints its tools for the targets', () => {
    const text = [
      'server:',
      '  name: books',
      'tools:',
      '- name: books.find',
      '  description: Searches the library catalogue.',
      '  requestTemplate:',
      '    url: https://books.example.com/find',
      '    method: GET',
    ].join('\n')
    const { type, findings } = lint({ text, filename: 'books.yaml', targets: ['anthropic'] })
    expect(type).toBe('higress')
    expect(findings).toContainEqual(
      expect.objectContaining({ code: 'provider/name-pattern', line: 4, file: 'books.yaml' }),
    )
  })

  it('goes by the name when the shape does not tell', () => {
    expect(lint({ text: '{}', filename: 'a/.cursor/mcp.json' })).toMatchObject({
      type: 'client-config',
      host: 'cursor',
    })
    expect(lint({ text: '{"name":"books"}', filename: 'a/server.json' }).type).toBe('server-json')
    expect(lint({ text: pretty([tool()]), filename: 'server.json', host: 'zed' }).type).toBe('tools')
  })

  it.each([
    '{}',
    '42',
    '[1, 2]',
    '{"name":"books","version":"1.0.0","description":"A package."}',
    '[{"name":"Ada","age":36}]',
    '{"manifest_version":"0.3","tools":[{"name":"a"}]}',
    '{"openapi":"3.1.0","servers":[{"url":"/"}],"paths":{}}',
    '{"x402Version":2,"accepted":{},"payload":{}}',
    '{ // tsconfig\n "compilerOptions": {} }',
    '[package]\nname = "books"\n',
    '# A title\n\nSome prose.',
  ])('refuses %j, naming the known shapes', (text) => {
    const { code, message } = refusalOf({ text })
    expect(code).toBe('VAL-232')
    for (const type of LINT_TYPES) expect(message).toContain(type)
  })

  it('refuses an empty text, and one that is not of the named type', () => {
    expect(refusalOf({ text: ' \n' }).message).toContain('empty')
    expect(refusalOf({ text: pretty(CONFIG), type: 'tools' }).code).toBe('VAL-233')
    expect(codesOf({ text: '[{"name":"a","size":1}]', type: 'tools' })).toContain('tool/input-schema-required')
  })
})

describe('syntax errors', () => {
  it.each([
    ['tools', '{"tools": [\n  {"name": "a",}\n]}', 2, 15],
    ['tools', '[\n  // mine\n  {"name": "a"}\n]', 2, 3],
    ['server-json', '{"packages": [\n  {}\n  {}]}', 3, 3],
    ['payment', '\uFEFF{"x402Version" 2}', 1, 16],
  ])('in %s are one finding at their place', (type, text, line, column) => {
    expect(lint({ text })).toMatchObject({
      type,
      verdict: 'fail',
      findings: [{ code: 'meta/parse-error', line, column }],
    })
  })

  it('in a client config do not count the byte order mark as a column', () => {
    const text = '\uFEFF{"mcpServers": {"a": {"command": "node", "args": "x"}}}'
    const finding = lint({ text }).findings.find(({ code }) => code === 'client-config/args-array')
    expect(textAt(text, finding)).toMatch(/^"args"/)
  })
})

describe('a saved payment request', () => {
  const broken = paymentRequired('0.02')
  const encoded = btoa(JSON.stringify(broken))
  const [expected] = lint({ text: pretty(broken) }).findings

  it.each([
    [pretty(reply({ isError: true, structuredContent: broken })), '/result/structuredContent/accepts/0/amount'],
    [pretty({ isError: true, structuredContent: broken }), '/structuredContent/accepts/0/amount'],
    [
      pretty({ jsonrpc: '2.0', id: 1, error: { code: 402, message: 'Pay', data: broken } }),
      '/error/data/accepts/0/amount',
    ],
    [pretty(reply({ isError: true, content: [{ type: 'text', text: pretty(broken) }] })), '/result/content/0/text'],
    [`HTTP/1.1 402 Payment Required\r\nPAYMENT-REQUIRED: ${encoded}\r\n\r\n{}`, '/accepts/0/amount'],
    [`${encoded}\n`, '/accepts/0/amount'],
  ])('is judged in any wrapping (%#)', (text, pointer) => {
    const location = expect.stringMatching(/accepts\[0\]\.amount$/)
    const { type, findings } = lint({ text })
    expect(type).toBe('payment')
    expect(findings.filter(({ code }) => code.startsWith('PAY'))).toMatchObject([
      { code: expected.code, pointer, location },
    ])
  })

  const content = [{ type: 'text', text: pretty(paymentRequired()) }]
  const error = (code) => ({ code, message: 'Pay', data: paymentRequired() })
  const failure = (code) => ({ jsonrpc: '2.0', id: 1, error: error(code) })
  it.each([
    [[], reply({ isError: true, structuredContent: paymentRequired(), content })],
    [['warning PRB-011 /result/content/0/text'], reply({ isError: true, content })],
    [['warning PRB-011 /_meta/x402~1error'], { _meta: { 'x402/error': paymentRequired() }, content }],
    [['warning PRB-006 /error/code'], failure(402)],
    [['warning PRB-006 /code'], error(402)],
    [['warning PRB-006 /error/code'], failure(-32042)],
    [['error PRB-006 /error/code'], failure(-32042), '2026-07-28'],
    [['error PRB-006 /error/code'], failure(-32402)],
  ])('gives %j for the way that it arrived', (wanted, saved, protocolVersion = undefined) => {
    const { findings } = lint({ text: pretty(saved), protocolVersion })
    expect(findings.map(({ severity, code, pointer }) => `${severity} ${code} ${pointer}`)).toEqual(wanted)
  })
})

describe('a flood of findings', () => {
  const many = (value) => Array.from({ length: 110_000 }, () => value)

  it.each([
    ['tools', many({}).slice(0, 60_000)],
    ['server-json', { ...MANIFEST, packages: many(1) }],
    ['client-config', { mcpServers: { a: { command: 'node', args: many(1) } } }],
  ])('in %s stops at a limit, and says so', (type, value) => {
    const { findings } = lint({ text: JSON.stringify(value), type })
    expect(findings.filter(({ severity }) => severity === 'error')).toHaveLength(100_001)
    expect(findings.filter(({ code }) => code === 'VAL-216')).toMatchObject([
      { severity: 'error', message: expect.stringContaining('100,000 errors') },
    ])
  })

  it.each([
    ['warn', { command: 'node' }],
    ['fail', {}],
  ])('of warnings is cut, and the verdict is still %s', (verdict, last) => {
    const odd = Object.fromEntries(many(1).map((value, index) => [`k${index}`, value]))
    const result = lint({ text: JSON.stringify({ mcpServers: { a: { command: 'node', ...odd }, last } }) })
    expect(result.verdict).toBe(verdict)
    expect(result.findings.filter(({ severity }) => severity === 'warning')).toHaveLength(100_000)
    expect(result.findings.filter(({ code }) => code === 'VAL-216')).toMatchObject([{ severity: 'info' }])
  })
})

describe('options', () => {
  const given = { text: pretty([DOTTED]), targets: ['anthropic'] }

  it('lets `rules` change a severity or turn a rule off', () => {
    expect(lint({ ...given, rules: { 'provider/name-pattern': 'warn' } })).toMatchObject({
      verdict: 'warn',
      findings: [{ severity: 'warning' }],
    })
    expect(lint({ ...given, rules: { 'provider/name-pattern': 'off' } })).toMatchObject({
      verdict: 'pass',
      findings: [],
    })
  })

  it.each([
    undefined,
    {},
    { text: 7 },
    { ...given, type: 'yaml' },
    { ...given, host: 'emacs' },
    { ...given, targets: ['nobody'] },
    { ...given, targets: 'openai' },
    { ...given, protocolVersion: 'latest' },
    { ...given, rules: { 'tool/name-length': 'loud' } },
  ])('refuses bad arguments (%#)', (options) => {
    expect(refusalOf(options).code).toMatch(/^VAL-/)
  })

  it('refuses a text past a limit', () => {
    const tooMany = `{"tools":[${'0,'.repeat(100_000)}0]}`
    for (const text of ['['.repeat(200), `{"mcpServers":${'['.repeat(200)}`, ' '.repeat(2 ** 24 + 1), tooMany]) {
      expect(refusalOf({ text })).toMatchObject({ code: 'VAL-216', message: expect.stringContaining('limit') })
    }
  })

  it('are checked at once for a live server, whose findings have no line', async () => {
    const { url: endpoint, log } = await fake({ tools: [tool(), DOTTED] })
    await expect(validate({ endpoint, targets: ['nobody'] })).rejects.toThrow(InputError)
    expect(log).toEqual([])
    const rules = { 'provider/name-pattern': 'info' }
    const report = await validate({ endpoint, probe: 'none', targets: ['anthropic'], rules })
    const findings = report.findings.filter(({ tool }) => tool)
    expect(findings).toMatchObject([{ location: 'tools[1].name', severity: 'info', tool: 'books.find' }])
    expect(findings[0].line).toBeUndefined()
  })
})

it('gives a result or an InputError for any damage to any type of file', () => {
  const samples = [[tool()], MANIFEST, CONFIG, paymentRequired(), reply({})].map(pretty)
  const type = fc.constantFrom(undefined, ...LINT_TYPES)
  const property = fc.property(fc.constantFrom(...samples), fc.nat(), fc.json(), type, (sample, at, json, type) => {
    let seen = 0
    const text = sample.replace(/"[^"]*"(?!:)(?=,?\n)/g, (value) => (seen++ === at % 9 ? json : value))
    try {
      const { findings } = lint({ text: at % 5 ? text : text.slice(0, at % text.length), type, portable: true })
      for (const { line } of findings) expect(line).toBeGreaterThan(0)
    } catch (error) {
      if (!(error instanceof InputError)) throw error
    }
  })
  fc.assert(property, { seed: 4, numRuns: 400 })
})
