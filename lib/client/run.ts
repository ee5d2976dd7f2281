import type { Exchange } from '../model/exchange.ts'
import type { Credentials } from './http/credentials.ts'

export interface RunStats {
  requests: number
  /** The caller's signal or budget ended the run. */
  interrupted: boolean
  /** The first exchange that was answered with 429. */
  throttled?: Exchange
}

/** The limits of one run against one server, and what it has used of them. */
export interface Run {
  readonly credentials: Credentials
  readonly timeout: number
  readonly concurrency: number
  /** Why no further request would be sent, if that is so. */
  stopReason(): string | undefined
  readonly stats: RunStats
}
