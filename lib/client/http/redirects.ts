import { parseHttpUrl } from '../../base/address.ts'
import { dig } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { clip, quote } from '../../base/text.ts'
import type { HeaderMap, HttpExchange } from '../../model/exchange.ts'
import { type Credentials, MASK, maskEndpoint, withoutCredentials } from './credentials.ts'
import { leadsToPrivate } from './guard.ts'
import type { RequestBudget } from './limiter.ts'
import type { Network } from './network.ts'

/** A request that we refuse to send. The message is a clause that says why. */
export class RequestRefused extends Error {}

export class BudgetSpent extends Error {}

interface RedirectOptions extends Network {
  credentials: Credentials
  allowPrivate: boolean
  budget?: RequestBudget
}

interface OutgoingRequest {
  exchange: HttpExchange
  /** Our own headers, without the user's. */
  headers: HeaderMap
  withCredentials: boolean
  /** An OAuth access token. It goes where the credentials go, and is never recorded. */
  token?: string
  followRedirects: boolean
  signal: AbortSignal
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308]

/** Rejects when `signal` aborts, even if the work ignores it. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** Gives the function that sends a request and follows its redirects, with the address guard on every hop. */
export function createRedirectFollower(options: RedirectOptions): (request: OutgoingRequest) => Promise<Response> {
  const { credentials, allowPrivate, budget } = options
  const send = options.fetch ?? fetch
  const knownHosts = new Map<string, Promise<boolean>>()

  function isPrivate(url: URL): Promise<boolean> {
    const answer = knownHosts.get(url.hostname) ?? leadsToPrivate(url, options.resolve)
    knownHosts.set(url.hostname, answer)
    return answer
  }

  async function guard(url: URL, from: URL): Promise<void> {
    if (url.hostname === credentials.url.hostname && url.hostname === from.hostname && allowPrivate) return
    if (!(await isPrivate(url))) return
    if (allowPrivate && (await isPrivate(credentials.url)) && (await isPrivate(from))) return
    throw new RequestRefused(`${url.hostname} is a private address, so we did not go there`)
  }

  return async ({ exchange, headers, withCredentials, token, followRedirects, signal }) => {
    const { method, body } = exchange.request
    let from = credentials.url
    let url = new URL(exchange.request.url)
    for (;;) {
      await untilAborted(guard(url, from), signal)
      if (budget && !budget.take()) throw new BudgetSpent()
      const isSameOrigin = url.origin === credentials.url.origin
      if (!isSameOrigin) url = withoutCredentials(url, credentials)
      const headersWith = (authorization: string): HeaderMap =>
        isSameOrigin && withCredentials
          ? { ...credentials.headers, ...(token && { authorization }), ...headers }
          : headers
      const sent = headersWith(`Bearer ${token}`)
      if (exchange.redirects.length === 0)
        exchange.request = { method, url: url.href, headers: headersWith(MASK), body }
      exchange.sent = true
      const response = await untilAborted(
        send(url.href, { method, headers: sent, body, redirect: 'manual', signal }),
        signal,
      )
      const received = Object.fromEntries(response.headers)
      exchange.response = { status: response.status, url: url.href, headers: received, excerpt: '', format: 'empty' }
      if (!followRedirects || !REDIRECT_STATUSES.includes(response.status) || !received.location) return response
      response.body?.cancel().catch(() => {})
      from = url
      url = redirectTarget(exchange, from, response.status, received)
    }
  }
}

function redirectTarget(exchange: HttpExchange, from: URL, status: number, headers: HeaderMap): URL {
  const to = parseHttpUrl(headers.location as string, from)
  if (!to) throw new RequestRefused(`the server redirects to ${quote(headers.location)}, which is no HTTP address`)
  to.username = ''
  to.password = ''
  exchange.redirects.push({ status, from: from.href, to: to.href, headers })
  if (from.protocol === 'https:' && to.protocol === 'http:') {
    throw new RequestRefused(
      `the server redirects from HTTPS to ${clip(maskEndpoint(to), 200)}, which would expose tokens`,
    )
  }
  if (exchange.redirects.length > LIMITS.redirects) {
    throw new RequestRefused(`the server redirected more than the limit of ${LIMITS.redirects} times`)
  }
  return to
}

const NETWORK_CAUSES: [RegExp, string][] = [
  [/ECONNREFUSED|refused/i, 'the connection was refused'],
  [/ENOTFOUND|EAI_AGAIN|dns/i, 'the host name does not resolve'],
  [/CERT|SSL|TLS/i, 'the TLS handshake or certificate is bad'],
  [/Z_DATA_ERROR|ERR__ERROR_FORMAT/, 'the reply is not compressed as its Content-Encoding says'],
  [/ECONNRESET|UND_ERR_SOCKET|terminated|closed|connection lost/i, 'the connection was lost'],
  [/bad port/i, 'fetch does not connect to this port'],
]

/** The runtime's own words may quote a URL with its credentials, so only the kind of fault is passed on. */
export function describeNetworkError(error: unknown): string {
  const cause = error instanceof Error ? (error.cause ?? error) : undefined
  const code = dig(cause, 'code')
  const words = `${code} ${cause} ${error}`.replace(/\w+:\/\/\S+/g, '')
  const said = NETWORK_CAUSES.find(([pattern]) => pattern.test(words))?.[1] ?? 'the connection failed'
  return typeof code === 'string' ? `${said} (${code})` : said
}
