import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { builtCli, runCli, scratchFolder } from '../support/cli.ts'
import { findProgram, ROOT } from '../support/needs.ts'

vi.setConfig({ testTimeout: 90_000 })

const SERVERS = join(ROOT, 'test/servers/stdio')
const NODE = process.execPath
const QUIRKY = join(SERVERS, 'quirky.ts')
const server = (file: string, ...args: string[]) => ['--', NODE, '--no-warnings', join(SERVERS, file), ...args]
const quirky = (...quirks: string[]) => server('quirky.ts', ...quirks)
const KEY = 'k9Zr2mQv7LpX4tWb'

function folderWith(files: Record<string, string | Uint8Array>) {
  const folder = realpathSync(scratchFolder())
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

async function inspect(args: string[], cwd = folderWith({}), env = {}) {
  const run = await runCli(['inspect', '--format', 'json', '--dump', 'tools.json', ...args], { cwd, env })
  const dump = join(cwd, 'tools.json')
  const tools = existsSync(dump) ? JSON.parse(readFileSync(dump, 'utf8')).tools : undefined
  return {
    ...run,
    names: tools?.map(({ name }: { name: string }) => name),
    revision: run.stdout && JSON.parse(run.stdout).files[0].protocolVersion,
    start: () => JSON.parse(tools[0].description),
  }
}

describe('inspect on servers of the official SDKs', () => {
  it.each([
    ['SDK 1', server('sdk1.ts'), 'branches.list', '2025-11-25'],
    ['SDK 2', server('sdk2.ts', 'serve'), 'list_loans', '2026-07-28'],
    ['SDK 2, modern only', server('sdk2.ts', 'reject'), 'list_loans', '2026-07-28'],
    ['SDK 2, slow to start', server('sdk2.ts', 'serve', '2200'), 'list_loans', '2026-07-28'],
    ['SDK 2, modern only and slow to start', server('sdk2.ts', 'reject', '2200'), 'list_loans', '2026-07-28'],
  ])('reads %s', async (_title, command, name, revision) => {
    expect(await inspect(['--timeout', '30000', ...command])).toMatchObject({
      code: 0,
      stderr: '',
      names: [name],
      revision,
    })
  })

  it("saves a modern server's dump so that lint judges it by the same revision", async () => {
    const cwd = folderWith({})
    await inspect(['--timeout', '30000', ...server('sdk2.ts', 'reject')], cwd)
    expect((await runCli(['tools.json'], { cwd })).stdout).toContain('MCP 2026-07-28')
    expect(await runCli(['compare', 'tools.json', 'tools.json'], { cwd })).toMatchObject({ code: 0, stderr: '' })
  })

  it('lints against the targets', async () => {
    const { code, stdout } = await runCli(['inspect', '--target', 'anthropic,openai', ...server('sdk1.ts')])
    expect(code).toBe(1)
    expect(stdout).toContain('provider/name-pattern')
  })
})

const python = findProgram('python3', 'python')
describe.skipIf(!python)('inspect on a Python server', () => {
  it('falls back to initialize when server/discover gets no answer', async () => {
    const result = await inspect(['--min-tools', '1', '--', python as string, join(SERVERS, 'server.py')])
    expect(result).toMatchObject({ code: 0, names: ['list_books'], revision: '2025-06-18' })
  })
})

describe('inspect on legacy servers', () => {
  it.each(['dies-on-discover', 'wedges-on-discover', 'null-id', 'agrees-to-all'])(
    'copes with one that %s',
    async (quirk) => {
      const result = await inspect(['--timeout', '4000', ...quirky(quirk)])
      expect(result).toMatchObject({ code: 0, stderr: '', names: ['get_shelf_0'], revision: '2025-03-26' })
    },
  )

  it('reads every page', async () => {
    expect((await inspect(quirky('pages'))).names).toEqual(['get_shelf_0', 'get_shelf_1', 'get_shelf_2'])
  })

  it('says that a server has no tools, and fails only under a minimum', async () => {
    const lenient = await inspect(quirky('no-tools'))
    expect(lenient).toMatchObject({ code: 0, names: [], stderr: expect.stringContaining('does not offer tools') })
    expect((await inspect(['--min-tools', '1', ...quirky('no-tools')])).code).toBe(2)
    const configured = await inspect(quirky(), folderWith({ 'mcpconform.config.json': '{"minTools": 2}' }))
    expect(configured).toMatchObject({ code: 2, stderr: expect.stringContaining('lists 1 tool,') })
  })
})

describe('inspect on a server that misbehaves', () => {
  const withKey = ['--env', `BOOKS_KEY=${KEY}`]

  it('names the text on stdout, and lints all the same', async () => {
    const { code, stderr, names } = await inspect([...withKey, ...quirky('logs')])
    expect({ code, names }).toEqual({ code: 1, names: ['get_shelf_0'] })
    expect(stderr).toMatch(/3 lines of other text to stdout.*Listening with \*\*\*.*no line end.*refused key \*\*\*/s)
  })

  it.each([
    ['crashes', 'exited with code 7'],
    ['hangs', 'did not answer initialize'],
  ])('shows the masked end of stderr when it %s', async (quirk, message) => {
    const { code, stderr } = await inspect(['--timeout', '3000', ...withKey, ...quirky(quirk)])
    expect(code).toBe(2)
    expect(stderr).toContain(message)
    expect(stderr).toContain('step 40.\n  | refused key *** <U+202E>')
    expect(stderr).not.toContain('step 1.')
  })

  it.each([
    ['list-fails', 'tools/list with the error -32601: No ***'],
    ['loops', 'the same "nextCursor" twice'],
    ['endless', 'limit of 200 pages'],
    ['huge', 'limit of 8 MiB'],
    ['future', 'It names 2031-01-01'],
  ])('explains %s, and saves no partial dump', async (quirk, message) => {
    const result = await inspect([...withKey, ...quirky(quirk)])
    expect(result).toMatchObject({ code: 2, names: undefined, stderr: expect.stringContaining(message) })
  })
})

describe('the processes of inspect', () => {
  function isRunning(pid: number) {
    try {
      process.kill(pid, 0)
      // A container's first process may leave ended orphans unreaped.
      return !existsSync('/proc/self') || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
    } catch {
      return false
    }
  }
  const pidsIn = (file: string) => readFileSync(file, 'utf8').trim().split(' ').map(Number)

  it.each([
    ['answers', 0],
    ['hangs', 2],
  ])('all end when the server %s, though they ignore SIGTERM', async (quirk, code) => {
    const file = join(scratchFolder(), 'pids')
    expect((await inspect(['--timeout', '3000', '--env', `PID_FILE=${file}`, ...quirky(quirk)])).code).toBe(code)
    expect(pidsIn(file).length).toBeGreaterThanOrEqual(3)
    await expect.poll(() => pidsIn(file).filter(isRunning), { timeout: 10_000 }).toEqual([])
  })

  it.each(['SIGINT', 'SIGTERM'] as const)('all end on %s', async (signal) => {
    const file = join(scratchFolder(), 'pids')
    const cli = spawn(NODE, [builtCli(), 'inspect', '--env', `PID_FILE=${file}`, ...quirky('hangs')])
    await expect.poll(() => existsSync(file) && pidsIn(file).length, { timeout: 30_000 }).toBe(3)
    cli.kill(signal)
    expect(await once(cli, 'exit')).toEqual([null, signal])
    await expect.poll(() => pidsIn(file).filter(isRunning), { timeout: 10_000 }).toEqual([])
  })
})

describe('the environment of inspect', () => {
  it('reads a UTF-16 env file, and lets --env win', async () => {
    const text = '\uFEFF# keys\r\nexport BOOKS_KEY="a b=c"\r\nBRANCH=north\r\n'
    const cwd = folderWith({ 'books.env': Buffer.from(text, 'utf16le') })
    const result = await inspect(['--env', 'BRANCH=south=2', '--env-file', 'books.env', ...quirky()], cwd)
    expect(result.start()).toMatchObject({ BOOKS_KEY: 'a b=c', BRANCH: 'south=2' })
  })

  it('keeps a credential in the command line out of the report', async () => {
    const { stdout } = await runCli(['inspect', '--', 'env', `API_KEY=${KEY}`, ...server('sdk1.ts').slice(1)])
    expect(stdout).toContain('inspect:env API_KEY=***')
  })
})

describe('inspect --from', () => {
  const json = JSON.stringify
  const args = [QUIRKY, 'north']
  it.each([
    [
      '.mcp.json',
      json({
        mcpServers: { books: { command: NODE, args: [QUIRKY, '${UNSET_X:-north}'], env: { BOOKS_KEY: '${OUTER}' } } },
      }),
    ],
    ['.cursor/mcp.json', json({ mcpServers: { books: { command: NODE, args, env: { BOOKS_KEY: '${env:OUTER}' } } } })],
    ['.gemini/settings.json', json({ mcpServers: { books: { command: NODE, args, env: { BOOKS_KEY: '$OUTER' } } } })],
    [
      '.zed/settings.json',
      `// Zed\n${json({ context_servers: { books: { command: { path: NODE, args, env: { BOOKS_KEY: KEY } } } } })}`,
    ],
    [
      'opencode.json',
      json({ mcp: { books: { type: 'local', command: [NODE, ...args], environment: { BOOKS_KEY: '{env:OUTER}' } } } }),
    ],
    ['.codex/config.toml', `[mcp_servers.books]\ncommand = '${NODE}'\nargs = ${json(args)}\nenv.BOOKS_KEY = "${KEY}"`],
  ])('starts a server of %s in its project', async (file, text) => {
    const project = folderWith({ [file]: text })
    const result = await inspect(['--from', join(project, file), '--name', 'books'], folderWith({}), { OUTER: KEY })
    expect(result.start()).toMatchObject({ BOOKS_KEY: KEY, cwd: project, args: ['north'] })
  })

  it("fills in VS Code's inputs, folders and env file", async () => {
    const books = {
      command: NODE,
      args: [QUIRKY, '${input:shelf-id}'],
      cwd: '${workspaceFolder}/app',
      envFile: 'app/.env',
    }
    const cwd = folderWith({ '.vscode/mcp.json': json({ servers: { books } }), 'app/.env': 'BRANCH=east' })
    expect((await inspect(['--from', '.vscode/mcp.json'], cwd)).stderr).toContain('--env shelf-id=VALUE')
    const result = await inspect(['--from', '.vscode/mcp.json', '--env', 'shelf-id=12'], cwd)
    expect(result.start()).toMatchObject({ BRANCH: 'east', cwd: join(cwd, 'app'), args: ['12'] })
  })
})

describe('the usage of inspect', () => {
  const mcpServers = {
    web: { url: `https://example.com/mcp?key=${KEY}` },
    empty: {},
    odd: { command: 'a', args: [`${KEY}\0`] },
  }
  const files = { 'c.json': JSON.stringify({ mcpServers }), 'broken.json': '{\n"a" 1}' }
  it.each([
    [[], 'Give the command'],
    [['--', 'no-such-program-here'], 'there is no program "no-such-program-here"'],
    [['--', 'node server.js'], 'a word of its own'],
    [['--', './c.json'], 'is not executable'],
    [['https://example.com/mcp'], 'validate URL'],
    [['--env', KEY, ...quirky()], '--env takes NAME=VALUE'],
    [['--min-tools', '', ...quirky()], 'whole number'],
    [['--target', 'nobody', ...quirky()], 'nobody'],
    [['--name', 'web', ...quirky()], 'need --from'],
    [['--from', 'c.json', ...quirky()], 'not both'],
    [['--from', 'c.json'], 'one of "web", "empty"'],
    [['--from', 'c.json', '--name', 'web'], 'is a remote server'],
    [['--from', 'c.json', '--name', 'empty'], 'no usable "command"'],
    [['--from', 'c.json', '--name', 'odd'], 'Cannot start the server'],
    [['--from', 'broken.json'], 'broken.json:2:5'],
  ])('refuses %j', async (args, message) => {
    const { code, stderr } = await inspect(args, folderWith(files))
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) })
    expect(stderr).not.toContain(KEY)
  })
})
