import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { REPORT_RENDERERS } from '../../lib/format/renderers.ts'
import { PLAIN } from '../../lib/format/style.ts'
import { compare, lint, validate, validateHigressConfig } from '../../lib/index.ts'
import { estimateTokens } from '../../lib/model/tokens.ts'
import { tool } from '../servers/fake.ts'
import { deadUrl } from '../servers/listen.ts'
import { runCli, scratchFolder } from '../support/cli.ts'
import { codesOf, fake } from '../support/servers.ts'
import { startWorker } from '../support/worker.ts'

const tools = [tool('find_book'), tool('find_film', { description: 'Finds a film ★ 🎬, Фильм, 电影 or Größe.' })]
const tokens = estimateTokens(tools)
const text = JSON.stringify({ tools })

describe('a report', () => {
  it('has the size of its tools, and fails only past maxTokens', async () => {
    const { url: endpoint } = await fake({ tools })
    expect(await validate({ endpoint, maxTokens: tokens.total })).toMatchObject({ verdict: 'pass', tokens })
    const report = await validate({ endpoint, maxTokens: tokens.total - 1 })
    expect(report.verdict).toBe('fail')
    expect(report.findings.find(({ code }) => code === 'tool/max-tokens').message).toContain('Largest: find_film')
  })

  it('is shown and compared alike when it was saved without tokens', async () => {
    const report = await validate({ endpoint: (await fake({ tools })).url })
    const { tokens: _, ...saved } = report
    for (const format of ['text', 'markdown', 'brief']) {
      const shown = REPORT_RENDERERS[format](saved, PLAIN)
      expect(shown).toBe(REPORT_RENDERERS[format](report, PLAIN))
      expect(shown).toContain(`${tokens.total} tokens (estimate)`)
      expect(shown).toMatch(new RegExp(`^(?=.*find_film).*\\b${tokens.byTool.find_film}\\b`, 'm'))
    }
    const comparison = compare({ before: saved, after: report })
    expect(comparison).toMatchObject({ hasChanges: false, tokens: { before: tokens, after: tokens } })
  })

  it('claims no size for a server that is down', async () => {
    const report = await validate({ endpoint: await deadUrl() })
    expect(report.tokens).toEqual({ total: 0, byTool: {}, partial: true })
    expect(REPORT_RENDERERS.text(report, PLAIN)).not.toContain('tokens')
  })
})

describe('a lint', () => {
  const cwd = scratchFolder()
  writeFileSync(join(cwd, 'tools.json'), text)
  writeFileSync(join(cwd, 'small.json'), '{ "maxTokens": 10 }')

  it.each([
    ['--max-tokens 1000', 0, `${tokens.total} tokens (estimate): find_film`],
    ['--max-tokens 10', 1, 'tool/max-tokens'],
    ['--config small.json', 1, 'tool/max-tokens'],
    ['--max-tokens 10k', 2, '--max-tokens takes a whole number'],
  ])('with %s exits with %i', async (flags, code, words) => {
    const run = await runCli(['lint', 'tools.json', ...flags.split(' ')], { cwd })
    expect([run.code, run.stdout + run.stderr]).toEqual([code, expect.stringContaining(words)])
  })

  it('holds the tools of a Higress config to the limit too', () => {
    const requestTemplate = { url: 'https://example.com', method: 'GET' }
    const config = { server: { name: 'a' }, tools: [{ name: 'find', description: 'Finds.', requestTemplate }] }
    const checked = validateHigressConfig({ text: JSON.stringify(config), maxTokens: 1 })
    expect(checked.findings).toContainEqual(expect.objectContaining({ code: 'tool/max-tokens', severity: 'error' }))
    expect(codesOf(lint({ text: JSON.stringify(config), maxTokens: 1 }))).toContain('tool/max-tokens')
  })
})

it('is the same in the Worker, which also writes a changelog', async () => {
  const worker = await startWorker()
  expect((await (await worker.post('/v1/lint', { text })).json()).tokens).toEqual(tokens)
  const { url: endpoint } = await fake({ tools })
  const after = await (await fetch(`${worker.url}/v1/validate?endpoint=${endpoint}&maxTokens=10`)).json()
  expect(after).toMatchObject({ verdict: 'fail', tokens })
  const before = { ...after, entries: { ...after.entries, serverVersion: '0.9.0', tools: [tools[0]] } }
  const ignore = [{ kind: 'server-version-changed' }]
  const notes = await (await worker.post('/v1/compare?format=changelog', { before, after, ignore })).text()
  expect(notes).toMatch(/^## Changes from `books 0\.9\.0` to `books 1\.0\.0`\n\n1 change besides 1 ignored/)
  expect(notes).toContain(`Estimated tokens: ${tokens.byTool.find_book} to ${tokens.total}`)
})
