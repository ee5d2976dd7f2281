import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { findingsAsSarif } from '../../../lib/format/sarif.ts'
import { checkMessage, lint } from '../../../lib/index.ts'
import { tool } from './samples.ts'

/** The text from a finding's start to its end. */
function marked(text: string, { line, column, endLine = line, endColumn = column }) {
  const lines = text.split(/(?<=\n)/)
  const offset = (row: number, at: number) => lines.slice(0, row - 1).join('').length + at - 1
  return text.slice(offset(line, column), offset(endLine, endColumn))
}

function markedBy(code: string, text: string, options = {}) {
  return marked(
    text,
    lint({ text, ...options }).findings.find((finding) => finding.code === code),
  )
}

const server = (settings: string) => `{"mcpServers":{"📚":{${settings}}}}`
const toml = (lines: string) => `[mcp_servers."📚"]\n\tcommand = "books"\n${lines}\n`
const higress = (lines: string) =>
  `server:\n  name: 📚\ntools:\n  - name: find\n    description: Finds books.\n    requestTemplate:\n      method: GET\n${lines}\n`
const URL_LINE = '      url: https://example.com/'

describe.each(['\n', '\r\n'])('with the line end %j, a finding marks', (lineEnd) => {
  it.each([
    [
      'a key with its value',
      'command-has-arguments',
      server('"command":"npx -y books","env":{}'),
      '"command":"npx -y books"',
    ],
    ['an item of a list', 'joined-arguments', server('"command":"npx","args":["📚","-y b c","d"]'), '"-y b c"'],
    [
      'an unknown key, and not its object',
      'known-keys',
      server('"command":"b","environment":{"A":"b"}'),
      '"environment"',
    ],
    ['a repeated key', 'duplicate-key', server('"command":"a",\n\t"command":"b"'), '"command"'],
    [
      'a pair around a comment',
      'command-has-arguments',
      server('// 📚\n\t"command": /* a */\n"npx -y b" // b\n'),
      '"command": /* a */\n"npx -y b"',
    ],
    [
      'a pair of a fragment',
      'command-has-arguments',
      '"books": {"command": "npx -y b", "args": []}',
      '"command": "npx -y b"',
    ],
    ['a TOML pair', 'value-type', toml('\tcwd = 5 # 📚'), 'cwd = 5'],
    ['a TOML item', 'joined-arguments', toml('args = [\n\t"📚", "-y b c",\n]').replace('books', 'npx'), '"-y b c"'],
    ['a TOML key', 'known-keys', toml('environment = { A = "b" }'), 'environment'],
    ['nothing for a missing key', 'one-transport', server('"env":{"A":"b"}'), ''],
    ['nothing for a missing TOML key', 'one-transport', '[mcp_servers.books]\nargs = []\n', ''],
    ['nothing for the whole file', 'fragment', '"books": {"command": "b", "args": []}', ''],
    ['nothing for a syntax error', 'valid-json', server('"command":"b" "args":[]'), ''],
  ])('%s', (_, rule, text, expected) => {
    const ended = (some: string) => some.replaceAll('\n', lineEnd)
    const host = text.startsWith('[') ? 'codex' : 'claude-desktop'
    expect(markedBy(`client-config/${rule}`, ended(text), { host })).toBe(ended(expected))
  })

  it.each([
    ['a YAML value', higress(`${URL_LINE}\n      argsToUrlParam: 📚 maybe # or not`), '📚 maybe'],
    [
      'a block scalar, without its last line end',
      higress(`${URL_LINE}\n      argsToUrlParam: |\n        a\n`),
      '|\n        a',
    ],
    ['a YAML key', higress(`${URL_LINE}\n      haeders:\n        - key: a`), 'haeders'],
    ['a name in a template', higress(`${URL_LINE}📚/{{ .args.cty }}/a`), '.args.cty'],
    ['nothing for a missing YAML key', 'server:\n  config: {}\ntools: []\n', ''],
  ])('%s', (_, yaml, expected) => {
    const text = yaml.replaceAll('\n', lineEnd)
    const findings = lint({ text, type: 'higress' }).findings.filter(({ code }) => code.startsWith('higress/'))
    expect(findings.map((finding) => marked(text, finding))).toContain(expected.replaceAll('\n', lineEnd))
  })
})

it('marks the value of a message, and nothing for a missing field', () => {
  const text = '{"jsonrpc":"2.0","id":"📚","method":"tools/call","params":{"arguments":12e3}}'
  const { findings } = checkMessage({ text, protocolVersion: '2025-11-25' })
  expect(Object.fromEntries(findings.map((finding) => [finding.location, marked(text, finding)]))).toEqual({
    '$.params.name': '',
    '$.params.arguments': '12e3',
  })
})

it('marks exactly the pair, whatever its string holds and however the text is laid out', () => {
  const layouts = fc.constantFrom('', '\t', '  ')
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), layouts, (rest, indent) => {
      const name = `a.${rest}`
      const text = JSON.stringify([tool('first', { title: rest }), tool(name)], null, indent)
      expect(markedBy('provider/name-pattern', text, { targets: ['anthropic'] })).toBe(
        `"name":${indent && ' '}${JSON.stringify(name)}`,
      )
    }),
    { seed: 18, numRuns: 100 },
  )
})

it('gives the range to SARIF', () => {
  const { findings } = lint({ text: server('\n"command":"npx -y b"'), host: 'claude-desktop' })
  const [result] = JSON.parse(findingsAsSarif(findings)).runs[0].results
  expect(result.locations[0].physicalLocation.region).toEqual({
    startLine: 2,
    startColumn: 1,
    endLine: 2,
    endColumn: 21,
  })
})
