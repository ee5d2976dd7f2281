import { fromBase64 } from '../lib/base/bytes.ts'
import { LIMITS } from '../lib/base/limits.ts'
import { createLimiter } from '../lib/client/http/limiter.ts'
import type { Network } from '../lib/client/http/network.ts'
import { localDueQueue } from '../lib/monitor/local-due-queue.ts'
import { dueAt, spreadDueAt } from '../lib/monitor/schedule.ts'
import { type Budget, createBudget, type Service } from '../lib/monitor/service.ts'
import type { KvNamespace } from '../lib/monitor/stores/kv/client.ts'
import { KvStore } from '../lib/monitor/stores/kv/store.ts'
import { RedisClient, type RedisSettings } from '../lib/monitor/stores/redis/client.ts'
import { RedisStore } from '../lib/monitor/stores/redis/store.ts'
import { createVault } from '../lib/monitor/vault.ts'
import type { Bindings } from './context.ts'
import { countSetting, misconfigured, readSettings, textSetting } from './settings.ts'
import { upstashSettings } from './upstash-settings.ts'

/** Workers Paid. */
const DEFAULT_SUBREQUESTS = 10_000
/** With fewer left, not even a handshake and a list would fit. */
const REQUESTS_TO_START_WORK = 4
/** Kept back, so that the work that has begun can still be stored when the rest are spent. */
const REQUESTS_KEPT_FOR_REDIS = 24

/** What the host gives an invocation. All but `keepAlive` default to the runtime's own. */
export interface Host extends Network, Partial<Pick<Service, 'now' | 'sleep' | 'log'>>, Pick<Service, 'keepAlive'> {
  /** For one request to a server or a receiver. */
  timeout?: number
  /** For how long the invocation starts new work. */
  windowMs?: number
}

type Backend = Pick<Service, 'store' | 'dueQueue' | 'dueAt' | 'connections'> & { budget: Budget }

function onKv(env: Bindings, subrequests: number): Backend {
  if (!env.LOOKOUT_KV) {
    throw misconfigured(
      'monitors need the KV namespace LOOKOUT_KV, or UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN.',
    )
  }
  const store = new KvStore(env.LOOKOUT_KV as KvNamespace)
  return {
    store,
    dueQueue: localDueQueue(store, env.LOOKOUT_KV),
    dueAt: ({ monitor, state }) => dueAt(monitor, state),
    connections: LIMITS.inFlight,
    budget: createBudget(subrequests),
  }
}

/** Unlike KV, Redis is reached by subrequests. One connection is left to it, or it would wait behind servers that hang. */
function onRedis(settings: RedisSettings, subrequests: number, now: () => number): Backend {
  const budget = createBudget(subrequests - Math.min(REQUESTS_KEPT_FOR_REDIS, Math.floor(subrequests / 5)))
  const store = new RedisStore(new RedisClient(settings, budget.take), now)
  return { store, dueQueue: store.dueQueue, dueAt: spreadDueAt, connections: LIMITS.inFlight - 1, budget }
}

function encryptionKey(env: Bindings): Uint8Array<ArrayBuffer> | undefined {
  const text = textSetting(env, 'ENCRYPTION_KEY')
  if (text === undefined) return undefined
  const key = fromBase64(text)
  if (key?.length === 32) return key
  throw misconfigured('ENCRYPTION_KEY must be 32 bytes in base64. Make one with `openssl rand -base64 32`.')
}

export function sleep(ms: number): Promise<void> {
  return new Promise((wake) => setTimeout(wake, ms))
}

/** Wires up the monitors for one invocation, be it a request or a tick. */
export function openService(env: Bindings, host: Host): Service {
  const { fetch, resolve, keepAlive, timeout = LIMITS.defaultTimeoutMs, now = () => Date.now() } = host
  const subrequests = countSetting(env, 'MAX_SUBREQUESTS', DEFAULT_SUBREQUESTS)
  const { redis } = upstashSettings(env)
  const { budget, ...backend } = redis ? onRedis(redis, subrequests, now) : onKv(env, subrequests)
  const { store, connections } = backend
  const closesAt = now() + (host.windowMs ?? Number.POSITIVE_INFINITY)
  const { allowPrivate } = readSettings(env)
  return {
    ...backend,
    vault: createVault(encryptionKey(env)),
    wire: { fetch, resolve, allowPrivate, timeout, budget, limiter: createLimiter(connections) },
    minIntervalSeconds: countSetting(env, 'MIN_INTERVAL_SECONDS', 120),
    checksPerHost: Math.max(1, countSetting(env, 'MAX_CHECKS_PER_HOST', 3)),
    maxMonitors: countSetting(env, 'MAX_MONITORS', store.capacity),
    hasRoom: () => now() < closesAt && budget.left >= Math.min(REQUESTS_TO_START_WORK, subrequests) && store.hasRoom(),
    now,
    sleep: host.sleep ?? sleep,
    keepAlive,
    log: host.log ?? ((line) => console.log(JSON.stringify(line))),
  }
}
