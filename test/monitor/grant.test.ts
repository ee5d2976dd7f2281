import { describe, expect, it, vi } from 'vitest'
import { createApp } from '../../functions/app.ts'
import { plain, tool } from '../servers/fake.ts'
import { browse, DESKTOP, protectedServer, ROBOT, startIssuer } from '../servers/issuer.ts'
import { runCli } from '../support/cli.ts'
import { runLogin } from '../support/login.ts'
import { REDIS_SERVER, startRedis } from '../support/redis.ts'
import { forThisTest } from '../support/servers.ts'
import { startWorker } from '../support/worker.ts'
import { ADMIN_TOKEN, logged, skip, startInstance } from './instance.ts'
import { startReceiver } from './receiver.ts'

const REDIRECT = 'http://127.0.0.1/callback'
const NO_LIMIT = { RATE_LIMIT_PER_MINUTE: '100000' }

async function startPeers(tokenSeconds = 2) {
  const issuer = await forThisTest(startIssuer({ tokenSeconds }))
  const server = await forThisTest(protectedServer(issuer, { tools: [tool('find_book'), tool('list_shelves')] }))
  const refreshing = { clientId: DESKTOP, refreshToken: await issuer.refreshToken(server.url) }
  function expectEachSpentOnce() {
    const spent = issuer.tokenCalls.flatMap((call) => call.refresh_token ?? [])
    expect(new Set(spent).size).toBe(spent.length)
    expect(issuer.tokenCalls.filter(({ answer }) => answer.error)).toEqual([])
  }
  return { issuer, server, refreshing, expectEachSpentOnce }
}

async function watchWithGrant(variables = {}, client = undefined) {
  const peers = await startPeers()
  const instance = startInstance({ ...NO_LIMIT, ...variables })
  const receiver = await forThisTest(startReceiver())
  const oauth = client ?? peers.refreshing
  const monitor = await instance.create({ endpoint: peers.server.url, oauth, webhooks: [{ url: receiver.url }] })
  const path = `/v1/monitors/${monitor.id}`
  const heard = () => receiver.verified(monitor.webhooks[0].secret)
  const post = (rest: string, body?: object) => instance.call('POST', path + rest, { body, token: monitor.token })
  return {
    ...peers,
    ...instance,
    monitor,
    path,
    post,
    heard,
    story: () => heard().map(({ type, data }) => data.changes?.map(({ kind }) => kind).join('+') ?? type),
    status: async () => (await instance.call('GET', path)).json.status,
    patch: (body: object) => instance.call('PATCH', path, { body }),
    async ticks(count: number) {
      for (let done = 0; done < count; done++) await instance.tick(600)
    },
    async logIn() {
      const { url, ticket } = (await post('/oauth/begin', { redirectUri: REDIRECT })).json
      return post('/oauth/finish', { ticket, query: new URL((await browse(url, REDIRECT)).url).search })
    },
  }
}

const STORES = [
  ['KV', async () => ({})],
  ['Redis', async () => (await startRedis()).variables],
] as const

for (const [name, variablesOf] of STORES) {
  describe.skipIf(name === 'Redis' && !REDIS_SERVER)(`a monitor with a grant, on ${name}`, () => {
    it('stays healthy through 50 checks and racing ones, reports a removed tool, and shows no secret', async () => {
      const watch = await watchWithGrant(await variablesOf())
      const { issuer, server, monitor, call, path } = watch
      expect(monitor.oauth).toEqual({ clientId: DESKTOP, refreshToken: '***' })
      await watch.ticks(50)
      expect(issuer.tokenCalls.length).toBeGreaterThan(50)
      skip(5)
      const compliance = () => call('POST', `/api/mcp/${monitor.id}/inspect/compliance`)
      const racing = await Promise.all([watch.post('/check'), compliance(), compliance(), watch.post('/check')])
      expect(racing.map(({ json }) => (json.report ?? json).state)).toEqual(Array(4).fill('up'))
      server.config.tools.pop()
      await watch.ticks(1)
      expect(watch.story()).toEqual(['tool-removed'])
      expect((await watch.status()).health).toBe('healthy')
      watch.expectEachSpentOnce()

      const pages = await Promise.all(['/v1/export', path, `${path}/snapshot`].map((one) => call('GET', one)))
      const shown = JSON.stringify([monitor, racing, pages, watch.heard(), logged])
      for (const secret of [watch.refreshing.refreshToken, ...issuer.secrets()]) expect(shown).not.toContain(secret)
    })

    it('takes its live token and its pin through export and import', async () => {
      const watch = await watchWithGrant(await variablesOf())
      await watch.ticks(1)
      const next = startInstance(await STORES[name === 'KV' && REDIS_SERVER ? 1 : 0][1]())
      const body = (await watch.call('GET', '/v1/export')).json
      expect((await next.call('POST', '/v1/import', { body })).json.imported).toEqual([watch.monitor.id])
      skip(5)
      const check = async () => (await next.call('POST', `${watch.path}/check`)).json
      expect(await check()).toMatchObject({ report: { state: 'up' }, events: [] })
      expect((await next.call('GET', `${watch.path}/history`)).json.checks).toHaveLength(3)
      watch.expectEachSpentOnce()
      watch.server.guard.issuer = (await forThisTest(startIssuer())).url
      expect((await check()).report.findings[0].code).toBe('AUTH-021')
    })

    it('says how to renew a grant that has ended, and keeps its baseline through the login', async () => {
      const watch = await watchWithGrant({ ...(await variablesOf()), PUBLIC_URL: 'https://lookout.example.com' })
      await watch.issuer.revokeGrants()
      await watch.ticks(3)
      expect(watch.heard()).toMatchObject([{ type: 'server.degraded', data: { reason: 'auth-required' } }])
      expect(watch.heard()[0].data.message).toMatch(
        new RegExp(`"invalid_grant".*login --monitor ${watch.monitor.id} --server https://lookout.example.com"`),
      )
      watch.server.config.tools.pop()
      expect((await watch.logIn()).json).toMatchObject({ oauth: { fromLogin: true }, status: { health: 'healthy' } })
      await vi.waitFor(
        () => expect(watch.story().sort()).toEqual(['server.degraded', 'server.restored', 'tool-removed']),
        20_000,
      )
    })

    it('keeps its live token when its creation is repeated during the first check', async () => {
      const { server, refreshing, expectEachSpentOnce } = await startPeers(3600)
      const { env } = startInstance({ ...NO_LIMIT, ...(await variablesOf()) })
      const body = JSON.stringify({ endpoint: server.url, oauth: refreshing })
      const headers = { 'idempotency-key': 'once', authorization: `Bearer ${ADMIN_TOKEN}` }
      const app = createApp({ clientAddress: () => 'here' })
      const create = async () => (await app.request('/v1/monitors', { method: 'POST', headers, body }, env)).json()
      const { bend } = server.config
      let repeated: ReturnType<typeof create> | undefined
      server.config.bend = async (seen, ...rest) => {
        if (seen.headers.authorization && !repeated) {
          repeated = create()
          await repeated
        }
        return bend(seen, ...rest)
      }
      const answers = [await create(), await repeated]
      expectEachSpentOnce()
      expect(answers.map(({ status }) => status.state)).toEqual(['up', 'up'])
    })

    it('outlasts an issuer that is away, and leaves nothing behind', async () => {
      const watch = await watchWithGrant(await variablesOf())
      watch.issuer.state.isAway = true
      await watch.ticks(1)
      watch.issuer.state.isAway = false
      skip(5)
      expect((await watch.post('/check')).json.report.state).toBe('up')
      expect(watch.story()).toEqual([])
      await watch.call('DELETE', watch.path)
      expect((await watch.kv.list({ prefix: 'grant:' })).keys).toEqual([])
    })
  })
}

describe("a monitor's grant", () => {
  it('goes to no other issuer, even after a new secret, and the owner is told', async () => {
    const watch = await watchWithGrant({}, ROBOT)
    const other = await forThisTest(startIssuer())
    watch.server.guard.issuer = other.url
    watch.server.tokensSeen.length = 0
    await watch.ticks(2)
    await watch.patch({ oauth: { ...ROBOT, clientSecret: 'a-rotated-secret' } })
    expect([other.tokenCalls, watch.server.tokensSeen]).toEqual([[], []])
    expect(watch.heard()).toMatchObject([{ data: { message: expect.stringContaining(other.url) } }])
    const redirected = await watch.patch({ oauth: { ...ROBOT, clientSecret: '***', issuer: other.url } })
    expect(redirected.json.detail).toContain('It is masked')
  })

  it('sees a tool go in the check in which the server first asks for a token', async () => {
    const watch = await watchWithGrant({}, ROBOT)
    const { config } = watch.server
    const { bend } = config
    config.bend = undefined
    // A grant that is given anew holds no token yet.
    for (const oauth of [null, ROBOT]) await watch.patch({ oauth })
    await watch.ticks(2)
    config.bend = bend
    config.tools.pop()
    await watch.ticks(2)
    expect(watch.story()).toEqual(['tool-removed'])
  })

  it('is degraded if it never worked', async () => {
    const watch = await watchWithGrant({}, { ...ROBOT, clientSecret: 'the-wrong-secret' })
    await watch.ticks(2)
    expect(await watch.status()).toMatchObject({ health: 'degraded', reason: 'auth-required' })
    expect((await watch.patch({ oauth: ROBOT })).json.status.health).toBe('healthy')
    await vi.waitFor(() => expect(watch.story()).toEqual(['server.degraded', 'server.restored']), 20_000)
  })

  it('keeps its live token when the spent one is given again, and does not follow the endpoint', async () => {
    const watch = await watchWithGrant()
    expect((await watch.patch({ oauth: watch.refreshing })).json.changed).toEqual([])
    const pinned = await watch.patch({ oauth: { ...watch.refreshing, issuer: watch.issuer.url } })
    expect(pinned.json).toMatchObject({ changed: ['oauth'], status: { state: 'up' } })
    watch.expectEachSpentOnce()
    expect((await watch.patch({ headers: { authorization: 'Bearer abc' } })).status).toBe(400)
    const elsewhere = await forThisTest(protectedServer(watch.issuer))
    expect((await watch.patch({ endpoint: elsewhere.url })).json.oauth).toBeNull()
    expect([elsewhere.tokensSeen, (await watch.kv.list({ prefix: 'grant:' })).keys]).toEqual([[], []])
  })

  it("gives a new origin no token for the old one's resource", async () => {
    const watch = await watchWithGrant()
    await watch.ticks(1)
    const elsewhere = await forThisTest(protectedServer(watch.issuer))
    await watch.patch({ endpoint: elsewhere.url, oauth: watch.refreshing })
    expect(watch.issuer.tokenCalls.at(-1).resource).toBe(elsewhere.url)
    expect(elsewhere.tokensSeen).toEqual([])
  })

  it('asks for the same resource while the server and its metadata are down', async () => {
    const { issuer, server } = await startPeers()
    const resource = `${new URL(server.url).origin}/`
    server.guard.resource = resource
    const instance = startInstance()
    const oauth = { clientId: DESKTOP, refreshToken: await issuer.refreshToken(resource), issuer: issuer.url }
    const { bend } = server.config
    const down = () => plain(503)
    server.config.bend = down
    await instance.create({ endpoint: server.url, oauth })
    expect(issuer.tokenCalls).toEqual([])
    for (const next of [bend, down]) {
      server.config.bend = next
      await instance.tick(600)
    }
    expect(new Set(issuer.tokenCalls.map((call) => call.resource))).toEqual(new Set([resource]))
  })

  it('is not used before it is stored, and is not lost while the store is away', async () => {
    const watch = await watchWithGrant()
    watch.kv.hooks.before = (operation) => {
      if (operation.startsWith('put grant:')) throw new Error('KV is away')
    }
    watch.server.tokensSeen.length = 0
    await watch.ticks(1)
    expect([watch.issuer.tokenCalls.length, watch.server.tokensSeen]).toEqual([2, []])
    watch.kv.hooks.before = undefined
    await watch.ticks(1)
    expect(await watch.status()).toMatchObject({ health: 'healthy', state: 'up' })
    watch.expectEachSpentOnce()
  })

  it('is not spent again by a check to which KV shows the old record', async () => {
    const watch = await watchWithGrant()
    watch.kv.freeze(/^grant:/)
    await watch.ticks(1)
    expect((await watch.post('/check')).status).toBe(409)
    watch.kv.thaw()
    await watch.ticks(1)
    expect(await watch.status()).toMatchObject({ health: 'healthy', state: 'up' })
    watch.expectEachSpentOnce()
  })

  it('is not spent again after an edit, while KV shows the old record', async () => {
    const watch = await watchWithGrant()
    watch.kv.freeze(/^grant:/)
    await watch.ticks(1)
    await watch.patch({ oauth: { ...watch.refreshing, issuer: watch.issuer.url } })
    watch.kv.thaw()
    await watch.ticks(1)
    watch.expectEachSpentOnce()
    expect(await watch.status()).toMatchObject({ health: 'healthy', state: 'up' })
  })

  it('needs a ticket of its own that is still fresh', async () => {
    const watch = await watchWithGrant()
    const { ticket } = (await watch.post('/oauth/begin', { redirectUri: REDIRECT })).json
    const forged = await watch.post('/oauth/finish', { ticket, query: 'code=abc&state=wrong' })
    expect(forged.json).toMatchObject({ status: 502, detail: expect.stringContaining('failed at authorization') })
    expect((await watch.post('/oauth/finish', { ticket: 'v1.a.b', query: '' })).status).toBe(400)
    skip(601)
    expect((await watch.post('/oauth/finish', { ticket, query: '' })).status).toBe(400)
  })
})

describe.skipIf(!REDIS_SERVER)('the real bundle on Redis', () => {
  it('takes a grant from login --monitor, which outlasts sync, a restart and two instances that race', async () => {
    const { issuer, server, refreshing, expectEachSpentOnce } = await startPeers()
    const variables = { ...(await startRedis()).variables, ...NO_LIMIT }
    const first = await startWorker(variables)
    const env = { MCP_LOOKOUT_TOKEN: ADMIN_TOKEN, REFRESH: refreshing.refreshToken }
    const sync = async (entry = {}) => {
      const input = JSON.stringify([{ key: 'books', endpoint: server.url, ...entry }])
      const { stdout } = await runCli(['sync', '-', '--server', first.url, '--format', 'json'], { input, env })
      return JSON.parse(stdout).steps[0]
    }
    const entry = { oauth: { clientId: DESKTOP, refreshToken: `\${REFRESH}` } }
    const { id } = await sync(entry)
    expect((await sync(entry)).action).toBe('unchanged')
    expect((await sync()).changes).toEqual([{ field: 'oauth' }])

    const login = await runLogin(['--monitor', id, '--server', first.url], env)
    expect(login).toMatchObject({ code: 0, stdout: expect.stringContaining('is healthy') })
    expect((await sync()).action).toBe('unchanged')

    await first.stop()
    const instances = [await startWorker(variables), await startWorker(variables)]
    const race = async () => {
      await issuer.revokeAccessTokens()
      const paths = [`/v1/monitors/${id}/check`, `/api/mcp/${id}/inspect/compliance`]
      const posts = instances.flatMap((instance) => paths.map((path) => instance.post(path, undefined, ADMIN_TOKEN)))
      const answers = await Promise.all(posts.map(async (post) => (await post).json()))
      expect(answers.map((answer) => (answer.report ?? answer).state)).toEqual(Array(4).fill('up'))
      return answers.flatMap(({ events = [] }) => events.flatMap(({ data }) => data.changes))
    }
    expect(await race()).toEqual([])
    server.config.tools.pop()
    expect(await race()).toMatchObject([{ kind: 'tool-removed' }])
    expectEachSpentOnce()
  }, 180_000)
})
