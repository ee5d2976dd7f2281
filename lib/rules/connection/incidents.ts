import { dig } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import type { EraEvidence, Evidence } from '../../model/evidence.ts'
import { describeOutcome, type Exchange, statusOf } from '../../model/exchange.ts'
import type { Death, SessionTrial } from '../../model/incidents.ts'
import { type Problem, problemAt } from '../../model/rule.ts'
import { CONNECTION } from './rules.ts'

/** A fault of the whole run, with the exchange that shows it. */
export interface Incident {
  problem: Problem
  exchange: Exchange
  /** The probes that may report it in a compliance result, best first. */
  probes: string[]
}

const BROKEN_BODIES = {
  notJson: { probe: 'parse_error', name: 'a body that is not JSON' },
  notRequest: { probe: 'invalid_request', name: 'JSON that is no JSON-RPC message' },
} as const

function brokenBodyOf(exchange: Exchange, eras: readonly EraEvidence[]): { probe: string; name: string } | undefined {
  const names = ['notJson', 'notRequest'] as const
  const name = names.find((key) => eras.some(({ complianceRequests }) => complianceRequests[key] === exchange))
  return name && BROKEN_BODIES[name]
}

/** A request of ours, such as `tools/call of "find_book"`. */
export function describeRequest({ rpc, request, lines }: Exchange): string {
  if (!rpc?.method) return `an HTTP ${request?.method}`
  const params = dig(JSON.parse(request?.body ?? lines?.written ?? 'null'), 'params')
  const subject = dig(params, 'name') ?? dig(params, 'uri')
  return subject === undefined ? rpc.method : `${rpc.method} of ${quote(subject)}`
}

function describeLastRequests({ inFlight, lastAnswered }: Death): string {
  const names = [...new Set(inFlight.map(describeRequest))]
  const answered = lastAnswered && describeRequest(lastAnswered)
  if (names.length === 0) return `after ${answered ?? 'the handshake'}`
  const during = `after ${names.length > 1 ? 'one of these requests: ' : ''}${listSome(names, 6)}`
  return answered ? `${during} (the last that it answered was ${answered})` : during
}

function deathIncident(death: Death, eras: readonly EraEvidence[]): Incident {
  const exchange = death.inFlight[0] ?? death.lastAnswered ?? death.asked
  const broken = brokenBodyOf(exchange, eras)
  const when = broken ? `after ${broken.name}` : describeLastRequests(death)
  const message = `The server stopped answering ${when}, so its process has probably died. When we asked again, ${describeOutcome(death.asked)}.`
  const fix = broken
    ? 'Catch the error of reading the body, and answer it with HTTP 400. Then start the server again.'
    : undefined
  const problem = problemAt(CONNECTION.died, 'endpoint', message, fix ? { fix } : {})
  return { problem, exchange, probes: broken ? [broken.probe] : [] }
}

function sessionIncident({ sent, refused }: SessionTrial): Incident {
  const [exchange] = refused
  const cause =
    refused.length < sent
      ? 'Each replica seems to know only the sessions that it opened, so clients fail at random.'
      : 'It forgets a session at once, as a serverless function or a replica that did not open it does, so clients fail after the handshake.'
  const message = `The server does not know its own session: ${refused.length} of ${sent} identical requests in a new one got HTTP ${statusOf(exchange)}. ${cause}`
  return {
    problem: problemAt(CONNECTION.sessionUnknown, 'mcp', message),
    exchange,
    probes: ['session_id', 'initialize'],
  }
}

function encodingIncident(exchange: Exchange): Incident {
  const charset = /charset="?([^";\s]+)/i.exec(exchange.response?.headers['content-type'] ?? '')?.[1]
  const label = charset && !/^utf-?8$/i.test(charset) ? ` (it is labelled ${quote(charset)})` : ''
  const what = exchange.rpc ? `The reply to ${describeRequest(exchange)}` : 'The event stream'
  const message = `${what} holds bytes that are not UTF-8${label}, so some clients garble its text and others refuse it.`
  return { problem: problemAt(CONNECTION.notUtf8, 'mcp', message), exchange, probes: ['content_type'] }
}

export function incidentsOf({ eras, death, sessionTrial, notUtf8 }: Evidence): Incident[] {
  return [
    sessionTrial && sessionIncident(sessionTrial),
    notUtf8 && encodingIncident(notUtf8),
    death && deathIncident(death, eras),
  ].filter((incident) => incident !== undefined)
}
