import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { loginFileOf } from '../../../cli/login/file.ts'
import { plain, tool } from '../../servers/fake.ts'
import { PLANTED } from '../../servers/team.ts'
import { builtCli } from '../../support/cli.ts'
import { codesOf, fake } from '../../support/servers.ts'
import { isRunning } from '../stdio/support.ts'
import { http, project } from './support.ts'

const tools = (prefix: string, length: number) => Array.from({ length }, (_, at) => tool(`${prefix}_${at}`))

describe('check', { timeout: 60_000 }, () => {
  it('never picks a file, and starts nothing after a mistake', async () => {
    const local = { command: process.execPath, args: [PLANTED], env: { LOG_FILE: 'started' } }
    const remotes = { a: http('http://127.0.0.1:1/mcp'), b: http('http://127.0.0.1:2/mcp') }
    const { check, cwd } = project({
      '.mcp.json': { mcpServers: { local, ...remotes } },
      'bad.json': '{"mcpServers": {',
    })
    for (const [args, message] of [
      [[], /missing required argument/],
      [['.mcp.json', 'bad.json'], /bad\.json:1:\d+/],
      [['.mcp.json', '--only', 'locl'], /Did you mean "local"/],
      [['.mcp.json', '--update'], /need --lock/],
      [['.mcp.json', '--lock', 'none'], /Write it with --update/],
      [['.mcp.json', '--lock', '.mcp.json', '--update'], /is no lock/],
      [['.mcp.json', '--timeout', 'soon'], /timeout/],
      [['.mcp.json', '-H', 'X-Key: secret'], /one origin/],
    ]) {
      expect(await check(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) })
    }
    expect(existsSync(join(cwd, 'started'))).toBe(false)
  })

  it('lets no bad entry hide another server', async () => {
    const [good, untouched] = [await fake(), await fake()]
    const mcpServers = {
      empty: null,
      badUrl: http('example'),
      badHeader: http(untouched.url, { headers: { 'no good': 'x' } }),
      noProgram: { command: 'no-such-program-here' },
      unset: http(untouched.url, { headers: { Authorization: 'Bearer ${NOT_SET}' } }),
      needsKey: { command: process.execPath, args: ['-e', 'process.exit(1)'], env: { KEY: '${NOT_SET}' } },
      socket: { type: 'ws', url: 'ws://127.0.0.1:1' },
      off: http(untouched.url, { disabled: true }),
      good: http(good.url),
    }
    const { json } = project({ '.mcp.json': { mcpServers } })
    const result = await json('.mcp.json')
    expect(result.servers.map((one) => [one.name, one.state, one.verdict, codesOf(one)[0]])).toEqual([
      ['empty', 'skipped', 'fail', 'check/bad-entry'],
      ['badUrl', 'skipped', 'fail', 'check/bad-entry'],
      ['badHeader', 'skipped', 'fail', 'check/bad-entry'],
      ['noProgram', 'down', 'fail', expect.any(String)],
      ['unset', 'skipped', 'unknown', 'check/unset-variable'],
      ['needsKey', 'down', 'unknown', 'check/unset-variable'],
      ['socket', 'skipped', 'unknown', 'check/out-of-reach'],
      ['good', 'up', 'pass', undefined],
    ])
    expect([result.code, codesOf(result), untouched.log]).toEqual([1, ['check/config-errors', 'check/disabled'], []])
    expect(await json('.mcp.json', '--only', 'unset', '--only', 'good')).toMatchObject({ code: 3, verdict: 'unknown' })
  })

  it("reads a plugin's config, and ends its processes on Ctrl-C without writing the lock", async () => {
    const hangs = "require('fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)"
    const { cwd, read } = project({ '.mcp.json': { slow: { command: process.execPath, args: ['-e', hangs] } } })
    const child = spawn(process.execPath, [builtCli(), 'check', '.mcp.json', '--lock', 'a', '--update'], { cwd })
    await expect.poll(() => Number(read('pid')), { timeout: 30_000 }).toBeGreaterThan(0)
    child.kill('SIGINT')
    expect([(await once(child, 'close'))[0], existsSync(join(cwd, 'a'))]).toEqual([130, false])
    await expect.poll(() => isRunning(Number(read('pid'))), { timeout: 10_000 }).toBe(false)
  })

  it('goes on past a stored login that cannot be read', async () => {
    const [a, b] = [await fake(), await fake()]
    const { json, env, cwd, write } = project({ '.mcp.json': { mcpServers: { a: http(a.url), b: http(b.url) } } })
    env.XDG_CONFIG_HOME = cwd
    write(`mcp-lookout/logins/${basename((await loginFileOf(a.url)).path)}`, 'damaged')
    const { code, by } = await json('.mcp.json')
    expect([code, codesOf(by.a), by.b.state]).toEqual([3, ['check/not-checked'], 'up'])
    expect(await json('.mcp.json', '--no-login')).toMatchObject({ code: 0 })
  })

  it('expands variables as each host does, and tells namesakes apart', async () => {
    const server = await fake()
    const entry = (value: string, more = {}) => ({ books: http(server.url, { headers: { 'X-Key': value }, ...more }) })
    const files = {
      '.mcp.json': `\uFEFF${JSON.stringify({ mcpServers: entry('${NOT_SET:-claude}-${KEY}') })}`,
      '.vscode/mcp.json': { inputs: [{ type: 'promptString', id: 'key' }], servers: entry('${input:key}-${env:KEY}') },
      '.gemini/settings.json': { mcpServers: { books: { httpUrl: server.url, headers: { 'X-Key': 'gemini $KEY' } } } },
      'opencode.json': { mcp: entry('{file:key.txt}-{env:KEY}', { type: 'remote' }) },
      '.zed/settings.json': { context_servers: entry('zed-${KEY}') },
      '.codex/config.toml': `[mcp_servers.books]\nurl = "${server.url}"\nbearer_token_env_var = "KEY"\nenv_http_headers = { X-Key = "KEY", X-No = "NOT_SET" }`,
    }
    const { json } = project({ ...files, 'key.txt': 'opencode\n' }, { KEY: 'k1' })
    const { servers, findings } = await json(...Object.keys(files), '--env', 'key=vscode')
    expect(servers.map(({ name, state }) => [name, state])).toEqual(
      Object.keys(files).map((file) => [`books (${file})`, 'up']),
    )
    expect(new Set(server.log.map(({ headers }) => headers['x-key']))).toEqual(
      new Set(['claude-k1', 'vscode-k1', 'gemini k1', 'opencode-k1', 'zed-${KEY}', 'k1']),
    )
    expect(server.log.some(({ headers }) => headers.authorization === 'Bearer k1')).toBe(true)
    // No host loads two of them.
    expect(codesOf({ findings })).not.toContain('check/name-collision')
  })

  it('judges the set: names, the count for the host, and the tokens in all', async () => {
    const [a, b] = [
      await fake({ tools: tools('get_a', 70) }),
      await fake({ tools: [...tools('get_b', 70), tool('get_a_1')] }),
    ]
    const { json, write } = project({ '.vscode/mcp.json': { servers: { a: http(a.url), b: http(b.url) } } })
    const run = (...args: string[]) => json('.vscode/mcp.json', '--probe', 'none', ...args)
    const plain = await run()
    expect(plain).toMatchObject({ code: 0, verdict: 'warn' })
    expect(plain.findings).toMatchObject([
      { code: 'provider/tool-count', severity: 'warning', message: expect.stringMatching(/141 tools.*128/) },
      { code: 'check/name-collision', message: expect.stringMatching(/"a", "b".*"get_a_1"/) },
    ])
    const limit = plain.by.a.tokens.total + plain.by.b.tokens.total - 1
    const strict = await run('--max-tokens', String(limit), '--target', 'vscode', '--rule', 'check/name-collision=off')
    expect([strict.code, strict.by.a.verdict]).toEqual([1, plain.by.a.verdict])
    expect(strict.findings.map(({ code, severity }) => `${severity} ${code}`)).toEqual([
      'error tool/max-tokens',
      'error provider/tool-count',
    ])

    write('.gemini/settings.json', {
      mcpServers: { a: { httpUrl: a.url, includeTools: ['get_a_0'] }, b: { httpUrl: b.url } },
    })
    expect(await json('.gemini/settings.json', '--probe', 'none')).toMatchObject({
      findings: [],
      by: { a: { toolCount: 1 } },
    })
  })

  it('holds each remote of a server.json against the listing', async () => {
    const [open, locked] = [await fake(), await fake({ bend: () => plain(401) })]
    const remotes = [
      {
        type: 'sse',
        url: 'http://127.0.0.1:{port}/mcp',
        variables: { port: {} },
        headers: [{ name: 'X-Plan', value: 'free' }],
      },
      { type: 'streamable-http', url: locked.url },
      { type: 'streamable-http', url: 'http://127.0.0.1/{tenant}' },
    ]
    const { json } = project({ 'server.json': { name: 'com.example/books', version: '9.9.9', remotes } })
    const { code, by } = await json('server.json', '--env', `port=${open.port}`)
    expect([code, open.log[0].headers['x-plan']]).toEqual([3, 'free'])
    expect(codesOf(by['com.example/books'])).toEqual(['listing/transport', 'listing/version'])
    expect(codesOf(by['com.example/books#2'])).toContain('listing/unlisted-login')
    expect(by['com.example/books#3']).toMatchObject({
      state: 'skipped',
      findings: [{ code: 'listing/unfilled-variable' }],
    })
  })

  it('keeps names as text in every format', async () => {
    const server = await fake({ tools: [tool('a', { inputSchema: 1 })] })
    const { check } = project({ '.mcp.json': { mcpServers: { 'a|<b>\u001b[2J': http(server.url) } } })
    const shown = async (format: string) => (await check('.mcp.json', '--format', format)).stdout
    expect(await shown('text')).toContain('error  a|<b><U+001B>[2J')
    expect(await shown('markdown')).toContain('| `a¦<b><U+001B>[2J` | fail |')
    expect(await shown('junit')).toContain('<testsuite name="a|&lt;b&gt;&lt;U+001B&gt;[2J"')
    const [{ physicalLocation }] = JSON.parse(await shown('sarif')).runs[0].results[0].locations
    expect(physicalLocation).toEqual({ artifactLocation: { uri: '.mcp.json' }, region: { startLine: 3 } })
  })
})
