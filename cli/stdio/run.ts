import { LIMITS } from '../../lib/base/limits.ts'
import { createDeadline } from '../../lib/client/http/deadline.ts'
import { modernParams, type RpcMessage, rpcNotification, rpcRequest } from '../../lib/client/http/jsonrpc.ts'
import { createLimiter } from '../../lib/client/http/limiter.ts'
import { exceededLimit, type ReadTotals } from '../../lib/client/http/stream.ts'
import type { Run, RunStats } from '../../lib/client/run.ts'
import { encode, type RequestOverrides, type Session } from '../../lib/client/session.ts'
import type { Era } from '../../lib/model/evidence.ts'
import type { Exchange, Failure } from '../../lib/model/exchange.ts'
import type { Launch } from './launch.ts'
import { credentialsOfLaunch, maskerOf, programOf } from './secrets.ts'
import { ServerProcess } from './server-process.ts'

export interface RunOptions {
  timeout?: number
  concurrency?: number
  signal?: AbortSignal
}

/** The processes of one run, and the limits that they share. */
export interface StdioRun extends Run {
  /** The time that a process gets for its first answer. */
  readonly startMs: number
  start(): ServerProcess
  /** A conversation with a process, which `serverOf` may start at the first request. */
  session(era: Era, serverOf: () => ServerProcess, close: () => Promise<unknown>): Session
}

const STARTING_TIMEOUTS = 1.8
/** These programs may download or build the server before they start it. */
const RUNNERS = /^(npx|npm|pnpm|pnpx|yarn|bunx|deno|uvx?|pipx|docker|podman|go|cargo|dnx|dotnet)$/
const RUNNER_TIMEOUTS = 6

const stopped = (message: string): Failure => ({ kind: 'stopped', message })
const CANCELLED = stopped('the run was cancelled')

export function createStdioRun(launch: Launch, options: RunOptions): StdioRun {
  const { timeout = LIMITS.defaultTimeoutMs, concurrency = LIMITS.inFlight, signal } = options
  const startMs = timeout * (RUNNERS.test(programOf(launch)) ? RUNNER_TIMEOUTS : STARTING_TIMEOUTS)
  const mask = maskerOf(launch)
  const slots = createLimiter(concurrency)
  const totals: ReadTotals = { bytes: 0, values: 0 }
  const stats: RunStats = { requests: 0, interrupted: false }
  const runMs = timeout * LIMITS.timeoutsPerRun
  const outOfTime = stopped(`the run reached its limit of ${runMs} ms (${LIMITS.timeoutsPerRun} × timeout)`)
  // The run's time counts from the first answer, since a slow start is no fault.
  let endsAt = Number.POSITIVE_INFINITY
  let nextId = 1

  function reasonToStop(): Failure | undefined {
    if (signal?.aborted) return CANCELLED
    const spent = exceededLimit(totals)
    if (spent) return stopped(spent)
    return Date.now() >= endsAt ? outOfTime : undefined
  }

  async function perform(exchange: Exchange, server: ServerProcess, overrides: RequestOverrides): Promise<void> {
    const waitMs = Math.round(
      server.hasStarted ? Math.min(overrides.timeout ?? timeout, timeout) : (overrides.timeout ?? startMs),
    )
    const deadline = createDeadline()
    const giveUp = (): void => server.replies.giveUp(exchange, deadline.failure() as Failure)
    const startedAt = Date.now()
    const sending = server.send(exchange, overrides.firstMessage)
    deadline.signal.addEventListener('abort', giveUp)
    deadline
      .after(waitMs, { kind: 'timeout', message: `no answer came within ${waitMs} ms` })
      .after(endsAt - startedAt, outOfTime)
      .on(signal, CANCELLED)
      .on(overrides.signal, stopped('we stopped waiting'))
    await sending
    deadline.dispose()
    exchange.latencyMs = Date.now() - startedAt
    if (exchange.sent) stats.requests++
    if (server.hasStarted) endsAt = Math.min(endsAt, Date.now() + runMs)
  }

  function session(era: Era, serverOf: () => ServerProcess, close: () => Promise<unknown>): Session {
    async function post(message: RpcMessage | string, overrides: RequestOverrides = {}): Promise<Exchange> {
      const { body, rpc } = encode(message)
      const exchange: Exchange = { lines: { written: body }, rpc, sent: false, redirects: [], latencyMs: 0 }
      // The fallback to initialize must not queue behind a server/discover that is never answered.
      const release = rpc?.method === 'initialize' ? undefined : await slots.acquire()
      exchange.failure = reasonToStop()
      if (!exchange.failure) await perform(exchange, serverOf(), overrides)
      release?.()
      stats.interrupted ||= exchange.failure === CANCELLED
      // There is no stream to hang up on, so a subscription is ended by name.
      if (overrides.firstMessage && exchange.sent && !exchange.reply)
        await post(rpcNotification('notifications/cancelled', { requestId: rpc?.id }))
      return exchange
    }

    return {
      post,
      request: (method, params, overrides = {}) =>
        post(rpcRequest(overrides.id ?? nextId++, method, era === 'modern' ? modernParams(params) : params), overrides),
      close: () => close().then(() => undefined),
    }
  }

  return {
    credentials: credentialsOfLaunch(launch),
    timeout,
    concurrency,
    stats,
    startMs,
    stopReason: () => reasonToStop()?.message,
    start: () => new ServerProcess(launch, mask, totals),
    session,
  }
}
