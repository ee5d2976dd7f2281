import { beforeAll, describe, expect, it } from 'vitest'
import { LintResultSchema } from '../../functions/schemas/offline.ts'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { lint } from '../../lib/index.ts'
import CASES from '../engine/lint/fixtures/cases.json' with { type: 'json' }
import { pretty, tool } from '../engine/lint/samples.ts'
import { fake } from '../support/servers.ts'
import { startWorker } from '../support/worker.ts'

describe('lint in the Worker bundle, where eval is forbidden', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker()
  })

  it('answers as the library does', async () => {
    const bodies = [
      ...CASES.map(({ input, options }) => ({ text: typeof input === 'string' ? input : pretty(input), ...options })),
      { text: '[mcp_servers.a]\nargs = "x"\n', filename: '.codex/config.toml' },
      { text: 'server:\n  name: a\ntools:\n- name: b\n' },
      { text: '{"jsonrpc":"2.0","id":null,"method":"ping"}' },
      { text: '{"tools": [' },
    ]
    for (const body of bodies) {
      const response = await worker.post('/v1/lint', body)
      expect(response.status).toBe(200)
      expect(LintResultSchema.parse(await response.json())).toEqual(lint(body))
    }
  })

  it.each([
    [{ text: '{"a":1}' }, 400, 'VAL-232'],
    [{ text: 1 }, 400, 'VAL-207'],
    [{ text: pretty([tool()]), targets: ['nobody'] }, 400, expect.stringMatching(/^VAL-/)],
    [{ text: `{"tools":[${'0,'.repeat(10_000)}0]}` }, 413, 'VAL-216'],
    [{ text: `[${'0,'.repeat(500_000)}0]` }, 413, 'VAL-216'],
  ])('refuses bad input as a problem (%#)', async (body, status, code) => {
    const response = await worker.post('/v1/lint', body)
    expect(response.headers.get('content-type')).toContain('application/problem+json')
    expect(await response.json()).toMatchObject({ status, findings: [{ code }] })
  })

  it('lists every rule once', async () => {
    const { rules } = await (await fetch(`${worker.url}/v1/rules`)).json()
    expect(new Set(rules.map(({ code }) => code)).size).toBe(ALL_RULES.length)
    expect(rules).toContainEqual(expect.objectContaining({ code: 'meta/parse-error', severity: 'error' }))
  })
})

it('warns of a misspelt option in a body and in a query', async () => {
  const worker = await startWorker()
  const { url } = await fake()
  const answers = [
    await worker.post('/v1/lint', { text: pretty([tool()]), target: ['openai'] }),
    await worker.post('/v1/validate', { endpoint: url, target: ['openai'] }),
    await fetch(`${worker.url}/v1/validate?endpoint=${url}&target=openai`),
  ]
  for (const answer of answers) {
    expect((await answer.json()).findings[0]).toMatchObject({ code: 'VAL-218', location: 'target' })
  }
})
