import { generateKeyPairSync } from 'node:crypto'
import Provider from 'oidc-provider'
import { type FakeConfig, fakeServer, plain } from './fake.ts'
import { listen } from './listen.ts'

export const SCOPE = 'books:read'
/** A client with client credentials. Its secret has characters that need escaping. */
export const ROBOT = { clientId: 'robot-1', clientSecret: 'robot_secret-4f9+1c/2e=' }
/** A public client that was registered by hand. */
export const DESKTOP = 'desktop'

const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' })

/** oidc-provider, with refresh tokens that work once and a user who approves everything. `state` may be changed. */
export async function startIssuer({ tokenSeconds = 3600, registration = true } = {}) {
  const server = await listen((request, response) => handle(request, response))
  const provider = new Provider(server.origin, {
    jwks: { keys: [key] },
    cookies: { keys: ['a key for tests'] },
    clockTolerance: 0,
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    clients: [
      {
        client_id: ROBOT.clientId,
        client_secret: ROBOT.clientSecret,
        grant_types: ['client_credentials'],
        response_types: [],
        redirect_uris: [],
      },
      {
        client_id: DESKTOP,
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: ['http://127.0.0.1/callback'],
      },
    ],
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    rotateRefreshToken: true,
    ttl: { AccessToken: tokenSeconds, ClientCredentials: tokenSeconds, Grant: 1e7, RefreshToken: 1e7 },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      registration: { enabled: registration },
      revocation: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_context, audience) => ({ audience, scope: `${SCOPE} books:write` }),
      },
    },
  })
  const state = { denies: false, isAway: false }
  /** Each request to the token endpoint, with its answer. */
  const tokenCalls = []
  const paths: string[] = []
  provider.use(async (context, next) => {
    await next()
    if (context.path === '/token') tokenCalls.push({ ...context.oidc.body, answer: context.body })
  })
  const callback = provider.callback()

  async function approve(request, response) {
    if (state.denies)
      return provider.interactionFinished(request, response, { error: 'access_denied', error_description: 'Not today' })
    const { params } = await provider.interactionDetails(request, response)
    const grant = new provider.Grant({ accountId: 'reader', clientId: params.client_id })
    grant.addOIDCScope('offline_access')
    grant.addResourceScope(params.resource, params.scope)
    const result = { login: { accountId: 'reader' }, consent: { grantId: await grant.save() } }
    return provider.interactionFinished(request, response, result)
  }

  function handle(request, response) {
    paths.push(request.url)
    if (state.isAway && request.url === '/token') return response.writeHead(503).end()
    return request.url.startsWith('/interaction/') ? approve(request, response) : callback(request, response)
  }

  const issued = (name: string): string[] => tokenCalls.flatMap(({ answer }) => answer[name] ?? [])
  const find = async (token: string) =>
    (await provider.AccessToken.find(token)) ?? provider.ClientCredentials.find(token)
  return {
    url: server.origin,
    close: server.close,
    state,
    paths,
    tokenCalls,
    find,
    secrets: () => [ROBOT.clientSecret, ...issued('access_token'), ...issued('refresh_token')],
    async revokeAccessTokens() {
      for (const token of issued('access_token')) await (await find(token))?.destroy()
    },
    async revokeGrants() {
      await this.revokeAccessTokens()
      for (const token of issued('refresh_token')) await (await provider.RefreshToken.find(token))?.destroy()
    },
    /** A refresh token of `DESKTOP`, as if somebody had logged in elsewhere. */
    async refreshToken(resource: string) {
      const grant = new provider.Grant({ accountId: 'reader', clientId: DESKTOP })
      grant.addResourceScope(resource, SCOPE)
      const client = await provider.Client.find(DESKTOP)
      const fields = { accountId: 'reader', client, grantId: await grant.save(), gty: 'authorization_code' }
      return new provider.RefreshToken({ ...fields, scope: SCOPE, resource }).save()
    },
  }
}

/** An MCP server that takes only this issuer's tokens, for itself and with its scope. `guard` may be changed. */
export async function protectedServer(
  issuer: Awaited<ReturnType<typeof startIssuer>>,
  config: Partial<FakeConfig> = {},
) {
  const guard = { issuer: issuer.url, resource: undefined, scope: SCOPE, admitsStrangers: false, refusesAll: false }
  const tokensSeen: string[] = []
  const server = await fakeServer({
    ...config,
    async bend(seen, answer, response) {
      const metadata = new URL('/.well-known/oauth-protected-resource/mcp', server.url)
      if (seen.path === metadata.pathname)
        return plain(200, { resource: guard.resource ?? server.url, authorization_servers: [guard.issuer] })
      const token = seen.headers.authorization?.replace('Bearer ', '')
      if (token) tokensSeen.push(token)
      const found = token && (await issuer.find(token))
      const challenge = `Bearer resource_metadata="${metadata}", scope="${guard.scope}"`
      if (guard.refusesAll || (found?.aud !== server.url && (token || !guard.admitsStrangers)))
        return plain(401, { error: 'invalid_token', message: `No: ${token}` }, { 'www-authenticate': challenge })
      if (found && !found.scope?.split(' ').includes(guard.scope))
        return plain(403, {}, { 'www-authenticate': `${challenge}, error="insufficient_scope"` })
      return config.bend?.(seen, answer, response)
    },
  })
  return { ...server, guard, tokensSeen }
}

/** Follows redirects with cookies, as a browser would, to the last answer or to the first address under `stopAt`. */
export async function browse(start: string, stopAt?: string) {
  const cookies = new Map<string, string>()
  for (let url = start; ; ) {
    if (stopAt && url.startsWith(stopAt)) return { url }
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } })
    for (const [pair] of response.headers.getSetCookie().map((line) => line.split(';')))
      cookies.set(pair.split('=')[0], pair)
    const [location, text] = [response.headers.get('location'), await response.text()]
    if (!location) return { url, status: response.status, text }
    url = new URL(location, url).href
  }
}
