import { beforeAll, describe, expect, test } from 'vitest'
import { MessageCheckSchema } from '../../functions/schemas/offline.ts'
import { type CheckMessageOptions, checkMessage } from '../../lib/engine/message.ts'
import { startWorker } from '../support/worker.ts'

const TOKEN = 'test-api-token'
const protocolVersion = '2025-11-25'

describe('POST /v1/message', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker({ API_TOKEN: TOKEN })
  })

  test.each<[string, Omit<CheckMessageOptions, 'protocolVersion'>]>([
    ['pass', { text: '{"jsonrpc":"2.0","id":1,"method":"ping"}' }],
    ['fail', { text: '{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}' }],
    ['fail', { text: '{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a"}]}}', method: 'tools/list' }],
    ['fail', { text: '{"name":"a","inputSchema":{"type":"object","properties":{"b":{"type":"text"}}}}', mode: 'tool' }],
    ['fail', { text: 'not JSON' }],
    ['fail', { text: '['.repeat(2_000_000) }],
  ])('case %# is answered as the library answers it: %s', async (verdict, options) => {
    const reply = await worker.post('/v1/message', { ...options, protocolVersion }, TOKEN)
    expect(reply.status).toBe(200)
    const body = MessageCheckSchema.parse(await reply.json())
    expect(body.verdict).toBe(verdict)
    expect(body).toEqual(checkMessage({ ...options, protocolVersion }))
  })

  test('a missing revision is a 400 that names it', async () => {
    const reply = await worker.post('/v1/message', { text: '{}' }, TOKEN)
    expect(reply.status).toBe(400)
    expect(await reply.json()).toMatchObject({ findings: [{ code: 'VAL-207', location: 'protocolVersion' }] })
  })

  test('it needs the API token where one is set', async () => {
    expect((await worker.post('/v1/message', { text: '{}', protocolVersion })).status).toBe(401)
  })
})
