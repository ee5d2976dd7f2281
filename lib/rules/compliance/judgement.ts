import type { ProbeResult, ProbeStatus } from '../../model/compliance.ts'
import type { Exchange } from '../../model/exchange.ts'

export interface Judgement {
  status: ProbeStatus
  message: string
  /** The exchange to show as evidence. When absent: the one that `ifAnswered` judged, or else the handshake. */
  exchange?: Exchange
  excuse?: ProbeResult['excuse']
  /** Of the judgements with an identical cause, only the first probe's is a failure. */
  cause?: unknown
}

export const pass = (message: string, exchange?: Exchange): Judgement => ({ status: 'pass', message, exchange })

export const warn = (message: string, exchange?: Exchange): Judgement => ({ status: 'warn', message, exchange })

/** A failure is given only where a client that follows the specification misbehaves in ordinary use. */
export function fail(message: string, exchange?: Exchange, cause?: unknown): Judgement {
  return { status: 'fail', message, exchange, cause }
}

/** A failure in one field of a reply. Probes that name the same field of the same method share a cause. */
export function failIn(exchange: Exchange, field: string, message: string): Judgement {
  return fail(message, exchange, `${exchange.rpc?.method}:${field}`)
}

export function sdkDefault(message: string): Judgement {
  return { status: 'warn', message: `${message} An official SDK does this by default.`, excuse: 'sdk-default' }
}

export function unverified(reason: string, exchange?: Exchange): Judgement {
  return { status: 'warn', message: `Not verified: ${reason}.`, exchange, excuse: 'unverified' }
}

export const skip = (message: string): Judgement => ({ status: 'skip', message })

/** The faults that were found, or a pass if there are none. */
export function orPass(found: (Judgement | undefined)[], message: string, exchange?: Exchange): Judgement[] {
  const faults = found.filter((fault) => fault !== undefined)
  return faults.length > 0 ? faults : [pass(message, exchange)]
}
