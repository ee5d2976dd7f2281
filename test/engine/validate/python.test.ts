import { describe, expect, it } from 'vitest'
import { checkCompliance, validate } from '../../../lib/index.ts'
import { listen } from '../../servers/listen.ts'
import { pythonServer } from '../../servers/python.ts'
import { findMcpPython } from '../../support/python.ts'
import { forThisTest } from '../../support/servers.ts'

const python = findMcpPython()
const timeout = 60_000

/** The probes that excuse a default of each library. */
const SHARED = ['bogus_tool_call', 'invalid_cursor', 'invalid_request', 'unknown_method_code', 'unknown_prompt']
const DEFAULTS = { sdk: [...SHARED, 'unknown_resource'], fastmcp: [...SHARED, 'origin'] }

const faultsOf = ({ findings }) =>
  findings.filter(({ severity }) => severity !== 'info').map(({ code, severity }) => `${code} ${severity}`)

async function expectToPass(endpoint: string, library: string, headers = {}) {
  const report = await validate({ endpoint, headers, timeout, probe: 'auto', malformed: true })
  expect(faultsOf(report)).toEqual([])
  expect(report).toMatchObject({
    verdict: 'pass',
    coverage: { probed: ['find_book', 'list_shelves'], inconclusive: [] },
  })
  const excused = report.findings.filter(({ message }) => message.endsWith('An official SDK does this by default.'))
  const expected = [...DEFAULTS[library], ...(endpoint.endsWith('/sse') ? ['parse_error'] : [])]
  expect(excused.map(({ code }) => code).sort()).toEqual(expected.map((id) => `compliance/${id}`).sort())
  const { summary } = await checkCompliance({ endpoint, headers, timeout, suite: 'full' })
  expect(summary.fail).toBe(0)
  expect(summary.pass).toBeGreaterThan(10)
}

/** An authorization server whose issuer, like most, has no slash at its end. */
async function separateIssuer() {
  const server = await forThisTest(
    listen((_request, response) => {
      const metadata = {
        issuer: server.origin,
        authorization_endpoint: `${server.origin}/authorize`,
        token_endpoint: `${server.origin}/token`,
        registration_endpoint: `${server.origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      }
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(metadata))
    }),
  )
  return server.origin
}

describe.skipIf(!python).each(['sdk', 'fastmcp'])('a Python server on %s', { timeout: 180_000 }, (library) => {
  it.each(['stateful', 'stateless', 'sse'])('passes when %s, with notes on its defaults', async (mode) => {
    const { url } = await forThisTest(pythonServer(python, library, mode))
    await expectToPass(url, library)
  })

  it('has no error behind OAuth, and passes with a token', async () => {
    const { url: endpoint } = await forThisTest(pythonServer(python, library, 'oauth', await separateIssuer()))
    const report = await validate({ endpoint, timeout })
    expect(report).toMatchObject({ state: 'auth-required', verdict: 'unknown', auth: { oauth: true, complete: true } })
    // FastMCP is its own issuer here. The SDK adds a slash to the separate one.
    expect(faultsOf(report)).toEqual(library === 'sdk' ? ['AUTH-007 warning'] : [])
    await expectToPass(endpoint, library, { authorization: 'Bearer the-right-token' })
  })
})
