export type Fetch = (url: string, init: RequestInit) => Promise<Response>

/** The addresses of a host name. */
export type Resolve = (hostname: string) => Promise<string[]>

/** The two ways out of this process. Each defaults to the runtime's own. */
export interface Network {
  fetch?: Fetch
  resolve?: Resolve
}
