import { describe, expect, it } from 'vitest'
import { REPORT_RENDERERS } from '../../lib/format/renderers.ts'
import { PLAIN } from '../../lib/format/style.ts'
import { validate } from '../../lib/index.ts'
import { ENDPOINT, inProcess, TOOL } from '../engine/results/in-process.ts'
import { fake } from '../support/servers.ts'

const result = (value) => ({ jsonrpc: '2.0', id: 0, result: value })
const SEND = { ...TOOL, name: 'send_card', description: 'Sends a greeting card by post.', annotations: {} }
const reportOn = (tools, replies = {}, options = {}) =>
  validate({
    endpoint: ENDPOINT,
    fetch: inProcess('legacy', { 'tools/list': result({ tools }), ...replies }),
    ...options,
  })
const textOn = async (...args: Parameters<typeof reportOn>) => REPORT_RENDERERS.text(await reportOn(...args), PLAIN)

describe('the headline', () => {
  const failure = { 'tools/call': result({ isError: true, content: [] }) }
  it.each([
    ['The server works. We tried 1 of 2 tools.', [TOOL, SEND], {}, {}],
    ['The server answers. We tried 0 of 2 tools.', [TOOL, SEND], {}, { probe: 'none' }],
    ['The server answers. We tried 1 of 2 tools, and none gave a result.', [TOOL, SEND], failure, {}],
    ['The server answers. It lists no tools, so none was tried.', [], {}, { rules: { 'PRB-005': 'off' } }],
  ])('is "%s"', async (line, tools, replies, options) => {
    expect((await textOn(tools, replies, options)).split('\n')[1]).toBe(line)
  })

  it('says in which era the tools of a server of both eras were tried', async () => {
    const { url } = await fake({ era: 'dual' })
    const headline = async (options) => REPORT_RENDERERS.text(await validate({ endpoint: url, ...options }), PLAIN)
    expect(await headline({})).toMatch(
      /We tried (\d) of \1 tools?\. Results were checked in protocol 2026-07-28 only\./,
    )
    expect(await headline({ probe: 'none' })).not.toContain('Results were')
  })
})

describe('prices', () => {
  it('names a skipped tool that seems paid, with its flag, in each format for people', async () => {
    const paid = { ...SEND, description: 'Sends a greeting card by post. Costs $0.50.' }
    const report = await reportOn([TOOL, paid, { ...paid, name: 'send $(id) <b>' }])
    for (const format of ['text', 'brief'] as const)
      expect(REPORT_RENDERERS[format](report, PLAIN)).toMatch(
        /"send_card".* seem paid.*--probe-tool send_card --probe-tool NAME /,
      )
    expect(REPORT_RENDERERS.markdown(report, PLAIN)).toMatch(/seem paid/)
    expect(REPORT_RENDERERS.markdown(report, PLAIN)).not.toMatch(/[^\\]<b>"/)
  })

  it('are not spoken of for a server with no sign of payment', async () => {
    const tools = [TOOL, { ...SEND, description: 'Sends a card with a voucher of up to $50.' }]
    expect(await textOn(tools)).not.toMatch(/price|paid|free/i)
  })
})

describe('the findings in text', () => {
  /** A server with two habits of SDK 1. */
  async function withSdkDefaults() {
    const correct = inProcess('legacy', {
      'tools/call': result({ content: [], structuredContent: { title: '', due: '2026-03-04T09:30:00Z' } }),
    })
    const fetch = (url, init) => {
      const { id, method, params } = JSON.parse(init.body?.endsWith('}') ? init.body : '{}')
      if (method === 'tools/call' && /no_such/.test(params.name))
        return Promise.resolve(Response.json({ ...result({ isError: true, content: [] }), id }))
      return correct(url, params?.cursor ? { ...init, body: JSON.stringify({ jsonrpc: '2.0', id, method }) } : init)
    }
    return validate({ endpoint: ENDPOINT, fetch })
  }

  it('fold the notes about SDK defaults into one line, unless expanded', async () => {
    const report = await withSdkDefaults()
    const text = REPORT_RENDERERS.text(report, PLAIN)
    expect(text).toMatch(/^info +2 notes are about what an official SDK does by default: \w+, \w+\./m)
    expect(text).not.toContain('isError result')
    expect(REPORT_RENDERERS.text(report, PLAIN, { expand: true })).toContain('isError result')
  })

  it('leave out the milder ones on request, and still count them', async () => {
    const report = await withSdkDefaults()
    for (const [format, render] of Object.entries(REPORT_RENDERERS).filter(([name]) => name !== 'brief')) {
      expect(await render(report, PLAIN, { shown: ['error', 'warning'] }), format).toContain('result/empty-content')
      expect(await render(report, PLAIN, { shown: ['error'] }), format).not.toContain('result/empty-content')
    }
    expect(REPORT_RENDERERS.text(report, PLAIN, { shown: ['error'] })).toMatch(
      /1 warning, \d notes \(\d not shown\)\n$/,
    )
  })

  it('do not blame a provider for a faulty result', async () => {
    const broken = { 'tools/call': result({ content: 7 }) }
    const [bad, good] = await Promise.all(
      [broken, {}].map((replies) => textOn([TOOL], replies, { targets: ['anthropic'] })),
    )
    const targetsOf = (text) => /^Targets\n.*?\n\n/ms.exec(text)[0]
    expect(targetsOf(bad)).toBe(targetsOf(good))
  })
})
