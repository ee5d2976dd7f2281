import { describe, expect, it } from 'vitest'
import { stringify } from 'yaml'
import { lintFile } from '../../../lib/engine/lint/file.ts'
import { setUpLint } from '../../../lib/engine/lint/options.ts'
import { readSource } from '../../../lib/engine/lint/source.ts'
import { lint } from '../../../lib/index.ts'
import { alarmsOf, MANIFEST, paymentRequired, pretty, textAt, tool } from './samples.ts'

const reply = (result, more) => ({ jsonrpc: '2.0', id: 1, result, ...more })
const linted = (value, options) => lint({ text: typeof value === 'string' ? value : pretty(value), ...options })
const alarms = (value, options) => alarmsOf(linted(value, options))

describe('a reply that holds tools', () => {
  it.each([undefined, 'tools', 'message'])('is checked as a message too, given the type %s', (type) => {
    const broken = reply({ tools: [], nextCursor: null }, { id: null })
    expect(linted(broken, { type }).type).toBe(type ?? 'tools')
    expect(alarms(broken, { type })).toEqual(['error message/id /id', 'error message/field-type /result/nextCursor'])
    expect(linted(reply({ tools: [tool()] }), { type }).findings).toEqual([])
  })

  it('gives one finding for a field that both checks fault', () => {
    expect(alarms(reply({ tools: [tool('a', { title: 7 })] }))).toEqual(['error tool/field-type /result/tools/0/title'])
  })

  it('is held to the method that was chosen', () => {
    const listed = reply({ tools: [tool()] })
    expect(alarms(listed, { method: 'tools/call' })).toEqual(['error message/field-missing /result/content'])
    expect(alarms(listed, { method: 'tools/list' })).toEqual([])
    expect(alarms(reply({}), { method: 'prompts/list' })).toEqual(['error message/field-missing /result/prompts'])
    expect(alarms(reply({ tools: null }))).toEqual(['error message/field-type /result/tools'])
  })

  it('has its tools held to the targets when it is linted as a message', () => {
    const { type, fit } = linted(reply({ tools: [tool('a.b')] }), { type: 'message', targets: ['openai', 'gemini'] })
    expect([type, fit.rows]).toEqual(['message', [{ tool: 'a.b', verdicts: ['fail', 'pass'] }]])
  })

  it('may be larger than a message that is checked alone', () => {
    const tools = Array.from({ length: 2000 }, (_, at) => tool(`find_${at}`, { description: 'Finds. '.repeat(80) }))
    expect(alarms(reply({ tools }, { jsonrpc: '1.0' }))).toEqual(['error message/jsonrpc /jsonrpc'])
  })
})

describe('a reply that holds a payment request', () => {
  const content = [{ type: 'text', text: pretty(paymentRequired()) }]
  const result = { isError: true, structuredContent: paymentRequired(), content }

  it('is checked as a message too', () => {
    expect(linted(reply(result, { id: null })).type).toBe('payment')
    expect(alarms(reply(result, { id: null }))).toEqual(['error message/id /id'])
    expect(alarms(reply(result))).toEqual([])
    expect(alarms(result)).toEqual([])
  })

  it('is read from the header in the output of curl -v', () => {
    const output = (line) =>
      `* Connected\n> POST /mcp HTTP/1.1\r\n< HTTP/1.1 402 Payment Required\r\n${line}\r\n< \r\n{}`
    const encoded = btoa(JSON.stringify(paymentRequired('0.02')))
    expect(linted(output(`< payment-required: ${encoded}`))).toMatchObject({
      type: 'payment',
      findings: [{ pointer: '/accepts/0/amount', line: 4 }],
    })
    expect(linted(`< PAYMENT-REQUIRED: ${encoded}`).type).toBe('payment')
    expect(() => linted(`> PAYMENT-SIGNATURE: ${encoded}`)).toThrow('known shape')
  })
})

describe('a message', () => {
  const call = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params })
  const peer = { name: 'a', version: '1' }
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  }

  it.each([
    ['2025-06-18', call('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: peer })],
    ['2025-06-18', reply({ protocolVersion: '2025-06-18', capabilities: {}, serverInfo: peer })],
    ['2026-07-28', call('server/discover', { _meta })],
    ['2026-07-28', reply({ resultType: 'complete', content: [] })],
    ['2025-11-25', call('tools/call', { name: 'a', arguments: { protocolVersion: '2024-11-05' } })],
  ])('is judged by %s (%#)', (protocolVersion, message) => {
    expect(linted(message)).toMatchObject({ type: 'message', verdict: 'pass', protocolVersion })
  })

  it('is judged by a revision that the caller names', () => {
    expect(alarms(call('server/discover', { _meta }), { protocolVersion: '2025-11-25' })).toEqual([
      'warning message/method-revision /method',
    ])
  })

  it.each([
    { method: 'tools/call', params: { name: 'a' } },
    { method: 'notifications/initialized' },
    { result: { content: [] } },
    { error: { code: -32601, message: 'No such method' } },
    { id: 1, result: { tools: [tool()] } },
  ])('is recognised without jsonrpc: %j', (message) => {
    expect(alarms(message)).toContain('error message/jsonrpc /jsonrpc')
  })

  it.each([{ method: 'GET' }, { method: 'a/b', url: '/' }, { error: 'Not found' }])('is not %j', (other) => {
    expect(() => linted(other)).toThrow('unknown shape')
  })
})

describe('a server.json', () => {
  const _meta = { 'io.modelcontextprotocol.registry/official': { status: 'active' } }
  const broken = { ...MANIFEST, description: '' }

  it.each([
    ['/server', (server) => ({ server, _meta })],
    ['/servers/1/server', (server) => ({ servers: [{ server: MANIFEST, _meta }, { server }], metadata: { count: 2 } })],
    ['/servers/0', (server) => ({ servers: [{ ...server, _meta }] })],
  ])("is read at %s in the registry's reply", (at, wrap) => {
    expect(linted(wrap(MANIFEST))).toMatchObject({ type: 'server-json', findings: [] })
    const { findings } = linted(wrap(broken))
    expect(findings).toMatchObject([{ severity: 'error', pointer: `${at}/description` }])
    expect(textAt(pretty(wrap(broken)), findings[0])).toMatch(/^"description": ""/)
  })

  it.each([
    { name: 'io.github.example/books' },
    { name: 'io.github.<you>/books', description: 'Books.', version: '1.0.0' },
    { name: 'example/books', description: 'Books.', version: '1.0.0' },
    { name: 'books', description: 'Books.', version: '1.0.0', packages: [] },
  ])('is recognised when it is minimal: %j', (manifest) => {
    expect(linted(manifest).type).toBe('server-json')
  })

  it('is not a scoped package, a tool with a slash, or a Higress server', () => {
    expect(() => linted({ name: '@example/books', description: 'Books.', version: '1.0.0' })).toThrow('unknown shape')
    expect(linted({ name: 'books/find', description: 'Finds.' }).type).toBe('tools')
    expect(linted({ server: { name: 'com.example/books' }, tools: [] }).type).toBe('higress')
  })
})

describe('a PyPI package', () => {
  const withPackage = (more) => ({
    ...MANIFEST,
    packages: [{ ...MANIFEST.packages[0], registryType: 'pypi', ...more }],
  })

  it.each([
    ['fileSha256', 'a'.repeat(64), undefined],
    ['identifier', 'books-mcp[cli]', 'Books_MCP.2'],
    ['identifier', 'books-mcp==1.4.0', 'b'],
    ['registryBaseUrl', 'https://pypi.example/simple/', 'https://pypi.example'],
  ])('is refused for the %s %s', (key, wrong, right) => {
    expect(linted(withPackage({ [key]: wrong })).findings).toMatchObject([
      { severity: 'error', pointer: `/packages/0/${key}` },
    ])
    expect(alarms(withPackage({ [key]: right }))).toEqual([])
  })

  it.each([
    [['warning server-json/readme-name /name'], 'Books_MCP', '# Books'],
    [[], 'Books_MCP', `# Books\n<!-- mcp-name: ${MANIFEST.name} -->`],
    [[], 'another', '# Books'],
  ])('gives %j beside the project %s', (wanted, name, readme) => {
    const files = { 'pyproject.toml': `[project]\nname = "${name}"\nreadme = "README.md"\n`, 'README.md': readme }
    const source = readSource({ text: pretty(withPackage()) })
    expect(alarmsOf(lintFile(source, setUpLint({}), { readBeside: (path) => files[path] }).result)).toEqual(wanted)
  })
})

describe('a Higress config in its WasmPlugin', () => {
  const config = (arg) => ({
    server: { name: 'books', config: { apiKey: 'hunter2hunter2' } },
    tools: [
      {
        name: 'find_books',
        description: 'Searches the library catalogue.',
        args: [{ name: 'title', description: 'Words of the title.' }],
        requestTemplate: { url: `https://books.example.com/find?q={{.args.${arg}}}`, method: 'GET' },
      },
    ],
  })
  const plugin = (spec) => ({ apiVersion: 'extensions.higress.io/v1alpha1', kind: 'WasmPlugin', spec })
  const routed = (arg) =>
    plugin({ defaultConfig: {}, matchRules: [{ config: config('title') }, { config: config(arg) }] })
  const manifest = (arg) => `kind: Ingress\nspec: {}\n---\n${stringify(routed(arg))}---\nkind: Service\n`

  it.each([
    ['/spec/defaultConfig', (arg) => stringify(plugin({ defaultConfig: config(arg) }))],
    ['/spec/matchRules/1/config', manifest],
    ['/spec/matchRules/1/config', (arg) => pretty(routed(arg))],
    ['/items/0/spec/matchRules/1/config', (arg) => stringify({ kind: 'List', items: [routed(arg)] })],
  ])('is checked at %s (%#)', (at, textOf) => {
    expect(linted(textOf('title'))).toMatchObject({ type: 'higress', verdict: 'pass' })
    const { findings } = linted(textOf('titel'))
    expect(findings).toMatchObject([{ code: 'higress/undeclared-arg', pointer: `${at}/tools/0/requestTemplate/url` }])
    expect(textAt(textOf('titel'), findings[0])).toMatch(/^\.args\.titel/)
  })

  it.each([config('title'), routed('title')])('names what pasting from a web page left in it (%#)', (value) => {
    const text = stringify(value)
    const messageOf = (pasted) => linted(pasted).findings[0].message
    expect(messageOf(`\`\`\`yaml\n${text}\`\`\`\n`)).toContain('Line 1 is a Markdown code fence')
    expect(messageOf(text.replace('name: books', 'name:\u00a0books'))).toContain('no-break space')
    expect(linted(text.replace('the library', 'the\u00a0library')).verdict).toBe('pass')
  })

  it('keeps its secrets out of an excerpt', () => {
    const server = { config: { apiKey: 'hunter2hunter2' }, name: 7, type: 7 }
    const text = `kind: Service\n---\nkind: WasmPlugin\nspec:\n  url: mcp-server\n  defaultConfig: ${JSON.stringify({ server })}\n`
    const { result, excerptOf } = lintFile(readSource({ text }), setUpLint({}))
    const shown = JSON.stringify(result.findings.map(excerptOf))
    expect(shown).toContain('apiKey')
    expect(shown).not.toContain('hunter2')
  })

  it('is not looked for in another plugin, and is missed in an empty one', () => {
    expect(() => linted(stringify(plugin({ defaultConfig: { server: 'a' } })))).toThrow('known shape')
    expect(() => linted(stringify(plugin({ url: 'oci://example/mcp-server:1' })))).toThrow('holds no MCP config')
  })
})

describe('a list of OpenAI functions', () => {
  const { name, description, inputSchema: parameters } = tool()
  const ofChat = { type: 'function', function: { name, description, parameters } }

  it.each([[[ofChat]], [[{ type: 'function', name, parameters }]], [ofChat], [{ functions: [ofChat.function] }]])(
    'is named in the refusal (%#)',
    (value) => expect(() => linted(value)).toThrow(/OpenAI.*inputSchema/),
  )

  it('is one error where tools were expected', () => {
    expect(alarms({ model: 'a', tools: [ofChat, ofChat] })).toEqual(['error meta/openai-functions '])
    expect(alarms([ofChat], { type: 'tools' })).toEqual(['error meta/openai-functions '])
    expect(alarms({ tools: [tool('a', { type: 'function' })] })).toEqual([])
  })
})

it('finds a config in a WasmPlugin by its server and tools alone', () => {
  const text = 'kind: WasmPlugin\nspec:\n  defaultConfig:\n    server:\n      name: a\n    tools:\n    - name: x\n'
  const { type, findings } = lint({ text })
  expect([type, findings.find(({ severity }) => severity === 'error')?.code]).toEqual([
    'higress',
    'higress/url-or-response-required',
  ])
})
