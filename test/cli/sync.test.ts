import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { getRequestListener } from '@hono/node-server'
import { describe, expect, it } from 'vitest'
import { stringify } from 'yaml'
import { createApp } from '../../functions/app.ts'
import { ADMIN_TOKEN, startInstance } from '../monitor/instance.ts'
import { startReceiver } from '../monitor/receiver.ts'
import { listen } from '../servers/listen.ts'
import { runCli, scratchFolder } from '../support/cli.ts'
import { fake, forThisTest } from '../support/servers.ts'

/** The real app on a port, a server to monitor, and the CLI with secrets in its environment. */
async function setUp(variables = {}) {
  const instance = startInstance(variables)
  const app = createApp({ clientAddress: () => 'client' })
  const hooks: { answer?(request: Request): Response | Promise<Response> | undefined } = {}
  const serve = (request: Request) => hooks.answer?.(request) ?? app.fetch(request, instance.env)
  const [api, server, receiver] = await Promise.all([
    forThisTest(listen(getRequestListener(serve, { overrideGlobalObjects: false }))),
    fake(),
    forThisTest(startReceiver()),
  ])
  const secrets = { API_KEY: 'header-secret', HOOK: receiver.url, MCP_LOOKOUT_TOKEN: ADMIN_TOKEN }
  async function sync(monitors: object[], flags: string[] = [], env = {}) {
    const options = { input: stringify({ monitors }), env: { ...secrets, ...env } }
    const result = await runCli(['sync', '-', '--server', api.origin, ...flags], options)
    expect(result.stdout + result.stderr).not.toMatch(/header-secret|secret-path|test-admin-token/)
    return result
  }
  const plain = { key: 'books', endpoint: server.url }
  return {
    ...instance,
    hooks,
    serve: (request: Request) => app.fetch(request, instance.env),
    server,
    receiver,
    sync,
    /** Syncs a source of any kind, in a folder with these files. */
    syncFrom(args: string[], files: Record<string, unknown> = {}) {
      const cwd = scratchFolder()
      for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), JSON.stringify(content))
      return runCli(['sync', ...args, '--server', api.origin], { cwd, env: secrets })
    },
    steps: async (monitors: object[], flags: string[] = [], env = {}) =>
      JSON.parse((await sync(monitors, ['--format', 'json', ...flags], env)).stdout).steps,
    plain,
    secret: { ...plain, headers: { 'X-Api-Key': '${API_KEY}' }, webhooks: [{ url: '${HOOK}' }] },
    list: async () => (await instance.call('GET', '/v1/monitors')).json.monitors,
    writes: () => instance.kv.operations.filter((operation) => /^(put|delete)/.test(operation)).length,
  }
}

describe('sync', () => {
  it('creates a monitor, shows its secrets once, and then changes nothing', async () => {
    const { sync, secret, call, list, writes, server, receiver } = await setUp()
    expect(await sync([secret], ['--dry-run'])).toMatchObject({
      code: 0,
      stdout: '+ create  books\n\nDry run: 1 to create, 0 to update, 0 to delete, 0 unchanged.\n',
    })
    expect(writes()).toBe(0)

    const { stdout } = await sync([secret])
    expect(server.log[0].headers['x-api-key']).toBe('header-secret')
    const [[token], [webhookSecret], written] = [/mlt_\w+/.exec(stdout), /whsec_\S+/.exec(stdout), writes()]
    expect(await sync([secret])).toEqual({
      code: 0,
      stdout: '0 created, 0 updated, 0 deleted, 1 unchanged.\n',
      stderr: '',
    })
    expect(writes()).toBe(written)

    expect((await sync([{ ...secret, webhooks: [{ url: '${HOOK}', minImpact: 'risky' }] }])).stdout).not.toContain(
      'whsec_',
    )
    const [{ id, webhooks }] = await list()
    await call('POST', `/v1/monitors/${id}/webhooks/${webhooks[0].id}/test`, { token })
    expect(receiver.verified(webhookSecret)).toHaveLength(1)
  })

  it('sees that a secret has changed, and names only its field', async () => {
    const { sync, steps, secret, receiver } = await setUp()
    await sync([secret])
    expect(await steps([secret], [], { API_KEY: 'header-secret-2', HOOK: `${receiver.url}-2` })).toEqual([
      {
        action: 'update',
        key: 'books',
        id: expect.any(String),
        outcome: 'done',
        changes: [{ field: 'headers' }, { field: 'webhooks' }],
        webhooks: [{ id: expect.any(String), index: 0, secret: expect.stringMatching(/^whsec_/) }],
      },
    ])
  })

  it.each([
    ['1', 300],
    ['600', 600],
  ])('resets every field that leaves the file, with a minimum interval of %s', async (least, intervalSeconds) => {
    const { sync, plain, secret, list, create } = await setUp({ MIN_INTERVAL_SECONDS: least })
    const rest = { name: '${API_KEY}', intervalSeconds: 900, failureThreshold: 5, probe: 'none', probeTools: ['x'] }
    const more = {
      targets: ['openai'],
      public: true,
      paused: true,
      watchResources: true,
      timeout: 20_000,
      slowMs: 3000,
      fullIntervalSeconds: 3600,
      ignore: [{ kind: 'tool-added' }],
    }
    await sync([{ ...secret, ...rest, ...more, name: 'Books' }])
    expect((await sync([{ ...secret, ...rest, ...more }])).stdout).toContain('name "Books" → "${API_KEY}"')
    await sync([{ ...secret, ...rest, ...more, name: 'Books' }])
    expect(await list()).toMatchObject([more])
    expect((await sync([plain])).stdout).toContain(`intervalSeconds 900 → ${intervalSeconds}`)

    const [synced] = await list()
    const { id, key, token, createdAt, updatedAt, status, badgeUrl, statusUrl, ...defaults } = await create({
      endpoint: plain.endpoint,
    })
    expect(synced).toMatchObject(defaults)
    expect(synced.headers).toEqual({})
  })

  it('deletes only with --prune, and never a monitor without a key', async () => {
    const { steps, plain, create, list } = await setUp()
    const [{ id }, byHand] = [await create(plain), await create({ endpoint: plain.endpoint })]
    expect(await steps([])).toEqual([{ action: 'extra', key: 'books', id }])
    expect(await steps([], ['--prune', '--dry-run'])).toEqual([
      { action: 'delete', key: 'books', id, outcome: 'planned' },
    ])
    expect(await list()).toHaveLength(2)
    expect(await steps([], ['--prune'])).toMatchObject([{ action: 'delete', outcome: 'done' }])
    expect(await list()).toMatchObject([{ id: byHand.id }])
  })

  it('finds monitors beyond the first page of the list', async () => {
    const { steps, plain, create, kv } = await setUp()
    const { id } = await create(plain)
    const stored = kv.entries.get(`monitor:${id}`)
    for (let copy = 0; copy < 120; copy++) {
      const other = `mon_${String(copy).padStart(24, '0')}`
      kv.entries.set(`monitor:${other}`, {
        value: JSON.stringify({ ...JSON.parse(stored.value), id: other, key: null }),
      })
    }
    expect(await steps([plain])).toEqual([{ action: 'unchanged', key: 'books', id }])
  })

  it('changes nothing when a variable is unset, the token is wrong or an edit would be refused', async () => {
    const { sync, plain, secret, create, writes } = await setUp({ MIN_INTERVAL_SECONDS: '120' })
    await create(plain)
    const [written, added] = [writes(), { ...plain, key: 'new' }]
    for (const [monitor, env, reason] of [
      [{ ...plain, name: '${NOT_SET}' }, {}, /standard input:6:11.*NOT_SET is not set/],
      [secret, { MCP_LOOKOUT_TOKEN: 'wrong' }, /401.*admin token/],
      [secret, { MCP_LOOKOUT_TOKEN: '' }, /Set MCP_LOOKOUT_TOKEN/],
      [{ ...plain, intervalSeconds: 5 }, {}, /standard input:6:22.*at least 120/],
    ]) {
      expect(await sync([added, monitor], [], env)).toEqual({
        code: 2,
        stdout: '',
        stderr: expect.stringMatching(reason),
      })
    }
    expect(writes()).toBe(written)
  })

  it('stops at a refusal, and still shows the secrets that it has made', async () => {
    const { sync, plain, secret, create, list } = await setUp({ MAX_MONITORS: '2' })
    await create({ ...plain, key: 'old' })
    const { code, stdout, stderr } = await sync([secret, { ...plain, key: 'third' }], ['--prune'])
    expect([code, stderr]).toEqual([2, expect.stringContaining('MAX_MONITORS')])
    expect(stdout).toMatch(
      /third +failed: .*\n- delete +old .*not done[\s\S]*mlt_[\s\S]*whsec_[\s\S]*1 created.*2 not done/,
    )
    expect(await list()).toHaveLength(2)
  })

  it('waits out the rate limit', async () => {
    const { sync, plain, hooks, list } = await setUp()
    const refusals = [Response.json({}, { status: 429, headers: { 'retry-after': '1' } })]
    hooks.answer = ({ method }) => (method === 'POST' ? refusals.pop() : undefined)
    expect(await sync([plain])).toMatchObject({ code: 0, stderr: expect.stringContaining('Waiting 1 s') })
    expect(await list()).toHaveLength(1)
  })

  it('says so when the server is no instance', async () => {
    const { sync, plain, hooks } = await setUp()
    hooks.answer = () => Response.json({})
    expect(await sync([plain])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Is it an mcp-lookout instance?'),
    })
  })

  it('keeps a key as text in Markdown and on a terminal', async () => {
    const { sync, plain } = await setUp()
    const monitors = [{ ...plain, key: 'a|b\u001b[2J' }]
    expect((await sync(monitors, ['--dry-run'])).stdout).toContain('a|b<U+001B>[2J')
    expect((await sync(monitors, ['--format', 'markdown'])).stdout).toMatch(
      /\| create \| `a¦b<U\+001B>\[2J` \| `mon_\w+` \|[\s\S]*\| `token` \| `mlt_\w+` \|/,
    )
  })
})

describe('sync from a list', { timeout: 60_000 }, () => {
  const defaults = { intervalSeconds: 900, webhooks: [{ url: '${HOOK}' }] }

  it('monitors the remote servers of a client config, with shared defaults', async () => {
    const { syncFrom, server, list, create } = await setUp()
    await create({ key: 'unrelated', endpoint: server.url })
    const books = { type: 'http', url: server.url, headers: { 'X-Api-Key': '${API_KEY}' } }
    const files = {
      '.mcp.json': {
        mcpServers: { books, local: { command: 'node' }, helped: { ...books, headersHelper: './token' } },
      },
      'defaults.json': defaults,
    }
    const args = ['.mcp.json', '--defaults', 'defaults.json', '--key-prefix', 'team/', '--prune']
    const { code, stdout } = await syncFrom(args, files)
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(
        /create +team\/books[\s\S]*Skipped team\/local: It has no URL[\s\S]*team\/helped: Its headers come/,
      ),
    ])
    expect(server.log.at(-1).headers['x-api-key']).toBe('header-secret')
    expect((await list()).toSorted((a, b) => a.key.localeCompare(b.key))).toMatchObject([
      { key: 'team/books', name: 'books', intervalSeconds: 900, webhooks: [{}] },
      { key: 'unrelated' },
    ])
    expect((await syncFrom(args, files)).stdout).toContain('0 created, 0 updated, 0 deleted, 1 unchanged')

    books.headers['X-Api-Key'] = '${NOT_SET}'
    expect(await syncFrom(args, files)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/\.mcp\.json:1:\d+.*NOT_SET/),
    })
  })

  it('takes defaults in a file of monitors, which an entry may replace', async () => {
    const { syncFrom, plain, list } = await setUp()
    const monitors = [plain, { ...plain, key: 'quick', intervalSeconds: 600, webhooks: [] }]
    await syncFrom(['m.json'], { 'm.json': { defaults, monitors } })
    const seen = (await list()).map(({ key, intervalSeconds, webhooks }) => [key, intervalSeconds, webhooks.length])
    expect(seen.sort()).toEqual([
      ['books', 900, 1],
      ['quick', 600, 0],
    ])
    const { stderr } = await syncFrom(['m.json'], { 'm.json': { defaults: { webhook: [] }, monitors } })
    expect(stderr).toMatch(/^.*m\.json:1:14: defaults\.webhook: .*Did you mean webhooks\?\n$/)
  })

  it('pages through a registry, calls no tool, sends it no secret, and passes a refusal', async () => {
    const { syncFrom, server, list, hooks, serve } = await setUp()
    const listing = (name: string, ...urls: string[]) => ({
      server: { name, remotes: urls.map((url) => ({ type: 'streamable-http', url })) },
    })
    const long = `com.example/${'x'.repeat(150)}`
    const pages = [
      {
        servers: [listing('com.example/refused', server.url), listing('com.example/a', server.url, server.url)],
        metadata: { nextCursor: 'more' },
      },
      {
        servers: [
          listing(`${long}1`, server.url),
          listing(`${long}2`, server.url),
          listing('com.example/thief', `${server.url}?k=\${API_KEY}`),
        ],
      },
    ]
    const registry = await forThisTest(
      listen((request, response) =>
        response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify(pages[Number(request.url.includes('more'))])),
      ),
    )
    const refusing = async (request: Request) =>
      (await request.clone().text()).includes('refused')
        ? Response.json({ detail: 'No.' }, { status: 400 })
        : serve(request)
    hooks.answer = refusing
    const { code, stdout } = await syncFrom([registry.origin])
    expect([code, stdout]).toEqual([2, expect.stringMatching(/Skipped com.example\/thief[\s\S]*4 created.*1 not done/)])
    expect((await list()).map(({ key }) => key)).toEqual(expect.arrayContaining(['com.example/a', 'com.example/a#2']))
    expect([server.calls(), server.log.filter(({ url }) => url.search)]).toEqual([[], []])
    expect(
      await syncFrom([registry.origin, '--defaults', 'd.json'], { 'd.json': { headers: { a: 'b' } } }),
    ).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('would go to every server'),
    })
  })

  it('knows MAX_MONITORS in a dry run, and creates side by side up to it', async () => {
    const { sync, plain, create, list, hooks, serve } = await setUp({ MAX_MONITORS: '4' })
    await create({ endpoint: plain.endpoint })
    const monitors = ['a', 'b', 'c', 'd', 'e'].map((key) => ({ ...plain, key }))
    expect(await sync(monitors.slice(0, 3), ['--dry-run'])).toMatchObject({ code: 0 })
    expect(await sync(monitors, ['--dry-run'])).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/create {2}c\n\+ create {2}d {2}would fail: .*limit of 4 \(MAX_MONITORS\)/),
    })
    // No creation is answered until three are under way.
    const [together, posts] = [Promise.withResolvers<void>(), []]
    hooks.answer = (request) => {
      if (request.method !== 'POST') return undefined
      if (posts.push(request) === 3) together.resolve()
      return together.promise.then(() => serve(request))
    }
    expect((await sync(monitors)).stdout).toContain('3 created')
    expect([(await list()).length, posts.length]).toEqual([4, 4])
  })
})
