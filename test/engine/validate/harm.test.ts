import { describe, expect, it } from 'vitest'
import { ComplianceCard } from '../../../functions/pages/parts/compliance.tsx'
import { checkCompliance } from '../../../lib/engine/compliance.ts'
import { takeSnapshot, validate } from '../../../lib/engine/validate.ts'
import { COMPLIANCE_RENDERERS, REPORT_RENDERERS } from '../../../lib/format/renderers.ts'
import { PLAIN } from '../../../lib/format/style.ts'
import { type FakeConfig, html, type Seen } from '../../servers/fake.ts'
import { OFFICIAL_SERVERS } from '../../servers/official.ts'
import { codesOf, errorsOf, fake, forThisTest } from '../../support/servers.ts'

const isBroken = ({ verb, method }: Seen) => verb === 'POST' && !method
const idsWith = ({ results }, status: string) =>
  results.filter((result) => result.status === status).map(({ id }) => id)
const ERAS = [{}, { sessions: true }, { era: 'modern' }, { era: 'dual', sessions: true }] as const

/** A server that stops listening at the first request that `isFatal` picks. With `answers`, it answers that one first. */
async function mortal(isFatal: (seen: Seen) => unknown, config: Partial<FakeConfig> = {}, answers = false) {
  let dead = false
  const server = await fake({
    ...config,
    bend(seen, _, response) {
      const wasDead = dead
      dead ||= Boolean(isFatal(seen))
      if (!dead || (answers && !wasDead)) return undefined
      response.destroy()
      server.close()
      return 'handled'
    },
  })
  return server
}

describe('broken bodies', () => {
  it.each(ERAS)('are not sent to %j unasked, and their probes are skipped', async (config) => {
    const server = await fake(config)
    const report = await validate({ endpoint: server.url })
    await checkCompliance({ endpoint: server.url })
    await checkCompliance({ endpoint: server.url, suite: 'full', malformed: false })
    expect(server.log.filter(isBroken)).toEqual([])
    expect(idsWith(report.compliance, 'skip')).toEqual(['parse_error', 'invalid_request'])
    const { pass, skip, total } = report.compliance.summary
    expect([skip, pass + skip, report.findings]).toEqual([2, total, []])
  })

  it.each(ERAS)('go to %j last when asked for, and leave no session', async (config) => {
    const server = await fake(config)
    const { compliance } = await validate({ endpoint: server.url, malformed: true })
    expect(compliance.summary).toMatchObject({ warn: 0, fail: 0, skip: 0 })
    const rest = server.log.slice(server.log.findIndex(isBroken)).filter((seen) => !isBroken(seen))
    const housekeeping = ['ping', 'server/discover', 'initialize', 'notifications/initialized', 'DELETE']
    expect(rest.filter(({ method, verb }) => !housekeeping.includes(method ?? verb))).toEqual([])
    expect(server.openSessions()).toBe(0)
  })

  it('are skipped over HTTP+SSE too', async () => {
    const server = await forThisTest(OFFICIAL_SERVERS.find(({ transport }) => transport === 'sse').start())
    expect((await validate({ endpoint: server.url })).compliance.summary).toMatchObject({ skip: 2, fail: 0 })
  })

  it('show as skipped in every format', async () => {
    const report = await validate({ endpoint: (await fake()).url })
    const { compliance } = report
    expect(REPORT_RENDERERS.text(report, PLAIN)).toContain('0 fail / 2 skip')
    expect(COMPLIANCE_RENDERERS.text(compliance, PLAIN)).toMatch(/^PASS[\s\S]*skip {2}parse_error +Not sent/)
    expect(COMPLIANCE_RENDERERS.markdown(compliance, PLAIN)).toMatch(/\| skip \| \[`parse_error`\]/)
    expect(COMPLIANCE_RENDERERS.junit(compliance, PLAIN).match(/<skipped/g)).toHaveLength(2)
    expect(String(ComplianceCard({ compliance })).match(/unknown[^>]*>skip</g)).toHaveLength(2)
    expect(COMPLIANCE_RENDERERS.brief(compliance)).toMatch(/^Verdict: pass[\s\S]*skip parse_error: Not sent/)
  })
})

describe('a server that stops answering', () => {
  it.each(ERAS)('fails the probe of the broken body that ended %j', async (config) => {
    const server = await mortal(({ text }) => text.includes('"1.0"'), config)
    const report = await validate({ endpoint: server.url, malformed: true })
    const message = expect.stringContaining('stopped answering after JSON that is no JSON-RPC message')
    expect(errorsOf(report)).toMatchObject([{ code: 'CON-220', message }])
    expect(idsWith(report.compliance, 'fail')).toEqual(['invalid_request'])
    expect(REPORT_RENDERERS.text(report, PLAIN)).toContain('\nThe server stopped answering during the check.')
    expect(server.log.filter(isBroken)).toHaveLength(1)
  })

  it('is noticed even if it answered the broken body first', async () => {
    const server = await mortal((seen) => isBroken(seen) && seen.text.endsWith(':'), {}, true)
    expect(idsWith(await checkCompliance({ endpoint: server.url, suite: 'full' }), 'fail')).toEqual(['parse_error'])
  })

  it.each(ERAS)('names the tool call that ended %j, in a snapshot too, and shows no result', async (config) => {
    const server = await mortal(({ params }) => params?.name === 'list_shelves', config)
    const report = await takeSnapshot({ endpoint: server.url, concurrency: 1 })
    const message = expect.stringContaining('after tools/call of "list_shelves"')
    expect([report.verdict, errorsOf(report)]).toMatchObject(['fail', [{ code: 'CON-220', message }]])
    expect(JSON.stringify(report)).not.toContain('private-tool-output')
  })

  it('names the handshake that ended it', async () => {
    const server = await mortal(({ method }) => method === 'initialize')
    const report = await validate({ endpoint: server.url, concurrency: 1 })
    const message = expect.stringContaining('stopped answering after initialize')
    expect([report.state, errorsOf(report)]).toMatchObject([
      'down',
      [{ code: 'CON-201' }, { code: 'CON-220', message }],
    ])
  })

  it('fails the core suite, which keeps its six probes', async () => {
    const server = await mortal(({ method }) => method?.includes('no-such'))
    const compliance = await checkCompliance({ endpoint: server.url, concurrency: 1 })
    expect([idsWith(compliance, 'fail'), compliance.summary.total]).toEqual([['unknown_method'], 6])
  })

  it('gets no broken body afterwards', async () => {
    let dead = false
    const server = await fake({
      bend({ method }) {
        dead ||= method === 'tools/call'
        return dead && html(502)
      },
    })
    expect(codesOf(await validate({ endpoint: server.url, malformed: true }))).toContain('CON-220')
    expect(server.log.filter(isBroken)).toEqual([])
  })

  it.each(['tools/call', 'ping'])('is not one that only drops the connection of %s', async (dropped) => {
    const server = await fake({
      bend: ({ method }, _, response) => method === dropped && response.destroy() && 'handled',
    })
    expect(errorsOf(await takeSnapshot({ endpoint: server.url }))).toEqual([])
  })
})

describe("a host's handshake", () => {
  it('is sent in a spare session, so that the snapshot does not move', async () => {
    const server = await fake({ sessions: true })
    await validate({ endpoint: server.url })
    const declared = server.log.filter(({ method }) => method === 'initialize').map(({ params }) => params.capabilities)
    expect(declared[0]).toEqual({})
    expect(declared.filter((capabilities) => capabilities.elicitation)).toMatchObject([
      { elicitation: { form: {}, url: {} }, extensions: { 'io.modelcontextprotocol/ui': {} }, mcpLookoutUnknown: {} },
    ])
    expect(server.openSessions()).toBe(0)
  })

  it('is not blamed on a server that refuses every second handshake', async () => {
    let count = 0
    const server = await fake({ bend: ({ method }) => method === 'initialize' && count++ > 0 && html(400) })
    const { results } = await checkCompliance({ endpoint: server.url, suite: 'full' })
    expect(results.find(({ id }) => id === 'host_handshake')).toMatchObject({ status: 'warn', excuse: 'unverified' })
  })
})
