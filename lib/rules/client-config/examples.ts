import { examplesOf, type RuleExamples } from '../../model/rule-example.ts'

/** A string is a whole file, and an object the file's one server. */
const example = examplesOf<string | object>((part) =>
  typeof part === 'string' ? part : { mcpServers: { books: part } },
)

const SERVER = '/mcpServers/books'
const URL = 'https://books.example.com/mcp'
const RUN = { command: 'node' }
const PLAIN = '{"mcpServers": {"books": {"command": "node"}}}'

const env = (variables: object): object => ({ ...RUN, env: variables })
const args = (...list: unknown[]): object => ({ ...RUN, args: list })
const docker = (...flags: string[]): object => ({ command: 'docker', args: ['run', ...flags, 'example/books'] })

const CURSOR = { host: 'cursor' }
const CLAUDE_CODE = { host: 'claude-code' }
const CLAUDE_DESKTOP = { host: 'claude-desktop' }
const WINDSURF = { host: 'windsurf' }

// biome-ignore format: one example a line
export const CLIENT_CONFIG_EXAMPLES: RuleExamples = {
  'client-config/valid-json': example(SERVER, PLAIN.replace('"}', '",}'), PLAIN, CURSOR),
  'client-config/byte-order-mark': example('', `\uFEFF${PLAIN}`, PLAIN, CURSOR),
  'client-config/duplicate-key': example(SERVER, PLAIN.replace('"books"', '"books": {}, "books"'), PLAIN, CURSOR),
  'client-config/servers-key': example('/mcpservers', PLAIN.replace('S', 's'), PLAIN, CURSOR),
  'client-config/one-transport': example(SERVER, { ...RUN, url: URL }, { url: URL }, CURSOR),
  'client-config/transport-type': example(`${SERVER}/type`, { url: URL }, { type: 'streamable-http', url: URL }, CLAUDE_CODE),
  'client-config/http-url-required': example(`${SERVER}/url`, { url: 'localhost:3000' }, { url: 'http://localhost:3000' }, CURSOR),
  'client-config/url-https': example(`${SERVER}/url`, { url: URL.replace('https', 'http') }, { url: URL }, CURSOR),
  'client-config/args-array': example(`${SERVER}/args/1`, args('--port', 80), args('--port', '80'), CURSOR),
  'client-config/command-has-arguments': example(`${SERVER}/command`, { command: 'npx -y books' }, { command: 'npx', args: ['-y', 'books'] }, CLAUDE_CODE),
  'client-config/path-has-arguments': example(`${SERVER}/command`, { command: '/bin/node /srv/books.js' }, { command: '/bin/node', args: ['/srv/books.js'] }, { host: 'cline' }),
  'client-config/joined-arguments': example(`${SERVER}/args`, args('--port 80'), args('--port', '80'), CURSOR),
  'client-config/unexpanded-path': example(`${SERVER}/args`, args('~/books.js'), args('/srv/books.js'), WINDSURF),
  'client-config/relative-path': example(`${SERVER}/args`, args('books.js'), args('/srv/books.js'), WINDSURF),
  'client-config/typographic-character': example(`${SERVER}/args`, args('–v'), args('-v'), CURSOR),
  'client-config/placeholder': example(`${SERVER}/args`, args('<folder>'), args('novels'), CURSOR),
  'client-config/docker-stdio': example(`${SERVER}/args`, docker(), docker('-i'), CURSOR),
  'client-config/fragment': example('', PLAIN.slice(1, -1), PLAIN, CURSOR),
  'client-config/some-hosts': example('', `// The library\n${PLAIN}`, PLAIN),
  'client-config/env-values-strings': example(`${SERVER}/env/BRANCH`, env({ BRANCH: 1 }), env({ BRANCH: '1' }), CLAUDE_CODE),
  'client-config/value-type': example(`${SERVER}/timeout`, { ...RUN, timeout: '30' }, { ...RUN, timeout: 30, trust: true }, { host: 'gemini-cli' }),
  'client-config/known-keys': example(`${SERVER}/environment`, { ...RUN, environment: { BRANCH: 'north' } }, env({ BRANCH: 'north' }), CLAUDE_CODE),
  'client-config/path-escape': example(`${SERVER}/args/0`, args('C:\tools\books.js'), args('C:\\tools\\books.js'), CLAUDE_DESKTOP),
  'client-config/env-refs-declared': example(`${SERVER}/env/DATA`, env({ DATA: `\${HOME}` }), env({ DATA: `\${env:HOME}\${workspaceFolder}` }), CURSOR),
  'client-config/no-hardcoded-secrets': example(`${SERVER}/env/API_KEY`, env({ API_KEY: 'k9Zr2mQv7LpX' }), env({ API_KEY: `\${env:KEY}` }), CURSOR),
}
