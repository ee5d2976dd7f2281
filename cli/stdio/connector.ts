import { sameJson } from '../../lib/base/json/equal.ts'
import { type Connector, type EarlyHandshakes, type Greeting, shortTimeout } from '../../lib/client/connector.ts'
import { discoveredFacts, legacyFacts } from '../../lib/client/era.ts'
import { initializeParams } from '../../lib/client/http/jsonrpc.ts'
import type { Session } from '../../lib/client/session.ts'
import { SECOND_HANDSHAKE_MS, sendEarlyHandshakes } from '../../lib/client/spare-process.ts'
import type { Conduct } from '../../lib/model/conduct.ts'
import type { Era } from '../../lib/model/evidence.ts'
import { type Exchange, errorCodeOf, resultOf } from '../../lib/model/exchange.ts'
import { within } from './child.ts'
import type { Launch } from './launch.ts'
import { createStdioRun, type RunOptions } from './run.ts'
import { shellCommand } from './secrets.ts'
import type { ServerProcess } from './server-process.ts'

export interface StdioOptions extends RunOptions {
  /** Only the tools are wanted: a modern server is not started again for the other era, and no id is put to the test. */
  listsOnly?: boolean
  /** The `full` suite will run, so the process that a modern server gets for the legacy era takes its handshakes too. */
  fullSuite?: boolean
}

export interface StdioConnector extends Connector {
  readonly conduct: Conduct
  /** Starts the first process ahead of `greet`. Whoever calls it must see that `closeAll` follows. */
  startEarly(): void
}

/** How long `server/discover` may go unanswered before `initialize` follows it. */
const DISCOVER_PATIENCE_MS = 2000
const UNSUPPORTED_VERSION = -32022
const NO_SUCH_METHOD = -32601
const UNSENT: Exchange = { sent: false, redirects: [], latencyMs: 0 }

/**
 * Reaches a server over stdio. A process speaks one era, so a modern server is started a second time for the legacy one.
 * Any other runs as one process at a time, since it may hold a port or a lock.
 */
export function createStdioConnector(launch: Launch, options: StdioOptions = {}): StdioConnector {
  const run = createStdioRun(launch, options)
  const conduct: Conduct = { command: shellCommand(launch), processes: [] }
  const servers: Partial<Record<Era, ServerProcess>> = {}
  const inSession = new Set<ServerProcess>()
  const earlyHandshakes: EarlyHandshakes = {}
  /** The handshake that succeeded without `server/discover`, after one had failed with it. */
  let secondStart: Exchange | undefined

  async function stop(server: ServerProcess | undefined): Promise<void> {
    await server?.stop(inSession.has(server) && !options.signal?.aborted)
  }

  const serverOf = (era: Era): ServerProcess => {
    servers[era] ??= run.start()
    return servers[era]
  }
  const sessionOf = (era: Era): Session =>
    run.session(
      era,
      () => serverOf(era),
      () => stop(servers[era]),
    )
  const sessions = { legacy: sessionOf('legacy'), modern: sessionOf('modern') }

  // Official clients send it with the id 0, which some servers mistake for no id.
  const sendInitialize = (timeout?: number): Promise<Exchange> =>
    sessions.legacy.request('initialize', initializeParams(), { id: options.listsOnly ? undefined : 0, timeout })

  /**
   * Opens the legacy era of a modern server, on a second process. No snapshot comes from that one, so it first takes the
   * handshakes of the `full` suite, which saves a start. It is replaced if they seem to have left any trace.
   */
  async function initializeBeside(discover: Exchange): Promise<Exchange> {
    if (options.listsOnly) return UNSENT
    if (!options.fullSuite) return sendInitialize()
    const { first, early } = await sendEarlyHandshakes(sessions.legacy)
    Object.assign(earlyHandshakes, early)
    // These two refuse the version or the era, whatever the capabilities are.
    if (errorCodeOf(first) === UNSUPPORTED_VERSION || errorCodeOf(first) === NO_SUCH_METHOD) return first
    const plain = early.unknownVersion && (await sendInitialize(SECOND_HANDSHAKE_MS))
    if (plain && sameJson(resultOf(plain), resultOf(first)) && !servers.legacy?.hasStrayOutput) return plain
    await servers.legacy?.stop()
    servers.legacy = undefined
    return sendInitialize(first.failure?.kind === 'timeout' ? shortTimeout(run, discover) : undefined)
  }

  /** The specification's order: `server/discover`, and after an error or a silence `initialize` on the same process. */
  async function greet(): Promise<Greeting> {
    const startedAt = Date.now()
    const discoverAbort = new AbortController()
    const discovering = sessions.modern.request('server/discover', {}, { signal: discoverAbort.signal })
    const early = await within(Math.min(DISCOVER_PATIENCE_MS, run.startMs / 4), discovering)
    if (early && discoveredFacts(early)) return { initialize: await initializeBeside(early), discover: early, sessions }

    const first = servers.modern
    servers.legacy = first
    let initialize = await sendInitialize(run.startMs - (Date.now() - startedAt))
    // A modern-only server may refuse initialize before it answers the earlier request.
    await within(errorCodeOf(initialize) === UNSUPPORTED_VERSION ? run.timeout : 0, discovering)
    discoverAbort.abort()
    const discover = await discovering
    if (resultOf(initialize)) {
      // The process now speaks the legacy era, so the modern one needs another.
      servers.modern = undefined
    } else if (first && !first.startFailure && !discoveredFacts(discover) && mayBeUpset(initialize)) {
      await first.stop()
      servers.legacy = servers.modern = run.start()
      initialize = await sendInitialize(initialize.failure?.kind === 'timeout' ? run.timeout : undefined)
      if (legacyFacts(initialize)) secondStart = initialize
    }
    return { initialize, discover, sessions }
  }

  /** A first start may fail or be slow for other reasons, so `server/discover` is blamed only if it does the same again. */
  async function blameDiscover(sample: Exchange): Promise<Conduct['afterDiscover']> {
    const server = run.start()
    const on = (era: Era): Session =>
      run.session(
        era,
        () => server,
        () => server.stop(),
      )
    const timeout = Math.min(run.startMs, Math.max(DISCOVER_PATIENCE_MS, sample.latencyMs * 5))
    await on('modern').request('server/discover', {}, { timeout })
    const initialize = await on('legacy').request('initialize', initializeParams(), { timeout })
    const { ending } = server
    await server.stop()
    if (legacyFacts(initialize) || initialize.failure?.kind === 'stopped') return undefined
    return ending ? 'exited' : 'hung'
  }

  async function closeAll(): Promise<void> {
    const used = [...new Set([servers.modern, servers.legacy])].filter((server) => server !== undefined)
    await Promise.all(used.map(stop))
    // A second copy that never answered may have found the first one's lock or port, and said so on stdout.
    const judged = used.filter((server) => server.hasStarted || inSession.size === 0)
    const records = judged.map(async (server) => ({
      ...(await server.stop()),
      // An exit before any handshake is a failure to connect.
      ...(!inSession.has(server) && { exit: undefined }),
    }))
    conduct.processes = await Promise.all(records)
    conduct.modern = servers.modern?.incidents
    conduct.startFailure = used[0]?.startFailure
    if (secondStart && !run.stopReason()) conduct.afterDiscover = await blameDiscover(secondStart)
  }

  return {
    ...run,
    transport: 'stdio',
    endpoint: run.credentials.url.href,
    conduct,
    earlyHandshakes,
    startEarly: () => void serverOf('modern'),
    greet,
    closeAll,
    stopReason() {
      const ending = [...inSession].at(-1)?.ending
      return run.stopReason() ?? (ending && `the server ${ending}`)
    },
    sessionAfter({ era }) {
      inSession.add(serverOf(era))
      return sessions[era]
    },
    spareSession(era) {
      let spare: ServerProcess | undefined
      const start = (): ServerProcess => {
        spare ??= run.start()
        return spare
      }
      return run.session(era, start, () => stop(spare))
    },
  }
}

/** Some legacy servers die from a request before `initialize`, never answer again, or refuse all that follows it. */
function mayBeUpset(initialize: Exchange): boolean {
  const kind = initialize.failure?.kind
  return kind ? kind === 'network' || kind === 'timeout' : errorCodeOf(initialize) !== UNSUPPORTED_VERSION
}
