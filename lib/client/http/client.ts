import { LIMITS } from '../../base/limits.ts'
import { NAME, VERSION } from '../../base/version.ts'
import { cloudflareFailure } from '../../model/cloudflare.ts'
import type { Exchange, Failure, HeaderMap, HttpExchange } from '../../model/exchange.ts'
import type { Run, RunStats } from '../run.ts'
import { asksForToken, type Bearer } from './bearer.ts'
import { credentialsOf } from './credentials.ts'
import { createDeadline, type Deadline } from './deadline.ts'
import { createIncidentLog, type IncidentLog } from './incident-log.ts'
import { createLimiter, type Limiter, type RequestBudget } from './limiter.ts'
import { isOnWorkers, type Network, PortClosed } from './network.ts'
import { type IncomingResponse, type ResponseReader, readReply } from './read-reply.ts'
import { BudgetSpent, createRedirectFollower, describeNetworkError, RequestRefused } from './redirects.ts'
import { exceededLimit, LimitExceeded, type ReadTotals } from './stream.ts'

export interface HttpOptions extends Network {
  endpoint: string
  headers?: HeaderMap
  timeout?: number
  concurrency?: number
  allowPrivate?: boolean
  signal?: AbortSignal
  /** A limiter shared with other runs. A request takes a slot in it besides one of this run's own. */
  limiter?: Limiter
  budget?: RequestBudget
  /** Whether the run may hold this many bytes of replies. A no interrupts it, as a spent budget does. */
  mayRead?(bytes: number): boolean
  /** Gives each request its OAuth token. Several runs may share one. */
  bearer?: Bearer
}

interface HttpRequest {
  method: string
  /** The endpoint, when absent. */
  url?: string
  headers?: HeaderMap
  body?: string
  rpc?: Exchange['rpc']
  /** How to read the response. By default, up to its JSON-RPC reply. */
  read?: 'headers' | ResponseReader
  followRedirects?: boolean
  withCredentials?: boolean
  /** A timeout for this request, if shorter than the run's. */
  timeout?: number
  /** Aborts when the answer is no longer wanted. */
  signal?: AbortSignal
  /** The request ends a session, so it is sent even after the rest of the run has stopped. */
  closing?: boolean
}

/** The HTTP client of one run against one server. It never throws: a failure is recorded in the exchange. */
export interface HttpClient extends Run {
  send(request: HttpRequest): Promise<HttpExchange>
  /** Milliseconds until the run stops sending. */
  timeLeft(): number
  readonly incidents: IncidentLog
  readonly bearer?: Bearer
}

const MAX_CLOSE_TIMEOUT_MS = 2000

/** A server counts a request as in flight until it notices that we hung up, so its slot stays taken this long. */
const MAX_HANG_UP_MS = 25

const stopped = (message: string): Failure => ({ kind: 'stopped', message })

const CANCELLED = stopped('the run was cancelled')
const NO_BUDGET = stopped('this instance ran out of requests for one invocation')

export function createHttpClient(options: HttpOptions): HttpClient {
  const { limiter, timeout = LIMITS.defaultTimeoutMs, concurrency = LIMITS.inFlight, allowPrivate = true } = options
  const { bearer } = options
  const credentials = credentialsOf(options.endpoint, options.headers)
  if (bearer) credentials.names = [...credentials.names, 'header authorization'].sort()
  const sendWithRedirects = createRedirectFollower({ ...options, credentials, allowPrivate })
  const slots = createLimiter(concurrency)
  const totals: ReadTotals = { bytes: 0, values: 0, onBytes }
  const incidents = createIncidentLog()
  const stats: RunStats = { requests: 0, interrupted: false }

  // The work stops early enough to end our sessions and judge, all within the run's limit.
  const runMs = timeout * LIMITS.timeoutsPerRun
  const closeTimeoutMs = Math.min(timeout / 2, MAX_CLOSE_TIMEOUT_MS)
  const hangUpMs = Math.min(closeTimeoutMs / 10, MAX_HANG_UP_MS)
  const workEndsAt = Date.now() + runMs - closeTimeoutMs * 1.25
  const outOfTime = stopped(`the run reached its limit of ${runMs} ms (${LIMITS.timeoutsPerRun} × timeout)`)
  let outOfBudget = false
  const answeringOrigins = new Set<string>()

  function onBytes(): void {
    if (options.mayRead?.(totals.bytes) !== false) return
    outOfBudget = stats.interrupted = true
    throw new BudgetSpent()
  }

  function reasonToStop(): Failure | undefined {
    if (options.signal?.aborted) return CANCELLED
    if (outOfBudget) return NO_BUDGET
    if (stats.throttled) return stopped('the server answered 429 (too many requests), so we sent no more')
    const spent = exceededLimit(totals)
    if (spent) return stopped(spent)
    return Date.now() >= workEndsAt ? outOfTime : undefined
  }

  /** A request that is refused for its token is sent once more, with a new one. */
  async function send(request: HttpRequest): Promise<HttpExchange> {
    if (!bearer || request.withCredentials === false) return sendOnce(request)
    let token: string | undefined
    const getToken = async (): Promise<string | undefined> => {
      token = await bearer.token()
      return token
    }
    let exchange = await sendOnce(request, getToken)
    if (asksForToken(exchange, credentials.url.origin) && (await bearer.tokenAfter(token, exchange)))
      exchange = await sendOnce(request, getToken)
    stats.interrupted ||= bearer.wasInterrupted()
    const known = new Set(credentials.secrets.map(({ value }) => value))
    for (const value of bearer.secrets) if (!known.has(value)) credentials.secrets.push({ name: 'token', value })
    return exchange
  }

  async function sendOnce(request: HttpRequest, getToken?: Bearer['token']): Promise<HttpExchange> {
    const { method, url = credentials.url.href, body = null, rpc, closing } = request
    const headers = { 'user-agent': `${NAME}/${VERSION}`, ...request.headers }
    const exchange: HttpExchange = {
      request: { method, url, headers, body },
      rpc,
      sent: false,
      redirects: [],
      latencyMs: 0,
    }
    const deadline = createDeadline()
    if (closing) deadline.after(Math.min(timeout, Math.max(workEndsAt - Date.now(), 0) + closeTimeoutMs), outOfTime)
    else deadline.after(workEndsAt - Date.now(), outOfTime).on(options.signal, CANCELLED)
    deadline.on(request.signal, stopped('we stopped waiting'))

    const releaseOwn = await slots.acquire(deadline.signal)
    const releaseShared = await limiter?.acquire(deadline.signal)
    let keptOpen = false
    const end = (): void => {
      deadline.abort()
      if (releaseOwn && hungUp(request, exchange)) setTimeout(releaseOwn, hangUpMs)
      else releaseOwn?.()
    }
    const keepOpen = (): (() => void) => {
      keptOpen = true
      // An open stream counts as in flight, unless that would leave no slot for the requests that it answers.
      if (concurrency === 1) releaseOwn?.()
      return end
    }
    const obstacle = (): Failure | undefined => deadline.failure() ?? (closing ? undefined : reasonToStop())
    // The token is taken last, so that it cannot expire while the request waits for a slot.
    const token = getToken && !obstacle() ? await getToken() : undefined
    exchange.failure = obstacle()
    if (!exchange.failure) await perform({ ...request, token }, exchange, deadline, keepOpen)
    if (exchange.failure === CANCELLED || exchange.failure === NO_BUDGET) stats.interrupted = true
    deadline.dispose()
    if (!keptOpen) end()
    releaseShared?.()
    return exchange
  }

  async function perform(
    request: HttpRequest & { token?: string },
    exchange: HttpExchange,
    deadline: Deadline,
    keepOpen: IncomingResponse['keepOpen'],
  ): Promise<void> {
    const { read = readReply, followRedirects = true, withCredentials = true, token } = request
    const timeoutMs = Math.round(Math.min(request.timeout ?? timeout, timeout))
    const { signal } = deadline.after(timeoutMs, { kind: 'timeout', message: `no answer came within ${timeoutMs} ms` })
    const startedAt = Date.now()
    // Only OAuth's own requests go without credentials, and those say nothing about the server.
    const noteOutcome = withCredentials ? incidents.watch(exchange) : undefined
    let answeredAt: number | undefined
    const answered = (): void => {
      answeredAt ??= Date.now()
    }
    try {
      const { headers } = exchange.request
      const response = await sendWithRedirects({ exchange, headers, withCredentials, token, followRedirects, signal })
      answeringOrigins.add(new URL(exchange.response?.url ?? exchange.request.url).origin)
      // Noted before the body is read, so that nothing else is sent meanwhile.
      if (response.status === 429) stats.throttled ??= exchange
      if (read === 'headers') response.body?.cancel().catch(() => {})
      else
        await read({ response, exchange: exchange as IncomingResponse['exchange'], totals, signal, answered, keepOpen })
    } catch (error) {
      exchange.failure = deadline.failure() ?? failureOf(error, answeringOrigins)
      outOfBudget ||= exchange.failure === NO_BUDGET
    }
    if (isOnWorkers()) discountCloudflare(exchange)
    if (exchange.sent) noteOutcome?.()
    if (exchange.sent) stats.requests += 1 + exchange.redirects.length
    exchange.latencyMs = (answeredAt ?? Date.now()) - startedAt
  }

  const stopReason = (): string | undefined => reasonToStop()?.message
  return {
    send,
    credentials,
    timeout,
    concurrency,
    stats,
    incidents,
    bearer,
    stopReason,
    timeLeft: () => workEndsAt - Date.now(),
  }
}

/** A Worker's `fetch` does not throw when it cannot connect. Cloudflare answers in the server's place. */
function discountCloudflare(exchange: Exchange): void {
  const failure = exchange.response && !exchange.reply && cloudflareFailure(exchange.response)
  if (failure) Object.assign(exchange, { failure, response: undefined, json: undefined })
}

/** Whether we may have disconnected before the response had ended. */
function hungUp({ read }: HttpRequest, { sent, failure, response, stream }: Exchange): boolean {
  return sent && (failure !== undefined || read === 'headers' || (response?.format === 'sse' && !stream?.closed))
}

function failureOf(error: unknown, answeringOrigins: ReadonlySet<string>): Failure {
  // A server that had answered may have died of this very request, which is then lost rather than refused.
  if (error instanceof PortClosed && !answeringOrigins.has(error.origin)) {
    return { kind: 'network', message: 'the connection was refused' }
  }
  if (error instanceof LimitExceeded) return { kind: 'limit', message: error.message }
  if (error instanceof RequestRefused) return { kind: 'refused', message: error.message }
  // The second is how a Worker says that its subrequests are spent.
  if (error instanceof BudgetSpent || /too many subrequests/i.test(String(error))) return NO_BUDGET
  return { kind: 'network', message: describeNetworkError(error) }
}
