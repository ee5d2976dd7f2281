import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { html, paymentRequired, plain, tool } from '../servers/fake.ts'
import { deadUrl } from '../servers/listen.ts'
import { runCli, scratchFolder } from '../support/cli.ts'
import { fake } from '../support/servers.ts'
import { startWorker } from '../support/worker.ts'

describe('mcp-lookout validate', () => {
  it('prints the verdict, the server, prices and findings in that order, with no colour in a pipe', async () => {
    const server = await fake({
      tools: [tool('delete_book'), tool('find_book')],
      paymentRequests: { find_book: paymentRequired({ extra: { name: 'USDC', version: '2' } }) },
    })
    const { code, stdout, stderr } = await runCli(['validate', server.url])
    expect({ code, stderr }).toEqual({ code: 1, stderr: '' })
    expect(stdout).toMatch(
      /^FAIL[\s\S]*books 1\.0\.0[\s\S]*find_book +0\.01 USDC on Base[\s\S]*delete_book +not called[\s\S]*--probe-tool[\s\S]*extra\.name[\s\S]*USD Coin/,
    )
    expect(stdout).not.toContain('\u001b')
  })

  it("does not hold a faulty payment request against a tool's fit with providers", async () => {
    const server = await fake({ paymentRequests: { find_book: paymentRequired({ amount: '0.01' }) } })
    const { stdout } = await runCli(['validate', server.url, '--target', 'openai,anthropic'])
    expect(stdout).toMatch(/^FAIL[\s\S]*Targets[\s\S]*find_book +ok +ok/)
  })

  it('hides milder findings with --min-severity, and keeps the verdict', async () => {
    const server = await fake({ paymentRequests: { find_book: paymentRequired({ amount: '0.01' }) } })
    const { code, stdout } = await runCli(['validate', server.url, '--min-severity', 'error'])
    expect(code).toBe(1)
    expect(stdout).toMatch(/^Findings: 1 error.* \(\d+ not shown\)\n\nerror/m)
    expect(stdout).not.toMatch(/^info/m)
  })

  it('exits 0, 1, 2 or 3', async () => {
    const urls = [(await fake()).url, await deadUrl(), 'nonsense', (await fake({ bend: () => plain(401) })).url]
    const runs = await Promise.all(urls.map((url) => runCli(['validate', url])))
    expect(runs.map(({ code }) => code)).toEqual([0, 1, 2, 3])
    expect(runs[2].stderr).toContain('VAL-204')
  })

  it('passes headers, tools and targets on, and prints no credential', async () => {
    const server = await fake({ tools: [tool('delete.book')] })
    const out = join(scratchFolder(), 'report.json')
    const flags = [
      '--header',
      'Authorization: Bearer a:secret',
      '--probe',
      'none',
      '--probe-tool',
      'delete.book',
      '--target',
      'openai,anthropic',
    ]
    const { code, stdout } = await runCli(['validate', server.url, ...flags, '--format', 'json', '--out', out])
    expect({ code, stdout, calls: server.calls(), sent: server.log[0].headers.authorization }).toEqual({
      code: 1,
      stdout: '',
      calls: ['delete.book'],
      sent: 'Bearer a:secret',
    })
    expect(readFileSync(out, 'utf8')).not.toContain('a:secret')
    expect(JSON.parse(readFileSync(out, 'utf8')).findings).toContainEqual(
      expect.objectContaining({ code: 'provider/name-pattern', target: 'openai' }),
    )
    const mistaken = await runCli(['validate', server.url, '--header', 'Bearer secret'])
    expect([mistaken.code, mistaken.stderr.includes('secret')]).toEqual([2, false])
  })

  it('reads headers from standard input, and names a file of them that is missing', async () => {
    const server = await fake()
    await runCli(['validate', server.url, '-H', '@-'], { input: '\uFEFFX-A: one\r\n \r\nX-B: a: b\r\n' })
    expect(server.log[0].headers).toMatchObject({ 'x-a': 'one', 'x-b': 'a: b' })
    const { code, stderr } = await runCli(['validate', server.url, '-H', '@absent.txt'])
    expect([code, stderr]).toEqual([2, expect.stringContaining('absent.txt: there is no such file')])
  })

  it.each([
    ['markdown', /^## FAIL/],
    ['sarif', /"ruleId": "PAY-062"/],
    ['junit', /<failure/],
  ])('prints %s', async (format, expected) => {
    const server = await fake({ paymentRequests: { find_book: paymentRequired({ amount: '0.01' }) } })
    expect((await runCli(['validate', server.url, '--format', format])).stdout).toMatch(expected)
  })
})

describe('mcp-lookout compliance', () => {
  const crashing = () => fake({ bend: ({ method }) => method === 'tools/call' && html(500, 'It <b>broke</b>\u001b') })

  it('prints the matrix, the summary, and the exchange and curl line of a miss', async () => {
    const { code, stdout } = await runCli(['compliance', (await crashing()).url])
    expect(code).toBe(1)
    expect(stdout).toMatch(
      /pass {2}initialize[\s\S]*5 pass \/ 0 warn \/ 1 fail[\s\S]*> POST http[\s\S]*< HTTP 500[\s\S]*<U\+001B>[\s\S]*curl -sS/,
    )
  })

  it('writes JUnit', async () => {
    const { stdout } = await runCli(['compliance', (await crashing()).url, '--format', 'junit'])
    expect(stdout).toMatch(/tests="6" failures="1"/)
    expect(stdout).not.toContain('<b>')
  })

  it('exits 0 on a pass, 3 when it is not let in, and 2 without a server', async () => {
    const runs = [[(await fake()).url, '--suite', 'full'], [(await fake({ bend: () => html(403) })).url], []].map(
      (args) => runCli(['compliance', ...args]),
    )
    expect((await Promise.all(runs)).map(({ code }) => code)).toEqual([0, 3, 2])
  })

  it("checks a monitor's endpoint with its token", async () => {
    const worker = await startWorker()
    const { id, token } = await (await worker.post('/v1/monitors', { endpoint: (await crashing()).url })).json()
    const runWith = (MCP_LOOKOUT_TOKEN) =>
      runCli(['compliance', '--monitor', id, '--server', worker.url], { env: { MCP_LOOKOUT_TOKEN } })
    expect(await runWith(token)).toMatchObject({ code: 1, stdout: expect.stringContaining('5 pass / 0 warn / 1 fail') })
    expect(await runWith('wrong')).toMatchObject({ code: 2, stderr: expect.stringContaining('HTTP 40') })
    expect(await runWith('')).toMatchObject({ code: 2, stderr: expect.stringContaining('MCP_LOOKOUT_TOKEN') })
  })
})
