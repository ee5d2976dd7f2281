import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { paymentRequired } from '../../servers/fake.ts'
import { run, scratchFolder } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'
import { REDIS_SERVER, startRedis } from '../../support/redis.ts'
import { fake, forThisTest } from '../../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../../support/worker.ts'
import { startReceiver } from '../receiver.ts'

const manual = readFileSync(join(ROOT, 'docs/reference/backup.md'), 'utf8')
const [exportLoop, importLoop] = Array.from(manual.matchAll(/```sh\n([^`]+)```/g), ([, commands]) => commands)

describe.skipIf(!REDIS_SERVER)('the loops of the manual', () => {
  it('move the real Worker from KV to Redis', { timeout: 120_000 }, async () => {
    const [onKv, onRedis] = [await startWorker(), await startWorker((await startRedis()).variables)]
    const [server, receiver] = await Promise.all([
      fake({ paymentRequests: { find_book: paymentRequired() } }),
      forThisTest(startReceiver()),
    ])
    const settings = { endpoint: server.url, headers: { 'x-api-key': 'secret' }, webhooks: [{ url: receiver.url }] }
    const { id, token, webhooks } = await (await onKv.post('/v1/monitors', settings)).json()
    const check = async (worker) => (await (await worker.post(`/v1/monitors/${id}/check`, {}, token)).json()).events

    const cwd = scratchFolder()
    const loop = (commands: string, { url }) =>
      run('sh', ['-c', commands], { cwd, env: { SERVER: url, MCP_LOOKOUT_TOKEN: ADMIN_TOKEN } })
    expect(await loop(exportLoop, onKv)).toMatchObject({ code: 0, stderr: '' })
    expect(JSON.parse((await loop(importLoop, onRedis)).stdout).imported).toEqual([id])

    expect(await check(onRedis)).toEqual([])
    server.config.paymentRequests.find_book = paymentRequired({ payTo: `0x${'2'.repeat(40)}` })
    const events = await check(onRedis)
    expect(events).toMatchObject([{ type: 'server.changed' }])
    await vi.waitFor(() => expect(receiver.verified(webhooks[0].secret)).toEqual(events), 10_000)
  })
})
