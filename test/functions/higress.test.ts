import { beforeAll, describe, expect, test } from 'vitest'
import { HigressValidationSchema } from '../../functions/schemas/offline.ts'
import { validateHigressConfig } from '../../lib/engine/higress.ts'
import cases from '../rules/higress/fixtures/higress.json'
import { rest } from '../rules/higress/support.ts'
import { startWorker } from '../support/worker.ts'

const TOKEN = 'test-api-token'

describe('POST /v1/higress', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker({ API_TOKEN: TOKEN })
  })

  test('it answers as the library does', async () => {
    const more = [
      rest({ name: 'shop.find' }),
      'server: {name: "a\nb", c: [1,\n2]}',
      '['.repeat(1000),
      ' '.repeat(15_000_000),
    ]
    for (const text of cases.map(({ yaml }) => yaml).concat(more)) {
      const options = { text, targets: ['openai'] }
      const reply = await worker.post('/v1/higress', options, TOKEN)
      expect(reply.status).toBe(200)
      expect(HigressValidationSchema.parse(await reply.json())).toEqual(validateHigressConfig(options))
    }
  })

  test.each([
    [{}, 'text'],
    [{ text: '', targets: ['nobody'] }, 'nobody'],
  ])('%j is a 400 that names the mistake', async (body, mistake) => {
    const reply = await worker.post('/v1/higress', body, TOKEN)
    expect(reply.status).toBe(400)
    expect(await reply.json()).toMatchObject({ detail: expect.stringContaining(mistake) })
  })

  test('it needs the API token, where one is set', async () => {
    expect((await worker.post('/v1/higress', { text: '' })).status).toBe(401)
  })
})
