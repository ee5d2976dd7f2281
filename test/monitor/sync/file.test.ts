import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { stringify } from 'yaml'
import { decodeText } from '../../../lib/base/parse/decode.ts'
import { InputError } from '../../../lib/model/finding.ts'
import { CreateMonitorSchema } from '../../../lib/monitor/settings.ts'
import { readMonitorsFile } from '../../../lib/monitor/sync/file.ts'
import { ROOT } from '../../support/needs.ts'

const read = (text: string, environment = {}, name = 'm.yaml') =>
  readMonitorsFile(decodeText(Buffer.from(text)).text, name, environment).map(({ settings }) => settings)

function mistakesIn(...args: Parameters<typeof read>) {
  try {
    return read(...args)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return error.findings.map(({ location, message }) => `${location} ${message}`)
  }
}

const ONE = '- key: a\n  endpoint: https://a.example/mcp\n'

describe('a file of monitors', () => {
  it('reads the same as YAML or JSON, as a list or under monitors, and as Windows saves it', () => {
    const list = [{ key: 'a', endpoint: 'https://a.example/mcp' }]
    for (const text of [
      `monitors:\n${ONE}`,
      `\uFEFF---\r\n${ONE.replaceAll('\n', '\r\n')}`,
      `${ONE}  headers:\n  webhooks:\n`,
      JSON.stringify(list),
      `\uFEFF// Ours\n${JSON.stringify({ monitors: list }, null, '\t')}`,
      '[{ key: a, endpoint: https://a.example/mcp }]',
      'x-common: &common\n  endpoint: https://a.example/mcp\nmonitors:\n  - <<: *common\n    key: a\n',
    ]) {
      expect(read(text), text).toEqual(read(ONE))
    }
    expect(read(ONE)).toMatchObject(list)
    expect(read('monitors: []')).toEqual([])
  })

  it('has an example that reads', () => {
    const monitors = read(readFileSync(join(ROOT, 'examples/monitors.yaml'), 'utf8'), { WEATHER_TOKEN: 'abc' })
    expect(monitors[1].headers).toEqual({ Authorization: 'Bearer abc' })
  })

  it('gives every field of a new monitor a value, so that one which leaves the file is reset', () => {
    const [settings] = read(ONE)
    expect(Object.keys(settings).sort()).toEqual(Object.keys(CreateMonitorSchema.shape).sort())
    expect(CreateMonitorSchema.parse(settings)).toEqual(settings)
  })

  it.each([
    ['', /^m.yaml:1:1 .*list of monitors/],
    ['monitors:\n', /^m.yaml:1:1 .*list of monitors/],
    [`default: {}\nmonitors:\n${ONE}`, /^m.yaml:1:1 default: Only "monitors"/],
    ['- https://a.example/mcp', /^m.yaml:1:3 .*not a string/],
    ['- endpoint: https://a.example/mcp', /^m.yaml:1:3 \[0\].key: .*needs a key/],
    [ONE + ONE, /^m.yaml:3:8 .*"a" is the key at m.yaml:1:8 too/],
    [`${ONE}  webhook: []`, /^m.yaml:3:3 .*Did you mean webhooks\?/],
    [`${ONE}  intervalSeconds: 5m`, /^m.yaml:3:20 \[0\].intervalSeconds: .*number/],
    [`${ONE}  headers:\n    X-Version: 2`, /^m.yaml:4:16 .*Put it in quotes/],
    [`${ONE}  headers:\n    X-Empty:`, /^m.yaml:4:5 .*X-Empty/],
    [`${ONE}  headers:\n    X-Payment: abc`, /^m.yaml:4:5 .*never pays/],
    [`${ONE}  targets: [antropic]`, /^m.yaml:3:12 .*antropic/],
    [`${ONE}  webhooks:\n    - url: hooks.example`, /^m.yaml:4:12 \[0\].webhooks\[0\].url: .*valid URL/],
    [`${ONE}  webhooks:\n    - url: \${HOOK}`, /^m.yaml:4:12 .*HOOK is not set/],
    [`${ONE}  name: \${EMPTY}`, /^m.yaml:3:9 .*EMPTY is empty/],
    [`${ONE}  name: \${constructor}`, /constructor is not set/],
    [`${ONE}  name: \${A:-b}`, /^m.yaml:3:9 .*Write a variable as/],
    [`${ONE}  webhooks: [{ url: \${HOOK} }]`, /^m.yaml:3:\d+ .*needs quotes/],
    [`${ONE}  key: b`, /^m.yaml:3:3 /],
    ['[{"key": "a",\n"key": "b"}]', /^m.yaml:2:1 .*twice/],
  ])('places the one mistake of %j', (text, mistake) => {
    expect(mistakesIn(text, { EMPTY: '' })).toEqual([expect.stringMatching(mistake)])
  })

  it('names every unset variable at once', () => {
    expect(mistakesIn('- key: a\n  endpoint: ${A}\n- key: b\n  endpoint: ${B}/${C}').join()).toMatch(/A is.*B is.*C is/)
  })

  it('fills in numbers and flags, and leaves comments and escapes alone', () => {
    const text = `# \${UNSET}\n${ONE}  name: $\${KEPT} $5 \${N}\n  intervalSeconds: \${N}\n  paused: \${OFF}`
    expect(read(text, { N: '600', OFF: 'true' })).toMatchObject([
      { name: '${KEPT} $5 600', intervalSeconds: 600, paused: true },
    ])
  })

  it('quotes no secret in a mistake', () => {
    const mistakes = mistakesIn('- key: a\n  endpoint: https://a.example\n  targets: ["${S}"]', { S: 'hush-hush' })
    expect(mistakes).toEqual([expect.stringContaining('${S}')])
    expect(mistakes.join()).not.toContain('hush')
  })

  it('takes any value of a variable as plain text', () => {
    const text = stringify([{ key: 'a', endpoint: 'https://a.example', headers: { 'x-key': '<${SECRET}>' } }])
    const secrets = fc.string({ minLength: 1, unit: fc.constantFrom(...'"\'#:$&{}[]\\,a', '${SECRET}') })
    const isKept = (SECRET: string) => read(text, { SECRET })[0].headers['x-key'] === `<${SECRET}>`
    fc.assert(fc.property(secrets, isKept), { seed: 1, numRuns: 200 })
  })

  it('is read or refused, whatever is spliced into it', () => {
    const splices = fc.tuple(fc.nat(ONE.length), fc.nat(5), fc.string({ maxLength: 6 }))
    const isAnswered = ([at, cut, text]) => Array.isArray(mistakesIn(ONE.slice(0, at) + text + ONE.slice(at + cut)))
    fc.assert(fc.property(splices, isAnswered), { seed: 1, numRuns: 500 })
  })
})
