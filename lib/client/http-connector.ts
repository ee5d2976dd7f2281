import { sessionIdOf } from '../model/exchange.ts'
import { MODERN } from '../model/revisions.ts'
import { type Connector, type Greeting, shortTimeout } from './connector.ts'
import { type EraFacts, legacyFacts } from './era.ts'
import { bearerFor, type GrantOptions } from './grant/bearer.ts'
import { createHttpClient, type HttpOptions } from './http/client.ts'
import { maskEndpoint } from './http/credentials.ts'
import { initializeParams } from './http/jsonrpc.ts'
import { createStreamableClient, type StreamableClient, type StreamableSession } from './streamable-client.ts'

export function createHttpConnector(options: HttpOptions & GrantOptions): Connector {
  const bearer = options.bearer ?? bearerFor(options)
  const streamable = createStreamableClient(createHttpClient({ ...options, bearer }))
  const { credentials, timeout, concurrency, stopReason, stats } = streamable.http
  return {
    transport: 'streamable-http',
    endpoint: maskEndpoint(options.endpoint),
    streamable,
    credentials,
    timeout,
    concurrency,
    stopReason,
    stats,
    greet: () => greetOverHttp(streamable),
    sessionAfter: (facts) => httpSessionAfter(streamable, facts),
    closeAll: streamable.closeAll,
  }
}

/** Tries both eras at once, at the endpoint or at another URL of its origin. */
export async function greetOverHttp(client: StreamableClient, url?: string): Promise<Greeting> {
  const discoverAbort = new AbortController()
  const legacy = client.session({ era: 'legacy', url })
  const modern = client.session({ era: 'modern', url, version: MODERN })
  const initializing = legacy.request('initialize', initializeParams())
  const discovering = modern.request('server/discover', {}, { signal: discoverAbort.signal })

  const initialize = await initializing
  // Some legacy servers never answer a method that they do not know.
  const timer =
    legacyFacts(initialize) && setTimeout(() => discoverAbort.abort(), shortTimeout(client.http, initialize))
  const discover = await discovering
  clearTimeout(timer)
  return { initialize, discover, sessions: { legacy, modern } }
}

export function httpSessionAfter(client: StreamableClient, facts: EraFacts): StreamableSession {
  const { era, handshake } = facts
  const version = /^[\x21-\x7e]{1,64}$/.test(facts.version) ? facts.version : facts.revision
  const sessionId = era === 'legacy' ? sessionIdOf(handshake) : undefined
  return client.session({ era, url: handshake.response?.url, version, sessionId })
}
