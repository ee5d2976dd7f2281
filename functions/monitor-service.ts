import { fromBase64 } from '../lib/bytes.ts'
import { LIMITS } from '../lib/limits.ts'
import { createBudget, type Service } from '../lib/monitor/service.ts'
import { createVault } from '../lib/monitor/vault.ts'
import { KvStore } from '../lib/store/kv.ts'
import type { KvNamespace } from '../lib/store/kv-client.ts'
import type { Store } from '../lib/store/store.ts'
import { createLimiter } from '../lib/wire/limiter.ts'
import type { Network } from '../lib/wire/network.ts'
import type { Bindings } from './context.ts'
import { countSetting, misconfigured, readSettings, textSetting } from './settings.ts'

/** Workers Paid. */
const DEFAULT_SUBREQUESTS = 10_000
/** With fewer left, not even a handshake and a list would fit. */
const REQUESTS_TO_START_WORK = 4

/** What the host gives an invocation. All but `keepAlive` default to the runtime's own. */
export interface Host extends Network, Partial<Pick<Service, 'now' | 'sleep' | 'log'>>, Pick<Service, 'keepAlive'> {
  /** For one request to a server or a receiver. */
  timeout?: number
  /** For how long the invocation starts new work. */
  windowMs?: number
}

function openStore(env: Bindings): Store {
  if (!env.LOOKOUT_KV) throw misconfigured('monitors need the KV namespace LOOKOUT_KV, which is not bound.')
  return new KvStore(env.LOOKOUT_KV as KvNamespace)
}

function encryptionKey(env: Bindings): Uint8Array<ArrayBuffer> | undefined {
  const text = textSetting(env, 'ENCRYPTION_KEY')
  if (text === undefined) return undefined
  const key = fromBase64(text)
  if (key?.length === 32) return key
  throw misconfigured('ENCRYPTION_KEY must be 32 bytes in base64. Make one with `openssl rand -base64 32`.')
}

/** Wires up the monitors for one invocation, be it a request or a tick. */
export function openService(env: Bindings, host: Host): Service {
  const { fetch, resolve, keepAlive, timeout = LIMITS.defaultTimeoutMs, now = () => Date.now() } = host
  const store = openStore(env)
  const subrequests = countSetting(env, 'MAX_SUBREQUESTS', DEFAULT_SUBREQUESTS)
  const budget = createBudget(subrequests)
  const closesAt = now() + (host.windowMs ?? Number.POSITIVE_INFINITY)
  const { allowPrivate } = readSettings(env)
  return {
    store,
    vault: createVault(encryptionKey(env)),
    wire: { fetch, resolve, allowPrivate, timeout, budget, limiter: createLimiter(LIMITS.inFlight) },
    minIntervalSeconds: countSetting(env, 'MIN_INTERVAL_SECONDS', 120),
    maxMonitors: countSetting(env, 'MAX_MONITORS', store.capacity),
    hasRoom: () => now() < closesAt && budget.left >= Math.min(REQUESTS_TO_START_WORK, subrequests) && store.hasRoom(),
    now,
    sleep: host.sleep ?? ((ms) => new Promise((wake) => setTimeout(wake, ms))),
    keepAlive,
    log: host.log ?? ((line) => console.log(JSON.stringify(line))),
  }
}
