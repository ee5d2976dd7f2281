import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { checkCompliance, validate } from '../../../cli/node.ts'
import { cases, stdio } from '../../servers/live-cases.mjs'
import { run, runCli, scratchFolder } from '../../support/cli.ts'
import { expectCase } from '../../support/live-cases.ts'
import { faultsOf, isRunning, nodeServer, planted } from './support.ts'

vi.setConfig({ testTimeout: 90_000 })

const logIn = (file: string) =>
  existsSync(file)
    ? readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : []
const messageOf = ({ findings }, code: string) => findings.find((finding) => finding.code === code)?.message

describe('the cases from public bug reports', () => {
  const CODES = {
    'stdio-answers-notification': ['stdio/unasked-reply'],
    'stdio-banner': ['stdio/stdout-text'],
    'stdio-exits-on-discover': ['stdio/discover-fatal'],
    'stdio-outlives-stdin': ['stdio/outlives-input'],
    'stdio-not-utf8': ['stdio/not-utf8'],
  }
  const stdioCodes = (findings) => findings.map(({ code }) => code).filter((code) => code.startsWith('stdio/'))

  const latin1 = { id: 'stdio-not-utf8', expect: 'error', mentions: /UTF-8/, command: stdio({ encoding: 'latin1' }) }

  it.each([...cases, latin1].filter(({ command }) => command).map((item) => [item.id, item]))(
    '%s',
    async (id, item) => {
      const { code, stdout } = await runCli(['inspect', '--format', 'json', '--', ...item.command])
      const { findings } = JSON.parse(stdout)
      expectCase(item, findings)
      expect([code, stdioCodes(findings)]).toEqual([item.expect === 'error' ? 1 : 0, CODES[id] ?? []])
      expect(stdioCodes((await validate({ command: item.command })).findings)).toEqual(CODES[id] ?? [])
    },
  )
})

describe('the conduct of a process', () => {
  it.each([
    ['says-goodbye', ['warning stdio/stdout-text']],
    ['answers-twice', ['error stdio/unasked-reply']],
    ['dies-on-call', ['error stdio/exited']],
    ['ignores-ping', ['error compliance/ping']],
  ])('is judged when it %s', async (fault, found) => {
    expect(faultsOf(await validate({ command: planted(fault) }))).toEqual(found)
  })

  it('names the tool that ended it, and why', async () => {
    const report = await validate({ command: planted('dies-in-tool'), probeTools: ['find_book'] })
    expect(faultsOf(report)).toContain('error stdio/exited')
    expect(messageOf(report, 'stdio/exited')).toMatch(/code 1 before it answered.*"find_book".*The shelf fell/)
  })

  it('keeps nothing that a tool printed or returned', async () => {
    const report = await validate({ command: planted('prints-in-tool', 'serves-any-name'), probe: 'read-only' })
    expect(faultsOf(report)).toEqual(['error stdio/stdout-text', 'error compliance/bogus_tool_call'])
    expect(JSON.stringify(report)).not.toContain('private-output')
  })

  it('goes on after a result that is too large to read', async () => {
    const report = await validate({ command: planted('huge-result'), probe: 'read-only' })
    expect(faultsOf(report).filter((fault) => fault.startsWith('error'))).toEqual([])
    expect(report.coverage.inconclusive).toEqual([{ name: 'list_shelves', reason: expect.stringContaining('8 MiB') }])
  })

  it('is a result of a compliance check too', async () => {
    const { results, summary } = await checkCompliance({ command: planted('dies-on-call') })
    expect([summary.fail, results.at(-1)]).toMatchObject([1, { id: 'stdio/exited', status: 'fail' }])
  })

  it('meets a broken line only when that is asked for', async () => {
    const command = planted('dies-on-broken-line')
    expect(faultsOf(await validate({ command }))).toEqual([])
    const report = await validate({ command, malformed: true })
    expect(faultsOf(report)).toEqual(['error compliance/parse_error'])
    expect(messageOf(report, 'compliance/parse_error')).toContain('exited with code 1')
    expect((await checkCompliance({ command: planted(), suite: 'full' })).summary).toMatchObject({
      warn: 0,
      fail: 0,
      skip: 0,
    })
  })

  it('must send no request and no unasked log in the modern era', async () => {
    const report = await validate({ command: nodeServer('sdk2.ts', 'reject', '0', 'talks'), timeout: 30_000 })
    expect(faultsOf(report)).toEqual(['error compliance/no_server_requests', 'warning compliance/unasked_log'])
  })

  it('is unknown when it wants a key', async () => {
    const report = await validate({ command: planted('needs-key') })
    expect(report).toMatchObject({ verdict: 'unknown', findings: [{ code: 'stdio/needs-credentials' }] })
  })
})

describe('starting a server', () => {
  it.each([
    ['within its time', 2500, 10_000],
    ['past its time', 60_000, 2500],
  ])('finds no fault in a first start that is slow, %s', async (_how, delay, timeout) => {
    const env = { STARTED_FILE: join(scratchFolder(), 'started'), FIRST_START_MS: String(delay) }
    expect(await validate({ command: planted(), env, timeout })).toMatchObject({ verdict: 'pass' })
  })

  it('runs one process at a time, since it may hold a lock', async () => {
    const { verdict, compliance } = await validate({
      command: planted(),
      env: { LOCK_FILE: join(scratchFolder(), 'lock') },
    })
    expect([verdict, compliance.summary.warn]).toEqual(['pass', 0])
  })

  it.each([
    [['no-such-program-here'], 'there is no program'],
    [[process.execPath, '-e', 'throw new Error("No shelf")'], /exited with code 1 .*No shelf/],
  ])('reports %j as down', async (command, cause) => {
    const report = await validate({ command })
    expect(report).toMatchObject({ state: 'down', verdict: 'fail' })
    expect(report.findings).toMatchObject([{ code: 'CON-201', message: expect.stringMatching(cause) }])
    expect(report.findings[0].fix).not.toContain('URL')
  })

  it('ends the process when the signal aborts', async () => {
    const LOG_FILE = join(scratchFolder(), 'log')
    const abort = new AbortController()
    const env = { LOG_FILE, STARTED_FILE: `${LOG_FILE}.started`, FIRST_START_MS: '60000' }
    const outcome = validate({ command: planted(), env, signal: abort.signal }).catch((error) => error)
    await expect.poll(() => logIn(LOG_FILE).length, { timeout: 30_000 }).toBe(1)
    abort.abort(new Error('Enough'))
    expect((await outcome).message).toBe('Enough')
    expect(logIn(LOG_FILE).map(({ pid }) => isRunning(pid))).toEqual([false])
  })

  it('runs a dozen side by side, and leaves no listener', async () => {
    const before = process.listenerCount('SIGINT')
    const checks = Array.from({ length: 12 }, () => checkCompliance({ command: planted(), timeout: 60_000 }))
    expect((await Promise.all(checks)).map(({ state }) => state)).toEqual(Array(12).fill('up'))
    expect(process.listenerCount('SIGINT')).toBe(before)
  })

  it.each([
    [{ command: [] }, 'command'],
    [{ command: 'a', endpoint: 'http://127.0.0.1:9' }, 'not both'],
    [{ command: 'a', headers: { a: 'b' } }, 'from its environment'],
  ])('refuses %j', (options, message) => expect(validate(options)).rejects.toThrow(message))
})

describe('a report', () => {
  it('gives a shell line that repeats a failed probe, whatever the arguments hold', async () => {
    const command = [...planted('bad-resources'), "it's\na café $(touch ran)"]
    const LOG_FILE = join(scratchFolder(), 'log')
    const { compliance } = await validate({ command, env: { LOG_FILE } })
    const { curl } = compliance.results.find(({ status }) => status === 'fail')
    const { stdout } = await run('sh', ['-c', curl], { env: { LOG_FILE } })
    expect(stdout).toContain('"resources":"oops"')
    expect(
      logIn(LOG_FILE)
        .findLast(({ argv }) => argv)
        .argv.at(-1),
    ).toBe(command.at(-1))
  })

  it('of a sound server holds no argument and no path', async () => {
    const report = await validate({ command: planted('north-branch') })
    expect(report.entries.endpoint).toBe('stdio:node')
    expect(JSON.stringify(report)).not.toMatch(/north-branch|planted/)
  })

  it.each(['validate', 'compliance'])('of %s holds no secret, and no variable becomes an argument', async (name) => {
    const secrets = ['k9Zr2mQv7LpX4tWb', 'open-sesame', 'hunter2hunter2', 'Zx81Lq0PwE55rT7uY2mN', 'dbPassw0rd']
    const [inEnv, afterFlag, inFlag, bare, inUrl] = secrets
    const args = ['--api-key', afterFlag, `--password=${inFlag}`, bare, `postgres://me:${inUrl}@db/books`]
    const LOG_FILE = join(scratchFolder(), 'log')
    const command = planted('leaks', 'bad-resources', ...args)
    const flags = ['--env', `BOOKS_KEY=${inEnv}`, '--format', 'json']
    const { code, stdout, stderr } = await runCli([name, ...flags, '--', ...command], { env: { LOG_FILE } })
    expect([code, stdout]).toEqual([1, expect.stringContaining('--api-key')])
    for (const secret of secrets) expect(stdout + stderr).not.toContain(secret)
    expect(readFileSync(LOG_FILE, 'utf8')).not.toContain(inEnv)
  })
})
