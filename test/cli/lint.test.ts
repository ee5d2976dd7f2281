import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { VERSION } from '../../lib/base/version.ts'
import { CONFIG, MANIFEST, pretty, tool } from '../engine/lint/samples.ts'
import { runCli, scratchFolder } from '../support/cli.ts'

const TOOLS = pretty({ tools: [tool(), tool('books.find')] })
const NOISY = ['a', 'b', 'c'].map((name) => tool(`get_${name}`, { _meta: { _fastmcp: {} } }))
const PROFILE = { id: 'short', kind: 'llm-provider', verified: true, source: 'ours', toolName: { maxLength: 5 } }

function project(more = {}) {
  const cwd = scratchFolder()
  for (const [name, content] of Object.entries({
    'tools.json': TOOLS,
    'server.json': MANIFEST,
    '.mcp.json': CONFIG,
    ...more,
  })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), typeof content === 'string' || content instanceof Buffer ? content : pretty(content))
  }
  const lookout = (line: string, options = {}) => runCli(line.split(' '), { cwd, ...options })
  const json = async (line: string, options = {}) =>
    JSON.parse((await lookout(`${line} --format json`, options)).stdout)
  return { cwd, lookout, json }
}

describe("mcpconform's command lines", () => {
  const { cwd, lookout } = project({ 'noisy.json': NOISY })

  it.each([
    ['server.json .mcp.json', 0, '2 files: no findings'],
    ['server.json .mcp.json tools.json --target anthropic,openai', 1, /books\.find +error +error/],
    ['--target anthropic tools.json', 1, /provider\/name-pattern +tools\.json:17:7.*17 \| "name": "books.find"/s],
    ['lint tools.json --type tools --format human', 0, '2 tools'],
    ['tools.json --portable', 1, 'generic-strict'],
    ['tools.json --target openai --mode strict', 1, 'provider/schema-all-required'],
    ['noisy.json', 0, '3 tools in all'],
    ['noisy.json --expand', 0, /(tool\/meta-namespacing.*){3}/s],
    ['noisy.json --min-severity warn', 0, /^pass.*3 not shown/],
    ['tools.json --target openai --min-severity error', 1, 'provider/name-pattern'],
    ['-v', 0, VERSION],
  ])('%s', async (line, code, output) => {
    const result = await lookout(line)
    expect(result.stdout).toMatch(output)
    expect(result).toMatchObject({ code, stderr: '' })
  })

  it('writes SARIF with paths from the working folder', async () => {
    const { code, stdout } = await lookout(`${cwd}/tools.json --target openai --format sarif --out a.sarif`)
    const [result] = JSON.parse(readFileSync(join(cwd, 'a.sarif'), 'utf8')).runs[0].results
    expect([code, stdout]).toEqual([1, ''])
    expect(result.locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: 'tools.json' },
      region: { startLine: 17 },
    })
  })
})

describe('settings', () => {
  it('says that strict mode needs a target', async () => {
    const { code, stderr } = await project().lookout('tools.json --mode strict')
    expect([code, stderr]).toEqual([0, expect.stringContaining('without a target')])
  })

  it("reads mcpconform's config file and its profiles, and lets flags win", async () => {
    const { json } = project({
      'profiles/short.json': PROFILE,
      'profiles/profile.schema.json': {},
      'mcpconform.config.json': {
        specBaseline: 'mcp-2025-06-18',
        targets: ['short'],
        profilesDir: './profiles',
        rules: { 'provider/name-length': 'warn' },
        _help: {},
      },
    })
    expect(await json('tools.json')).toMatchObject({
      verdict: 'warn',
      targets: ['short'],
      files: [{ protocolVersion: '2025-06-18' }],
    })
    expect(await json('tools.json --target gemini --protocol-version 2026-07-28')).toMatchObject({
      targets: ['gemini'],
      files: [{ protocolVersion: '2026-07-28' }],
    })
    expect((await json('tools.json --rule provider/name-length=off')).verdict).toBe('pass')
  })

  it('targets a profile that is given as a file', async () => {
    const { findings } = await project({ 'short.json': PROFILE }).json('tools.json --profile short.json')
    expect(findings[0]).toMatchObject({ code: 'provider/name-length', target: 'short' })
  })

  it('says so when a setting names no rule', async () => {
    const { code, stderr } = await project().lookout('tools.json --rule tool/nmae-length=off')
    expect([code, stderr]).toEqual([0, expect.stringContaining('no rule "tool/nmae-length"')])
  })
})

describe('input', () => {
  it('reports the byte order mark of a client config', async () => {
    const { json } = project({ 'marked.json': `\uFEFF${pretty(CONFIG)}` })
    const { findings } = await json('marked.json')
    expect(findings).toContainEqual(expect.objectContaining({ code: 'client-config/byte-order-mark', column: 1 }))
  })

  it('reads UTF-16 and standard input like a plain file', async () => {
    const { json } = project({ 'wide.json': Buffer.from(`\uFEFF${TOOLS.replaceAll('\n', '\r\n')}`, 'utf16le') })
    const places = async (file: string) =>
      (await json(`${file} --target openai`, { input: TOOLS })).findings.map(({ file: _, ...finding }) => finding)
    const expected = await places('tools.json')
    expect(expected).toHaveLength(1)
    expect([await places('wide.json'), await places('-')]).toEqual([expected, expected])
  })

  it('goes on after a bad file, and exits with 2', async () => {
    const { lookout, json } = project({ 'odd.json': { a: 1 }, 'broken.json': '{"tools": [' })
    const line = 'missing.json odd.json broken.json tools.json --target openai'
    const { code, stdout, stderr } = await lookout(line)
    expect(code).toBe(2)
    expect(stderr).toMatch(/missing\.json: there is no such file.*odd\.json: .*unknown shape/s)
    expect(stdout).toMatch(/meta\/parse-error.*provider\/name-pattern/s)
    expect((await json(line)).findings.map(({ code }) => code)).toEqual([
      'VAL-217',
      'VAL-232',
      'meta/parse-error',
      'provider/name-pattern',
    ])
    expect((await lookout('broken.json')).code).toBe(1)
  })

  it('infers the host from the whole path, unless --host names it', async () => {
    const { cwd, json } = project({ '.cursor/mcp.json': CONFIG })
    expect((await json('mcp.json', { cwd: join(cwd, '.cursor') })).files[0].host).toBe('cursor')
    expect((await json('.cursor/mcp.json --host gemini-cli')).files[0].host).toBe('gemini-cli')
  })

  it('compares a server.json with the package.json beside it', async () => {
    const { json } = project({ 'package.json': { name: 'books-mcp', version: '1.4.0', mcpName: 'io.github.other/a' } })
    expect(JSON.stringify((await json('server.json')).findings)).toContain('mcpName')
  })

  it.each(['text', 'json', 'markdown', 'sarif', 'junit'])(
    'reports a secret as %s without printing it',
    async (format) => {
      const secret = `ghp_${'a1B2'.repeat(9)}`
      const input = JSON.stringify({ mcpServers: { a: { command: 'node', args: 1, env: { TOKEN: secret } } } })
      const { stdout, stderr } = await runCli(['-', '--format', format], { input })
      expect(stdout).toContain('client-config/no-hardcoded-secrets')
      expect(stdout + stderr).not.toContain('a1B2')
    },
  )
})

describe('mistakes', () => {
  const { lookout } = project({ 'bad.json': '{"mode": "lax"}', 'broken.json': '{\n"mode" 1}' })

  it.each([
    ['valdate https://example.com/mcp --timeout 5', 'Did you mean "validate"?'],
    ['verify tools.json', 'The commands are'],
    ['https://example.com/mcp?key=hunter2', 'mcp-lookout validate URL'],
    ['lint https://example.com/mcp', 'mcp-lookout validate URL'],
    ['lint', 'missing required argument'],
    ['.', 'it is a folder'],
    ['tools.json --target opnai', 'openai'],
    ['tools.json --min-severity loud', 'Allowed choices'],
    ['tools.json --rule off', 'CODE='],
    ['tools.json --config none.json', 'no such file'],
    ['tools.json --config bad.json', 'bad.json: mode:'],
    ['tools.json --config broken.json', 'broken.json:2:8:'],
  ])('%s', async (line, message) => {
    const { code, stdout, stderr } = await lookout(line)
    expect(stderr).toContain(message)
    expect(stderr).not.toContain('hunter2')
    expect([code, stdout]).toEqual([2, ''])
  })
})

describe('many files', () => {
  const broken = (at: number) => at % 2 === 0 && at < 20
  const names = Array.from({ length: 60 }, (_, at) => `c${at}.json`)
  const config = (at: number) => ({ mcpServers: { books: { command: 'node', args: broken(at) ? 'a.js' : ['/a.js'] } } })
  const { lookout } = project(Object.fromEntries(names.map((name, at) => [name, config(at)])))

  it.each(['text', 'markdown'])('are listed in %s only if they have findings, with a repeat once', async (format) => {
    const { code, stdout } = await lookout(`${names.join(' ')} --format ${format}`)
    expect(code).toBe(1)
    expect(stdout.match(/client-config\/args-array/g)).toHaveLength(1)
    expect(stdout).toMatch(/Also in 9 more places: `?c2\.json:5/)
    expect(names.filter((name) => stdout.includes(name))).toEqual(names.filter((_, at) => broken(at)))
    expect(stdout).toContain('60 files: 10 errors')
  })

  it('are all listed with --expand', async () => {
    const { stdout } = await lookout(`${names.join(' ')} --expand`)
    expect(names.filter((name) => !stdout.includes(name))).toEqual([])
  })
})

it('warns of a misspelt name in the config file, on standard error and in JSON', async () => {
  const { lookout } = project({ 'mcp-lookout.config.json': { target: ['openai'], rules: { 'PAY-62': 'off' } } })
  const { stdout, stderr } = await lookout('server.json --format json')
  expect(stderr).toMatch(/nearest is "targets".*nearest is "PAY-062"/s)
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'warn', findings: [{ code: 'VAL-218' }, { code: 'VAL-219' }] })
})

describe('files that hold more than their type', () => {
  it('checks the envelope of a tools/list reply, against the chosen method', async () => {
    const { json } = project({ 'reply.json': { jsonrpc: '2.0', id: null, result: { tools: [tool()] } } })
    expect(await json('reply.json')).toMatchObject({ type: 'tools', findings: [{ code: 'message/id' }] })
    const { findings } = await json('reply.json --type tools --method tools/call')
    expect(findings.map(({ pointer }) => pointer)).toEqual(['/id', '/result/content'])
  })

  it("looks for the server's name in the README of the Python project beside a server.json", async () => {
    const { json } = project({
      'py/server.json': { ...MANIFEST, packages: [{ ...MANIFEST.packages[0], registryType: 'pypi' }] },
      'py/pyproject.toml': '[project]\nname = "books-mcp"\nreadme = { file = "docs/about.md" }\n',
      'py/docs/about.md': '# Books\n',
    })
    expect((await json('py/server.json')).findings).toMatchObject([{ code: 'server-json/readme-name' }])
  })

  it("fails the nulls of a live server, and only warns of a dump's", async () => {
    const tools = [tool('a', { title: null, annotations: null })]
    const server = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line)
      const initialize = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } }
      const result = { initialize, 'tools/list': ${JSON.stringify({ tools })} }[method]
      const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
    })`
    const { lookout } = project({ 'server.cjs': server, 'dump.json': { tools } })
    expect(await lookout('inspect --timeout 30000 -- node server.cjs')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('tool/field-type'),
    })
    expect(await lookout('dump.json')).toMatchObject({ code: 0, stdout: expect.stringContaining('meta/python-dump') })
  })
})
