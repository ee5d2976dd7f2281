import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { validateHigressConfig } from '../../../lib/engine/higress.ts'
import { InputError } from '../../../lib/model/finding.ts'
import cases from './fixtures/higress.json'
import { codesOf, findingsOf, GET, proxy, rest, textAt } from './support.ts'

const validate = (text: string) => validateHigressConfig({ text })
const errorsOf = (text: string) => findingsOf(text).filter(({ severity }) => severity === 'error')
const withConfig = (yaml: string) => `server:\n  name: shop\n  config:\n    ${yaml}\n`
const withCredential = (yaml: string) => `${proxy()}  defaultUpstreamSecurity:\n    credential: ${yaml}\n`

describe("the verdict of Higress's validator", () => {
  test.each(cases)('$name', ({ yaml, isValid, serverName, isComposed, isValidV224 }) => {
    const result = validate(yaml)
    expect(result).toMatchObject({ isValid, serverName, isComposed })
    expect(result.error).toBe(isValid ? null : result.findings[0]?.message)
    expect(result.findings.filter(({ severity }) => severity === 'error')).toHaveLength(isValid ? 0 : 1)
    expect(result.findings.some(({ message }) => message.includes('2.2.4'))).toBe(isValid && !isValidV224)
  })

  test.each([
    [
      'a REST server',
      rest(
        {
          args: [{ name: 'city', type: 'string', required: true }],
          requestTemplate: { url: 'https://api.weather.com/v1/current?city={{.args.city}}', method: 'GET' },
          responseTemplate: { body: 'Weather: {{.temperature}}°C' },
        },
        {
          name: 'weather-api',
          config: { apiKey: 'k' },
          securitySchemes: [{ id: 'b', type: 'http', scheme: 'bearer' }],
        },
      ),
      'weather-api',
      false,
    ],
    ['a toolSet', 'toolSet:\n  name: all\n  serverTools:\n  - {serverName: weather-api, tools: [a, b]}', 'all', true],
    ['a pre-registered server', `${withConfig('database_url: "postgres://db/x"')}allowTools: [query]`, 'shop', false],
    ['a proxy', proxy(), 'relay', false],
  ])('%s is clean, as YAML and as JSON', (_, yaml, serverName, isComposed) => {
    for (const text of [yaml, JSON.stringify(parse(yaml), null, '\t'), `\uFEFF${yaml.replaceAll('\n', '\r\n')}`]) {
      expect(validate(text)).toMatchObject({ isValid: true, error: null, serverName, isComposed })
      expect(codesOf(text)).toEqual([])
    }
  })

  test.each([
    ['true', 'true'],
    ['1.50', '1.5'],
    ['0x1f', '31'],
    ['010', '8'],
    ['1_000', '1000'],
    ['no', 'no'],
    ['2024-1-02', '2024-01-02T00:00:00Z'],
    ['{b: 1, a: [x]}', '{"a":["x"],"b":1}'],
  ])('the name %s is %s', (written, serverName) => {
    expect(validate(`server:\n  name: ${written}`).serverName).toBe(serverName)
  })

  test.each([
    ['a second document', 'server: {name: a}\n---\n{{broken'],
    ['merge keys', 'base: &b {name: a}\nserver:\n  <<: [*b]'],
    ['a quoted number as a key', withConfig('"404": x')],
    ['yes as a key', withConfig('yes: x')],
    ['under-indented quotes and brackets', withConfig('a: "one\ntwo"\n    b: [1,\n2]')],
    ['a comment against a quote', withConfig('a: "x"# note')],
    ["JSON's own escapes", '{"server": {"name": "a\\/\\ud83d\\ude00"}}'],
    ...['yes', 'off', '2024-01-01', '1.2.3', '1e999', '!!str 5', '~'].map((value) => [value, withCredential(value)]),
    ...['/mcp', 'mcp', 'HTTP://h', 'http://[::1]:80/?q=%zz', '//h/a b'].map((url) => [
      url,
      proxy({ mcpServerURL: url }),
    ]),
    ['deeper keys in any case', rest({ requestTemplate: undefined, REQUESTTEMPLATE: { URL: '/a' } })],
    ['null anywhere', rest({ description: null, args: [null], security: null, outputSchema: null })],
    ['one tool without a list', rest({}, {}, { tools: { name: 'a', requestTemplate: GET } })],
    ['one scheme without a list', rest({}, { securitySchemes: { id: 'a' } })],
    [
      'anything as default, items and properties',
      rest({ args: [{ name: 'a', default: [1], items: 2, properties: 'x' }] }),
    ],
    [
      'unchecked settings',
      rest({ unknown: 1 }, { type: 7, config: 'x', passthroughAuthHeader: [] }, { allowTools: 5 }),
    ],
    ['an empty body beside prependBody', rest({ responseTemplate: { body: '', prependBody: 'x' } })],
    ['"Tools" at the root, which is ignored', 'server: {name: a}\nTools: [5]'],
  ])('it loads %s', (_, text) => {
    expect(validate(text as string).error).toBeNull()
  })

  test.each([
    ['yaml-syntax', 'server: {name: a}\nserver: {name: b}'],
    ['yaml-syntax', withConfig('a: {{.b}}/c')],
    ['yaml-syntax', withConfig('a: b: c')],
    ['yaml-syntax', withConfig('a: }b')],
    ['yaml-syntax', withConfig('a: *nowhere')],
    ['yaml-syntax', withConfig('a: &a [*a]')],
    ['yaml-syntax', withConfig('a: "\x01"')],
    ...['true: x', '~: x', '1.5: x', '2024-01-01: x', '[a]: x', 'a: .inf', 'a: [.NaN]', 'a: !!int x', '<<: 5'].map(
      (yaml) => ['yaml-value', withConfig(yaml)],
    ),
    ['yaml-value', withConfig('a: {url: /b?c=1}')],
    ['yaml-value', withConfig('a: "\\/"')],
    ['yaml-value', withConfig('a: |\n      \tb')],
    ...['[]', 'text', 'Server: {name: a}', 'tools: []'].map((text) => ['server-required', text]),
    ...['server:', 'server: x', 'server: {name: ""}', 'server: {Name: a}'].map((text) => [
      'server-name-required',
      text,
    ]),
    ['proxy-transport', proxy({ transport: 'HTTP' })],
    ...['', 'host:80/mcp', 'http:///mcp', 'http://h:x/', 'http://a b/', 'http://h/\n', 'http://h/#%', '1.2.3.4:80'].map(
      (url) => ['proxy-url', proxy({ mcpServerURL: url })],
    ),
    ...['1_000', '0b11', 'true', '[a]'].map((value) => ['wrong-type', withCredential(value)]),
    ['wrong-type', 'toolSet: []'],
    ['wrong-type', 'toolSet: {name: a, serverTools: {serverName: b}}'],
    ['wrong-type', 'toolSet: {name: a, serverTools: [{serverName: b, tools: [1]}]}'],
    ['wrong-type', rest({}, {}, { tools: 'find' })],
    ['wrong-type', rest({ NAME: 1 })],
    ['wrong-type', rest({ args: [{ name: 'a', required: 'yes' }] })],
    ['wrong-type', rest({ args: [{ name: 'a', enum: 'x' }] })],
    ['wrong-type', rest({ requestTemplate: { url: 5 } })],
    ['wrong-type', rest({ requestTemplate: 'x' })],
    ['wrong-type', rest({ requestTemplate: { ...GET, headers: { a: 'b' } } })],
    ['wrong-type', proxy({}, { tools: [{ name: 'a', requestTemplate: { security: { passthrough: 'x' } } }] })],
    ['args-flags-conflict', rest({ requestTemplate: { ...GET, argsToJsonBody: true, argsToUrlParam: true } })],
    ['template-syntax', rest({ requestTemplate: { ...GET, headers: [{ key: 'a', value: '{{' }] } })],
    [
      'template-syntax',
      rest({ requestTemplate: { ...GET, headers: [{ key: 'a', value: '{{define "header_0"}}1{{end}}2' }] } }),
    ],
    ['template-syntax', rest({ errorResponseTemplate: '{{nope}}' })],
    ['response-body-conflict', rest({ responseTemplate: { body: 'a', appendBody: 'b' } })],
    ['url-or-response-required', rest({ requestTemplate: { url: '' } })],
    ['url-or-response-required', rest({}, {}, { tools: [null] })],
  ])('%s is the one error of %j', (code, text) => {
    expect(errorsOf(text as string).map((finding) => finding.code)).toEqual([`higress/${code}`])
    expect(validate(text as string)).toMatchObject({ isValid: false, serverName: '', isComposed: false })
  })

  test('every error is reported, in the order in which Higress meets them', () => {
    const tools = [
      { name: 'a', responseTemplate: { body: '{{end}}' }, requestTemplate: { url: '{{x}}' } },
      { name: 2, requestTemplate: GET },
    ]
    const text = rest({}, { name: '', securitySchemes: [1] }, { tools })
    expect(errorsOf(text).map(({ pointer }) => pointer)).toEqual([
      '/server/name',
      '/server/securitySchemes/0',
      '/tools/0/requestTemplate/url',
      '/tools/0/responseTemplate/body',
      '/tools/1/name',
    ])
    expect(validate(text).error).toContain('server.name')
  })

  test('a wrong argument throws', () => {
    expect(() => validateHigressConfig({ text: 5 } as never)).toThrow(InputError)
    expect(() => validateHigressConfig({ text: '', targets: ['nobody'] })).toThrow(InputError)
  })
})

describe('positions', () => {
  const tool = 'server: {name: a}\ntools:\n- name: a\n  ResponseTemplate:\n    body: '

  test.each([
    ['plain', 'one\n      two {{nope}}'],
    ['single-quoted', "'it''s\n\n      {{nope}}'"],
    ['double-quoted', '"\\"\\u00e9\\n\\U0001F600\\\n      \\ {{nope}}"'],
    ['literal', '|+ # {{no}}\n      one\n\n        two {{nope}}\n'],
    ['folded', '>-\n      one 😀\n      two\n\n      {{nope}}\n'],
  ])('a fault is found inside a %s scalar', (_, scalar) => {
    for (const text of [tool + scalar, (tool + scalar).replaceAll('\n', '\r\n')]) {
      const [finding = {}] = errorsOf(text)
      expect(textAt(text, finding)).toMatch(/^nope\}\}/)
      expect(finding).toMatchObject({ pointer: '/tools/0/ResponseTemplate/body', tool: 'a', fix: expect.any(String) })
    }
  })

  test('a byte order mark is no column', () => {
    expect(errorsOf('\uFEFFtoolSet: 5')).toMatchObject([{ line: 1, column: 10 }])
  })

  test('a fault behind an alias is placed where it is written', () => {
    expect(errorsOf(`t: &t "{{nope}}"\n${tool}*t`)).toMatchObject([{ line: 1, column: 10 }])
  })
})

describe('what only Higress 2.2.4 rejects', () => {
  const withArg = (arg: object, tool = {}) => rest({ args: [{ name: 'a', position: 'query', ...arg }], ...tool })
  const withItems = (items: unknown) => withArg({ type: 'array', items })
  const nested = (depth: number): object => (depth === 0 ? {} : { type: 'array', items: nested(depth - 1) })
  const numbers = (length: number) => Array.from({ length }, (_, index) => index)

  test.each([
    ['a number as toolSet.version', 'toolSet: {name: a, version: 1}'],
    ['a string as legacyOnly', rest({ legacyOnly: 'yes' })],
    ['an unknown protocolStrategy', proxy({ protocolStrategy: 'new' })],
    ['an unknown keyword', withItems({ type: 'string', format: 'date' })],
    ['a list of types', withItems({ type: ['string'] })],
    ['a description that is no string', withItems({ description: 1 })],
    ['examples that are no list', withItems({ examples: 1 })],
    ['an empty inner enum', withItems({ type: 'string', enum: [] })],
    ['an enum without a type', withItems({ enum: ['a'] })],
    ['an enum on an array', withArg({ type: 'array', enum: ['a'] })],
    ['an enum of another type', withArg({ enum: [1] })],
    ['a fraction in an integer enum', withArg({ type: 'integer', enum: [1.5] })],
    ['a repeat in an enum', withArg({ enum: ['a', 'a'] })],
    ['257 enum values', withArg({ type: 'number', enum: numbers(257) })],
    ['required: true in a schema', withItems({ type: 'object', required: true })],
    ['a repeat in required', withItems({ type: 'object', required: ['a', 'a'] })],
    ['an empty name in required', withItems({ type: 'object', required: [''] })],
    ['properties without the type object', withItems({ properties: {} })],
    ['items without the type array', withItems({ type: 'string', items: {} })],
    ['items that is no mapping', withItems(true)],
    ['a property that is no mapping', withArg({ type: 'object', properties: { b: null } })],
    ['additionalProperties as text', withItems({ type: 'object', additionalProperties: 'no' })],
    ['65 levels', withItems(nested(63))],
    [
      '4,097 schemas',
      withArg({ type: 'object', properties: Object.fromEntries(numbers(4095).map((n) => [`p${n}`, {}])) }),
    ],
    ['more than 1 MiB', withArg({ description: 'é'.repeat(600_000) })],
  ])('%s is one warning that names the version', (_, text) => {
    expect(findingsOf(text)).toMatchObject([{ severity: 'warning', message: expect.stringContaining('2.2.4') }])
  })

  test.each([
    ['modern over http', proxy({ protocolStrategy: 'modern' })],
    ['a proxy tool', proxy({}, { tools: [{ name: 'a', args: [{ name: 'b', type: 'int' }] }] })],
    ['legacyOnly', withArg({ type: 'int' }, { legacyOnly: true })],
    ['items on a string, and an empty enum', withArg({ items: { format: 'x' }, properties: 1, enum: [] })],
    [
      'every keyword',
      withItems({ type: 'object', required: ['b'], additionalProperties: false, examples: [], default: 1 }),
    ],
    ['64 levels', withItems(nested(62))],
    ['256 enum values', withArg({ type: 'number', enum: numbers(256) })],
  ])('it accepts %s', (_, text) => {
    expect(codesOf(text)).toEqual([])
  })
})
