import { describe, expect, it } from 'vitest'
import { remotesOfPage, remotesOfServer } from '../../../lib/model/listing.ts'
import { judgeListedUrl, judgeListing, privateAddressFindings } from '../../../lib/rules/listing/judge.ts'

const remoteOf = (remote = {}, version = '1.2.0') =>
  remotesOfServer({
    name: 'com.example/a',
    version,
    remotes: [{ type: 'streamable-http', url: 'https://example.com/mcp', ...remote }],
  })[0]

const reportOf = ({ state = 'up', transport = 'streamable-http', serverVersion = '1.2.0', auth = null } = {}) =>
  ({ state, auth, protocol: { transport }, entries: { serverVersion }, coverage: { credentials: [] } }) as never

const brief = (findings) => findings.map(({ severity, code, location }) => `${severity} ${code} ${location}`)
const locked = { state: 'auth-required', transport: null, serverVersion: null }
const key = { headers: [{ name: 'X-Key', isSecret: true }] }

describe('a listing against its server', () => {
  it.each([
    [{}, {}, []],
    [{}, { transport: 'sse' }, ['error listing/transport remotes[0].type']],
    [{ type: 'sse' }, {}, ['warning listing/transport remotes[0].type']],
    [{ type: 'sse' }, { transport: 'sse' }, []],
    [{ type: 'sse' }, { ...locked, state: 'down' }, []],
    [{}, { serverVersion: '1.20.0' }, ['info listing/version version']],
    [{}, { serverVersion: 'v1.2' }, []],
    [{}, { serverVersion: '1.2.0+abc' }, []],
    [{}, locked, ['warning listing/unlisted-login remotes[0]']],
    [{}, { ...locked, auth: { oauth: true } }, ['info listing/unlisted-login remotes[0]']],
    [key, locked, []],
    [key, { ...locked, state: 'not-mcp' }, ['info listing/headers-unsent remotes[0]']],
    [{}, { ...locked, state: 'not-mcp' }, []],
  ])('%j against %j', (remote, report, expected) => {
    expect(brief(judgeListing(remoteOf(remote), reportOf(report)))).toEqual(expected)
  })

  it('takes OAuth from the challenge when no metadata was read', () => {
    const [finding] = judgeListing(remoteOf(), reportOf(locked), 'Bearer resource_metadata="https://example.com/m"')
    expect(finding.severity).toBe('info')
  })

  it('holds nothing against a bare URL', () => {
    expect(judgeListing({ name: 'a', url: 'https://example.com' }, reportOf(locked))).toEqual([])
  })
})

describe('a listed URL', () => {
  const url = 'https://{tenant}.example.com/mcp'
  it.each([
    [{ url }, ['warning listing/unfilled-variable remotes[0].url']],
    [{ url, variables: { tenant: {} } }, ['info listing/unfilled-variable remotes[0].url']],
    [{ url, variables: { tenant: { default: 'eu' } } }, []],
    [{ url: 'https://example.com/{constructor}' }, ['warning listing/unfilled-variable remotes[0].url']],
    [{ url: 'ftp://example.com' }, ['error listing/bad-url remotes[0].url']],
    [{ url: 7 }, ['error listing/bad-url remotes[0].url']],
  ])('%j', (remote, expected) => {
    expect(brief(judgeListedUrl(remoteOf(remote)))).toEqual(expected)
  })

  it('names a private host', () => {
    expect(privateAddressFindings(remoteOf({ url: 'http://localhost/mcp' }))).toMatchObject([
      { code: 'listing/private-address', message: expect.stringContaining('"localhost"') },
    ])
  })
})

it('leaves out deleted listings, and versions whose successor is on the page', () => {
  const entry = (name, version, official) => ({
    server: { name, version, remotes: [{ url: 'https://example.com' }] },
    _meta: { 'io.modelcontextprotocol.registry/official': official },
  })
  const servers = [
    entry('a', '1', { isLatest: false }),
    entry('a', '2', { isLatest: true }),
    entry('b', '1', { status: 'deleted' }),
    entry('c', '1', { status: 'deprecated', isLatest: false }),
    null,
  ]
  expect(remotesOfPage({ servers }).map(({ name, listing }) => name + listing?.version)).toEqual(['a2', 'c1'])
})
