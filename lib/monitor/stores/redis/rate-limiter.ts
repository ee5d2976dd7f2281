import { Ratelimit } from '@upstash/ratelimit'
import { sha256Hex } from '../../../base/bytes.ts'
import type { RateLimiter } from '../../instance/rate-limiter.ts'
import { connectRedis, type RedisSettings } from './client.ts'
import { RATE_LIMIT_PREFIX } from './keys.ts'

/** The timeout is short, since a request that needs no store is waiting. */
const TIMEOUT_MS = 1000

/** Counts across all instances on one Redis, in a sliding minute. Rejects if Redis is away. */
export function createRedisRateLimiter(settings: RedisSettings): RateLimiter {
  const redis = connectRedis(settings, TIMEOUT_MS)
  return {
    async take(key, perMinute) {
      const limiter = new Ratelimit({
        redis,
        limiter: Ratelimit.slidingWindow(perMinute, '60 s'),
        prefix: RATE_LIMIT_PREFIX,
        // Its own timeout would let the request pass as if it had been counted.
        timeout: 0,
        ephemeralCache: false,
        enableTelemetry: false,
      })
      // The key is a digest, so that Redis holds no caller's address.
      const { success, reset } = await limiter.limit((await sha256Hex(key)).slice(0, 32))
      return success ? 0 : Math.max(1, Math.ceil((reset - Date.now()) / 1000))
    },
  }
}
