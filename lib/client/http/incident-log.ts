import type { Exchange } from '../../model/exchange.ts'
import {
  type Death,
  isGatewayError,
  lostSession,
  type ModernIncidents,
  reservedCodeOf,
  wasRefused,
  withoutResult,
} from '../../model/incidents.ts'
import { MODERN } from '../../model/revisions.ts'

/** Watches every request of a run to its server, and keeps the few that a rule may need. */
export interface IncidentLog {
  /** Called as a request goes out. The function that it gives is called when the exchange is over. */
  watch(exchange: Exchange): () => void
  /** The requests around a lost connection, unless one that was sent after it has been answered. */
  openLoss(): Omit<Death, 'asked'> | undefined
  /** The ids of the sessions that the server refused to know. */
  readonly lostSessions: Set<string>
  readonly modern: ModernIncidents
  notUtf8?: Exchange
}

export function createIncidentLog(): IncidentLog {
  let sent = 0
  let lastAnswered: Exchange | undefined
  let loss: { sentBefore: number; inFlight: Map<number, Exchange> } | undefined

  function noteConnection(exchange: Exchange, turn: number): void {
    const { failure, response } = exchange
    if (failure?.kind === 'network' || isGatewayError(exchange)) {
      loss ??= { sentBefore: sent, inFlight: new Map() }
      if (turn < loss.sentBefore && !wasRefused(exchange)) loss.inFlight.set(turn, exchange)
    } else if (response) {
      lastAnswered = withoutResult(exchange)
      if (loss && turn >= loss.sentBefore) loss = undefined
    }
  }

  function noteAnswer(exchange: Exchange): void {
    const { request, response, stream, reply } = exchange
    const sessionId = request?.headers['mcp-session-id']
    if (sessionId && exchange.rpc && lostSession(exchange)) log.lostSessions.add(sessionId)
    if (reply && response?.notUtf8) log.notUtf8 ??= withoutResult(exchange)
    if (request?.headers['mcp-protocol-version'] !== MODERN) return
    const code = reservedCodeOf(exchange)
    if (code) log.modern.reservedCode ??= { exchange: withoutResult(exchange), code }
    if (stream?.heldRequest) log.modern.serverRequest ??= withoutResult(exchange)
    if (stream?.heldLog) log.modern.unaskedLog ??= withoutResult(exchange)
  }

  const log: IncidentLog = {
    lostSessions: new Set(),
    modern: {},
    watch(exchange) {
      const turn = sent++
      return () => {
        noteConnection(exchange, turn)
        noteAnswer(exchange)
      }
    },
    openLoss() {
      if (!loss) return undefined
      const inFlight = [...loss.inFlight].sort(([a], [b]) => a - b).map(([, exchange]) => withoutResult(exchange))
      return { inFlight, lastAnswered }
    },
  }
  return log
}
