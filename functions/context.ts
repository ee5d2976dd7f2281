import type { Context } from 'hono'
import type { Network } from '../lib/client/http/network.ts'
import type { Bindings, Settings } from '../lib/monitor/instance/variables.ts'

/** What differs between Workers, Deno and tests. */
export interface Platform extends Network {
  /** The caller's IP address, from a source that the caller cannot forge. */
  clientAddress(c: AppContext): string
}

export interface AppEnv {
  Bindings: Bindings
  Variables: { settings: Settings; platform: Platform }
}

export type AppContext = Context<AppEnv>
