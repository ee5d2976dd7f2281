import ipaddr from 'ipaddr.js'
import { createMemoryRateLimiter, type RateLimiter, withFallback } from '../lib/monitor/instance/rate-limiter.ts'
import { redisSettings } from '../lib/monitor/instance/upstash.ts'
import type { RedisSettings } from '../lib/monitor/stores/redis/client.ts'
import { createRedisRateLimiter } from '../lib/monitor/stores/redis/rate-limiter.ts'
import type { AppContext, Platform } from './context.ts'
import { HttpProblem } from './problem.ts'

const limiters = new WeakMap<Platform, RateLimiter>()

/** Half-set variables are reported by `/healthz` and by the routes that need the store. They stop no other. */
function redisIfSet(c: AppContext): RedisSettings | undefined {
  try {
    return redisSettings(c.env ?? {})
  } catch {
    return undefined
  }
}

function limiterOf(c: AppContext): RateLimiter {
  const known = limiters.get(c.var.platform)
  if (known) return known
  const [redis, own] = [redisIfSet(c), createMemoryRateLimiter()]
  const limiter = redis ? withFallback(createRedisRateLimiter(redis), own) : own
  limiters.set(c.var.platform, limiter)
  return limiter
}

async function limit(c: AppContext, key: string, what: string): Promise<void> {
  const perMinute = c.var.settings.rateLimitPerMinute
  const wait = perMinute > 0 ? await limiterOf(c).take(key, perMinute) : 0
  if (wait === 0) return
  throw new HttpProblem(429, `The limit is ${perMinute} requests a minute ${what}. Try again in ${wait} s.`, {
    headers: { 'retry-after': String(wait) },
  })
}

/** An IPv6 caller usually holds a whole /64, so that counts as one client. */
function clientKey(address: string): string {
  if (!ipaddr.isValid(address)) return address
  const parsed = ipaddr.process(address)
  return parsed.kind() === 'ipv6' ? parsed.toByteArray().slice(0, 8).join('.') : parsed.toString()
}

export function limitClient(c: AppContext): Promise<void> {
  return limit(c, `client:${clientKey(c.var.platform.clientAddress(c))}`, 'for each client')
}

/** Keeps many clients together from aiming this instance at one server. */
export function limitTarget(c: AppContext, endpoint: string): Promise<void> {
  return limit(c, `host:${new URL(endpoint).hostname.replace(/\.+$/, '')}`, 'for each target host')
}
