import { beforeAll, describe, expect, it } from 'vitest'
import { offlineRoutes } from '../../functions/routes/offline.ts'
import { ComparisonSchema } from '../../functions/schemas/comparison.ts'
import { compare } from '../../lib/compare/index.ts'
import { edited, report, STRANGER } from '../compare/snapshots.ts'
import { startWorker } from '../support/worker.ts'

const TOKEN = 'test-api-token'

const pair = {
  before: report(),
  after: edited(({ tool, input, options }) => {
    tool.description = 'Finds a town by name.'
    input.properties.limit.maximum = 20
    options[0].payTo = STRANGER
  }),
}

describe('POST /v1/compare', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker({ API_TOKEN: TOKEN })
  })

  it('answers as the library does, and as its schema says', async () => {
    const body = await (await worker.post('/v1/compare', pair, TOKEN)).json()
    expect(body).toEqual(compare(pair))
    expect(ComparisonSchema.parse(body)).toEqual(body)
    expect(body.changes.map(({ kind }) => kind)).toEqual(['input-narrowed', 'pay-to-changed', 'description-changed'])
  })

  it.each([
    ['text', 'text/plain'],
    ['markdown', 'text/markdown'],
  ])('answers in %s', async (format, type) => {
    const response = await worker.post(`/v1/compare?format=${format}`, pair, TOKEN)
    expect(response.headers.get('content-type')).toContain(type)
    expect(await response.text()).toContain('3 changes: 1 breaking, 2 risky.')
  })

  it.each([
    [{}, ['VAL-210', 'VAL-213']],
    [{ before: 1, after: {} }, ['VAL-211', 'VAL-215']],
    [[], ['VAL-207']],
  ])('refuses %j', async (body, codes) => {
    const response = await worker.post('/v1/compare', body, TOKEN)
    expect([response.status, response.headers.get('content-type')]).toEqual([400, 'application/problem+json'])
    expect((await response.json()).findings.map(({ code }) => code)).toEqual(codes)
  })

  it('needs the API token', async () => {
    expect((await worker.post('/v1/compare', pair)).status).toBe(401)
  })

  it('describes its body for the API reference', () => {
    const { components } = offlineRoutes.getOpenAPI31Document({ openapi: '3.1.0', info: { title: 't', version: '1' } })
    const snapshot = { type: 'object', required: ['categories', 'entries'] }
    expect(components.schemas.CompareRequest).toMatchObject({
      required: ['before', 'after'],
      properties: { before: snapshot, after: snapshot },
    })
  })
})
