import type { Conduct } from '../model/conduct.ts'
import type { Era, EraEvidence, Handshake, Transport } from '../model/evidence.ts'
import type { Exchange } from '../model/exchange.ts'
import type { Run } from './run.ts'
import type { Session } from './session.ts'
import type { StreamableClient } from './streamable-client.ts'

export type { Run }

/** The opening request of each era, and the sessions in which to try again. */
export interface Greeting {
  initialize: Exchange
  discover: Exchange
  sessions: Record<Era, Session>
}

export type EarlyHandshakes = Pick<EraEvidence['complianceRequests'], 'hostHandshake' | 'unknownVersion'>

/** How one run reaches its server. It never throws over what the server does: a failure is recorded in the exchange. */
export interface Connector extends Run {
  readonly transport: Exclude<Transport, 'sse'>
  /** The server's name in reports, with no credential in it. */
  readonly endpoint: string
  /** For what only HTTP has: headers, session ids, the HTTP+SSE transport and OAuth metadata. */
  readonly streamable?: StreamableClient
  /** Over stdio only. It is complete after `closeAll`. */
  readonly conduct?: Conduct
  /** Over stdio only: a session with a process of its own, which must be closed. Its conduct is not judged. */
  readonly spareSession?: (era: Era) => Session
  /** Over stdio only: the legacy handshakes of the `full` suite that `greet` has already sent. */
  readonly earlyHandshakes?: EarlyHandshakes
  /** Sends `initialize` and `server/discover`, in the order that the transport needs. `connect` judges the answers. */
  greet(): Promise<Greeting>
  /** The session that a successful handshake opened. */
  sessionAfter(facts: Omit<Handshake, 'transport'>): Session
  /** Ends every session that is still open. */
  closeAll(): Promise<void>
}

/** The timeout for a reply that a correct server may never send. */
export function shortTimeout({ timeout }: Pick<Run, 'timeout'>, sample: Exchange): number {
  return Math.min(timeout, Math.max(2000, sample.latencyMs * 5))
}
