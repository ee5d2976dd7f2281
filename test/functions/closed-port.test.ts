import { beforeAll, describe, expect, it } from 'vitest'
import { complianceAsMarkdown, complianceAsText } from '../../lib/format/compliance.ts'
import { reportAsMarkdown, reportAsText } from '../../lib/format/report.ts'
import { PLAIN } from '../../lib/format/style.ts'
import { validate } from '../../lib/index.ts'
import { deadUrl, listen } from '../servers/listen.ts'
import { fake, forThisTest } from '../support/servers.ts'
import { startWorker } from '../support/worker.ts'

const REFUSED = [{ code: 'CON-201', message: expect.stringContaining('the connection was refused') }]

describe('a closed port under workerd', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker()
  })
  const reportOn = async (endpoint: string, on = worker) => (await on.post('/v1/validate', { endpoint })).json()

  it('is refused', async () => {
    expect(await reportOn(await deadUrl())).toMatchObject({ state: 'down', findings: REFUSED })
  })

  it('is refused where the local runtime makes the connections', async () => {
    const guarded = await startWorker({}, { mayReach: async () => true })
    expect(await reportOn(await deadUrl(), guarded)).toMatchObject({ state: 'down', findings: REFUSED })
  })

  it('is told from a server that hangs up', async () => {
    const server = await forThisTest(listen((_, response) => response.destroy()))
    expect((await reportOn(server.url)).findings[0].message).toContain('the connection was lost')
  })

  it('is told from a server that dies of a request, which is then named', async () => {
    const server = await fake({ bend: ({ method }) => method === 'tools/call' && server.close() && 'handled' })
    const { findings } = await reportOn(server.url)
    expect(findings).toContainEqual(
      expect.objectContaining({ code: 'CON-220', message: expect.stringContaining('tools/call') }),
    )
  })
})

describe('a closed port in text and Markdown', () => {
  it('is refused, with no probe that could not run and no empty section', async () => {
    const report = await validate({ endpoint: await deadUrl() })
    const [, ...unrun] = report.compliance.results.map(({ id }) => id)
    expect(unrun).toHaveLength(5)
    const ofReport = [reportAsText(report, PLAIN), reportAsMarkdown(report)]
    const ofProbes = [complianceAsText(report.compliance, PLAIN), complianceAsMarkdown(report.compliance)]
    for (const text of [...ofReport, ...ofProbes]) {
      expect(text).toContain('the connection was refused')
      expect(text.split(/\W+/).filter((word) => unrun.includes(word))).toEqual([])
    }
    for (const text of ofReport) expect(text).not.toMatch(/Tools|Compliance|Targets/)
    for (const text of ofProbes) expect(text).toContain('5 probes could not run')
  })
})
