import { quote } from '../../../base/text.ts'
import type { EraEvidence } from '../../../model/evidence.ts'
import { describeOutcome, type Exchange, errorCodeOf, errorOf, isSuccess, statusOf } from '../../../model/exchange.ts'
import { isError } from '../../../model/rule.ts'
import { checkEnvelope } from '../../message/envelope.ts'
import { fail, failIn, type Judgement, orPass, pass, sdkDefault, skip, unverified, warn } from '../judgement.ts'
import { ANY_TRANSPORT, byAnswerTo, ifAnswered, type Probe, repliedExchanges } from '../probe.ts'
import { SECTIONS } from '../sections.ts'

function idFault(exchange: Exchange): Judgement[] {
  const sent = exchange.rpc?.id
  const echoed = exchange.reply?.id
  if (echoed === sent) return []
  const message = `A request with id ${quote(sent)} got a reply with ${echoed === undefined ? 'no id' : `id ${quote(echoed)}`}`
  // With an HTTP error, clients fail the request without reading the id.
  if (!isSuccess(exchange)) return [warn(`${message}.`, exchange)]
  return [failIn(exchange, 'id', `${message}, so clients cannot match them and wait for ever.`)]
}

const HELD_BACK =
  'Not sent, since a broken body ends the process of some servers. Ask for it with --malformed (malformed: true) or the full suite. An instance also needs its admin token.'

function ifAskedFor(
  era: EraEvidence,
  name: 'notJson' | 'notRequest',
  judge: (exchange: Exchange) => Judgement,
): Judgement {
  if (!era.malformed) return skip(HELD_BACK)
  const exchange = era.complianceRequests[name]
  if (!exchange?.lines || !['network', 'timeout'].includes(exchange.failure?.kind ?? ''))
    return ifAnswered(exchange, judge)
  return fail(`One broken line ends the session: ${describeOutcome(exchange)}.`, exchange)
}

function judgeMalformed(exchange: Exchange, what: string, expected: number, sdkCodes: unknown[]): Judgement {
  const code = errorCodeOf(exchange)
  if (code === expected && statusOf(exchange) < 500) return pass(`${what} got error ${expected}.`)
  const message = `${what} should get error ${expected}, but ${describeOutcome(exchange)}.`
  // Over stdio, the SDKs pass over such a line in silence.
  const isRefused = exchange.lines !== undefined || statusOf(exchange) === 400
  return isRefused && sdkCodes.includes(code) ? sdkDefault(message) : warn(message)
}

export const JSONRPC_PROBES: readonly Probe[] = [
  {
    id: 'jsonrpc_envelope',
    label: 'JSON-RPC envelope',
    rationale:
      'A reply has jsonrpc "2.0" and either a result or an error with a code and a message. Clients discard any other.',
    fix: 'Send { "jsonrpc": "2.0", "id": ..., "result": {...} }, or "error" in place of "result".',
    section: SECTIONS.responses,
    transports: ANY_TRANSPORT,
    turn: 'early',
    judge(era) {
      const faults = repliedExchanges(era).flatMap((exchange) =>
        checkEnvelope(exchange.reply, era.revision)
          .filter(isError)
          // id_echo judges the id, and the probes of results judge what is inside one.
          .filter(({ path }) => path[0] !== 'id' && !(path[0] === 'result' && path.length > 1))
          .map(({ message }) => failIn(exchange, 'envelope', message)),
      )
      return orPass(faults, 'Every reply is a well-formed JSON-RPC response.')
    },
  },
  {
    id: 'id_echo',
    label: 'Request ids',
    rationale: 'Clients match a reply to its request by the id, which may be a number (0 too) or a string.',
    fix: 'Copy the id from the request unchanged, type included.',
    section: SECTIONS.responses,
    transports: ANY_TRANSPORT,
    judge(era) {
      const faults = repliedExchanges(era).flatMap(idFault)
      if (faults.length > 0) return faults
      return ifAnswered(era.complianceRequests.stringId, (exchange) => {
        if (exchange.reply) return pass('Numeric and string ids come back unchanged.')
        const numericWorks = (era.ping ?? era.handshake).reply !== undefined
        if (!numericWorks) return unverified(describeOutcome(exchange))
        return fail(`A request with a string id got no reply: ${describeOutcome(exchange)}.`)
      })
    },
  },
  {
    id: 'parse_error',
    label: 'Malformed JSON',
    rationale: 'A body that is cut short or is not JSON should be refused as such, not crash the server.',
    fix: 'Answer a body that is not JSON with HTTP 400 and error -32700.',
    section: SECTIONS.errors,
    transports: ANY_TRANSPORT,
    // The SDK's Express app and its SSE transport refuse such a body with a bare 400.
    judge: (era) =>
      ifAskedFor(era, 'notJson', (exchange) =>
        judgeMalformed(exchange, 'A body that is not JSON', -32700, [undefined]),
      ),
  },
  {
    id: 'invalid_request',
    label: 'Invalid request',
    rationale: 'JSON that is no JSON-RPC message should be refused, so that a broken client learns why.',
    fix: 'Answer JSON that is no request, notification or response with HTTP 400 and error -32600.',
    section: SECTIONS.errors,
    transports: ANY_TRANSPORT,
    judge: (era) =>
      ifAskedFor(era, 'notRequest', (exchange) => {
        if (era.era === 'modern' && errorCodeOf(exchange) === -32020)
          return pass('It was refused, as its headers do not match it.')
        return judgeMalformed(exchange, 'JSON that is no JSON-RPC message', -32600, [-32700, -32602, undefined])
      }),
  },
  {
    id: 'unknown_method_code',
    label: 'Code for an unknown method',
    rationale: 'Clients take -32601 to mean "not supported" and carry on. Another code reads as a real failure.',
    fix: 'Use the code -32601 for a method that you do not know.',
    section: SECTIONS.errors,
    transports: ANY_TRANSPORT,
    judge: byAnswerTo('unknownMethod', (exchange) => {
      const error = errorOf(exchange)
      if (!Number.isInteger(error?.code)) return unverified('there is no error code to look at')
      if (error?.code === -32601) return pass('An unknown method got -32601.')
      const message = `An unknown method got ${error?.code}, not -32601.`
      const isPythonSdk = error?.code === -32602 && error.message === 'Invalid request parameters'
      return isPythonSdk ? sdkDefault(message) : warn(message)
    }),
  },
]
