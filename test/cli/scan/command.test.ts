import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { CHROMIUM, expectUsable, MARKUP, visit } from '../../functions/pages/browser.ts'
import { bodyOf, listen } from '../../servers/listen.ts'
import { builtCli, runCli, scratchFolder } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'
import { answer, listing, TOOL } from './support.ts'

vi.setConfig({ testTimeout: 120_000 })

const FIXTURE = join(ROOT, 'test/fixtures/format-1/scan.jsonl')
const KEY = 'k3y-9f8e7d6c5b4a'
let greeted: string[] = []
let hangs = false

const server = await listen(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, server.origin)
  if (pathname === '/v0.1/servers') {
    const [name, nextCursor] = searchParams.has('cursor') ? ['locked'] : ['open', 'next']
    const servers = [{ server: listing(`com.example/${name}`, `${server.origin}/${name}`), _meta: {} }]
    return response.end(JSON.stringify({ servers, metadata: { nextCursor } }))
  }
  const body = await bodyOf(request)
  if (body.includes('"initialize"')) greeted.push(pathname)
  if (pathname === '/locked') return response.writeHead(401).end()
  if (pathname === '/last' && hangs) return
  const reply = answer(body, pathname === '/markup' ? { tools: [{ ...TOOL, name: MARKUP }], version: MARKUP } : {})
  response.writeHead(reply.status, { 'content-type': 'application/json' }).end(await reply.text())
})
afterAll(server.close)

let cwd: string
beforeEach(() => {
  cwd = scratchFolder()
  greeted = []
})

const read = (file: string) => readFileSync(join(cwd, file), 'utf8')
const write = (file: string, text: string | Buffer) => writeFileSync(join(cwd, file), text)
const linesOf = () =>
  read('out.jsonl')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
const scan = (...args: string[]) => runCli(['scan', '--out', 'out.jsonl', ...args], { cwd })
const urlsOf = (...paths: string[]) => paths.map((path) => `${server.origin}/${path}`).join('\n')

describe('scan', () => {
  it('takes every kind of source, and ends on a summary', async () => {
    write(
      'page.json',
      JSON.stringify({ servers: [{ server: listing('com.example/saved', `${server.origin}/saved`) }] }),
    )
    write('server.json', JSON.stringify(listing('com.example/own', `${server.origin}/own`, { type: 'sse' })))
    write('urls.txt', Buffer.from(`\uFEFF${urlsOf('bare?key=hidden-value')}\r\n`, 'utf16le'))
    const { code, stdout } = await scan(server.origin, 'page.json', 'server.json', 'urls.txt', '--allow-private')
    expect(code).toBe(0)
    expect(Object.fromEntries(linesOf().map(({ name, state, verdict }) => [name, `${state} ${verdict}`]))).toEqual({
      'com.example/open': 'up pass',
      'com.example/locked': 'auth-required unknown',
      'com.example/saved': 'up pass',
      'com.example/own': 'up warn',
      [urlsOf('bare?key=***')]: 'up pass',
    })
    expect(stdout).toMatch(/^5 remotes on 1 host, listing 4 tools\.\n[\s\S]*up +4 +80\.0%[\s\S]*127\.0\.0\.1 +5 +4 +0/)
    expect(stdout).toMatch(/listing\/transport +1 +warning/)
    expect(server.stats.mostInFlight).toBeLessThanOrEqual(2)
  })

  it('reads a private registry, but skips private remotes, and keeps an earlier scan', async () => {
    write('out.jsonl', 'earlier')
    const { stdout } = await scan(server.origin, '--format', 'json')
    expect(JSON.parse(stdout)).toMatchObject({ remotes: 2, states: { skipped: 2, up: 0 } })
    expect(greeted).toEqual([])
    expect(read('out.jsonl.previous')).toBe('earlier')
  })

  it.each([
    [['missing.txt'], 'there is no such file'],
    [['urls.txt', '--per-host', '0'], 'perHost'],
    [['urls.txt', '--out', './urls.txt'], 'write over urls.txt'],
    [['urls.txt', '--html', 'urls.txt'], 'Cannot write urls.txt'],
  ])('refuses %j before it writes or sends anything', async (args, message) => {
    write('urls.txt', urlsOf('a'))
    expect(await scan(...args, '--allow-private')).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
    expect([existsSync(join(cwd, 'out.jsonl')), greeted]).toEqual([false, []])
  })

  it('goes on after Ctrl-C and a cut-off line', async () => {
    write('urls.txt', urlsOf('a', 'b', 'last'))
    hangs = true
    const args = ['scan', 'urls.txt', '--out', 'out.jsonl', '--allow-private', '--timeout', '100000']
    const child = spawn(process.execPath, [builtCli(), ...args], { cwd, stdio: 'ignore' })
    onTestFinished(() => void child.kill())
    await vi.waitUntil(() => greeted.includes('/last'), 60_000)
    child.kill('SIGINT')
    expect((await once(child, 'exit'))[0]).toBe(130)
    expect(linesOf()).toHaveLength(2)
    write('out.jsonl', read('out.jsonl').slice(0, -30))
    hangs = false
    greeted = []
    const { code, stdout } = await scan('urls.txt', '--allow-private', '--resume')
    expect([code, greeted]).toEqual([0, ['/b', '/last']])
    expect(linesOf().map(({ endpoint }) => endpoint)).toEqual(urlsOf('a', 'b', 'last').split('\n'))
    expect(stdout).toContain('3 remotes')
  })

  it('opens a file of format 1 whole', async () => {
    copyFileSync(FIXTURE, join(cwd, 'out.jsonl'))
    write('none.json', '{"servers":[]}')
    const { stdout } = await scan('none.json', '--resume', '--format', 'json', '--html', 'site')
    expect(JSON.parse(stdout)).toMatchObject({ remotes: 5, states: { up: 2, 'auth-required': 1, down: 1, skipped: 1 } })
    expect(read('out.jsonl')).toBe(readFileSync(FIXTURE, 'utf8'))
    expect(readdirSync(join(cwd, 'site/badges'))).toHaveLength(4)
  })
})

describe('the site', () => {
  const NAMES = ['../../escaped', '/escaped', 'CON', 'con', '..', MARKUP]

  async function writeSite(...names: string[]) {
    const servers = names.map((name) => listing(name, `${server.origin}/${name === MARKUP ? 'markup' : 'a'}`))
    servers[0].remotes.push({ type: 'streamable-http', url: `${server.origin}/locked` })
    write('page.json', JSON.stringify({ servers: servers.map((one) => ({ server: one })) }))
    write('urls.txt', urlsOf(`${KEY}/mcp`))
    expect((await scan('page.json', 'urls.txt', '--allow-private', '--html', 'deep/er/site')).code).toBe(0)
    return join(cwd, 'deep/er/site')
  }

  it('has a badge for each server, inside its folder, and no key or stale file', async () => {
    const site = await writeSite(...NAMES)
    const files = readdirSync(cwd, { recursive: true, encoding: 'utf8' }).filter((file) => /\.(html|json)$/.test(file))
    const ours = /^deep\/er\/site\/(index\.html|(badges|servers)\/[a-z\d-]+\.\w+)$/
    expect(files.filter((file) => !ours.test(file))).toEqual(['page.json'])
    expect(files.filter((file) => (file + read(file)).includes(KEY))).toEqual([])
    const badges = files.filter((file) => file.includes('/badges/')).map((file) => JSON.parse(read(file)))
    expect(badges).toHaveLength(7)
    expect(badges).toContainEqual({
      schemaVersion: 1,
      label: 'mcp',
      message: 'up · pass · 1 tool',
      color: 'brightgreen',
    })
    expect(badges.map(({ message }) => message)).toContain('auth-required · unknown')
    write('deep/er/site/badges/mine.json', '{}')
    await writeSite('con')
    expect(readdirSync(join(site, 'badges')).map((file) => file.slice(0, 4))).toEqual(['127-', 'con-', 'mine'])
  })

  it.skipIf(!CHROMIUM)("can be searched, and shows others' text as text", async () => {
    const site = await writeSite(...NAMES)
    const host = await listen(({ url }, response) => {
      const type = { html: 'text/html', css: 'text/css', js: 'text/javascript' }[url.split('.').at(-1)]
      if (type) response.writeHead(200, { 'content-type': type }).end(readFileSync(join(site, url)))
      else response.writeHead(404).end()
    })
    onTestFinished(async () => void (await host.close()))
    const { page } = await visit(`${host.origin}/index.html`, 390)
    const rows = page.locator('#remotes tbody tr')
    expect(await rows.count()).toBe(8)
    await page.getByText('By state').click()
    await expectUsable(page)
    await page.getByLabel('State').selectOption('auth-required')
    expect(await rows.count()).toBe(1)
    await page.getByLabel('State').selectOption('')
    await page.getByLabel('Search').fill('listing/version BOLD')
    expect(await rows.locator('a').allTextContents()).toEqual([MARKUP])
    expect(await page.locator('[data-planted]').count()).toBe(0)
    await rows.locator('a').click()
    await page.getByText('All servers').waitFor()
    expect(await page.locator('h1').textContent()).toBe(MARKUP)
    expect(await page.locator('[data-planted]').count()).toBe(0)
    await expectUsable(page)
    await page.goBack()
    await expect.poll(() => page.getByRole('status').textContent(), { timeout: 20_000 }).toBe('1 of 8 match.')
  })

  it('does not take an unfilled variable for a key', async () => {
    write('urls.txt', urlsOf(`{tenant}/${KEY}`))
    await scan('urls.txt', '--html', 'site')
    expect(read('site/index.html')).toContain('/{tenant}/***')
  })
})
