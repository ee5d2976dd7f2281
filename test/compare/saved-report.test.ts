import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ReportView } from '../../functions/pages/parts/report.tsx'
import { compare } from '../../lib/compare/index.ts'
import { reportFromText } from '../../lib/compare/saved-report.ts'
import { validate } from '../../lib/engine/validate.ts'
import { reportFault } from '../../lib/model/report-shape.ts'
import { paymentRequired, plain, tool } from '../servers/fake.ts'
import { deadUrl } from '../servers/listen.ts'
import { spoilings } from '../support/mutations.ts'
import { ROOT } from '../support/needs.ts'
import { fake } from '../support/servers.ts'

const RELEASED = readFileSync(join(ROOT, 'test/fixtures/format-1/report.json'), 'utf8')

describe('reading a saved report', () => {
  it('opens the released format whole, and a report of every state', async () => {
    expect(reportFromText(RELEASED, 'a.json')).toEqual(JSON.parse(RELEASED))
    const endpoints = [
      await deadUrl(),
      (await fake({ tools: [{ name: 7 }, tool('a.b')], paymentRequests: { 'a.b': { accepts: [{}] } } })).url,
      ...(await Promise.all([200, 401, 402, 403].map(async (code) => (await fake({ bend: () => plain(code) })).url))),
    ]
    for (const endpoint of endpoints) {
      const text = JSON.stringify(await validate({ endpoint, targets: ['openai'] }))
      expect(reportFromText(text, 'a.json')).toEqual(JSON.parse(text))
    }
  })

  const edited = (fields: object) => JSON.stringify({ ...JSON.parse(RELEASED), ...fields })

  it.each([
    ['nothing', ' \n', 'The file is empty.'],
    ['a text report', 'PASS  http://127.0.0.1/mcp', 'It is not JSON.'],
    ['an HTML report', '<!doctype html>', 'It is not JSON.'],
    ['half a report', RELEASED.slice(0, 500), /a\.json:\d+:\d+/],
    ['a list of tools', '{"tools":[]}', 'not a report of a server'],
    ['an array', '[null]', 'not a report of a server'],
    ['deep nesting', '['.repeat(100_000), 'nested deeper than the limit'],
    ['a later format', '{"formatVersion":2}', 'Upgrade mcp-lookout.'],
    ['no findings', edited({ findings: undefined }), 'damaged: findings is missing.'],
    ['an element as a text', edited({ targets: [{ tag: 'img' }] }), 'damaged: targets[0] must be a string.'],
    ['an unknown verdict', edited({ verdict: 'constructor' }), 'verdict must be "pass", "warn", "fail" or "unknown"'],
  ])('refuses %s, and says why', (_, text, message) => {
    expect(() => reportFromText(text, 'a.json')).toThrow(message)
  })

  it('lets no damage through that would break the view or the comparison', async () => {
    const server = await fake({
      tools: [tool('a.b'), tool('drop', { annotations: {} })],
      paymentRequests: { 'a.b': paymentRequired({ extra: {} }) },
    })
    const locked = await fake({ bend: () => plain(401, undefined, { 'www-authenticate': 'Bearer' }) })
    for (const { url: endpoint } of [server, locked]) {
      const report = JSON.parse(JSON.stringify(await validate({ endpoint, targets: ['anthropic'] })))
      report.compliance.results.length = 1
      const accepted = spoilings(report).filter(({ value }) => !reportFault(value))
      expect(accepted.length).toBeGreaterThan(20)
      for (const { label, value } of accepted) {
        expect(() => ReportView({ report: value }).toString(), label).not.toThrow()
        expect(() => compare({ before: report, after: value }), label).not.toThrow()
      }
    }
  })
})
