import { afterAll } from 'vitest'
import { type RedisBridge, redisBridge } from '../servers/redis.ts'
import { findProgram } from './needs.ts'

/** For `describe.skipIf(!REDIS_SERVER)`. */
export const REDIS_SERVER = findProgram('redis-server', 'valkey-server')

const running: RedisBridge[] = []
afterAll(() => Promise.allSettled(running.map((redis) => redis.stop())))

/** An empty Redis. Its `variables` point an instance at it. It is stopped after the test file, if not before. */
export async function startRedis() {
  const redis = await redisBridge(REDIS_SERVER)
  running.push(redis)
  return redis
}
