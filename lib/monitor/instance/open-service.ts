import { LIMITS } from '../../base/limits.ts'
import { createLimiter } from '../../client/http/limiter.ts'
import type { Network } from '../../client/http/network.ts'
import { createBudget, type Service, type TickBudget } from '../service.ts'
import type { KvNamespace } from '../stores/kv/client.ts'
import { KvStore } from '../stores/kv/store.ts'
import { RedisClient, type RedisSettings } from '../stores/redis/client.ts'
import { REDIS_CAPACITY, RedisStore } from '../stores/redis/store.ts'
import { createVault } from '../vault.ts'
import { createTurns } from '../webhooks/turns.ts'
import { upstashSettings } from './upstash.ts'
import { type Bindings, ConfigError, countSetting, encryptionKey, publicUrlSetting, readSettings } from './variables.ts'

/** The limit of a Worker on the Paid plan. */
const DEFAULT_SUBREQUESTS = 10_000
/** The fewest subrequests that a handshake and a list need. */
const REQUESTS_TO_START_WORK = 4
/** Subrequests kept for Redis, so that work can still be stored when the rest are spent. */
const REQUESTS_KEPT_FOR_REDIS = 24

/** The runtime of an invocation. Tests replace its parts, and all but `keepAlive` have defaults. */
export interface Runtime extends Network, Partial<Pick<Service, 'now' | 'sleep' | 'log'>>, Pick<Service, 'keepAlive'> {
  /** The timeout of one request to a server or a receiver. */
  timeout?: number
  /** For how long the invocation starts new work. */
  windowMs?: number
  /** The origin of the request, for links where `PUBLIC_URL` is not set. */
  origin?: string
}

type Backend = Pick<Service, 'store' | 'connections'> & { budget: TickBudget }

function onKv(env: Bindings, subrequests: number): Backend {
  if (!env.LOOKOUT_KV) {
    throw new ConfigError(
      'monitors need the KV namespace LOOKOUT_KV, or UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN.',
    )
  }
  const store = new KvStore(env.LOOKOUT_KV as KvNamespace)
  return { store, connections: LIMITS.inFlight, budget: createBudget(subrequests) }
}

/** Unlike KV, Redis is reached by subrequests. One connection is left to it, or it would wait behind servers that hang. */
function onRedis(env: Bindings, settings: RedisSettings, subrequests: number, now: () => number): Backend {
  const budget = createBudget(subrequests - Math.min(REQUESTS_KEPT_FOR_REDIS, Math.floor(subrequests / 5)))
  const store = new RedisStore(
    new RedisClient(settings, budget.take),
    now,
    countSetting(env, 'MAX_MONITORS', REDIS_CAPACITY),
  )
  return { store, connections: LIMITS.inFlight - 1, budget }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, ms))
}

/** Wires up the monitors for one invocation, be it a request or a tick. */
export function openService(env: Bindings, runtime: Runtime): Service {
  const { fetch, resolve, keepAlive, timeout = LIMITS.defaultTimeoutMs, now = () => Date.now() } = runtime
  const subrequests = countSetting(env, 'MAX_SUBREQUESTS', DEFAULT_SUBREQUESTS)
  const { redis } = upstashSettings(env)
  const { store, connections, budget } = redis ? onRedis(env, redis, subrequests, now) : onKv(env, subrequests)
  const closesAt = now() + (runtime.windowMs ?? Number.POSITIVE_INFINITY)
  const { allowPrivate } = readSettings(env)
  return {
    store,
    connections,
    vault: createVault(encryptionKey(env)),
    http: { fetch, resolve, allowPrivate, timeout, budget, limiter: createLimiter(connections) },
    turns: createTurns(),
    publicUrl: publicUrlSetting(env) ?? runtime.origin,
    minIntervalSeconds: countSetting(env, 'MIN_INTERVAL_SECONDS', 120),
    checksPerHost: Math.max(1, countSetting(env, 'MAX_CHECKS_PER_HOST', 3)),
    maxMonitors: countSetting(env, 'MAX_MONITORS', store.capacity),
    hasRoom: () => now() < closesAt && budget.left >= Math.min(REQUESTS_TO_START_WORK, subrequests) && store.hasRoom(),
    now,
    sleep: runtime.sleep ?? sleep,
    keepAlive,
    log: runtime.log ?? ((line) => console.log(JSON.stringify(line))),
  }
}
