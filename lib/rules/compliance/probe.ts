import { isAccessDenied } from '../../model/access.ts'
import type { ComplianceRequestName, Contact, EraEvidence, Transport } from '../../model/evidence.ts'
import { describeOutcome, type Exchange, isSuccess, statusOf } from '../../model/exchange.ts'
import { lostSession } from '../../model/incidents.ts'
import { fail, type Judgement, unverified } from './judgement.ts'
import type { Section } from './sections.ts'

export { TRANSPORTS as ANY_TRANSPORT } from '../../model/evidence.ts'
export const ANY_HTTP: readonly Transport[] = ['streamable-http', 'sse']
export const STREAMABLE_HTTP: readonly Transport[] = ['streamable-http']

export interface Probe {
  id: string
  label: string
  rationale: string
  fix: string
  section: Section
  /** The transports over which it is judged. Over any other it gives no result. */
  transports: readonly Transport[]
  /** When one fault trips several probes, an `early` one reports it before the others, and a `late` one after. */
  turn?: 'early' | 'late'
  /** Undefined where the probe does not apply to this server. */
  judge(era: EraEvidence, contact: Contact): Judgement | Judgement[] | undefined
}

/** Whether the answer came from something other than the server's handling of this request. */
export function isInconclusive(exchange: Exchange): boolean {
  return exchange.failure !== undefined || [502, 503, 504].includes(statusOf(exchange)) || isAccessDenied(exchange)
}

type Judge = (exchange: Exchange) => Judgement

/** Judges an exchange only if it shows how the server treats that request, and gives it as the evidence. */
export function ifAnswered(exchange: Exchange | undefined, judge: Judge): Judgement {
  if (!exchange) return unverified('the request could not be made')
  if (isInconclusive(exchange) || lostSession(exchange)) return unverified(describeOutcome(exchange), exchange)
  return { ...judge(exchange), exchange }
}

/** The failure of a request that needs no work, if a stdio server passed over it and answered a later one. */
export function ifIgnored(exchange: Exchange | undefined, consequence: string): Judgement | undefined {
  if (!exchange?.lines?.ignored) return undefined
  return fail(`${consequence}: ${describeOutcome(exchange)}, although later requests were answered.`, exchange)
}

/** The `judge` of a probe that rests on the answer to one compliance request. */
export function byAnswerTo(name: ComplianceRequestName, judge: Judge): Probe['judge'] {
  return (era) => ifAnswered(era.complianceRequests[name], judge)
}

/** As `ifAnswered`, for a request that a server may answer with a bare 404, which otherwise means a lost session. */
export function ifRefused(era: EraEvidence, name: ComplianceRequestName, judge: Judge): Judgement {
  const exchange = era.complianceRequests[name]
  const others = WELL_FORMED_REQUESTS.flatMap((other) => (other === name ? [] : (era.complianceRequests[other] ?? [])))
  const sessionHeld = others.length > 0 && others.every((other) => other.reply && !lostSession(other))
  const isBare404 = exchange && statusOf(exchange) === 404 && !/session/i.test(exchange.response?.excerpt ?? '')
  return isBare404 && sessionHeld && !isInconclusive(exchange)
    ? { ...judge(exchange), exchange }
    : ifAnswered(exchange, judge)
}

/** As `ifAnswered`, for a request that runs in a second session so as not to disturb the first. */
export function inOwnSession(era: EraEvidence, name: ComplianceRequestName, judge: Judge): Judgement {
  const { [name]: exchange, secondHandshake } = era.complianceRequests
  if (exchange) return ifAnswered(exchange, judge)
  return unverified('this needs a session of its own, and no second one could be opened', secondHandshake)
}

/** As `describeOutcome`, and with the status of a successful reply too, for a probe that is about the status. */
export function describeWithStatus(exchange: Exchange): string {
  return describeOutcome(exchange) + (isSuccess(exchange) && exchange.reply ? ` (HTTP ${statusOf(exchange)})` : '')
}

/** The handshake, the ping and the pages of the lists. */
export function everydayExchanges({ handshake, ping, lists }: EraEvidence): Exchange[] {
  return [handshake, ...(ping ? [ping] : []), ...Object.values(lists).flatMap((list) => list.exchanges)]
}

const WELL_FORMED_REQUESTS: ComplianceRequestName[] = [
  'unknownMethod',
  'unknownTool',
  'unknownResource',
  'unknownPrompt',
  'stringId',
  'invalidCursor',
]

/** Each well-formed request that got a JSON-RPC reply from the server itself. */
export function repliedExchanges(era: EraEvidence): Exchange[] {
  const complianceRequests = WELL_FORMED_REQUESTS.flatMap((name) => era.complianceRequests[name] ?? [])
  return [...everydayExchanges(era), ...complianceRequests].filter(
    (exchange) => exchange.reply && !isInconclusive(exchange) && !lostSession(exchange),
  )
}
