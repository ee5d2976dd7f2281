import type { Network } from '../client/http/network.ts'

/** The options of every function that contacts a server. */
export interface LiveOptions extends Network {
  /** The URL of the MCP endpoint. Its query and userinfo count as credentials. */
  endpoint: string
  /** For one request, in milliseconds. 10,000 by default. A whole run ends within three times this. */
  timeout?: number
  /** Sent to the endpoint's origin only, and masked in the result. */
  headers?: Record<string, string>
  /** Requests in flight at once. 6 by default. */
  concurrency?: number
  /** Whether the endpoint itself may be a private address. True by default. */
  allowPrivate?: boolean
  /** Aborting it ends our sessions, and rejects with its reason. */
  signal?: AbortSignal
}
