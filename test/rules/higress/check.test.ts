import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { withoutBom } from '../../../lib/base/parse/decode.ts'
import { validateHigressConfig } from '../../../lib/engine/higress.ts'
import { finish } from '../../../lib/model/finish.ts'
import { checkHigress, looksLikeHigress } from '../../../lib/rules/higress/check.ts'
import { HIGRESS_RULES } from '../../../lib/rules/higress/rules.ts'
import cases from './fixtures/higress.json'
import { codesOf, findingsOf, GET, proxy, rest, textAt } from './support.ts'

const OPTIONS = { revision: '2025-11-25', profiles: [], mode: 'default' } as const
function check(source: string) {
  const text = withoutBom(source)
  const { problems, secrets } = checkHigress(text, { ...OPTIONS, profiles: [] })
  return { text, secrets, findings: finish(problems, { text }) }
}

describe('the lint of exposed tools', () => {
  const errorsFor = (text: string) =>
    validateHigressConfig({ text, targets: ['openai'] }).findings.filter(({ severity }) => severity === 'error')

  test("a target's error is placed in the config, and leaves it valid", () => {
    const text = rest({ name: 'shop.find' })
    expect(errorsFor(text)).toMatchObject([
      { code: 'provider/name-pattern', target: 'openai', pointer: '/tools/0/name' },
    ])
    expect(validateHigressConfig({ text, targets: ['openai'] })).toMatchObject({ isValid: true, error: null })
  })

  test('without a target, a config that loads has no error', () => {
    const args = [
      { name: 'a', position: 'query' },
      { name: 'b', type: 'array', items: { type: 'int' }, position: 'query' },
    ]
    const text = rest({ legacyOnly: true, args })
    const finding = check(text).findings.find(({ code }) => code === 'tool/input-schema-valid') ?? {}
    expect(finding).toMatchObject({ severity: 'warning', pointer: '/tools/0/args/1/items/type', tool: 'find' })
    expect(textAt(text, finding)).toBe('int')
  })

  test('a tool that allowTools hides is not linted', () => {
    const tools = ['hidden.one', 'shown.one'].map((name) => ({ name, requestTemplate: GET }))
    expect(errorsFor(rest({}, {}, { tools, allowTools: ['shown.one'] }))).toMatchObject([{ pointer: '/tools/1/name' }])
  })

  test('a toolSet and a proxy are judged by their names', () => {
    const set = `toolSet: {name: a, serverTools: [{serverName: ${'s'.repeat(70)}, tools: [${'t'.repeat(70)}]}]}`
    expect(errorsFor(set)).toMatchObject([{ code: 'provider/name-length', pointer: '/toolSet/serverTools/0/tools/0' }])
    expect(check(proxy({}, { tools: [{ name: 'find' }] })).findings).toEqual([])
  })

  test('annotations, which a config cannot set, are not asked for', () => {
    expect(check(rest({ name: 'delete_item' })).findings.map(({ code }) => code)).not.toContain(
      'tool/destructive-needs-annotation',
    )
  })

  test('the rules option changes findings, not the verdict', () => {
    const result = validateHigressConfig({ text: 'server:', rules: { 'higress/server-name-required': 'off' } })
    expect(result).toMatchObject({ isValid: false, error: expect.stringContaining('server.name'), findings: [] })
  })
})

describe('secrets', () => {
  const server = { config: { any: 'hunter2' }, securitySchemes: [{ id: 'a', defaultCredential: 271828 }] }
  const request = {
    ...GET,
    headers: [{ key: 'X-Auth', value: 'hunter2' }],
    security: { id: 'a', credential: 'hunter2' },
  }
  const yaml = rest({ requestTemplate: request }, server)

  test.each([
    ['YAML', yaml],
    ['JSON with a byte order mark', `\uFEFF${JSON.stringify(parse(yaml))}`],
    ['broken YAML', `${yaml}a: "open`],
    ['a repeated key', 'server:\n  name: shop\n  config: {a: hunter2, a: hunter2}'],
    ['a value that is no YAML', 'server:\n  name: shop\n  config:\n    a: |hunter2'],
  ])('are covered, and never quoted, in %s', (_, source) => {
    const { text, secrets, findings } = check(source)
    const masked = secrets.reduce(
      (done, { offset, length }) => done.slice(0, offset) + '*'.repeat(length) + done.slice(offset + length),
      text,
    )
    expect(masked + JSON.stringify(findings)).not.toMatch(/hunter2|271828/)
    expect(masked).toContain('shop')
  })
})

describe('recognising a config', () => {
  test.each(cases.filter(({ yaml }) => yaml))('$name is one', ({ yaml }) => {
    expect(looksLikeHigress(yaml)).toBe(true)
  })

  test.each([
    JSON.stringify(parse(rest())),
    '{"toolSet": {"name": "a"',
    '{"server": {"name": "built-in"}}',
    'server:\n  name: "open',
    '# note\ntools:\n- requestTemplate: {url: /a}',
    `\uFEFF${rest().replace(/^/gm, '  ')}`,
  ])('%j is one', (text) => {
    expect(looksLikeHigress(withoutBom(text))).toBe(true)
  })

  test.each([
    '',
    'server:\n  port: 8080',
    'server:\n  name: web\n  port: 80',
    'server: {name: web}\ndatabase: {}',
    'server: example.com',
    'jobs:\n  server:\n    name: a',
    '{"tools": [{"name": "a", "inputSchema": {"properties": {"requestTemplate": {}, "toolSet": {}}}}]}',
    '{"server": {"name": "a"}, "tools": [{"name": "a", "inputSchema": {}}]}',
    '{"server": {"name": "io.example/a", "version": "1.0.0", "packages": []}}',
    '{"mcpServers": {"server": {"type": "mcp-proxy"}}}',
  ])('%j is none', (text) => {
    expect(looksLikeHigress(text)).toBe(false)
  })
})

describe('a misspelt key is one finding, at that key', () => {
  const sound = rest({ args: [{ name: 'q' }], requestTemplate: { url: '/items?q={{.args.q}}', method: 'GET' } })

  test.each([
    [sound, 'server', 'Server', 'server-required'],
    [sound, 'name', 'nmae', 'server-name-required'],
    [sound, 'url', 'ulr', 'url-or-response-required'],
    [sound, 'requestTemplate', 'request_template', 'url-or-response-required'],
    [sound, 'method', 'methd', 'misspelt-key'],
    [sound, 'args', 'arg', 'misspelt-key'],
    [proxy(), 'mcpServerURL', 'mcpServerUrl', 'proxy-url'],
    [proxy(), 'transport', 'Transport', 'proxy-transport'],
  ])('case %#', (config, key, written, code) => {
    const text = config.replace(`${key}:`, `${written}:`)
    const findings = findingsOf(text)
    expect(findings).toMatchObject([{ code: `higress/${code}`, fix: `Did you mean "${key}"?` }])
    expect(textAt(text, findings[0])).toMatch(new RegExp(`^${written}:`))
    expect(validateHigressConfig({ text }).isValid).toBe(code === 'misspelt-key')
  })
})

describe('limits', () => {
  const withBodies = (count, length) =>
    `server: {name: a}\ntools:\n${`- responseTemplate: {body: ${'x'.repeat(length)}}\n`.repeat(count)}`
  const bomb = Array.from({ length: 12 }, (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`)

  test.each([
    ['an alias bomb', `server: {name: a}\na0: &a0 x\n${bomb.join('\n')}`, 'aliases'],
    ['deep YAML', '['.repeat(100_000), '128 levels'],
    ['a deep template', rest({ responseTemplate: { body: '{{if 1}}'.repeat(200) } }), '128 levels'],
    ['16 MiB', `server: {name: a}\n#${'x'.repeat(16 * 1024 * 1024)}`, '16 MiB'],
    ['a long template', withBodies(1, 1_100_000), '1 MiB for one template'],
    ['many long templates', withBodies(5, 1_000_000), '4 MiB for all'],
    ['too many tools', `server: {name: a}\ntools:\n${'- ~\n'.repeat(21_000)}`, '100,000'],
  ])('%s is refused with a finding that names the limit', (_, text, limit) => {
    const { isValid, error, findings } = validateHigressConfig({ text })
    expect({ isValid, code: findings[0]?.code }).toEqual({ isValid: false, code: 'higress/past-limit' })
    expect(error).toContain(limit)
  })

  test('15 MiB of text is within the limit', () => {
    const tool = `- {description: ${'x'.repeat(1024 * 1024)}, responseTemplate: {body: x}}\n`
    expect(validateHigressConfig({ text: `server: {name: a}\ntools:\n${tool.repeat(15)}` }).isValid).toBe(true)
  })

  test('arguments of more than 1 MiB load, though not in 2.2.4', () => {
    const args = `[{name: a, description: ${'x'.repeat(1_100_000)}}]`
    const text = `server: {name: a}\ntools:\n- {name: b, args: ${args}, responseTemplate: {body: x}}`
    expect(codesOf(text)).toEqual(['newer-version-schema'])
  })

  test('findings stop at 5,000, with a note', () => {
    const { findings } = check(`server: {name: a}\ntools:\n${'- 1\n'.repeat(6000)}`)
    expect(findings).toHaveLength(5001)
    expect(findings.at(-1)).toMatchObject({ code: 'higress/past-limit', severity: 'info' })
  })
})

describe('fuzzing', () => {
  const codes = new Set(HIGRESS_RULES.map(({ code }) => code))

  function expectSoundResult(text: string) {
    const { isValid, findings } = validateHigressConfig({ text })
    expect(findings.some(({ severity }) => severity === 'error')).toBe(!isValid)
    expect(looksLikeHigress(text)).toBeTypeOf('boolean')
    for (const finding of findings) {
      expect(textAt(text, finding)).toBeTypeOf('string')
      expect(codes.has(finding.code) || finding.code.startsWith('tool/')).toBe(true)
    }
  }

  test('damaged text gives a result with true positions', () => {
    const insert = fc.constantFrom(
      '',
      '\n',
      ' ',
      '\t',
      '\r',
      ': ',
      '- ',
      '"',
      "'",
      '{{',
      '}',
      '[',
      '&a ',
      '*a',
      '!',
      '|',
      '? ',
      '\\',
      '---\n',
    )
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), insert), { minLength: 1, maxLength: 4 })
    const property = fc.property(fc.constantFrom(...cases), edits, ({ yaml }, changes) => {
      const damage = (text: string, [at, drop, add]: [number, number, string]) =>
        text.slice(0, at % (text.length + 1)) + add + text.slice((at % (text.length + 1)) + drop)
      expectSoundResult(changes.reduce(damage, yaml))
    })
    fc.assert(property, { seed: 7, numRuns: 2000 })
  })

  test('any value at any place gives a result', () => {
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom('__proto__', JSON.parse('{"__proto__": {"toString": 1}, "toString": 1}')),
    )
    const property = fc.property(
      fc.constantFrom(...cases.filter(({ isValid }) => isValid)),
      fc.array(fc.nat(), { minLength: 1, maxLength: 6 }),
      value,
      ({ yaml }, steps, replacement) => {
        const root = parse(yaml)
        let holder = root
        for (const [index, step] of steps.entries()) {
          const keys = Object.keys(holder)
          const key = keys[step % keys.length] ?? 0
          if (index < steps.length - 1 && holder[key] instanceof Object) holder = holder[key]
          else {
            holder[key] = replacement
            break
          }
        }
        expectSoundResult(JSON.stringify(root))
      },
    )
    fc.assert(property, { seed: 7, numRuns: 2000 })
  })
})
