import { describe, expect, it } from 'vitest'
import { validate } from '../../../lib/engine/validate.ts'
import { html, plain } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'

const PATH_METADATA = '/.well-known/oauth-protected-resource/mcp'
const ROOT_METADATA = '/.well-known/oauth-protected-resource'
const SERVER_METADATA = '/.well-known/oauth-authorization-server/tenant'
const OPENID_METADATA = '/.well-known/openid-configuration/tenant'
const OPENID = {
  jwks_uri: 'https://id.example.com/keys',
  subject_types_supported: ['public'],
  id_token_signing_alg_values_supported: ['RS256'],
}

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
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: ['none'],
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
    ['no server metadata', set('pages', () => ({ [SERVER_METADATA]: undefined })), 'AUTH-002 info, AUTH-014 error'],
    ['no token endpoint', set('metadata', () => ({ token_endpoint: undefined })), 'AUTH-002 info, AUTH-013 error'],
    [
      'OpenID metadata alone',
      replace(({ resource, metadata }) => ({
        pages: { [PATH_METADATA]: resource, '/tenant/.well-known/openid-configuration': { ...metadata, ...OPENID } },
      })),
      '',
    ],
    [
      'no S256',
      set('metadata', () => ({ code_challenge_methods_supported: ['plain'] })),
      'AUTH-003 info, AUTH-016 error',
    ],
    [
      'no authorization server',
      set('resource', () => ({ authorization_servers: [] })),
      'AUTH-004 info, AUTH-014 error',
    ],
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
      replace(({ metadata }, issuer) => ({
        headers: {},
        pages: { '/.well-known/oauth-authorization-server': { ...metadata, issuer } },
      })),
      'AUTH-009 warning',
    ],
    [
      'that layout, with the metadata of another issuer',
      replace(({ metadata }) => ({ headers: {}, pages: { '/.well-known/oauth-authorization-server': metadata } })),
      'AUTH-009 warning, AUTH-007 warning',
    ],
    [
      'faulty OpenID metadata that nothing names',
      replace(({ metadata }, issuer) => ({
        headers: {},
        pages: {
          '/.well-known/openid-configuration': {
            ...metadata,
            ...OPENID,
            issuer,
            response_types_supported: ['id_token'],
          },
        },
      })),
      'AUTH-009 warning, AUTH-017 warning',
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
    [
      'the slash that Python adds',
      set('resource', (origin) => ({ authorization_servers: [`${origin}/tenant/`] })),
      'AUTH-007 warning',
    ],
    [
      'a relative pointer',
      set('headers', () => ({ 'www-authenticate': `Bearer resource_metadata="${PATH_METADATA}"` })),
      'AUTH-008 warning',
    ],
    ['a null list', set('resource', () => ({ bearer_methods_supported: null })), 'AUTH-013 error'],
    [
      'a null far down a list',
      set('resource', () => ({ bearer_methods_supported: [...Array(500).fill('header'), null] })),
      'AUTH-013 error',
    ],
    [
      'a server with no scheme',
      set('resource', () => ({ authorization_servers: ['id.example.com'] })),
      'AUTH-002 info, AUTH-013 error',
    ],
    ['a relative endpoint', set('metadata', () => ({ token_endpoint: '/token' })), 'AUTH-013 error'],
    [
      'a plain-HTTP endpoint',
      set('metadata', () => ({ token_endpoint: 'http://id.example.com/token' })),
      'AUTH-015 error',
    ],
    ['plain HTTP on localhost', set('metadata', () => ({ token_endpoint: 'http://localhost:9/token' })), ''],
    [
      'no word on PKCE',
      set('metadata', () => ({ code_challenge_methods_supported: undefined })),
      'AUTH-003 info, AUTH-016 warning',
    ],
    ['no code flow', set('metadata', () => ({ response_types_supported: ['token'] })), 'AUTH-017 error'],
    [
      'a server for machines',
      set('metadata', () => ({ authorization_endpoint: undefined, grant_types_supported: ['client_credentials'] })),
      'AUTH-002 info, AUTH-013 warning, AUTH-017 warning',
    ],
    [
      'a second server with no metadata',
      (setup, origin) => setup.resource.authorization_servers.push(`${origin}/old`),
      'AUTH-002 info, AUTH-014 warning',
    ],
    ['a server that is away for now', set('answers', () => ({ [SERVER_METADATA]: html(503) })), 'AUTH-002 info'],
    ...[200, 500].map((status) => [
      `HTTP ${status} before the metadata`,
      replace(({ pages, metadata }) => ({
        answers: { [SERVER_METADATA]: html(status) },
        pages: { ...pages, [OPENID_METADATA]: { ...metadata, ...OPENID } },
      })),
      'AUTH-018 warning',
    ]),
    [
      'OAuth metadata at the OpenID URL',
      replace(({ resource, metadata }) => ({ pages: { [PATH_METADATA]: resource, [OPENID_METADATA]: metadata } })),
      'AUTH-019 warning',
    ],
    [
      'client ID documents without none',
      set('metadata', () => ({
        registration_endpoint: undefined,
        client_id_metadata_document_supported: true,
        token_endpoint_auth_methods_supported: ['private_key_jwt'],
      })),
      'AUTH-020 warning',
    ],
    [
      'the same beside registration',
      set('metadata', () => ({
        client_id_metadata_document_supported: true,
        token_endpoint_auth_methods_supported: ['private_key_jwt'],
      })),
      '',
    ],
    ['scopes', set('resource', () => ({ scopes_supported: ['books:read'] })), 'AUTH-011 info'],
    ['metadata that is away for now', set('answers', () => ({ [PATH_METADATA]: html(503) })), 'AUTH-012 info'],
  ])('judges %s', async (_what, change, expected) => {
    const { findings, verdict } = await validate({ endpoint: (await oauthServer(change)).url })
    expect(findings.map(({ code, severity }) => `${code} ${severity}`).sort()).toEqual(
      ['AUTH-010 info', ...expected.split(', ')].filter(Boolean).sort(),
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
