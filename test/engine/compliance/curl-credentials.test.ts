import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { describe, expect, it } from 'vitest'
import { complianceAsMarkdown, credentialNote } from '../../../lib/format/compliance.ts'
import { checkCompliance } from '../../../lib/index.ts'
import { html, plain } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'

const run = promisify(execFile)

const HEADERS = { Authorization: 'Bearer open sesame', 'X-Key': `it's $(a "key")`, X_Key: 'another-key', "x$`'": 'odd' }
const VARIABLES = {
  MCP_HEADER_AUTHORIZATION: HEADERS.Authorization,
  MCP_HEADER_X_KEY: HEADERS['X-Key'],
  MCP_HEADER_X_KEY__3: HEADERS.X_Key,
  MCP_HEADER_X___: 'odd',
  MCP_QUERY_API_KEY: 'query-secret',
  MCP_QUERY: 'bare-secret',
}
const QUERY = '?api-key=query-secret&bare-secret'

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
  ])('come from variables, in %s with %j', async (shell, config) => {
    const { server, probe } = await failedProbe(config)
    expect(probe.curl).not.toMatch(/sesame|secret|another-key|\*\*\*/)
    const { stdout } = await run(shell, ['-c', probe.curl], { env: { no_proxy: '*', ...VARIABLES } })
    expect(stdout).toMatch(/^HTTP\/1.1 500[\s\S]*It broke$/)
    expect(server.openSessions()).toBe(0)
  })

  it('are named by the shell if one is not set, and nothing is sent', async () => {
    const { server, probe } = await failedProbe({ sessions: true })
    const before = server.log.length
    const env = { no_proxy: '*', ...VARIABLES, MCP_HEADER_X_KEY: undefined }
    await expect(run('sh', ['-c', probe.curl], { env })).rejects.toMatchObject({
      stderr: expect.stringContaining('MCP_HEADER_X_KEY: Set it to the value of your x-key header'),
    })
    expect(server.log.length).toBe(before)
  })

  it('are explained beside the line', async () => {
    const { compliance, probe } = await failedProbe()
    const note = credentialNote(probe)
    expect(note.match(/MCP_\w+/g)).toEqual(Object.keys(VARIABLES))
    expect(note).toContain('`MCP_QUERY_API_KEY` to the value of api-key in your URL')
    expect(complianceAsMarkdown(compliance)).toContain(note)
  })

  it.each([
    ["curl -H 'authorization: ***'", 'Put your credential in place of each `***`.'],
    [`curl -H 'mcp-name: "$\{MCP_X:?Set it to your password}"'`, undefined],
    ["curl 'https://example.com/mcp'", undefined],
  ])('of %s have the note %s', (curl, note) => {
    expect(credentialNote({ curl })).toBe(note)
  })
})
