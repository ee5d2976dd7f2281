import { describe, expect, it } from 'vitest'
import { checkClientConfig } from '../../../lib/rules/client-config/index.ts'

const SECRET = 'k9Zr2mQv7LpX4tWb8nHc3Yd6'
const URL = 'https://example.com/mcp'
const env = (name: string, value: unknown) => ({ command: 'node', env: { [name]: value } })
const args = (...list: string[]) => ({ command: 'node', args: list })
const configOf = (server: object) => JSON.stringify({ mcpServers: { books: server } })

function check(text: string, filename = '.cursor/mcp.json') {
  const { problems, secrets } = checkClientConfig({ text, filename })
  const masked = secrets.reduceRight(
    (rest, { offset, length }) => `${rest.slice(0, offset)}*${rest.slice(offset + length)}`,
    text,
  )
  const reported = problems.filter(({ rule }) => rule.code === 'client-config/no-hardcoded-secrets').length
  return { reported, masked, printed: masked + JSON.stringify(problems) }
}

describe('a hard-coded secret', () => {
  it('is masked when it is a number', () => {
    expect(check(configOf(env('PASSWORD', 4815162342))).printed).not.toContain('4815162342')
  })

  it.each([
    env('API_KEY', SECRET),
    env('clientSecret', SECRET),
    env('MAPS_KEY', SECRET),
    env('API_KEY_STAGING', SECRET),
    env('DB_PASSWORD', `pa$SW${SECRET}`),
    env('ANY', `ghp_${SECRET}`),
    env('ANY', `whsec_${SECRET}`),
    env('ANY', `https://hooks.slack.com/services/T01/B02/${SECRET}`),
    env('ANY', `sk-ant-api03-${SECRET}`),
    env('DATABASE_URL', `postgres://books:${SECRET}@db.example.com/books`),
    env('CONNECTION', `Server=db;Password=${SECRET};`),
    env('HEADERS', `{"Authorization": "Bearer ${SECRET}"}`),
    env('API_KEY', `\${API_KEY:-${SECRET}}`),
    args('--api-key', SECRET),
    args(`--token=${SECRET}`),
    args('-e', `DB_PASSWORD=${SECRET}`),
    args('--header', `Authorization: Bearer ${SECRET}`),
    { command: `books --token ${SECRET}` },
    { url: URL, headers: { Authorization: `Bearer ${SECRET}` } },
    { url: URL, headers: { 'X-Custom': `Bearer ${SECRET}` } },
    { url: `http://example.com/mcp?a=1&apiKey=${SECRET}` },
    { url: `https://${SECRET}@example.com/mcp` },
    { url: URL, auth: { CLIENT_SECRET: SECRET } },
    { command: 'node', environment: { TOKEN: SECRET } },
  ])('is reported once and never printed in %j', (server) => {
    const { reported, printed } = check(configOf(server))
    expect(reported).toBe(1)
    expect(printed).not.toContain(SECRET)
  })

  it.each([
    ['a broken file', configOf(env('API_KEY', SECRET)).slice(0, -6), '.mcp.json'],
    ['a comment', `{"servers": {} // "TOKEN": "${SECRET}"\n}`, '.vscode/mcp.json'],
    ["another host's key", configOf(args('--token', SECRET)), '.vscode/mcp.json'],
    ['escapes', configOf(env('ANY', `ghp_${SECRET}`)).replace('ghp', '\\u0067hp'), '.mcp.json'],
    ['a list', configOf(env('API_KEY', [SECRET])), '.mcp.json'],
    ['TOML', `[mcp_servers.a]\ncommand = 'a'\nenv = { TOKEN = '''\n${SECRET}''' }`, 'config.toml'],
    ['broken TOML', `[mcp_servers.a.env]\nTOKEN = ${SECRET}`, 'config.toml'],
  ])('is masked in %s', (_place, text, filename) => {
    expect(check(text, filename).printed).not.toContain(SECRET)
  })

  it.each([
    ...[
      '',
      '${env:KEY}',
      '$KEY',
      '%API_KEY%',
      '<your key>',
      'YOUR_API_KEY',
      'your-api-key-here',
      'API_KEY_HERE',
      'changeme',
    ].map((value) => env('API_KEY', value)),
    ...[`ghp_${'x'.repeat(36)}`, 'sk-...', 'op://vault/item/key', '/run/secrets/key', 'my-api-key', 'false'].map(
      (value) => env('API_KEY', value),
    ),
    env('TOKEN_URL', URL),
    env('CLIENT_ID', SECRET),
    env('API_KEY_ID', SECRET),
    env('NOTE', 'Needs a token: generate one'),
    env('PUBLIC_KEY', SECRET),
    env('SORT_KEY', 'created_at'),
    env('DATABASE_URL', 'postgres://user:password@localhost/books'),
    args(
      'task-master-ai-for-everyone',
      'sk-learn-model-server-tools',
      '--token',
      '--verbose',
      'git+ssh://git@example.com/a',
    ),
    args('-e', 'GITHUB_TOKEN', 'example/books:1'),
    { url: `${URL}?token=\${env:TOKEN}`, headers: { Authorization: 'Bearer ${env:TOKEN}' } },
    { url: URL, headers: { Authorization: 'Bearer YOUR_TOKEN' } },
  ])('is not seen in %j', (server) => {
    expect(check(configOf(server))).toMatchObject({ reported: 0, masked: configOf(server) })
  })
})
