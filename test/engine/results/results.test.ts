import { describe, expect, it } from 'vitest'
import { REPORT_RENDERERS } from '../../../lib/format/renderers.ts'
import { PLAIN } from '../../../lib/format/style.ts'
import { compare, McpServerValidator, validate } from '../../../lib/index.ts'
import { paymentRequired } from '../../servers/fake.ts'
import { cases, PNG } from '../../servers/live-cases.mjs'
import { expectCase } from '../../support/live-cases.ts'
import { correctReply, ENDPOINT, type Era, inProcess, LOAN, TOOL } from './in-process.ts'

/** Stands wherever a reply holds data, as a value and as a key. */
const SECRET = 'zq-private-7731'
const CARD = 'ui://library/card.html'
const VIEW = { uri: CARD, mimeType: 'text/html;profile=mcp-app', text: `<!doctype html><p>${SECRET}` }
const APP = { ...TOOL, _meta: { ui: { resourceUri: CARD } } }

const text = { type: 'text', text: SECRET }
const image = (mimeType, data) => ({ content: [{ type: 'image', mimeType, data }], structuredContent: LOAN })
const result = (value) => ({ jsonrpc: '2.0', id: 0, result: value })
const error = (code, message = SECRET) => ({ jsonrpc: '2.0', id: 0, error: { code, message, data: SECRET } })
const tools = (...list) => ({ 'tools/list': result({ tools: list }) })

async function run(replies, options = {}, era: Era = 'legacy') {
  const log = []
  const report = await validate({ endpoint: ENDPOINT, fetch: inProcess(era, replies, log), ...options })
  for (const render of Object.values(REPORT_RENDERERS)) expect(await render(report, PLAIN)).not.toContain(SECRET)
  const findings = report.findings.filter(({ code }) => code.startsWith('result/'))
  const asked = (method) =>
    log
      .flatMap((sent) => (sent.method === method ? (sent.params.name ?? sent.params.uri) : []))
      .filter((name) => !/no.such/.test(name))
  return { report, findings, asked, codes: findings.map(({ severity, code }) => `${severity} ${code}`) }
}

describe('the cases from public bug reports', () => {
  const ours = cases.filter(({ id }) => /^(base-)?(result|prompt|app)\b/.test(id))
  it.each(ours)('$id', async (one) => {
    const server = await one.start()
    const report = await validate({ endpoint: server.url }).finally(server.close)
    expectCase(one, report.findings)
    expect(report.categories.supportsMcpApps).toBe(/app/.test(one.id))
  })
})

describe('a tool result', () => {
  // biome-ignore format: one case a line
  it.each([
    ['error result/refused', '`content[0].type` is a string that is not', result({ content: [{ type: SECRET }], structuredContent: LOAN })],
    ['error result/refused', '`content[250].text` is a number', result({ content: [...Array(250).fill(text), { type: 'text', text: 7 }], structuredContent: LOAN })],
    ['error result/refused', 'lastModified', result({ content: [{ ...text, annotations: { lastModified: SECRET } }], structuredContent: LOAN })],
    ['error result/refused', '`content[0].data`', result(image('image/png', `data:${SECRET}`))],
    ['error result/refused', 'has a member', { ...result({ content: [text], structuredContent: LOAN }), [SECRET]: 1 }],
    ['error result/refused', '`id` is not', { ...result({ content: [text], structuredContent: LOAN }), id: SECRET }],
    ['error result/refused', '`error.code` is a string', error(SECRET)],
    ['error result/refused', 'no JSON-RPC response', { message: SECRET }],
    ['warning result/shape', '`content` is missing', result({ structuredContent: LOAN })],
    ['warning result/shape', '`is_error` is misspelled', result({ content: [text], structuredContent: LOAN, is_error: true })],
    ['error result/no-structured-content', 'is missing', result({ content: [text] })],
    ['warning result/output-schema', "the tool's own error", result({ isError: true, content: [text], structuredContent: { [SECRET]: 1 } })],
    ['warning result/empty-content', 'is empty', result({ content: [], structuredContent: LOAN })],
    ['warning result/svg-image', 'SVG', result(image('image/png', btoa(`<?xml version="1.0"?>\n<svg id="${SECRET}"/>`)))],
    ['warning result/image-type', 'a PNG image, although its mimeType says JPEG', result(image('image/jpeg', PNG))],
    ['warning result/image-type', 'no PNG image', result(image('image/png', btoa(SECRET)))],
    ['warning result/image-type', 'another kind of file', result(image(SECRET, PNG))],
    ['warning result/every-call-fails', 'internal error', error(-32603)],
    ['warning result/every-call-fails', 'internal error', () => new Response(SECRET, { status: 500 })],
  ])('gives %s: %s', async (code, words, reply) => {
    const { codes, findings } = await run({ 'tools/call': reply })
    expect(codes).toEqual([code])
    expect(findings[0].message).toContain(words)
  })

  const owed = paymentRequired()
  it.each([
    ['a failure', result({ isError: true, content: [text] })],
    ['a refusal of our arguments', error(-32602)],
    ['a payment request', result({ isError: true, content: [], structuredContent: owed })],
    ['an image of a format that we do not know', result(image('image/avif', btoa('....ftypavif')))],
    ['too large a reply', () => new Response('{}', { headers: { 'content-length': '9000000' } })],
  ])('finds no fault in %s', async (_, reply) => {
    expect((await run({ 'tools/call': reply })).codes).toEqual([])
  })

  it('passes a server of which only some calls fail', async () => {
    const call = ({ name }) => (name === 'get_a' ? error(-32603) : correctReply('tools/call', 'legacy'))
    expect((await run({ ...tools(TOOL, { ...TOOL, name: 'get_a' }), 'tools/call': call })).codes).toEqual([])
  })

  it.each([
    [{ resultType: SECRET, content: [text], structuredContent: LOAN }, 'error result/refused'],
    [{ resultType: 'input_required', inputRequests: { [SECRET]: { method: SECRET } } }, 'warning result/shape'],
  ])('keeps the words of the modern result %j to itself', async (value, code) => {
    expect((await run({ 'tools/call': result(value) }, {}, 'modern')).codes).toEqual([code])
  })

  it('is judged by start() too, which samples nothing', async () => {
    const log = []
    const fetch = inProcess('legacy', { ...tools(APP), 'tools/call': result({ content: SECRET }) }, log)
    expect((await McpServerValidator.start({ endpoint: ENDPOINT, fetch })).verdict).toBe('fail')
    expect(log.filter(({ method }) => /get|read/.test(method))).toEqual([])
  })

  it('is not shown as evidence, when a server answers an unknown name with one', async () => {
    const correct = inProcess('legacy')
    const fetch = async (url, init) => {
      const { id, method } = JSON.parse(init.body ?? '{}')
      const isContent = ['tools/call', 'prompts/get', 'resources/read'].includes(method)
      return isContent ? Response.json({ ...result({ content: [text] }), id }) : correct(url, init)
    }
    const { report } = await run({}, { fetch })
    expect(
      report.compliance.results.filter(({ response }) => response?.body.includes('not shown')).length,
    ).toBeGreaterThan(2)
  })
})

describe('structuredContent', () => {
  const check = (a, value) =>
    run({
      ...tools({ ...TOOL, outputSchema: { type: 'object', properties: { a }, $defs: { n: { type: 'number' } } } }),
      'tools/call': result({ content: [text], structuredContent: { a: value } }),
    })

  // biome-ignore format: one case a line
  it.each([
    [{ items: { $ref: '#/$defs/n' } }, [1, SECRET], [1], '`structuredContent.a[1]` is a string, but outputSchema asks for the type "number"'],
    [{ type: 'string', nullable: true }, 7, null, 'is a number'],
    [{ anyOf: [{ type: 'string', format: 'uuid' }, { type: 'null' }] }, SECRET, null, 'format "uuid"'],
    [{ format: 'int32' }, 2 ** 40, 7, 'format "int32"'],
    [{ format: 'email' }, SECRET, 'a@library.example', 'format "email"'],
    [{ pattern: '^(a+)+$' }, `${'a'.repeat(5000)}!`, 'aa', 'fails "pattern"'],
    [{ enum: ['open'] }, SECRET, 'open', 'fails "enum"'],
    [{ required: ['b'] }, { [SECRET]: 1 }, { b: 1 }, '`structuredContent.a.b` is missing'],
    [{ additionalProperties: false }, { [SECRET]: 1 }, {}, '`structuredContent.a` has a property'],
    [{ additionalProperties: { type: 'string' } }, { [SECRET]: 1 }, { b: '' }, '`structuredContent.a["*"]` is a number'],
    [{ propertyNames: { maxLength: 3 } }, { [SECRET]: 1 }, { b: 1 }, 'fails "propertyNames"'],
    [{ patternProperties: { '^zq': { type: 'string' } } }, { [SECRET]: 1 }, { b: 1 }, 'fails "patternProperties"'],
    [{ contains: { const: 1 } }, [SECRET], [SECRET, 1], 'fails "contains"'],
    [{ dependencies: { b: ['c'] } }, { b: 1 }, { b: 1, c: 1 }, 'fails "dependencies"'],
  ])('is held against %j', async (schema, bad, good, words) => {
    const { codes, findings } = await check(schema, bad)
    expect(codes).toEqual(['error result/output-schema'])
    expect(findings[0].message).toContain(words)
    expect((await check(schema, good)).codes).toEqual([])
  })

  it.each([
    [{ pattern: '^(?=(a+)+$)' }, `${'a'.repeat(100)}!`],
    [{ pattern: '^\\s$' }, '\u00A0'],
    [{ format: 'url' }, `http://${':'.repeat(500_000)}`],
  ])('says that it could not be held against %j', async (schema, value) => {
    expect((await check(schema, value)).codes).toEqual(['info result/partly-checked'])
  })
})

describe('prompts and resources', () => {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index))
  const lists = {
    ...tools(...many(12, (n) => ({ ...APP, name: `get_${n}`, _meta: { ui: { resourceUri: `ui://v/${n}` } } }))),
    'prompts/list': result({
      prompts: many(8, (n) => ({ name: `p${n}`, arguments: [{ name: 'a', required: n === 0 }] })),
    }),
    'resources/list': result({ resources: many(6, (n) => ({ uri: `r://${n}`, name: 'r', size: n === 0 ? 1e9 : 1 })) }),
    'resources/read': ({ uri }) => result({ contents: [{ ...VIEW, uri }] }),
  }
  const views = many(10, (n) => `ui://v/${n}`)

  it('samples 5 prompts that need no argument, 3 resources and 10 views', async () => {
    const { asked, findings } = await run(lists)
    expect(asked('prompts/get')).toEqual(['p1', 'p2', 'p3', 'p4', 'p5'])
    expect(asked('resources/read')).toEqual([...views, 'r://1', 'r://2', 'r://3'])
    expect(findings).toMatchObject([{ code: 'result/unread', message: expect.stringContaining('2 views went unread') }])
  })

  it('reads only the views when the policy is none', async () => {
    const { asked } = await run(lists, { probe: 'none' })
    expect([asked('prompts/get'), asked('resources/read')]).toEqual([[], views])
  })

  it.each([
    ['prompts/get', error(-32602), 'warning result/failed'],
    ['resources/read', error(-32603), 'warning result/failed'],
    ['resources/read', error(-32002), 'info result/unread'],
    ['resources/read', () => new Response(SECRET, { status: 401 }), 'info result/unread'],
    ['resources/read', () => new Response('{}', { headers: { 'content-length': '9000000' } }), 'info result/unread'],
    ['resources/read', result({ contents: [{ uri: 'a:b', [SECRET]: SECRET }] }), 'error result/refused'],
  ])('judges %s that gives %j', async (method, reply, code) => {
    expect((await run({ [method]: reply })).codes).toEqual([code])
  })

  it('notes one that is too slow', async () => {
    const never = (_, signal) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
    expect((await run({ 'prompts/get': never }, { timeout: 1500 })).codes).toEqual(['info result/unread'])
  })
})

describe('a view', () => {
  const script = '<html><script src="https://cdn.library.example/a.js"></script>'
  const csp = (fields) => ({ _meta: { ui: { csp: fields } } })
  const read = (reply) =>
    run({
      ...tools(APP),
      'resources/read': ({ uri }) => (uri === CARD ? reply : correctReply('resources/read', 'legacy')),
    })

  it.each([
    [{}, []],
    [{ text: undefined, blob: btoa(VIEW.text) }, []],
    [{ text: script, ...csp({ resourceDomains: ['https://*.library.example'] }) }, []],
    [{ text: `<!-- ${script} --><script>'<link rel=stylesheet href="//a.example">'</script>` }, []],
    [{ text: script, ...csp({ connectDomains: ['https://cdn.library.example'] }) }, ['warning result/view-blocked']],
    [{ mimeType: 'text/html' }, ['error result/view-type']],
    [{ mimeType: 'text/html; profile=mcp-app' }, ['warning result/view-type']],
    [{ text: SECRET }, ['warning result/view-content']],
    [{ uri: `ui://${SECRET}` }, ['warning result/view-content']],
    [csp({ connectDomains: SECRET }), ['warning result/view-meta']],
    [csp({ connect_domains: [SECRET] }), ['warning result/view-meta']],
  ])('with %j gives %j', async (fields, codes) => {
    expect((await read(result({ contents: [{ ...VIEW, ...fields }] }))).codes).toEqual(codes)
  })

  it.each([error(-32002), error(-32601), result({ contents: [] })])('is missing after %j', async (reply) => {
    expect((await read(reply)).codes).toEqual(['error result/view-missing'])
  })

  it('is no change from a report that was saved without the category', async () => {
    const { report } = await read(result({ contents: [VIEW] }))
    const saved = { ...report, categories: { ...report.categories, supportsMcpApps: false } }
    expect(report.categories.supportsMcpApps).toBe(true)
    expect(compare({ before: saved, after: report }).hasChanges).toBe(false)
  })
})
