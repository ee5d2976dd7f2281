import { onTestFinished } from 'vitest'
import { createApp } from '../../functions/app.ts'
import { qstashStandIn } from '../servers/qstash.ts'
import { startRedis } from '../support/redis.ts'
import { forThisTest } from '../support/servers.ts'
import { watch } from './instance.ts'

export const PUBLIC_URL = 'https://lookout.example.com'
export const DESTINATION = `${PUBLIC_URL}/v1/qstash`

export async function redisForThisTest() {
  const redis = await startRedis()
  onTestFinished(redis.stop)
  return redis
}

/** As `watch`, with Redis, QStash or both. QStash calls back a second instance, in this process. */
export async function watchScaled({ onRedis = true, viaQStash = true, settings = {}, variables = {} } = {}) {
  const redis = onRedis ? await redisForThisTest() : undefined
  const qstash = await forThisTest(qstashStandIn())
  const chosen = { ...redis?.variables, ...(viaQStash && { ...qstash.variables, PUBLIC_URL }), ...variables }
  const watched = await watch({}, settings, chosen)
  const app = createApp({ clientAddress: () => 'qstash' })
  const pending = new Set<Promise<unknown>>()
  const context = { waitUntil: (work) => pending.add(work), passThroughOnException() {}, props: {} }
  qstash.route.send = async (url, init) => app.request(url, init, watched.env, context)
  /** Sends what QStash holds, and waits for what the invocations go on to do. */
  async function flush() {
    await qstash.flush()
    for (const work of pending) await work
  }
  return { ...watched, redis, qstash, flush }
}
