export type Fetch = (url: string, init: RequestInit) => Promise<Response>

/** Resolves a host name to its addresses. */
export type Resolve = (hostname: string) => Promise<string[]>

/** The two functions that reach the network. Each defaults to the runtime's own. */
export interface Network {
  fetch?: Fetch
  resolve?: Resolve
}

export function isOnWorkers(): boolean {
  return globalThis.navigator?.userAgent === 'Cloudflare-Workers'
}

/** A connection was lost or never made, and its port is closed now. The runtime did not say which. */
export class PortClosed extends Error {
  readonly origin: string

  constructor(origin: string) {
    super('Network connection lost.')
    this.origin = origin
  }
}
