import type { Limiter, RequestBudget } from '../client/http/limiter.ts'
import type { Network } from '../client/http/network.ts'
import type { MemoryShare } from './dispatch/memory.ts'
import { type Store, StoreError } from './store.ts'
import type { Vault } from './vault.ts'
import type { Turns } from './webhooks/turns.ts'

export interface TickBudget extends RequestBudget {
  readonly left: number
}

export function createBudget(requests: number): TickBudget {
  let left = requests
  return {
    get left() {
      return left
    },
    take() {
      if (left === 0) return false
      left--
      return true
    },
  }
}

/** The store, settings and limits that all monitor work in one invocation shares. */
export interface Service {
  store: Store
  vault: Vault
  /** Network options, to be spread into every call that sends a request. */
  http: Network & { allowPrivate: boolean; limiter: Limiter; budget: TickBudget; timeout: number }
  /** The requests that `http.limiter` lets run at once. */
  connections: number
  /** The most scheduled checks of one host that run at once. */
  checksPerHost: number
  turns: Turns
  /** Set for one check of a tick: its part of the tick's memory. */
  memory?: MemoryShare
  /** The start of each link to this instance. A tick knows it only from `PUBLIC_URL`. */
  publicUrl: string | undefined
  minIntervalSeconds: number
  maxMonitors: number
  /** False once the invocation is too short of time, subrequests or store operations to start more work. */
  hasRoom(): boolean
  now(): number
  sleep(ms: number): Promise<void>
  /** Keeps the invocation alive until `work`, which never rejects, is over. */
  keepAlive(work: Promise<unknown>): void
  log(line: { event: string } & Record<string, unknown>): void
}

/** Logs a failure instead of throwing it, so that other work goes on. The work that failed is still due. */
export async function logFailure(service: Service, monitorId: string, work: Promise<unknown>): Promise<void> {
  try {
    await work
  } catch (error) {
    // Any message but our own may quote a URL or a header.
    const { name, message, stack = '' } = error instanceof Error ? error : new Error()
    const detail = error instanceof StoreError ? message : /^\s+at (.*)/m.exec(stack)?.[1]
    service.log({ event: 'work-failed', monitorId, name, detail })
  }
}
