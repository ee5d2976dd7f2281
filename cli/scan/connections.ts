import type { Fetch } from '../../lib/client/http/network.ts'

const REQUESTS_PER_AGENT = 1000
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1')

/** A new agent like that of Node's `fetch`, which has no other way to get one. Undefined if a proxy has replaced it. */
function newAgent(): unknown {
  // Node makes its agent when a part of `fetch` is first used.
  new Headers()
  const Agent = (globalThis as Record<symbol, object | undefined>)[GLOBAL_DISPATCHER]?.constructor
  return Agent?.name === 'Agent' ? Reflect.construct(Agent, []) : undefined
}

/**
 * Node's agent keeps a pool for every origin that it ever met, so memory would grow with the hosts of a scan. This
 * takes a new agent now and then. The old one's idle connections close by themselves, and it is then collected.
 */
export function withFreshAgents(send: Fetch): Fetch {
  let requests = 0
  let dispatcher: unknown
  return (url, init) => {
    if (requests++ % REQUESTS_PER_AGENT === 0) dispatcher = newAgent()
    return send(url, { ...init, dispatcher } as RequestInit)
  }
}
