import * as sdk2 from '@modelcontextprotocol/client'
import * as sdk1 from '@modelcontextprotocol/sdk/client/auth.js'
import { describe, expect, it } from 'vitest'
import { McpServerValidator, validate } from '../../../lib/index.ts'
import { verdictOf } from '../../../lib/model/finding.ts'
import { cases } from '../../servers/live-cases.mjs'
import { expectCase } from '../../support/live-cases.ts'
import { spoilings } from '../../support/mutations.ts'
import { codesOf, forThisTest } from '../../support/servers.ts'

// These hosts exist only inside `siteOf`, which every request is handed.
const ENDPOINT = 'https://mcp.example.com/mcp'
const ISSUER = 'https://id.example.com'
const RESOURCE_URL = 'https://mcp.example.com/.well-known/oauth-protected-resource/mcp'
const OAUTH_URL = `${ISSUER}/.well-known/oauth-authorization-server`
const OPENID_URL = `${ISSUER}/.well-known/openid-configuration`
const CALLBACK = 'http://127.0.0.1/callback'

const RESOURCE = {
  resource: ENDPOINT,
  authorization_servers: [ISSUER],
  scopes_supported: ['books:read'],
  bearer_methods_supported: ['header'],
  resource_signing_alg_values_supported: ['RS256'],
  resource_name: 'Library',
  resource_documentation: 'https://example.com/docs',
  resource_policy_uri: 'https://example.com/policy',
  jwks_uri: 'https://mcp.example.com/keys',
  dpop_bound_access_tokens_required: false,
}
const SERVER = {
  issuer: ISSUER,
  authorization_endpoint: `${ISSUER}/oauth/authorize`,
  token_endpoint: `${ISSUER}/oauth/token`,
  registration_endpoint: `${ISSUER}/oauth/register`,
  revocation_endpoint: `${ISSUER}/oauth/revoke`,
  scopes_supported: ['books:read'],
  response_types_supported: ['code'],
  response_modes_supported: ['query'],
  grant_types_supported: ['authorization_code', 'refresh_token'],
  token_endpoint_auth_methods_supported: ['none'],
  code_challenge_methods_supported: ['S256'],
  client_id_metadata_document_supported: false,
  authorization_response_iss_parameter_supported: false,
}
const OPENID = {
  ...SERVER,
  jwks_uri: `${ISSUER}/keys`,
  userinfo_endpoint: `${ISSUER}/me`,
  subject_types_supported: ['public'],
  id_token_signing_alg_values_supported: ['RS256'],
}

/** A `fetch` that serves these documents, registers any client, and gives a token for any code. */
const siteOf = (pages) => async (input, init) => {
  const url = String(input?.url ?? input)
  const challenge = { 'www-authenticate': `Bearer resource_metadata="${RESOURCE_URL}"` }
  if (url === ENDPOINT) return Response.json({ error: 'invalid_token' }, { status: 401, headers: challenge })
  if (url === SERVER.registration_endpoint) return Response.json({ ...JSON.parse(init.body), client_id: 'app' })
  if (url.endsWith('/oauth/token')) return Response.json({ access_token: 'token', token_type: 'Bearer' })
  if (typeof pages[url] === 'function') return pages[url]()
  return url in pages ? Response.json(pages[url]) : new Response(null, { status: 404 })
}

/** Whether an official client gets a token. It has a client id by hand where the server offers no registration. */
async function logsIn({ auth }, pages) {
  const server = pages[OAUTH_URL] ?? pages[OPENID_URL]
  const kept = { client: server && !server.registration_endpoint ? { client_id: 'by-hand' } : undefined }
  const keep = (key) => (value) => void Object.assign(kept, { [key]: value })
  const provider = {
    redirectUrl: CALLBACK,
    clientMetadata: { redirect_uris: [CALLBACK] },
    sdkLogger: { warn() {} },
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => undefined,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    redirectToAuthorization: keep('page'),
  }
  const options = { serverUrl: ENDPOINT, resourceMetadataUrl: new URL(RESOURCE_URL), fetchFn: siteOf(pages) }
  try {
    await auth(provider, options)
    await auth(provider, { ...options, authorizationCode: 'code' })
  } catch {
    return false
  }
  return kept.page.href.startsWith(SERVER.authorization_endpoint)
}

async function judge(pages) {
  const report = await McpServerValidator.start({ endpoint: ENDPOINT, fetch: siteOf(pages) })
  const logins = [await logsIn(sdk1, pages), await logsIn(sdk2, pages)]
  return { logins, verdict: verdictOf(report.findings), codes: codesOf(report) }
}

const BASE = { [RESOURCE_URL]: RESOURCE, [OAUTH_URL]: SERVER }

describe('the official clients as the judge of OAuth metadata', () => {
  it.each([
    ['resource metadata', BASE, RESOURCE_URL],
    ['authorization server metadata', BASE, OAUTH_URL],
    ['OpenID metadata', { [RESOURCE_URL]: RESOURCE, [OPENID_URL]: OPENID }, OPENID_URL],
  ])(
    'agree on each spoiling of the %s',
    async (_name, pages, url) => {
      expect(await judge(pages)).toMatchObject({ logins: [true, true], verdict: 'pass' })
      const judged = []
      for (const { label, value } of spoilings(pages[url]))
        judged.push({ label, ...(await judge({ ...pages, [url]: value })) })
      const refused = judged.filter(({ logins }) => logins.includes(false))
      expect(refused.length).toBeGreaterThan(judged.length / 2)
      expect(refused.filter(({ verdict }) => verdict === 'pass')).toEqual([])
      expect(judged.filter(({ logins, verdict }) => !logins.includes(false) && verdict === 'fail')).toEqual([])
    },
    60_000,
  )

  const moved = () => new Response(null, { status: 302, headers: { location: 'https://cdn.example.com/id.json' } })
  it.each([
    [
      'the slash that Python adds',
      { [RESOURCE_URL]: { ...RESOURCE, authorization_servers: [`${ISSUER}/`] } },
      [true, true],
      'warn',
      'AUTH-007',
    ],
    [
      'the slash the other way round',
      { [OAUTH_URL]: { ...SERVER, issuer: `${ISSUER}/` } },
      [true, false],
      'fail',
      'AUTH-007',
    ],
    [
      'a token endpoint over plain HTTP',
      { [OAUTH_URL]: { ...SERVER, token_endpoint: 'http://id.example.com/oauth/token' } },
      [true, false],
      'fail',
      'AUTH-015',
    ],
    [
      'an endpoint on localhost',
      { [OAUTH_URL]: { ...SERVER, authorization_endpoint: 'http://localhost:8000/authorize' } },
      [false, false],
      'warn',
      'AUTH-015',
    ],
    [
      'an empty object before the metadata',
      { [OAUTH_URL]: {}, [OPENID_URL]: OPENID },
      [false, false],
      'warn',
      'AUTH-018',
    ],
    [
      'a redirect to another origin',
      { [OAUTH_URL]: moved, 'https://cdn.example.com/id.json': SERVER },
      [false, false],
      'warn',
      'AUTH-018',
    ],
  ])('agree on %s', async (_name, change, logins, verdict, code) => {
    expect(await judge({ ...BASE, ...change })).toEqual({ logins, verdict, codes: expect.arrayContaining([code]) })
  })
})

describe('OAuth faults from public bug reports', () => {
  it.each(cases.filter(({ id }) => id.includes('oauth')))('$id', async (one) => {
    const { url } = await forThisTest(one.start())
    expectCase(one, (await validate({ endpoint: url })).findings)
  })
})
