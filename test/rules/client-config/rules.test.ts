import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { decodeText } from '../../../lib/base/parse/decode.ts'
import { toFinding } from '../../../lib/model/finish.ts'
import {
  checkClientConfig,
  HOSTS,
  hostOfPath,
  looksLikeClientConfig,
  type McpHost,
} from '../../../lib/rules/client-config/index.ts'

const TOPS: Partial<Record<McpHost, string>> = { vscode: 'servers', zed: 'context_servers', opencode: 'mcp' }
const URL = 'https://books.example.com/mcp'
const RUN = { command: 'node' }
const WEB = { type: 'http', url: URL }
const PLAIN = '{"mcpServers": {"s": {"command": "node"}}}'
const env = (value: unknown) => ({ ...RUN, env: { BRANCH: value } })
const args = (...list: unknown[]) => ({ ...RUN, args: list })
const toml = (lines: string) => `[mcp_servers.s]\n${lines}`

/** A string is a whole file, and an object the file's one server. */
function findings(host: McpHost | undefined, input: string | object, filename?: string) {
  const top = (host && TOPS[host]) ?? 'mcpServers'
  const text = typeof input === 'string' ? input : JSON.stringify({ [top]: { s: input } })
  return checkClientConfig({ ...decodeText(Buffer.from(text)), host, filename })
    .problems.map((problem) => toFinding(problem))
    .map(({ severity, code, pointer = '' }) =>
      `${severity} ${code.split('/')[1]} ${pointer.replace(/^\/\w+\/s\b/, '.')}`.trim(),
    )
}

/** The one finding, where `.` is the server, then what raises it, and a near miss that raises nothing. */
type Case = [host: McpHost | undefined, finding: string, raises: string | object, nearMiss: string | object]

/** The cases beyond each rule's example. */
const CASES: Case[] = [
  ['gemini-cli', 'error valid-json .', PLAIN.replace('"}', '",}'), `// note\n${PLAIN}`],
  [undefined, 'error valid-json .', PLAIN.replace('"}', '",}'), PLAIN],
  ['claude-code', 'error valid-json', `// note\n${PLAIN}`, WEB],
  ['vscode', 'error valid-json', '{"servers": {} x', '/* a */ {"servers": {"s": {"command": "node",},},}'],
  ['claude-desktop', 'error valid-json ./command', PLAIN.replace('node', 'C:\\work'), { command: 'C:\\work' }],
  ['codex', 'error valid-json', toml('command = node'), toml('command = "node"')],
  ['claude-desktop', 'error byte-order-mark', `\uFEFF${PLAIN}`, PLAIN],
  ['vscode', 'error servers-key /mcpServers', PLAIN, '{"mcp": {"servers": {"s": {"command": "node"}}}}'],
  ['cursor', 'error servers-key /mcpServers', '{"mcpServers": [{"command": "node"}]}', '{"mcpServers": {}}'],
  ['cursor', 'error servers-key /mcpServers', '{"s": {"command": "node"}}', PLAIN],
  ['cursor', 'error servers-key /mcpServers/mcpServers', `{"mcpServers": ${PLAIN}}`, PLAIN],
  ['codex', 'error servers-key /mcpServers', '[mcpServers.s]\ncommand = "node"', toml('enabled = false')],
  ['vscode', 'info servers-key', '{"proxy.main": {"url": "a"}}', '{"servers": {}, "acp": {"a": {"command": "a"}}}'],
  ['gemini-cli', 'info servers-key', '{"mcp": {"allowed": ["s"]}}', PLAIN],
  ['gemini-cli', 'error one-transport .', { args: [] }, { httpUrl: URL }],
  ['gemini-cli', 'warning one-transport ./url', { httpUrl: URL, url: URL }, { tcp: 'localhost:80' }],
  [undefined, 'error one-transport .', { command: '' }, { ...RUN, disabled: true }],
  [undefined, 'info some-hosts .', { serverUrl: URL }, RUN],
  ['claude-desktop', 'warning one-transport ./url', WEB, { ...RUN, type: 'stdio' }],
  ['zed', 'warning one-transport .', { source: 'custom' }, { settings: { a: 1 } }],
  ['zed', 'error one-transport ./command/path', { command: { args: [] } }, { command: { path: 'node', env: null } }],
  ['opencode', 'error one-transport .', { type: 'local' }, { enabled: false }],
  ['claude-code', 'error transport-type ./type', { type: 'stdio', url: URL }, { type: 'ws', url: 'wss://example.com' }],
  ['vscode', 'error transport-type ./type', { type: 'ws', url: URL }, { url: URL }],
  ['opencode', 'error transport-type ./type', { command: ['node'] }, { type: 'local', command: ['node'] }],
  ['claude-code', 'error http-url-required ./url', { type: 'http' }, { type: 'http', url: '${BASE:-http://a}/mcp' }],
  [undefined, 'error http-url-required ./url', { type: 'sse' }, RUN],
  ['cline', 'error path-has-arguments ./command', { command: '/bin/node /a.js' }, { command: '/My Tools/node' }],
  ['cursor', 'error docker-stdio ./args', { command: 'docker', args: ['run', 'a'] }, args('run', 'a')],
  ['cursor', 'error http-url-required ./url', { url: 'localhost:3000' }, { url: 'http://localhost:${env:PORT}' }],
  ['vscode', 'error http-url-required ./url', { url: 'https://a b' }, { url: 'unix:///tmp/books.sock' }],
  ...['localhost', '127.0.0.1:80', '[::1]', 'host.docker.internal', '${HOST}'].map(
    (name): Case => [
      'claude-code',
      'warning url-https ./url',
      { ...WEB, url: 'http://localhost.example.com' },
      { ...WEB, url: `http://${name}/mcp` },
    ],
  ),
  ['cursor', 'error args-array ./args', { ...RUN, args: '-y books' }, args()],
  [
    'opencode',
    'error args-array ./command',
    { type: 'local', command: 'node' },
    { type: 'remote', url: URL, oauth: false },
  ],
  [
    'claude-code',
    'warning command-has-arguments ./command',
    { command: 'npx -y books' },
    { command: 'C:\\Program Files\\node.exe' },
  ],
  ['vscode', 'error env-values-strings ./env/BRANCH', env(true), env(1)],
  ['codex', 'error env-values-strings ./env', toml('command = "a"\nenv = ["A=1"]'), toml('command = "a"\nenv.A = "1"')],
  [
    'vscode',
    'error value-type /inputs/0/id',
    '{"servers": {}, "inputs": [{"type": "promptString"}]}',
    '{"servers": {}, "inputs": []}',
  ],
  ['claude-code', 'warning known-keys ./environment', { ...RUN, environment: {} }, { ...RUN, _comment: 'a' }],
  ['claude-code', 'warning known-keys ./headers', { ...RUN, headers: { a: 'b' } }, { ...WEB, env: {} }],
  [
    'opencode',
    'warning known-keys ./env',
    { type: 'local', command: ['a'], env: {} },
    { type: 'local', command: ['a'], environment: {} },
  ],
  ['codex', 'warning known-keys ./type', toml(`type = "http"\nurl = "${URL}"`), toml(`url = "${URL}"`)],
  [undefined, 'warning known-keys ./constructor', { ...RUN, constructor: [] }, { ...RUN, cwd: '.', autoApprove: [] }],
  ...[
    'D:\tools\new\run.js',
    '.\build',
    'dist\run.js',
    '--root=C:\temp',
    'C:\\My Files\new',
    'C:\\OneDrive - R & D\tools',
  ].map(
    (path): Case => [
      'claude-desktop',
      'error path-escape ./args/0',
      args(path),
      args('for x in y:\n\tprint(x)', '\t', 'a.com\nb.com', './build.sh --all\n./run.sh'),
    ],
  ),
  ['cursor', 'error path-escape ./command', { command: 'C:\bin\node' }, env('line one\nline two')],
  ...['${env:HOME}', '$HOME', '${workspaceFolder}', '{env:HOME}', '${HOME', '${}'].map(
    (value): Case => [
      'claude-code',
      'warning env-refs-declared ./env/BRANCH',
      env(value),
      env('${A}/${B:-b c} $5 pa$WORD'),
    ],
  ),
  ['vscode', 'warning env-refs-declared ./env/BRANCH', env('${HOME}'), env('${env:A}${userHome}${workspaceFolder:a}')],
  [
    'vscode',
    'warning env-refs-declared ./env/BRANCH',
    env('${input:a-b}'),
    JSON.stringify({ inputs: [{ id: 'a-b', type: 'promptString' }], servers: { s: env('${input:a-b}') } }),
  ],
  ['gemini-cli', 'warning env-refs-declared ./env/BRANCH', env('${process.env.A}'), env('$HOME ${A} ${A:-b}')],
  ['claude-desktop', 'warning env-refs-declared ./args/0', args('${BRANCH}'), { ...env('a'), args: ['X:${BRANCH}'] }],
  [
    'zed',
    'warning env-refs-declared ./args/0',
    args('$HOME/a'),
    { command: '/bin/sh', args: ['-c', 'run $HOME ${A%b}'] },
  ],
  [
    'opencode',
    'warning env-refs-declared ./command/1',
    { type: 'local', command: ['a', '${env:A}'] },
    { type: 'local', command: ['a', '{env:A}', '{file:a}'] },
  ],
  [
    'codex',
    'warning env-refs-declared ./bearer_token_env_var',
    toml(`url = "${URL}"\nbearer_token_env_var = "$KEY"`),
    toml(`url = "${URL}"\nbearer_token_env_var = "KEY"`),
  ],
  [undefined, 'warning env-refs-declared ./env/BRANCH', env('${a b}'), env('${A} ${env:A} $HOME')],
]

describe('checkClientConfig', () => {
  it.each(CASES)('for %s gives %s (case %#)', (host, finding, raises, nearMiss) => {
    expect(findings(host, raises)).toEqual([finding])
    expect(findings(host, nearMiss)).toEqual([])
  })

  it('goes on past a comma that only the host refuses', () => {
    expect(findings('cursor', '{"mcpServers": {"s": {"args": [],}}}')).toEqual([
      'error valid-json .',
      'error one-transport .',
    ])
  })

  it('allows that a .mcp.json with "servers" may be for Visual Studio', () => {
    const text = PLAIN.replace('mcpServers', 'servers')
    expect(findings(undefined, text, '.mcp.json')).toEqual(['warning servers-key /servers'])
    expect(findings('claude-code', text, '.mcp.json')).toEqual(['error servers-key /servers'])
  })

  it.each([
    [PLAIN, undefined],
    ['{"servers": {}}', 'vscode'],
    ['{"context_servers": {},}', 'zed'],
    ['{"mcp": {"s": {"url": "a"}}}', 'opencode'],
    ['{"mcpServers": {"s": {"httpUrl": "a"}}}', 'gemini-cli'],
    [`model = "a"\n${toml('')}`, 'codex'],
  ])('infers from %s the host %s', (text, host) => {
    expect(checkClientConfig({ text }).host).toBe(host)
  })

  it('never throws on a server of any shape', () => {
    const key = fc.constantFrom(
      'command',
      'args',
      'env',
      'url',
      'type',
      'headers',
      'path',
      'inputs',
      '__proto__',
      'toString',
    )
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.dictionary(key, fc.jsonValue({ maxDepth: 1 })))
    const property = fc.property(fc.constantFrom(undefined, ...HOSTS), fc.dictionary(key, value), (host, server) => {
      expect(() => findings(host, server)).not.toThrow()
    })
    fc.assert(property, { seed: 6, numRuns: 300 })
  })
})

describe('hostOfPath', () => {
  it.each([
    ['.mcp.json', 'claude-code'],
    ['C:\\Users\\a\\AppData\\Roaming\\Claude\\claude_desktop_config.json', 'claude-desktop'],
    ['app\\.vscode\\mcp.json', 'vscode'],
    ['/home/a/.config/Code/User/mcp.json', 'vscode'],
    ['.cursor/mcp.json', 'cursor'],
    ['~/.gemini/settings.json', 'gemini-cli'],
    ['.codex/config.toml', 'codex'],
    ['/home/a/.config/zed/settings.json', 'zed'],
    ['opencode.jsonc', 'opencode'],
    ['mcp.json', undefined],
    ['customized/settings.json', undefined],
  ])('takes %s for %s', (path, host) => {
    expect(hostOfPath(path)).toBe(host)
  })
})

describe('looksLikeClientConfig', () => {
  it.each([
    [{ mcpServers: [] }, true],
    [{ servers: {}, inputs: [] }, true],
    [{ mcpservers: { s: RUN } }, true],
    [{ mcp: { servers: { s: RUN } } }, true],
    [{ openapi: '3.1.0', servers: [{ url: URL }] }, false],
    [{ mcp: true }, false],
  ])('says of %j: %s', (value, verdict) => {
    expect(looksLikeClientConfig(value)).toBe(verdict)
  })
})
