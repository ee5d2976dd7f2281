import { describe, expect, it } from 'vitest'
import { validate } from '../../../lib/engine/validate.ts'
import { html, plain } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'

const PATH_METADATA = '/.well-known/oauth-protected-resource/mcp'
const ROOT_METADATA = '/.well-known/oauth-protected-resource'
const SERVER_METADATA = '/.well-known/oauth-authorization-server/tenant'

/** A correct OAuth setup, which `change` may then spoil. */
async function oauthServer(change: (setup, origin: string) => unknown = () => {}) {
  const server = await fake({
    bend({ path, headers, method }) {
      if (path !== '/mcp') return setup.answers[path] ?? (setup.pages[path] ? plain(200, setup.pages[path]) : html(404))
      return (
        headers.authorization !== 'Bearer the-right-token' &&
        setup.guards(method) &&
        plain(401, { error: 'invalid_token' }, setup.headers)
      )
    },
  })
  const issuer = `${server.origin}/tenant`
  const resource = { resource: server.url, authorization_servers: [issuer] }
  const metadata = {
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    registration_endpoint: `${issuer}/register`,
    code_challenge_methods_supported: ['S256'],
  }
  const setup = {
    resource,
    metadata,
    guards: () => true,
    answers: {},
    headers: {
      'www-authenticate': `Bearer realm="a, scope=\\"no\\"", resource_metadata="${server.origin}${PATH_METADATA}"`,
    },
    pages: { [PATH_METADATA]: resource, [SERVER_METADATA]: metadata },
  }
  change(setup, server.origin)
  return server
}

const set = (part: string, fields: (origin: string) => object) => (setup, origin) =>
  Object.assign(setup[part], fields(origin))
const replace = (fields: (setup, origin: string) => object) => (setup, origin) =>
  Object.assign(setup, fields(setup, origin))
const renamed = (setup) => ({ headers: { 'x-amzn-remapped-www-authenticate': setup.headers['www-authenticate'] } })

describe('OAuth discovery', () => {
  it('finds the metadata, and neither registers nor logs in', async () => {
    const server = await oauthServer()
    expect(await validate({ endpoint: server.url })).toMatchObject({
      state: 'auth-required',
      verdict: 'unknown',
      findings: [{ code: 'AUTH-010', severity: 'info' }],
      auth: {
        oauth: true,
        complete: true,
        resource: server.url,
        scopes: [],
        authorizationServers: [{ issuer: `${server.origin}/tenant`, supportsPkceS256: true }],
      },
    })
    expect(server.log.filter(({ path }) => path !== '/mcp').map(({ verb, path }) => `${verb} ${path}`)).toEqual([
      `GET ${PATH_METADATA}`,
      `GET ${SERVER_METADATA}`,
    ])
  })

  it.each([
    ['no server metadata', set('pages', () => ({ [SERVER_METADATA]: undefined })), 'AUTH-002 info'],
    ['no token endpoint', set('metadata', () => ({ token_endpoint: undefined })), 'AUTH-002 info'],
    [
      'OpenID metadata alone',
      replace(({ resource, metadata }) => ({
        pages: { [PATH_METADATA]: resource, '/tenant/.well-known/openid-configuration': metadata },
      })),
      '',
    ],
    ['no S256', set('metadata', () => ({ code_challenge_methods_supported: ['plain'] })), 'AUTH-003 info'],
    ['no authorization server', set('resource', () => ({ authorization_servers: [] })), 'AUTH-004 info'],
    ['no registration', set('metadata', () => ({ registration_endpoint: undefined })), 'AUTH-005 info'],
    [
      'client ID documents alone',
      set('metadata', () => ({ registration_endpoint: undefined, client_id_metadata_document_supported: true })),
      '',
    ],
    [
      'a resource on another origin',
      set('resource', () => ({ resource: 'https://other.example.com/mcp' })),
      'AUTH-006 error',
    ],
    ['a resource at an unrelated path', set('resource', (origin) => ({ resource: `${origin}/mc` })), 'AUTH-006 error'],
    ['no resource', set('resource', () => ({ resource: undefined })), 'AUTH-006 error'],
    ['a resource with a slash more', set('resource', (origin) => ({ resource: `${origin}/mcp/` })), 'AUTH-006 warning'],
    ['the bare origin as resource', set('resource', (origin) => ({ resource: origin })), 'AUTH-006 warning'],
    ['an issuer with a slash more', set('metadata', (origin) => ({ issuer: `${origin}/tenant/` })), 'AUTH-007 error'],
    ['an issuer at another path', set('metadata', (origin) => ({ issuer: origin })), 'AUTH-007 error'],
    [
      'a slash on both sides',
      ({ resource, metadata }) =>
        Object.assign(resource, {
          authorization_servers: [Object.assign(metadata, { issuer: `${metadata.issuer}/` }).issuer],
        }),
      '',
    ],
    ['no header', replace(() => ({ headers: {} })), 'AUTH-008 warning'],
    ['a renamed header', replace(renamed), 'AUTH-008 warning'],
    [
      'no header, and metadata at the root',
      replace(({ resource, metadata }) => ({
        headers: {},
        pages: { [ROOT_METADATA]: resource, [SERVER_METADATA]: metadata },
      })),
      'AUTH-008 warning',
    ],
    [
      'a header that points nowhere',
      set('headers', (origin) => ({ 'www-authenticate': `Bearer resource_metadata=${origin}/gone` })),
      'AUTH-008 warning',
    ],
    ['a renamed header and no metadata', replace((setup) => ({ ...renamed(setup), pages: {} })), 'AUTH-009 error'],
    [
      'a renamed header that names only its scheme',
      replace(() => ({ headers: { 'x-amzn-remapped-www-authenticate': 'Bearer' }, pages: {} })),
      'AUTH-009 error',
    ],
    [
      'a renamed header of another scheme',
      replace(() => ({ headers: { 'x-amzn-remapped-www-authenticate': 'Basic realm="api"' }, pages: {} })),
      '',
    ],
    ['a header and no metadata', replace(() => ({ pages: {} })), 'AUTH-009 error'],
    [
      'the layout of 2025-03-26',
      replace(({ metadata }) => ({ headers: {}, pages: { '/.well-known/oauth-authorization-server': metadata } })),
      'AUTH-009 warning',
    ],
    [
      'an API key sent as a Bearer',
      replace(() => ({ headers: { 'www-authenticate': 'Bearer realm="api"' }, pages: {} })),
      '',
    ],
    [
      'an API key, on a site that answers every path',
      replace(() => ({ headers: {}, answers: { [PATH_METADATA]: html(200), [ROOT_METADATA]: plain(200, {}) } })),
      '',
    ],
    ['scopes', set('resource', () => ({ scopes_supported: ['books:read'] })), 'AUTH-011 info'],
    ['metadata that is away for now', set('answers', () => ({ [PATH_METADATA]: html(503) })), 'AUTH-012 info'],
  ])('judges %s', async (_what, change, expected) => {
    const { findings, verdict } = await validate({ endpoint: (await oauthServer(change)).url })
    expect(findings.map(({ code, severity }) => `${code} ${severity}`)).toEqual(
      ['AUTH-010 info', expected].filter(Boolean),
    )
    expect(verdict).toBe(expected.endsWith('error') ? 'fail' : 'unknown')
  })

  it('says when only a slash differs in the issuer', async () => {
    const server = await oauthServer(set('metadata', (origin) => ({ issuer: `${origin}/tenant/` })))
    expect((await validate({ endpoint: server.url })).findings[1].message).toContain('Only a trailing slash')
  })

  it("lets a user's header in, and says so when it is refused", async () => {
    const { url: endpoint, log } = await oauthServer()
    expect(await validate({ endpoint, headers: { Authorization: 'Bearer the-right-token' } })).toMatchObject({
      status: true,
      auth: null,
    })
    const refused = await validate({ endpoint, headers: { Authorization: 'Bearer a-stale-token' } })
    expect(refused.findings).toMatchObject([{ code: 'AUTH-010', fix: expect.stringContaining('expired') }])
    expect(log.filter(({ path, headers }) => path !== '/mcp' && headers.authorization)).toEqual([])
  })

  it('runs for a server that asks only at a tool call, which is up', async () => {
    const server = await oauthServer(replace(() => ({ guards: (method) => method === 'tools/call' })))
    expect(await validate({ endpoint: server.url })).toMatchObject({
      state: 'up',
      verdict: 'pass',
      auth: { oauth: true },
      coverage: { inconclusive: { length: 2 } },
    })
  })
})
