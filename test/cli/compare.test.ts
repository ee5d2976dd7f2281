import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { compare } from '../../lib/compare/index.ts'
import { validate } from '../../lib/engine/validate.ts'
import { edited, kindsOf, report, STRANGER } from '../compare/snapshots.ts'
import { deadUrl, listen } from '../servers/listen.ts'
import { sdk1Stateless, sdk2Dual } from '../servers/official.ts'
import { runCli, scratchFolder } from '../support/cli.ts'

const cwd = scratchFolder()
let files = 0

function saved(content: unknown) {
  const name = `side-${files++}.json`
  const isRaw = typeof content === 'string' || content instanceof Uint8Array
  writeFileSync(join(cwd, name), isRaw ? content : JSON.stringify(content))
  return name
}

const run = (...args: string[]) => runCli(['compare', ...args], { cwd })

async function runJson(...args: string[]) {
  const { code, stdout } = await run(...args, '--format', 'json')
  return { code, ...JSON.parse(stdout) }
}

async function started(starting) {
  const server = await starting
  onTestFinished(server.close)
  return server
}

const pinned = saved(report())
const diverted = edited(({ options }) => Object.assign(options[0], { payTo: STRANGER }))

describe('saved reports', () => {
  it("give the library's answer, and fail at --fail-on", async () => {
    const after = saved(diverted)
    expect(await runJson(pinned, after)).toEqual({ code: 0, ...compare({ before: report(), after: diverted }) })
    expect(await run(pinned, after, '--fail-on', 'risky')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('1 change: 1 risky'),
    })
    expect(await run(pinned, pinned, '--fail-on', 'safe')).toMatchObject({ code: 0, stderr: '' })
  })

  it('may come from standard input', async () => {
    const result = await runCli(['compare', pinned, '-', '--format', 'markdown'], {
      cwd,
      input: JSON.stringify(diverted),
    })
    expect(result.stdout).toContain('`pay-to-changed`')
  })

  it('fail in SARIF and JUnit exactly where the run fails', async () => {
    const after = saved(diverted)
    const resultOf = async (...flags) =>
      JSON.parse((await run(pinned, after, '--format', 'sarif', ...flags)).stdout).runs[0].results[0]
    expect(await resultOf()).toMatchObject({
      ruleId: 'pay-to-changed',
      level: 'warning',
      locations: [{ physicalLocation: { artifactLocation: { uri: after } } }],
    })
    expect(await resultOf('--fail-on', 'risky')).toMatchObject({ level: 'error' })
    expect((await run(pinned, after, '--format', 'junit', '--fail-on', 'risky')).stdout).toContain('failures="1"')
  })
})

describe('dumps', () => {
  const { tools } = report().entries
  const reply = { jsonrpc: '2.0', id: 1, result: { tools: tools.slice(1) } }

  it.each([
    ['a bare array', reply.result.tools],
    ['a result', reply.result],
    ['a JSON-RPC reply', reply],
    ['an event stream', `event: message\r\ndata: ${JSON.stringify(reply)}\r\n\r\n`],
    ['UTF-16', Buffer.from(`\uFEFF${JSON.stringify(reply)}`, 'utf16le')],
  ])('are read as %s', async (_form, content) => {
    expect(await runJson(saved(tools), saved(content))).toMatchObject({
      code: 1,
      findings: [{ code: 'CMP-011', message: 'Both sides are tools/list dumps, so only tools were compared.' }],
      changes: [{ kind: 'tool-removed', subject: 'search' }],
    })
  })

  it('say nothing of prices, prompts or the server', async () => {
    expect(await runJson(pinned, saved(tools))).toMatchObject({ code: 0, changes: [], findings: [{ code: 'CMP-011' }] })
  })

  it('remove nothing if they have a next page', async () => {
    const page = saved({ tools: tools.slice(1), nextCursor: 'more' })
    expect(await runJson(saved(tools), page)).toMatchObject({
      code: 3,
      changes: [],
      findings: [{ code: 'CMP-011' }, { code: 'CMP-005' }],
    })
  })
})

describe('URLs', () => {
  it('are compared with a pinned report', async () => {
    const [server, shrunk] = [await started(sdk1Stateless()), await started(sdk1Stateless({ tools: 1 }))]
    const before = saved(await validate({ endpoint: server.url }))
    expect(await runJson(before, server.url, '--fail-on', 'safe')).toMatchObject({ code: 0, changes: [] })
    expect(await runJson(before, shrunk.url)).toMatchObject({ code: 1, diff: { tools: { removed: ['find_book_1'] } } })
    expect(server.calls).not.toContain('delete_book')
  })

  it('show an upgrade of the SDK as breaking nothing', async () => {
    const [legacy, dual] = [await started(sdk1Stateless()), await started(sdk2Dual())]
    const result = await runJson(legacy.url, dual.url)
    expect(result).toMatchObject({ code: 0, impact: 'safe' })
    expect(kindsOf(result)).toContain('protocol-revision-added')
  })

  it('have no tool called against a dump', async () => {
    const server = await started(sdk1Stateless())
    expect(await runJson(saved([]), server.url)).toMatchObject({ code: 0, impact: 'risky' })
    expect(server.calls).toEqual([])
  })

  it('exit 3 for a server that is down', async () => {
    const result = await runJson(pinned, await deadUrl())
    expect(result).toMatchObject({ code: 3, changes: [] })
  })

  it('get the header, which is never printed', async () => {
    const seen = new Set()
    const server = await started(
      listen((request, response) => {
        seen.add(request.headers['x-api-key'])
        response.writeHead(401).end()
      }),
    )
    const result = await run(pinned, `${server.url}?key=hush`, '--header', 'X-Api-Key: hush', '--format', 'sarif')
    expect([result.code, seen.has('hush')]).toEqual([3, true])
    expect(result.stdout + result.stderr).not.toContain('hush')
  })
})

describe('bad input', () => {
  it.each([
    ['a missing file', 'absent.json', /absent\.json: there is no such file/],
    ['broken JSON', saved('{\n"tools": [}'), /side-\d+\.json:2:11/],
    ['some other JSON', saved({ name: 'app', description: 'An app.' }), /neither a report/],
    ['an error reply', saved({ jsonrpc: '2.0', id: 1, error: { code: -32601 } }), /error reply/],
    ['half a report', saved({ entries: { tools: [] } }), /VAL-215/],
    ['a newer report', saved({ ...report(), formatVersion: 2 }), /Upgrade mcp-lookout/],
    ['a URL that is not HTTP', 'ftp://127.0.0.1/mcp', /VAL-204/],
  ])('%s exits 2', async (_name, source, message) => {
    expect(await run(pinned, source)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) })
  })

  it('is refused before any request is sent', async () => {
    const server = await started(listen((_request, response) => response.end()))
    expect([(await run(server.url, 'absent.json')).code, server.stats.requests]).toEqual([2, 0])
  })

  it('cannot be standard input twice', async () => {
    expect(await run('-', '-')).toMatchObject({ code: 2, stderr: expect.stringContaining('Only one side') })
  })
})
