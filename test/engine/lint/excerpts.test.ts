import { describe, expect, it } from 'vitest'
import { lintFile } from '../../../lib/engine/lint/file.ts'
import { setUpLint } from '../../../lib/engine/lint/options.ts'
import { readSource } from '../../../lib/engine/lint/source.ts'
import { MANIFEST, pretty, tool } from './samples.ts'

const SECRET = 'k7Qz91mWv3Lp08RtYb52'

function excerptsIn(text) {
  const { result, excerptOf } = lintFile(readSource({ text }), setUpLint({ targets: ['anthropic'] }))
  expect(JSON.stringify(result)).not.toContain(SECRET.slice(0, 8))
  return result.findings.map(excerptOf)
}

describe('source excerpts', () => {
  it('put the caret under the place, without the indentation', () => {
    expect(excerptsIn(pretty([tool('a.b')]))).toEqual([{ text: '"name": "a.b",', caret: 0 }])
  })

  it('cut a long line around the place', () => {
    const [{ text, caret }] = excerptsIn(JSON.stringify([tool('a'), tool('b.c'), tool('d')]))
    expect(text).toMatch(/^….{100}…$/)
    expect(text.slice(caret)).toMatch(/^"name":"b.c"/)
  })

  it('spell out what would steer a terminal', () => {
    const [{ text }] = excerptsIn(pretty([tool('a\u009b\u202e')]))
    expect(text).toContain('a<U+009B><U+202E>')
  })

  it('show a variable whose spelling is the fault, and a server that is named like a setting', () => {
    const [{ text }] = excerptsIn(JSON.stringify({ mcpServers: { auth: { command: 'node', env: { A: '{env:B}' } } } }))
    expect(text).toContain('{"command":"node","env":{"A":"{env:B}"}}')
  })

  it.each([
    { args: ['--pass', 'hunter2'] },
    { args: ['-p', 'hunter2'] },
    { args: ['-phunter2'] },
    { args: ['Server=db;Pwd=hunter2'] },
    { args: ['-e', 'DB_PASS=hunter2'] },
    { args: ['--user', 'name:hunter2'] },
    { args: ['hunter2'] },
    { args: '--pass hunter2' },
    { arguments: ['hunter2'] },
    { command: 'books --pass hunter2' },
    { command: ['books', '-p', 'hunter2'] },
    { command: { path: 'books', args: ['hunter2'] } },
  ])('show the program, and no password, of %j', (more) => {
    const shown = excerptsIn(JSON.stringify({ mcpServers: { a: { env: 1, command: 'books', ...more } } }))
    expect(shown[0].text).toContain('"books')
    expect(JSON.stringify(shown)).not.toContain('hunter')
  })

  const entry = { args: 'x', env: { API_KEY: SECRET }, command: 'node' }
  const input = { name: 'API_KEY', value: SECRET, isRequired: 'yes' }
  it.each([
    ['its own line', pretty({ mcpServers: { a: entry } })],
    ['a minified file with a BOM', `\uFEFF${JSON.stringify({ mcpServers: { a: entry } })}`],
    ['a variable of any name', JSON.stringify({ mcpServers: { a: { env: { ODD: SECRET.slice(0, 9) } } } })],
    ['a header of any name', JSON.stringify({ mcpServers: { a: { headers: { Odd: SECRET.slice(0, 9) } } } })],
    ["a URL's path", JSON.stringify({ mcpServers: { a: { url: `http://example.com/s/${SECRET}/mcp` } } })],
    ["a URL's query", JSON.stringify({ mcpServers: { a: { url: `http://example.com/?k=${SECRET.slice(0, 9)}` } } })],
    ["a URL's password", JSON.stringify({ mcpServers: { a: { args: `redis://me:${SECRET.slice(0, 5)}@db` } } })],
    ['a broken config', `{"mcpServers": {"a": {"env": {"ODD": "${SECRET}" "B": "c"}}}}`],
    ['a broken quote', `{"mcpServers": {"a": {"env": {"ODD: "${SECRET}"}}}}`],
    ['TOML', `[mcp_servers.a]\ncommand = "node"\nenv = { API_KEY = "${SECRET}" }\n`],
    ['broken TOML', `[mcp_servers.a]\nodd = ${SECRET}\n`],
    ['a broken file of another type', `{"tools": [], "odd": "${SECRET}",}`],
    ['a tool', JSON.stringify([{ name: 'a.b', _meta: { token: SECRET }, inputSchema: { type: 'object' } }])],
    [
      'a manifest',
      JSON.stringify({ ...MANIFEST, packages: [{ ...MANIFEST.packages[0], environmentVariables: [input] }] }),
    ],
  ])('mask a secret in %s', (_name, text) => {
    const shown = excerptsIn(text)
      .map((excerpt) => excerpt?.text)
      .join('\n')
    expect(shown).toContain('*****')
    for (let at = 0; at + 4 <= SECRET.length; at++) expect(shown).not.toContain(SECRET.slice(at, at + 4))
  })
})
