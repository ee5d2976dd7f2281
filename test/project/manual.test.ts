import { cpSync, globSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { localVariables } from '../../cli/local/variables.ts'
import { startLocalWorker } from '../../cli/local/worker.ts'
import { startExampleServer } from '../../examples/server.ts'
import { protectedServer, ROBOT, SCOPE, startIssuer } from '../servers/issuer.ts'
import { listen } from '../servers/listen.ts'
import { built } from '../support/built.ts'
import { builtCli, scratchFolder } from '../support/cli.ts'
import { openTerminal, shownAs, stepsOf } from '../support/manual.ts'
import { findProgram, ROOT } from '../support/needs.ts'
import { forThisTest } from '../support/servers.ts'

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8')
const pages = ['README.md', ...globSync('docs/guide/*.md', { cwd: ROOT })]

/** The commands that are not run here, by the reason. */
const NOT_RUN = {
  '.ci/run installs, tests, builds and packs':
    /^(npm (ci|link|test|run deploy -- --dry-run)|TARBALL=.*npm pack|\(mkdir .*npm install)/,
  'start.test.ts and the tests of the Deno bundle start a service': /^(npm start|npm run deno|HOST=.* deno run)/,
  'it needs a cloud account': /^npm run deploy$|npx wrangler |^export UPSTASH_/,
}
const isRun = (command: string) => !Object.values(NOT_RUN).some((pattern) => pattern.test(command))

async function freePort() {
  const server = await listen(() => {})
  await server.close()
  return new URL(server.origin).port
}

/** What `npm start` runs, on free ports. */
async function startExamples(clone: string) {
  const { variables } = await localVariables(join(clone, '.data'), {})
  const worker = await startLocalWorker({ bundle: built('worker.js'), variables })
  const example = await startExampleServer(0)
  onTestFinished(async () => {
    example.close().closeAllConnections()
    await worker.stop()
  })
  return { worker, exampleOrigin: `http://127.0.0.1:${example.address().port}` }
}

/** A server behind OAuth, and the variables that the guide leaves to its reader. */
async function startLockedServer() {
  const issuer = await forThisTest(startIssuer())
  const { url } = await forThisTest(protectedServer(issuer))
  const grant = { grant_type: 'client_credentials', resource: url, scope: SCOPE }
  const body = new URLSearchParams({ ...grant, client_id: ROBOT.clientId, client_secret: ROBOT.clientSecret })
  const { access_token } = await (await fetch(`${issuer.url}/token`, { method: 'POST', body })).json()
  return { url, env: { MY_TOKEN: access_token, MY_CLIENT_ID: ROBOT.clientId, MY_CLIENT_SECRET: ROBOT.clientSecret } }
}

/** Puts the command, Node, and a browser that approves a login where `npx` and the PATH find them. */
function installPrograms(clone: string) {
  const bin = join(clone, 'node_modules/.bin')
  mkdirSync(bin, { recursive: true })
  for (const name of ['@modelcontextprotocol', 'standardwebhooks', 'zod']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(clone, 'node_modules', name))
  }
  symlinkSync(process.execPath, join(bin, 'node'))
  const browser = 'curl -sL -b "" "$1"'
  const programs = { 'mcp-lookout': `node '${builtCli()}' "$@"`, 'xdg-open': browser, open: browser }
  for (const [name, line] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${line}\n`, { mode: 0o755 })
  }
  return bin
}

/** A terminal in a stand-in for the clone, and the function that points a page's addresses at this test's servers. */
async function setUp() {
  const clone = scratchFolder()
  const { worker, exampleOrigin } = await startExamples(clone)
  const locked = await startLockedServer()
  const registry = await forThisTest(
    listen((_request, response) => response.end(readFileSync(join(clone, 'examples/registry.json')))),
  )
  const receiverPort = await freePort()
  const here = (text: string) =>
    text
      .replaceAll('http://127.0.0.1:8787', worker.url)
      .replaceAll('http://127.0.0.1:8788', exampleOrigin)
      .replace(/(?<=127\.0\.0\.1:|port = ')8789\b/g, receiverPort)
      .replaceAll('https://mcp.example.com/mcp', locked.url)
      .replaceAll('https://registry.modelcontextprotocol.io', registry.origin)

  writeFileSync(join(clone, 'package.json'), '{ "type": "module" }')
  cpSync(join(ROOT, 'examples'), join(clone, 'examples'), { recursive: true })
  for (const path of globSync('examples/*', { cwd: ROOT })) writeFileSync(join(clone, path), here(read(path)))
  const PATH = [installPrograms(clone), dirname(process.execPath), process.env.PATH].join(delimiter)
  const settings = { XDG_CONFIG_HOME: clone, npm_config_offline: 'true', npm_config_update_notifier: 'false' }
  const terminal = openTerminal(clone, { ...process.env, ...locked.env, ...settings, PATH })
  onTestFinished(() => void terminal.close())
  // An HTTP error must fail a command, and the test waits for what is printed instead of sleeping.
  await terminal.type('curl() { command curl --fail-with-body "$@"; }; sleep() { return $?; }')
  return { clone, terminal, here, tick: () => worker.tick() }
}

describe.skipIf(!findProgram('bash') || !findProgram('curl'))("the manual's commands", () => {
  it.each(pages)('work as written in %s', async (page) => {
    const { clone, terminal, here, tick } = await setUp()
    const steps = stepsOf(here(read(page))).filter((step) => 'file' in step || isRun(step.command))
    expect(steps).not.toEqual([])
    for (const step of steps) {
      if ('file' in step) {
        writeFileSync(join(clone, step.file), step.text)
        continue
      }
      expect(step.command, 'It must stay on loopback').not.toMatch(/https?:\/\/(?!127\.0\.0\.1:)/)
      const code = await terminal.type(step.command)
      expect(code, `${step.command}\n${terminal.screen()}`).toBe(step.fails ? 1 : 0)
      for (const text of step.prints) {
        const waitsForMonitor = step.command.includes('sleep')
        if (waitsForMonitor) {
          await expect.poll(() => tick().then(terminal.screen), { interval: 500, timeout: 60_000 }).toContain(text)
        } else expect(terminal.screen(), step.command).toMatch(shownAs(text))
      }
    }
  })

  it.each(pages)('are all found in %s', (page) => {
    const found = stepsOf(read(page)).flatMap((step) => ('command' in step ? step.command.split('\n') : []))
    const blocks = Array.from(read(page).matchAll(/```sh\n([\s\S]*?)```/g), ([, block]) => block.trim())
    expect(found.map((line) => line.trim())).toEqual(blocks.flatMap((block) => block.split(/\s*\n\s*/)))
  })

  it('name only scripts that exist', () => {
    const named = pages.flatMap((page) => read(page).match(/(?<=npm run )[\w:]+/g) ?? [])
    expect(Object.keys(JSON.parse(read('package.json')).scripts)).toEqual(expect.arrayContaining(named))
  })
})
