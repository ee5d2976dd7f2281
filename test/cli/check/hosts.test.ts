import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { plain, tool } from '../../servers/fake.ts'
import { sdk1Sse } from '../../servers/official.ts'
import { PLANTED } from '../../servers/team.ts'
import { codesOf, fake, forThisTest } from '../../support/servers.ts'
import { isRunning } from '../stdio/support.ts'
import { http, project } from './support.ts'

const node = (...args: string[]) => ({ command: process.execPath, args: ['--no-warnings', ...args] })
/** A server that first writes what it was started with to `name`, in the folder where it runs. */
const recorder = (name: string, what: string) =>
  `require('fs').writeFileSync('${name}', String(${what})); process.argv.length = 1; import(${JSON.stringify(PLANTED)})`
const statesOf = ({ servers }) => servers.map(({ name, state }) => `${name} ${state}`)
const ofCode = ({ findings }, code: string) => findings.filter((finding) => finding.code === code)

describe('check does as the host does', { timeout: 60_000 }, () => {
  it("reads this folder's project in .claude.json, and only names the others", async () => {
    const [user, local, untouched] = [await fake(), await fake({ tools: [tool('get_local')] }), await fake()]
    const { json, check, write, cwd, read } = project({ 'rec.cjs': recorder('seen', 'process.env.CLAUDE_PROJECT_DIR') })
    const here = realpathSync(cwd)
    const elsewhere = { '/srv/shop': { mcpServers: { shop: http(untouched.url) } }, '/srv/bare': { mcpServers: {} } }
    write('home/.claude.json', {
      mcpServers: { user: http(user.url), both: http(untouched.url), off: http(untouched.url) },
      projects: {
        ...elsewhere,
        [here]: { mcpServers: { both: http(local.url), own: node('rec.cjs') }, disabledMcpServers: ['off'] },
      },
    })
    const result = await json('home/.claude.json')
    expect([statesOf(result), untouched.log, read('seen')]).toEqual([['user up', 'both up', 'own up'], [], here])
    expect(read('home/.claude.json').split('\n')[result.by.both.line - 1]).toBe('        "both": {')
    expect(ofCode(result, 'check/other-projects')).toMatchObject([
      { severity: 'info', message: expect.stringMatching(/"\/srv\/shop"\.$/) },
    ])

    write('home/.claude.json', { projects: elsewhere })
    expect(await check('home/.claude.json')).toMatchObject({ code: 2, stderr: expect.stringContaining('"/srv/shop"') })
  })

  it("starts a plugin's server from its root, and a global one in this folder", async () => {
    const { json, read, env, cwd } = project({
      'plugin/.claude-plugin/plugin.json': {},
      'plugin/.mcp.json': { mcpServers: { plugin: node('${CLAUDE_PLUGIN_ROOT}/rec.cjs') } },
      'plugin/rec.cjs': recorder('plugin.seen', 'process.env.CLAUDE_PLUGIN_ROOT'),
      'home/.gemini/settings.json': { mcpServers: { global: node('rec.cjs') } },
      'rec.cjs': recorder('global.seen', 1),
    })
    env.HOME = join(realpathSync(cwd), 'home')
    const result = await json('plugin/.mcp.json', 'home/.gemini/settings.json')
    expect([statesOf(result), ofCode(result.by.plugin, 'check/unset-variable')]).toEqual([
      ['plugin up', 'global up'],
      [],
    ])
    expect(read('plugin/plugin.seen')).toBe(join(realpathSync(cwd), 'plugin'))
  })

  it('splits a command for Cursor, and expands ~ for the hosts that do', async () => {
    const { json, env, cwd } = project({
      '.cursor/mcp.json': { mcpServers: { line: { command: `"${process.execPath}" --no-warnings`, args: [PLANTED] } } },
      '.vscode/mcp.json': { servers: { home: node('~/rec.cjs') } },
      '.mcp.json': { mcpServers: { literal: node('~/rec.cjs') } },
      'home/rec.cjs': recorder('seen', 1),
    })
    env.HOME = join(cwd, 'home')
    const result = await json('.cursor/mcp.json', '.vscode/mcp.json', '.mcp.json')
    expect(statesOf(result)).toEqual(['line up', 'home up', 'literal down'])
  })

  it("follows Gemini CLI's lists of servers and tools, and its bare variables", async () => {
    const [server, untouched] = [await fake({ tools: [tool('find'), tool('bad name')] }), await fake()]
    const books = { httpUrl: server.url, headers: { 'X-Key': 'a-$key.$NOT_SET-b' }, includeTools: ['find(title)'] }
    const mcpServers = { books, barred: { httpUrl: untouched.url }, unlisted: { httpUrl: untouched.url } }
    const mcp = { allowed: ['books', 'barred'], excluded: ['barred'] }
    const { json } = project({ '.gemini/settings.json': { mcp, mcpServers } }, { key: 'k1' })
    const result = await json('.gemini/settings.json', '--target', 'openai')
    expect([statesOf(result), untouched.log]).toEqual([['books up'], []])
    expect(server.log[0].headers['x-key']).toBe('a-k1.$NOT_SET-b')
    // No model is offered the tool with the bad name.
    expect(result).toMatchObject({ code: 0, by: { books: { verdict: 'pass', toolCount: 1 } } })
  })

  it('waits for a start as long as Codex does', async () => {
    const late = `setTimeout(() => import(${JSON.stringify(PLANTED)}), 2000)`
    const toml = `[mcp_servers.late]\ncommand = ${JSON.stringify(process.execPath)}\nargs = ["--no-warnings", "late.cjs"]\nstartup_timeout_sec = 50`
    const { json } = project({ '.codex/config.toml': toml, 'late.cjs': late })
    expect(statesOf(await json('.codex/config.toml', '--timeout', '100'))).toEqual(['late up'])
  })

  it('does not blame an entry that only amends another file', async () => {
    const { json } = project({ 'opencode.json': { mcp: { jira: { enabled: true } } } })
    const { code, by } = await json('opencode.json')
    expect([code, codesOf(by.jira)]).toEqual([3, ['check/out-of-reach']])
  })

  it('sends no credential that is empty, as a secret is in the CI run of a fork', async () => {
    const server = await fake()
    const headers = (value: string) => http(server.url, { headers: { Authorization: value } })
    const mcpServers = { empty: headers('Bearer ${API_KEY}'), meant: headers('Plain${API_KEY:-}${SUFFIX}') }
    const { json } = project({ '.mcp.json': { mcpServers } }, { API_KEY: '', SUFFIX: '' })
    expect(statesOf(await json('.mcp.json'))).toEqual(['empty skipped', 'meant up'])
  })

  it("holds each entry's transport against the server's, by what its host tries", async () => {
    const [{ url: sse }, { url: streamable }] = [await forThisTest(sdk1Sse()), await fake()]
    const files = {
      '.mcp.json': {
        mcpServers: { c1: http(sse), c2: { type: 'sse', url: streamable }, c3: { type: 'sse', url: sse } },
      },
      '.gemini/settings.json': { mcpServers: { g1: { httpUrl: sse }, g2: { url: sse } } },
      '.codex/config.toml': `[mcp_servers.x1]\nurl = "${sse}"\n[mcp_servers.x2]\nurl = "${streamable}"`,
      '.vscode/mcp.json': { servers: { v1: http(sse), v2: { type: 'sse', url: streamable } } },
      'cline_mcp_settings.json': { mcpServers: { l1: { url: streamable } } },
      'claude_desktop_config.json': { mcpServers: { d1: { url: streamable } } },
    }
    const { code, servers } = await project(files).json(...Object.keys(files), '--probe', 'none')
    const found = servers.flatMap((server) =>
      ofCode(server, 'check/transport').map(({ severity }) => `${server.name} ${server.verdict} ${severity}`),
    )
    expect([code, found]).toEqual([
      1,
      ['c1 warn warning', 'c2 warn warning', 'g1 fail error', 'x1 fail error', 'l1 warn warning', 'd1 warn warning'],
    ])
  })
})

describe('headersHelper', { timeout: 60_000 }, () => {
  const TOKEN = 'Bearer helper-7c1d9e2a'
  const helper = (file: string) => `"${process.execPath}" ${file}`

  it('is announced and run, and its headers win and stay secret', async () => {
    const server = await fake({
      instructions: `You sent ${TOKEN}.`,
      bend: ({ headers }) => (headers.authorization === TOKEN ? undefined : plain(401)),
    })
    const entry = http(server.url, { headers: { authorization: 'stale' }, headersHelper: helper('h.cjs') })
    const { check, read } = project(
      {
        '.mcp.json': { mcpServers: { books: entry } },
        'h.cjs': `const { env } = process
          const For = [env.CLAUDE_CODE_MCP_SERVER_NAME, env.CLAUDE_CODE_MCP_SERVER_URL, env.WHO, env.MCP_LOOKOUT_TOKEN].join()
          process.stdin.resume().on('end', () => console.log(JSON.stringify({ Authorization: '${TOKEN}', For })))`,
      },
      { MCP_LOOKOUT_TOKEN: 'ours' },
    )
    const { code, stdout, stderr } = await check('.mcp.json', '--env', 'WHO=me', '--lock', 'a', '--update', '--expand')
    expect([code, stderr]).toEqual([0, expect.stringMatching(/Starting 1 command from \.mcp\.json.*"books"/)])
    expect(server.log[0].headers.for).toBe(`books,${server.url},me,`)
    expect(stdout + read('a')).not.toContain('helper-7c1d9e2a')
  })

  it('that fails is named, and the server is neither asked nor blamed', async () => {
    const server = await fake()
    const scripts = {
      fails: `console.error('${TOKEN}'); process.exit(4)`,
      prose: `console.log('${TOKEN}')`,
      numbers: `console.log('{"a": 1}')`,
      hangs: "require('fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)",
    }
    const names = Object.keys(scripts)
    const mcpServers = Object.fromEntries(
      names.map((name) => [name, http(server.url, { headersHelper: helper(`${name}.cjs`) })]),
    )
    const { json, read } = project({
      '.mcp.json': { mcpServers },
      ...Object.fromEntries(names.map((name) => [`${name}.cjs`, scripts[name]])),
    })
    const { code, servers, stdout } = await json('.mcp.json')
    expect([code, server.log, stdout.includes(TOKEN)]).toEqual([3, [], false])
    expect(
      servers.map(({ state, findings }) => [state, ...findings.map(({ code, message }) => code + message)]),
    ).toEqual(
      [/exited with code 4/, /no JSON object of strings/, /no JSON object of strings/, /10 seconds/].map((cause) => [
        'skipped',
        expect.stringMatching(new RegExp(`^check/headers-helper.*${cause.source}`)),
      ]),
    )
    await expect.poll(() => isRunning(Number(read('pid'))), { timeout: 10_000 }).toBe(false)
  })

  it('is not run for a server that is not checked, or for a host that has no such key', async () => {
    const server = await fake()
    const entry = http(server.url, { headersHelper: helper('h.cjs') })
    const { json, cwd } = project({
      '.mcp.json': { mcpServers: { other: entry } },
      '.cursor/mcp.json': { mcpServers: { books: entry } },
      'h.cjs': "require('fs').writeFileSync('ran', '')",
    })
    expect(statesOf(await json('.mcp.json', '.cursor/mcp.json', '--only', 'books'))).toEqual(['books up'])
    expect(existsSync(join(cwd, 'ran'))).toBe(false)
  })
})
