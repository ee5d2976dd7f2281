import { createLimiter, type Limiter } from '../../lib/client/http/limiter.ts'
import type { Fetch } from '../../lib/client/http/network.ts'

/** A server counts a request as in flight until it notices that we hung up. */
const HANG_UP_MS = 25

/** One remote's way through the gate. */
export interface Passage {
  fetch: Fetch
  /** Another host that a redirect led to, and at which a request had to wait. */
  crowdedAt?: string
}

/** Keeps the requests in flight to each host within `perHost`, over all remotes and wherever their redirects lead. */
export function createGate(perHost: number, send: Fetch): (ownHost: string) => Passage {
  const hosts = new Map<string, { limiter: Limiter; users: number }>()

  async function enter(host: string, signal: AbortSignal, onWait: () => void): Promise<() => void> {
    const entry = hosts.get(host) ?? { limiter: createLimiter(perHost), users: 0 }
    hosts.set(host, entry)
    if (++entry.users > perHost) onWait()
    const release = await entry.limiter.acquire(signal)
    let hasLeft = false
    return () => {
      if (hasLeft) return
      hasLeft = true
      release?.()
      if (--entry.users === 0) hosts.delete(host)
    }
  }

  return (ownHost) => {
    const passage: Passage = {
      async fetch(url, init) {
        const { hostname } = new URL(url)
        // The HTTP client aborts this signal when it is done with a request, however that went.
        const signal = init.signal as AbortSignal
        const leave = await enter(hostname, signal, () => {
          if (hostname !== ownHost) passage.crowdedAt = hostname
        })
        let mayBeOpen = true
        const end = (): unknown => (mayBeOpen ? setTimeout(leave, HANG_UP_MS) : leave())
        if (signal.aborted) {
          leave()
          throw signal.reason
        }
        signal.addEventListener('abort', end, { once: true })
        const response = await send(url, init)
        mayBeOpen = /event-stream/i.test(response.headers.get('content-type') ?? '')
        // The stream of HTTP+SSE stays open, so it holds a slot only where its remote is sure of a second.
        const needsRoom = mayBeOpen && init.method === 'GET' && (perHost === 1 || hostname !== ownHost)
        const isRedirect = response.status >= 300 && response.status < 400
        if (needsRoom || isRedirect) leave()
        return response
      },
    }
    return passage
  }
}
