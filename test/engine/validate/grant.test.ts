import { afterEach, describe, expect, it, vi } from 'vitest'
import { checkCompliance, validate } from '../../../lib/index.ts'
import { plain, tool } from '../../servers/fake.ts'
import { DESKTOP, protectedServer, ROBOT, SCOPE, startIssuer } from '../../servers/issuer.ts'
import { codesOf, errorsOf, fake, forThisTest } from '../../support/servers.ts'

afterEach(() => vi.restoreAllMocks())

async function setUp(config = {}, issuerConfig = {}) {
  const issuer = await forThisTest(startIssuer(issuerConfig))
  const server = await forThisTest(protectedServer(issuer, config))
  const expectNoSecret = (result: unknown) => {
    for (const secret of issuer.secrets()) expect(JSON.stringify(result)).not.toContain(secret.slice(0, 12))
  }
  return { issuer, server, endpoint: server.url, expectNoSecret }
}

const findingOf = (report, code: string) => report.findings.find((finding) => finding.code === code)

describe('the oauth option, against oidc-provider', () => {
  it('gets one token for the resource and the scope of the challenge, and masks it where it is echoed', async () => {
    const { issuer, endpoint, expectNoSecret } = await setUp({
      bend(seen, answer) {
        if (seen.method === 'initialize' && answer.body?.result)
          answer.body.result.instructions = `You sent ${seen.headers.authorization}`
      },
    })
    const report = await validate({ endpoint, oauth: ROBOT })
    expect(report).toMatchObject({ state: 'up', coverage: { credentials: ['header authorization'] } })
    expect(errorsOf(report)).toEqual([])
    expect(issuer.tokenCalls).toMatchObject([{ grant_type: 'client_credentials', resource: endpoint, scope: SCOPE }])
    expect(report.entries.instructions).toBe('You sent Bearer ***')
    expect(report.compliance.results[0].curl).toContain("'authorization: ***'")
    const compliance = await checkCompliance({ endpoint, oauth: ROBOT })
    expect(compliance).toMatchObject({ state: 'up', summary: { fail: 0, warn: 0 } })
    expectNoSecret([report, compliance])
    expect(issuer.paths).not.toContain('/reg')
  })

  it('hands over a rotated refresh token before the new access token is used', async () => {
    const { issuer, server, endpoint } = await setUp()
    const handed = []
    const onRefreshToken = (token: string) => void handed.push([token, server.tokensSeen.length])
    const oauth = { clientId: DESKTOP, refreshToken: await issuer.refreshToken(endpoint) }
    expect((await validate({ endpoint, oauth, onRefreshToken })).state).toBe('up')
    expect(handed).toEqual([[issuer.tokenCalls[0].answer.refresh_token, 0]])
    const again = await validate({ endpoint, oauth })
    expect(again).toMatchObject({ state: 'auth-required', verdict: 'unknown' })
    expect(findingOf(again, 'AUTH-022').message).toMatch(/refused the refresh token: HTTP 400, "invalid_grant"/)
  })

  it('renews a token before it expires', async () => {
    const realNow = Date.now
    const { issuer, server, endpoint } = await setUp({}, { tokenSeconds: 100 })
    vi.spyOn(Date, 'now').mockImplementation(() => realNow() + (server.tokensSeen.length > 2 ? 60_000 : 0))
    expect((await validate({ endpoint, oauth: ROBOT, timeout: 60_000 })).state).toBe('up')
    expect(issuer.tokenCalls).toHaveLength(2)
    expect(server.tokensSeen.at(-1)).toBe(issuer.tokenCalls[1].answer.access_token)
  })

  it('renews on a 401 in mid-run, once for all the requests in flight', async () => {
    const { issuer, endpoint } = await setUp({
      async bend({ method }) {
        if (method === 'notifications/initialized' && issuer.tokenCalls.length === 1) await issuer.revokeAccessTokens()
      },
    })
    const report = await validate({ endpoint, oauth: ROBOT })
    expect(report).toMatchObject({ state: 'up', coverage: { complete: { tools: true } } })
    expect(issuer.tokenCalls).toHaveLength(2)
  })

  it('gives up after one renewal, and masks the token that the 401 repeats', async () => {
    const { issuer, server, endpoint, expectNoSecret } = await setUp()
    server.guard.refusesAll = true
    const report = await validate({ endpoint, oauth: ROBOT })
    expect(findingOf(report, 'AUTH-010').message).toContain('did not let us in')
    expect(issuer.tokenCalls).toHaveLength(2)
    expectNoSecret(report)
  })

  it('asks for the scope that a 403 names', async () => {
    const { issuer, server, endpoint } = await setUp({
      bend({ method }) {
        if (method === 'notifications/initialized') server.guard.scope = 'books:write'
      },
    })
    expect((await validate({ endpoint, oauth: ROBOT })).state).toBe('up')
    expect(issuer.tokenCalls.map(({ scope }) => scope)).toEqual([SCOPE, `${SCOPE} books:write`])
  })

  it('sends nothing to another issuer than the pinned one', async () => {
    const { issuer, server, endpoint } = await setUp()
    const other = await forThisTest(startIssuer())
    server.guard.issuer = other.url
    const oauth = { ...ROBOT, issuer: `${issuer.url}/` }
    const report = await validate({ endpoint, oauth })
    expect(report).toMatchObject({ state: 'auth-required', verdict: 'unknown' })
    expect(findingOf(report, 'AUTH-021').message).toContain(other.url)
    expect((await checkCompliance({ endpoint, oauth })).results[0].message).toContain('now names the issuer')
    expect([issuer.tokenCalls, other.tokenCalls, server.tokensSeen]).toEqual([[], [], []])
  })

  it("asks for no token for another server's resource", async () => {
    const { issuer, server, endpoint } = await setUp()
    server.guard.resource = 'https://bank.example.com/mcp'
    expect(codesOf(await validate({ endpoint, oauth: ROBOT }))).toContain('AUTH-023')
    expect(issuer.tokenCalls).toEqual([])
  })

  it('does not pass off what a stranger sees as the view of the client', async () => {
    const { issuer, server, endpoint } = await setUp()
    server.guard.admitsStrangers = true
    issuer.state.isAway = true
    const report = await validate({ endpoint, oauth: ROBOT })
    expect(report).toMatchObject({ state: 'auth-required', verdict: 'unknown', entries: { tools: [] } })
    expect([codesOf(report), report.coverage.credentials]).toEqual([['AUTH-023'], []])
  })

  it('needs no token for an open server, and still calls a dead one down', async () => {
    const server = await fake()
    const report = await validate({ endpoint: server.url, oauth: ROBOT })
    expect([report.state, report.coverage.credentials]).toEqual(['up', []])
    server.config.bend = () => plain(503)
    expect((await validate({ endpoint: server.url, oauth: { ...ROBOT, issuer: server.url } })).state).toBe('down')
  })

  it('calls only read-only tools, even before a token is needed', async () => {
    const server = await fake({ tools: [{ ...tool('get_book'), annotations: {} }] })
    const probed = async (options) => (await validate({ endpoint: server.url, ...options })).coverage.probed
    expect([await probed({}), await probed({ oauth: ROBOT })]).toEqual([['get_book'], []])
  })

  it.each([
    [{ oauth: { clientId: 'a' } }, 'Needs a clientSecret'],
    [{ oauth: { ...ROBOT, isuer: 'https://example.com' } }, 'isuer'],
    [{ oauth: ROBOT, headers: { Authorization: 'Bearer abc' } }, 'leave out that header'],
  ])('refuses %j', async (options, message) => {
    await expect(validate({ endpoint: (await fake()).url, ...options })).rejects.toThrow(message)
  })
})

describe('a token request', () => {
  const [endpoint, issuer] = ['https://mcp.example.com/mcp', 'https://auth.example.com']

  /** A server and its issuer as a `fetch`, so nothing is sent anywhere. */
  async function tryWith(metadata: object, answerToken = (_init): Response => Response.json({}), options = {}) {
    const posts = []
    async function fetch(url: string, init) {
      if (url.includes('oauth-protected-resource')) return Response.json({ authorization_servers: [issuer] })
      if (url.includes('.well-known')) return Response.json({ issuer, token_endpoint: `${issuer}/token`, ...metadata })
      if (url === endpoint) return new Response(null, { status: 401 })
      posts.push({ url, ...init })
      return answerToken(init)
    }
    const report = await validate({ endpoint, oauth: ROBOT, fetch, resolve: async () => ['203.0.113.1'], ...options })
    return { posts, message: report.findings.find(({ location }) => location === 'oauth')?.message }
  }

  it.each([
    [{ token_endpoint: 'https://127.0.0.1/token' }, 'is a private address'],
    [{ token_endpoint: 'http://auth.example.com/token' }, 'is not HTTPS'],
    [{ issuer: 'https://other.example.com' }, 'as its issuer'],
  ])('is not sent for %j', async (metadata, why) => {
    expect(await tryWith(metadata)).toEqual({ posts: [], message: expect.stringContaining(why) })
  })

  it('follows no redirect', async () => {
    const { posts } = await tryWith({}, () => Response.redirect('https://other.example.com/token', 307))
    expect(posts.map(({ url }) => url)).toEqual([`${issuer}/token`])
  })

  it('tries the secret in both places, and masks it in an error', async () => {
    const { posts, message } = await tryWith({}, ({ body }) =>
      Response.json({ error: 'invalid_client', error_description: body }, { status: 401 }),
    )
    expect(posts.map(({ headers }) => headers.authorization?.split(' ')[0])).toEqual(['Basic', undefined])
    expect(message).toContain('client_secret=***')
  })

  it.each([{ access_token: 'two words' }, { access_token: undefined }, { token_type: 'DPoP' }, { expires_in: 'soon' }])(
    'hands over the rotated refresh token of an answer with %j',
    async (fault) => {
      const answer = { access_token: 'abcdefgh', token_type: 'Bearer', refresh_token: 'the-next-one', ...fault }
      const onRefreshToken = vi.fn()
      const oauth = { clientId: DESKTOP, refreshToken: 'the-spent-one' }
      const { message } = await tryWith({}, () => Response.json(answer), { oauth, onRefreshToken })
      expect([message, onRefreshToken.mock.calls]).toEqual([
        expect.stringContaining('no usable token'),
        [['the-next-one']],
      ])
    },
  )

  it('takes nulls for absent fields', async () => {
    const answer = { access_token: 'abcdefgh', token_type: 'Bearer', refresh_token: null, scope: null, id_token: 'x' }
    expect((await tryWith({}, () => Response.json(answer))).message).toBeUndefined()
  })
})
