import { describe, expect, it } from 'vitest'
import { lintFile } from '../../../lib/engine/lint/file.ts'
import { setUpLint } from '../../../lib/engine/lint/options.ts'
import { readSource } from '../../../lib/engine/lint/source.ts'
import { lint } from '../../../lib/index.ts'

const URL = 'https://books.example/mcp'
const BOOKS = '{"command": "npx", "args": ["books-mcp"]}'
const config = (server: object) => JSON.stringify({ mcpServers: { s: server } })
const run = (command: string, ...args: string[]) => ({ command, args })

function found(text: string, options = {}) {
  return lint({ text, ...options }).findings.map(({ severity, code, pointer }) =>
    `${severity} ${code.split('/')[1]} ${pointer}`.trim(),
  )
}

const only = (text: string, options = {}) => {
  const { findings } = lint({ text, ...options })
  expect(findings).toHaveLength(1)
  return findings[0]
}

describe('a server in the wrong place', () => {
  it.each([
    ['claude-desktop', `{"mcpServers": {}, "books": ${BOOKS}}`, '/books'],
    [undefined, `{"mcpServers": {}, "books": {"url": "${URL}"}}`, '/books'],
    ['claude-desktop', `{"preferences": {"a": 1, "books": {"command": "books"}}}`, '/preferences/books'],
    [undefined, `{"preferences": {"mcpServers": {"books": ${BOOKS}}}}`, '/preferences/mcpServers'],
    ['gemini-cli', `{"mcpServers": {}, "ui": {"a": {"books": ${BOOKS}}}}`, '/ui/a/books'],
    ['cursor', `{"mcpServers": {"s": {"command": "a", "books": ${BOOKS}}}}`, '/mcpServers/s/books'],
    ['cursor', `{"mcpServers": {"s": {"command": "a", "env": {"books": ${BOOKS}}}}}`, '/mcpServers/s/env/books'],
    ['cursor', `{"mcpServers": {}, "servers": {"books": ${BOOKS}}}`, '/servers'],
    ['codex', '[mcp.servers.books]\ncommand = "books"', '/mcp/servers'],
    [undefined, '[mcp.servers.books]\ncommand = "books"', '/mcp/servers'],
  ])('is an error for %s in %s', (host, text, pointer) => {
    expect(found(text, { host })).toEqual([`error servers-key ${pointer}`])
  })

  it.each([
    ['zed', `{"context_servers": {}, "agent_servers": {"a": ${BOOKS}}, "lsp": {"a": {"binary": ${BOOKS}}}}`],
    ['claude-code', `{"mcpServers": {}, "projects": {"/a": {"mcpServers": {"books": ${BOOKS}}}}}`],
    ['claude-code', '{"mcpServers": {}, "statusLine": {"type": "command", "command": "npx line"}}'],
    ['claude-desktop', `{"mcpServers": {}, "disabledServers": {"books": ${BOOKS}}, "proxy": {"url": "http://a"}}`],
    ['opencode', '{"mcp": {}, "formatter": {"a": {"command": ["npx", "prettier"]}}}'],
    ['codex', '[mcp_servers]\n[model_providers.a.auth]\ncommand = "token"\nargs = []'],
  ])('is not seen by %s in %s', (host, text) => {
    expect(found(text, { host })).toEqual([])
  })
})

describe('a command that cannot start', () => {
  it.each([
    ['error path-has-arguments', { command: '/usr/local/bin/node /srv/a.js' }, { command: '/opt/My Tools/run' }],
    [
      'error path-has-arguments',
      { command: 'C:\\My Tools\\a.exe serve' },
      { command: 'C:\\OneDrive - A\\go x\\a.exe' },
    ],
    ['warning command-has-arguments', { command: 'books --stdio' }, { command: 'My Books' }],
    ['warning joined-arguments', run('npx', '-y books'), run('npx', 'bridge', '--stdio', '-y books')],
    ['warning joined-arguments', run('a', '--port 80'), run('a', '--title=My Books', '/srv/My Books')],
    ['warning joined-arguments', run('npx', '-y', 'books --port 80'), run('sh', '-c', 'books --port 80')],
    ['warning unexpanded-path', run('~/bin/uv'), run('/opt/~a/uv')],
    ['warning unexpanded-path', run('node', '~/a.js'), run('bash', '-c', '~/a.sh')],
    [
      'warning unexpanded-path',
      run('uv', '--directory', '~/a', 'run', 'a.py'),
      run('uv', '--directory', '/a', 'run', 'a.py'),
    ],
    ['info unexpanded-path', run('npx', 'files', '~/Desktop'), run('npx', 'files@~1.2')],
    ['warning unexpanded-path', run('node', '%APPDATA%\\a.js'), run('cmd', '/c', '%APPDATA%\\a.cmd')],
    ['warning unexpanded-path', { command: 'a', env: { A: '%USERPROFILE%' } }, run('a', 'a%20b%2Fc', '%BOOK%')],
    ['warning relative-path', run('node', 'dist/a.js'), run('node', 'C:/a.js')],
    ['warning relative-path', run('./run.sh'), run('npx', '@books/a.js', 'owner/repo')],
    ['warning relative-path', run('npx', 'files', '.'), run('docker', 'run', '-i', '-v', 'data:/a', 'books', './a')],
    ['warning typographic-character', run('npx', '—yes'), run('a', 'A–Z', '– a')],
    ['warning typographic-character', run('a', '“/srv/books”'), run('a', '/Users/Jo’s Mac', 'the “best” books')],
    ['warning placeholder', run('node', '/path/to/a.js'), run('node', '/srv/path/tools/a.js')],
    ['warning placeholder', run('a', '--key', '<API_KEY>'), run('a', '<b>bold</b>', 'yourself')],
    ['warning placeholder', run('a', '/Users/username/Desktop'), run('a', '/Users/user/Desktop')],
    ['info placeholder', { command: 'a', env: { KEY: 'YOUR_API_KEY' } }, { command: 'a', env: { KEY: 'a' } }],
    ['error docker-stdio', run('docker', 'run', '-i', '--tty', 'a'), run('docker', 'run', '-i', 'a', '-t')],
    ['error docker-stdio', run('docker', 'run', '--rm', 'a', '-i'), run('docker', 'run', '-e', 'A', '--rm', '-i', 'a')],
    ['error docker-stdio', run('cmd', '/c', 'docker', 'run', '-di', 'a'), run('docker', 'mcp', 'gateway', 'run')],
    ['error docker-stdio', run('docker', 'container', 'run', 'a'), run('docker', 'compose', 'run', 'a')],
    ['error docker-stdio', run('docker', 'run', '-it', '$1', 'a'), run('docker', 'run', '$1', 'a')],
    ['warning docker-stdio', run('podman', 'run', '-it', 'a'), run('podman', 'run', '-eTZ=a', '--interactive', 'a')],
  ])('gives %s for %j', (finding, raises, nearMiss) => {
    const host = 'claude-desktop'
    expect(found(config(raises), { host }).map((line) => line.replace(/ \/.*/, ''))).toEqual([finding])
    expect(found(config(nearMiss), { host })).toEqual([])
  })

  it('leaves a relative path, a tilde and a command line to the hosts that take them', () => {
    expect(found(config(run('node', 'dist/a.js')), { host: 'claude-code' })).toEqual([])
    expect(found(config(run('node', 'dist/a.js')), { filename: '.agents/mcp_config.json' })).toEqual([])
    expect(found(config({ ...run('node', 'dist/a.js'), cwd: '/srv' }), { host: 'cline' })).toEqual([])
    expect(found(`{"servers": {"s": {"command": "~/a"}}}`)).toEqual([])
    expect(found(config({ command: '/bin/node /a.js' }), { host: 'cursor' })).toEqual([])
  })

  it('places the finding on the argument, and points at the list', () => {
    const text = config(run('npx', 'a', '–y'))
    expect(only(text)).toMatchObject({ pointer: '/mcpServers/s/args', column: text.indexOf('"–y') + 1 })
  })
})

describe('a fragment', () => {
  it.each([
    [`"mcpServers": {"books": ${BOOKS}}`, 'The outer braces are missing'],
    [`// mine\n"books": ${BOOKS},`, 'without the "mcpServers" object'],
    [BOOKS, 'one server, without its name'],
    ['"command": "npx", "args": []', 'one server, without its name'],
    [`"servers": {"books": {"url": "${URL}"}}`, 'VS Code loads nothing'],
  ])('%s is named', (text, words) => {
    expect(only(text)).toMatchObject({ code: 'client-config/fragment', message: expect.stringContaining(words) })
  })

  it('has what it holds checked, at the right place', () => {
    const { findings } = lint({ text: '"books": {"command": "a",\n"args": [1]}' })
    expect(findings[1]).toMatchObject({
      code: 'client-config/args-array',
      pointer: '/books/args/0',
      line: 2,
      column: 10,
    })
    expect(found('{"command": "npx", "args": [1]}')).toEqual(['error fragment', 'error args-array /args/0'])
    expect(found('{"a": {"command": "npx", "args": [1]}}')).toContain('error args-array /a/args/0')
  })

  it.each([
    '"name": {"first": "a"}',
    '{"url": "https://example.com"}',
    '{"command": "ls", "label": "a", "group": "b"}',
  ])('is not seen in %s', (text) => expect(() => lint({ text })).toThrow('VAL-232'))

  it.each([
    '"a": {"command": "npx", "args": ["–p", "hunter2"], "env": {"A": "hunter2"}}',
    '{"command": "npx a -p hunter2", "env": {"A": "hunter2"}}',
    '{"mcpServers": {}, "a": {"command": "npx", "args": ["-p hunter2"]}}',
    config({ command: '/bin/node a.js -p hunter2', args: ['-p hunter2', '“hunter2”'] }),
  ])('keeps the password in %s out of findings and excerpts', (text) => {
    const { result, excerptOf } = lintFile(readSource({ text }), setUpLint({}))
    expect(result.findings.length).toBeGreaterThan(0)
    expect(JSON.stringify([result, result.findings.map(excerptOf)])).not.toContain('hunt')
  })
})

describe('a syntax error', () => {
  it.each([
    ['{"mcpServers": {"s": {"command”: "a"}}}', undefined, 'typographic quote', 31],
    ['{"mcpServers": {"s": {"command": "a”\n}}}', undefined, 'typographic quote', 36],
    ['{"mcpServers": {"s": {"args": ["C:\\\\a\\", "b"]}}}', undefined, 'escapes its closing quote', 32],
    ['{"mcpServers": {"s": {"cwd": "C:\\work\\"\n}}}', undefined, 'escapes its closing quote', 30],
    [config(run('a')), 'codex', 'This is JSON, but Codex reads TOML', 1],
    ['[mcp_servers.s]\ncommand = "a”', 'codex', 'typographic quote', expect.any(Number)],
    ['[mcp_servers.s]\ncwd = "C:\\\\a\\"', 'codex', 'escapes its closing quote', expect.any(Number)],
    ['[mcp_servers.s]\ncommand = "a"', 'cursor', 'This is TOML', expect.any(Number)],
    ['{"mcpServers": {"s": {"args": ["a “b”" "c"]}}}', undefined, 'A comma', 40],
    ['{"mcpServers": {"s": {"args": ["[\\"a\\"]" "c"]}}}', undefined, 'A comma', 42],
  ])('in %s is named', (text, host, words, column) => {
    expect(only(text, { host })).toMatchObject({ message: expect.stringContaining(words), column })
  })
})

describe('with no host', () => {
  it('names the hosts that refuse a comment', () => {
    const text = `{\n// mine\n"mcpServers": {}}`
    const message = expect.stringMatching(/Claude Desktop.*Gemini CLI allows/)
    expect(only(text)).toMatchObject({ code: 'client-config/some-hosts', severity: 'warning', line: 2, message })
    expect(found(text, { filename: 'mcp.jsonc' })).toEqual([])
    expect(found(config(run('a', '// mine')))).toEqual([])
  })

  it('names the hosts that would not load a server', () => {
    const message = expect.stringMatching(/^Claude Code, Claude Desktop and Antigravity would not/)
    expect(only(config({ url: URL }))).toMatchObject({ severity: 'info', message })
    expect(only(config({ command: 'npx -y a' })).message).toContain('Every host but Cursor')
  })
})

describe.each([
  ['cline', 'a/settings/cline_mcp_settings.json', { type: 'streamableHttp', url: URL, autoApprove: [] }],
  ['antigravity', '.gemini/config/mcp_config.json', { serverUrl: URL, disabledTools: [] }],
  ['windsurf', 'C:\\Users\\a\\.codeium\\windsurf\\mcp_config.json', { serverUrl: URL, headers: { A: '${file:/a}' } }],
])('%s', (host, filename, server) => {
  it('is known by its path, and takes its own keys', () => {
    expect(lint({ text: config(server), filename })).toMatchObject({ host, findings: [] })
  })
})

it.each([
  ['cline', { url: URL }, ['warning transport-type /mcpServers/s']],
  ['cline', { url: 'https://books.example/sse' }, []],
  ['cline', { type: 'streamable-http', url: URL }, ['error transport-type /mcpServers/s/type']],
  ['antigravity', { httpUrl: URL }, ['error one-transport /mcpServers/s', 'warning known-keys /mcpServers/s/httpUrl']],
  ['antigravity', { url: URL }, ['error one-transport /mcpServers/s', 'warning known-keys /mcpServers/s/url']],
  ['windsurf', { url: URL }, []],
  ['windsurf', { serverUrl: `${URL}?a=\${KEY}` }, ['warning env-refs-declared /mcpServers/s/serverUrl']],
])('%s judges %j', (host, server, findings) => {
  expect(found(config(server), { host })).toEqual(findings)
})
