import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { RUNTIME } from '../../cli/local/worker.ts'
import { startExampleServer } from '../../examples/server.ts'
import { parseToml } from '../../lib/base/parse/toml.ts'
import { run, scratchFolder } from '../support/cli.ts'
import { shownAs } from '../support/manual.ts'
import { ROOT } from '../support/needs.ts'

const START = join(ROOT, 'scripts/start.ts')
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8')

async function start(data: string, flags = ['--no-example']) {
  const child = spawn(process.execPath, [START, '--port', '0', '--data', data, ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const stop = () => child.kill() && exited
  onTestFinished(async () => void (await stop()))
  let printed = ''
  child.stdout.on('data', (text) => {
    printed += text
  })
  await expect.poll(() => printed, { timeout: 50_000 }).toMatch(/admin token/i)
  return { printed, url: /running at (\S+)/.exec(printed)[1], stop }
}

async function exampleUrl() {
  const example = await startExampleServer(0)
  onTestFinished(() => example.close().closeAllConnections())
  return `http://127.0.0.1:${example.address().port}`
}

describe('npm start', () => {
  it("answers the README's curl line with the README's report", async () => {
    const { url, printed } = await start(scratchFolder(), ['--example-port', '0'])
    const [, example] = /example MCP server is at (\S+)\/mcp/.exec(printed)
    expect(example).not.toContain(':8788')
    expect(await (await fetch(url)).text()).toContain(`value="${example}/mcp">Use the example`)
    const [, shown, line] = /```text\n(PASS[^`]*)```[^`]*`(curl '.*v1\/validate.*?)`/.exec(read('README.md'))
    const here = (text: string) =>
      text.replaceAll('http://127.0.0.1:8787', url).replaceAll('http://127.0.0.1:8788', example)
    const { stdout } = await run('sh', ['-c', here(line)])
    expect(stdout).toMatch(shownAs(here(shown)))
  })

  it('keeps its data and its admin token across a restart, and prints the token once', async () => {
    const data = scratchFolder()
    const first = await start(data)
    expect(first.printed).not.toContain('example')
    const token = /Admin token: (\S+)/.exec(first.printed)[1]
    const body = JSON.stringify({ endpoint: `${await exampleUrl()}/mcp` })
    const { id } = await (await fetch(`${first.url}/v1/monitors`, { method: 'POST', body })).json()
    await first.stop()
    const second = await start(data)
    expect(second.printed).not.toContain(token)
    const listed = await fetch(`${second.url}/v1/monitors`, { headers: { authorization: `Bearer ${token}` } })
    expect((await listed.json()).monitors).toMatchObject([{ id }])
  })

  it.each([
    [['--tick', 'often'], {}, '--tick'],
    [['--port', '0'], { ALLOW_PRIVATE_TARGETS: 'maybe' }, 'ALLOW_PRIVATE_TARGETS'],
  ])('refuses %j %j, naming the cause', async (flags, env, cause) => {
    const outcome = await run(process.execPath, [START, '--data', scratchFolder(), ...flags], { env })
    expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
  })

  it('runs the Worker as wrangler.toml deploys it', () => {
    expect(parseToml(read('wrangler.toml')).document.value).toMatchObject({
      compatibility_date: RUNTIME.compatibilityDate,
      compatibility_flags: RUNTIME.compatibilityFlags,
      kv_namespaces: RUNTIME.kvNamespaces.map((binding) => ({ binding })),
    })
  })
})
