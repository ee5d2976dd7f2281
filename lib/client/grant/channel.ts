import { LIMITS } from '../../base/limits.ts'
import { createHttpClient, type HttpClient, type HttpOptions } from '../http/client.ts'

export type ChannelOptions = Pick<
  HttpOptions,
  'endpoint' | 'headers' | 'timeout' | 'allowPrivate' | 'signal' | 'budget' | 'fetch' | 'resolve'
>

/**
 * The guarded HTTP clients for one endpoint's OAuth traffic. They are apart from the run's own, so that what an
 * authorization server does, such as a 429, is never held against the MCP server.
 */
export interface Channel {
  /** For metadata. It has half the timeout, so that a search which hangs leaves the run time to say so. */
  forDiscovery(): HttpClient
  /** For a request that spends something. No signal aborts it, since its answer may hold the only refresh token. */
  forTokens(): HttpClient
  requests(): number
  /** Whether the caller's signal or budget stopped a request. */
  wasInterrupted(): boolean
}

export function openChannel(options: ChannelOptions): Channel {
  const { endpoint, headers, allowPrivate, budget, fetch, resolve, signal, timeout = LIMITS.defaultTimeoutMs } = options
  const clients: HttpClient[] = []
  // No shared limiter is passed on: the request that waits for the token holds a slot already.
  const open = (own: Pick<HttpOptions, 'timeout' | 'signal'>): HttpClient => {
    const http = createHttpClient({ endpoint, headers, allowPrivate, budget, fetch, resolve, ...own })
    clients.push(http)
    return http
  }
  return {
    forDiscovery: () => open({ timeout: timeout / 2, signal }),
    forTokens: () => open({ timeout }),
    requests: () => clients.reduce((sum, { stats }) => sum + stats.requests, 0),
    wasInterrupted: () => clients.some(({ stats }) => stats.interrupted),
  }
}
