import { describe, expect, test } from 'vitest'
import { validateHigressConfig } from '../../../lib/engine/higress.ts'
import { codesOf, findingsOf, GET, proxy, rest, textAt } from './support.ts'

const ARGS = [
  { name: 'city', position: 'query' },
  { name: 'tags', type: 'array', position: 'query' },
]
const CONFIG = { config: { region: 'eu', limits: { day: 5 }, blank: '' } }
const withBody = (body: string) => rest({ args: ARGS, requestTemplate: { ...GET, body } }, CONFIG)
const withResponse = (body: string, tool = {}) => rest({ args: ARGS, responseTemplate: { body }, ...tool }, CONFIG)
const withRequest = (request: object, args: object[] = []) => rest({ args, requestTemplate: { ...GET, ...request } })

describe('templates that parse but go wrong', () => {
  test.each([
    ['undeclared-arg', '{{.args.cty}} {{.args.cty}}', '.args.cty'],
    ['undeclared-arg', '{{range .args.tags}}{{$.args.cty}}{{end}}', '$.args.cty'],
    ['undeclared-arg', '{{with .args}}{{.cty}}{{end}}', '.cty'],
    ['undeclared-arg', '{{$a := .args}}{{$a.cty}}', '$a.cty'],
    ['undeclared-arg', '{{gjson "args.cty.0"}}', 'gjson'],
    ['undeclared-arg', '{{index .args "cty"}}', '.args'],
    ['undeclared-arg', '{{if .args.constructor}}x{{end}}', '.args.constructor'],
    ['unset-config', '{{.config.apiKey}}', '.config.apiKey'],
    ['unset-config', '{{.config.limits.week}}', '.config.limits'],
    ['unset-config', '{{if .config.regoin}}x{{end}}', '.config.regoin'],
    ['data-out-of-reach', '{{range .args.tags}}{{.args.city}}{{end}}', '.args.city'],
    ['data-out-of-reach', '{{with .args.city}}{{.config.region}}{{end}}', '.config.region'],
    ['data-out-of-reach', '{{.city}}', '.city'],
    ...['urlquery', 'len', 'html', 'js', 'not', 'eq 1', 'ne 1', 'lt 1', 'ge 1', 'print', 'printf "%s%s" 1'].map(
      (call) => ['unsupported-pipe', `{{.args.city | ${call}}}`, call],
    ),
    ['double-encoded-json', '{{toJson .args.tags}}', 'toJson'],
    ['double-encoded-json', '{{.args | toPrettyJson}}', 'toPrettyJson'],
    ['double-encoded-json', '{{toJson (.config.limits)}}', 'toJson'],
    ['argument-count', '{{upper}}', 'upper'],
    ['argument-count', '{{.args.city | replace "a"}}', 'replace'],
    ['argument-count', '{{add len .args.tags}}', 'len'],
    ['argument-count', '{{.args.city "a"}}', '.args.city'],
    ['argument-count', '{{1 | .args.city}}', '.args.city'],
    ['argument-count', '{{nil}}', 'nil'],
    ['undefined-template', '{{template "row"}}', '{{template'],
    ['undeclared-variable', '{{$x = 1}}{{$x}}', '$x = 1'],
    ['undeclared-variable', '{{if 1}}{{$x := 1}}{{else}}{{$x}}{{end}}', '$x}}'],
  ])('%s: %s', (code, body, place) => {
    const text = withBody(body as string)
    const findings = findingsOf(text)
    expect(findings).toMatchObject([{ code: `higress/${code}`, severity: 'warning' }])
    expect(textAt(text, findings[0] ?? {})?.startsWith(place as string)).toBe(true)
  })

  test.each([
    '{{.args.city}} {{.config.region}} {{.config.limits.day}} {{.config.blank}} {{.args}}',
    '{{range $i, $t := .args.tags}}{{$.args.city}}{{.name}}{{$t.args}}{{.args.other}}{{else}}{{.args.city}}{{end}}',
    '{{with $}}{{.args.city}}{{end}}{{with .args.city}}{{.}}{{else with .args.tags}}{{.}}{{end}}',
    '{{if .config.proxy}}{{.config.proxy}}{{end}} {{.config.port | default 80}} {{or .config.a "b"}}',
    '{{urlquery .args.city}} {{.args.city | upper | printf "%s"}} {{toJson .args.city}} {{add (len .args.tags) 1}}',
    '{{template "row" .args}}{{define "row"}}{{.city}}{{$.city}}{{end}}',
    '{{$x := 1}}{{if 1}}{{$x = 2}}{{end}}{{$x}} {{gjson "args.tags.#"}} {{gjson "@this"}} {{date "2006" now}}',
  ])('%s is sound', (body) => {
    expect(codesOf(withBody(body))).toEqual([])
  })

  test('a slip of the pen is one finding, with the name that was meant', () => {
    const text = withRequest({ url: '/weather?q={{.args.cty}}' }, [{ name: 'city' }])
    expect(findingsOf(text)).toMatchObject([{ code: 'higress/undeclared-arg', fix: 'Did you mean .args.city?' }])
  })

  test('a range over missing data is said to fail', () => {
    expect(findingsOf(withBody('{{range .args.list}}x{{end}}'))[0]?.message).toContain('fails')
  })

  test('an unset key is reported once for all tools', () => {
    const tools = ['a', 'b'].map((name) => ({ name, requestTemplate: { ...GET, url: '/{{.config.key}}' } }))
    expect(codesOf(rest({}, {}, { tools }))).toEqual(['unset-config'])
  })

  test("a response sees only the backend's JSON", () => {
    for (const body of [
      '{{.args.city}}',
      '{{range .l}}{{$.args.city}}{{end}}',
      '{{.config.region}}',
      '{{._headers.a}}',
    ]) {
      expect(codesOf(withResponse(body))).toEqual(['data-out-of-reach'])
    }
    expect(codesOf(rest({ errorResponseTemplate: '{{._headers.a}} {{.args.a}}' }))).toEqual(['data-out-of-reach'])
    expect(codesOf(withResponse('{{.city}} {{.config.theme}} {{toJson .a}} {{range .l}}{{.args}}{{end}}'))).toEqual([])
    expect(codesOf(withResponse('{{.args.city}}', { outputSchema: { properties: { args: {} } } }))).toEqual([])
    expect(codesOf(withResponse('{{.args.city}}', { requestTemplate: undefined }))).toEqual([])
  })
})

describe('requests that go wrong', () => {
  const id = { name: 'id', position: 'path' }

  test.each([
    ['request-method', withRequest({ method: undefined })],
    ...['shop.example/items', 'not a url', 'ftp://h/a', 'http://h:x/', 'https:/h', '/a%zz', 'http://h/{{1}}\n'].map(
      (url) => ['request-url', withRequest({ url })],
    ),
    ['path-placeholder', withRequest({}, [id])],
    ['path-placeholder', withRequest({ url: '/items/{id}' })],
    ['path-placeholder', withRequest({ url: '/items/{ID}' }, [id])],
    ['body-overrides-args', withRequest({ body: '{}' }, [{ name: 'a', position: 'body' }])],
    ['body-overrides-args', withRequest({ body: '{}', argsToJsonBody: true }, [{ name: 'a' }])],
    ['body-overrides-args', withRequest({ body: 'a=1', argsToFormBody: true })],
    ['missing-name', withRequest({}, [{ type: 'string' }])],
    ['ignored-setting', rest({ requestTemplate: { method: 'GET' }, responseTemplate: { body: 'x' } })],
  ])('%s: %j', (code, text) => {
    expect(codesOf(text as string)).toEqual([code])
  })

  test.each([
    withRequest({ url: '/items/{id}?filter={"a":1}' }, [{ ...id, position: 'PATH' }]),
    withRequest({ url: '/items/{{.args.id}}' }, [id]),
    withRequest({ url: '{{.args.host}}:{{.args.port}}/a' }, [{ name: 'host' }, { name: 'port' }]),
    withRequest({ url: '{{if .args.a}}https://a.example:1{{else}}https://b.example:2{{end}}/x' }, [{ name: 'a' }]),
    withRequest({ url: '{{$p := 1 -}}\nhttps://{{$p}}.example:{{$p}}/{{$p -}}\n' }),
    withRequest({ url: 'items/1' }),
    withRequest({ body: '{{.args}}' }, [{ name: 'a', position: 'body' }, { name: 'b' }]),
    withRequest({ body: '{}', argsToUrlParam: true }, [{ name: 'a' }]),
    withRequest({ headers: [{ key: 'a', value: '{{gjson "args.user-id"}}' }] }, [{ name: 'user-id' }]),
    'server: {name: a}\ntools:\n- name: a\n  requestTemplate:\n    method: GET\n    url: |\n      /last/line',
  ])('%j is sound', (text) => {
    expect(codesOf(text)).toEqual([])
  })
})

describe('credentials', () => {
  const bearer = { id: 'key', type: 'http', scheme: 'bearer' }
  const upstream = { defaultUpstreamSecurity: { id: 'key' } }
  const withScheme = (scheme: object, server = {}, tool = {}) => rest(tool, { securitySchemes: [scheme], ...server })

  test.each([
    ['unknown-security-scheme', proxy(upstream)],
    ['unsupported-security-scheme', withScheme({ ...bearer, type: 'oauth2' }, upstream)],
    ['unsupported-security-scheme', withScheme({ id: 'a', type: 'apiKey', in: 'cookie', name: 'k' })],
    ['unsupported-security-scheme', withScheme({ id: 'a', type: 'apiKey', in: 'query' })],
    ['missing-credential', withScheme(bearer, { defaultUpstreamSecurity: { id: 'key', passthrough: true } })],
    ['missing-credential', proxy({ securitySchemes: [bearer], ...upstream })],
  ])('%s: %j', (code, text) => {
    expect(codesOf(text)).toEqual([code])
  })

  test.each([
    withScheme({ ...bearer, defaultCredential: 'c' }, upstream),
    withScheme(bearer, upstream, { requestTemplate: { ...GET, security: { id: 'key', credential: 'c' } } }),
    withScheme(bearer, upstream, { security: { id: 'key', passthrough: true } }),
    withScheme(bearer, { ...upstream, passthroughAuthHeader: true }),
    withScheme(bearer, { defaultDownstreamSecurity: { id: 'key' } }),
  ])('%j is sound', (text) => {
    expect(codesOf(text)).toEqual([])
  })
})

describe('the set of tools', () => {
  const tool = { name: 'find', requestTemplate: GET }
  const set = 'toolSet: {name: all, serverTools: [{serverName: shop, tools: [find, ghost]}]}\n'

  test.each([
    [['missing-name'], rest({ name: undefined })],
    [['duplicate-tool'], rest({}, {}, { tools: [tool, tool] })],
    [['unknown-tool'], rest({}, {}, { allowTools: ['find', 'ghost'] })],
    [['unknown-tool'], rest({}, {}, { allowTools: null })],
    [['unknown-tool'], `${set}allowTools: [shop___find, find]`],
    [['ignored-setting', 'unknown-tool'], set + rest()],
    [['ignored-setting'], proxy({ type: 'proxy' })],
    [['ignored-setting'], 'server: {name: a, tools: [{name: b}]}'],
    [['ignored-setting'], `${rest()}---\n${rest()}`],
    [['misspelt-key'], 'server: {name: a}\nTools: []'],
    [[], `---\n${rest({}, {}, { allowTools: [] })}...\n---\n# nothing\n`],
    [[], proxy({}, { allowTools: ['of_the_backend'] })],
  ])('%j: %j', (codes, text) => {
    expect(codesOf(text)).toEqual(codes)
  })

  test.each([set, 'server: {name: built-in}'])('tools that are defined elsewhere get a note', (text) => {
    expect(validateHigressConfig({ text }).findings).toMatchObject([
      { code: 'higress/defined-elsewhere', severity: 'info' },
    ])
  })
})
