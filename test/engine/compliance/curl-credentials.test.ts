import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, it } from 'vitest'
import { complianceAsMarkdown, credentialNote } from '../../../lib/format/compliance.ts'
import { checkCompliance } from '../../../lib/index.ts'
import { html, plain } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'

const run = promisify(execFile)

const HEADERS = { Authorization: 'Bearer open sesame', 'X-Key': 'another-key' }
const QUERY = '?api-key=query-secret'

/** A server that wants every credential, and then fails one probe. */
async function failedProbe(config = {}) {
  const server = await fake({
    ...config,
    bend({ headers, url, method }, { body }) {
      const hasAll = Object.entries(HEADERS).every(([name, value]) => headers[name.toLowerCase()] === value)
      if (!hasAll || url.search !== QUERY) return plain(401)
      return method === 'tools/call' && body.error.message === 'Unknown tool' && html(500, 'It broke')
    },
  })
  const compliance = await checkCompliance({ endpoint: server.url + QUERY, headers: HEADERS })
  return { server, compliance, probe: compliance.results.find(({ status }) => status === 'fail') }
}

describe("a curl line's credentials", () => {
  it.each([
    ['sh', { sessions: false }],
    ['sh', { sessions: true }],
    ['bash', { era: 'modern' }],
  ])('go in place of the masks, in %s with %j', async (shell, config) => {
    const { server, probe } = await failedProbe(config)
    expect(probe.curl).not.toMatch(/sesame|secret|another-key/)
    const line = probe.curl
      .replaceAll('authorization: ***', `authorization: ${HEADERS.Authorization}`)
      .replaceAll('x-key: ***', `x-key: ${HEADERS['X-Key']}`)
      .replaceAll('?api-key=***', QUERY)
    const { stdout } = await run(shell, ['-c', line], { env: { no_proxy: '*' } })
    expect(stdout).toMatch(/^HTTP\/1.1 500[\s\S]*It broke$/)
    expect(server.openSessions()).toBe(0)
  })

  it('are named beside the line', async () => {
    const { compliance, probe } = await failedProbe()
    expect(credentialNote(probe)).toBe(
      'The line holds no credential. Where it says ***, put the whole value of your "authorization" header, the whole value of your "x-key" header, the value of "api-key" in your URL.',
    )
    expect(complianceAsMarkdown(compliance)).toContain('Where it says \\*\\*\\*, put the whole value')
  })

  it('get no note where there are none', async () => {
    const { results } = await checkCompliance({ endpoint: (await fake()).url })
    expect(credentialNote(results[0])).toBeUndefined()
  })
})
