import { quote } from '../../../base/text.ts'
import { type EraEvidence, NO_SUCH_VERSION } from '../../../model/evidence.ts'
import {
  describeOutcome,
  type Exchange,
  errorMessageOf,
  errorOf,
  isSuccess,
  mediaType,
  resultOf,
  sessionIdOf,
  statusOf,
} from '../../../model/exchange.ts'
import { fail, failIn, type Judgement, pass, sdkDefault, unverified, warn } from '../judgement.ts'
import {
  ANY_TRANSPORT,
  describeWithStatus,
  everydayExchanges,
  ifAnswered,
  ifIgnored,
  inOwnSession,
  isInconclusive,
  type Probe,
  STREAMABLE_HTTP,
} from '../probe.ts'
import { SECTIONS } from '../sections.ts'

const hasSessions = (era: EraEvidence): boolean => sessionIdOf(era.handshake) !== undefined

function judgeDeadSession(exchange: Exchange, endedByUs: boolean): Judgement {
  const status = statusOf(exchange)
  const which = endedByUs ? 'A session that we had ended' : 'An unknown session id'
  if (status === 404) return pass(`${which} got 404.`, exchange)
  // The same request passed a moment ago, so a 403 here is about the session.
  if (status !== 403 && status !== 401 && isInconclusive(exchange))
    return unverified(describeOutcome(exchange), exchange)
  if (isSuccess(exchange) && resultOf(exchange)) return warn(`${which} is still served.`, exchange)
  const message = `${which} got ${status}, not 404, so a client whose session has expired never starts a new one.`
  return endedByUs ? fail(message, exchange) : warn(message, exchange)
}

/** Whether a GET got no headers in a time that was ample for the POSTs around it. */
function isHeldBack(get: Exchange, era: EraEvidence): boolean {
  if (get.failure?.kind !== 'timeout' || get.response) return false
  const { unknownVersionHeader, secondHandshake } = era.complianceRequests
  const posts = [...everydayExchanges(era), unknownVersionHeader ?? [], secondHandshake ?? []].flat()
  return posts.every(({ response }) => response) && posts.some(({ latencyMs }) => latencyMs * 4 < get.latencyMs)
}

export const LEGACY_PROBES: readonly Probe[] = [
  {
    id: 'notification_202',
    label: 'Notifications get 202',
    rationale: 'Some clients drop the connection when the initialized notification gets anything but an empty 202.',
    fix: 'Answer a notification with HTTP 202 and no body.',
    section: { legacy: SECTIONS.sending.legacy, since: '2025-03-26' },
    transports: STREAMABLE_HTTP,
    judge(era) {
      return ifAnswered(era.initialized, (exchange) => {
        const status = statusOf(exchange)
        if (status === 204) return warn('A notification got 204, not 202. Official clients put up with it.')
        if (status !== 202)
          return fail(
            `A notification must get 202, but ${describeWithStatus(exchange)}. Some clients drop the connection.`,
          )
        if (exchange.response?.format !== 'empty') return warn('A notification got 202, but with a body.')
        return pass('A notification got an empty 202.')
      })
    },
  },
  {
    id: 'ping',
    label: 'Ping',
    rationale: 'Clients ping to see that a connection is alive, and drop a server that does not answer.',
    fix: 'Answer ping with the result {}.',
    section: { legacy: 'basic/utilities/ping#behavior-requirements' },
    transports: ANY_TRANSPORT,
    judge: (era) =>
      ifIgnored(era.ping, 'Clients that ping take the server for dead') ??
      ifAnswered(era.ping, (exchange) => {
        const result = resultOf(exchange)
        if (result && Object.keys(result).every((key) => key === '_meta')) return pass('ping got an empty result.')
        const message = result
          ? `ping got ${quote(result)}, and official clients refuse any result but {}.`
          : `Clients that ping take the server for dead: ${describeOutcome(exchange)}.`
        return failIn(exchange, 'envelope', message)
      }),
  },
  {
    id: 'version_negotiation',
    label: 'Version negotiation',
    rationale:
      'A server that is offered a version it does not know must counter with its own, or newer clients cannot connect.',
    fix: 'Answer initialize with the offered version if you support it, and otherwise with your latest.',
    section: { legacy: 'basic/lifecycle#version-negotiation' },
    transports: ANY_TRANSPORT,
    turn: 'early',
    judge({ refusedOffer, complianceRequests }) {
      if (refusedOffer) {
        const message = `Current clients cannot connect, since their version is refused, not countered: ${describeOutcome(refusedOffer)}.`
        return fail(message, refusedOffer, refusedOffer)
      }
      return ifAnswered(complianceRequests.unknownVersion, (exchange) => {
        const version = resultOf(exchange)?.protocolVersion
        if (version === NO_SUCH_VERSION)
          return warn(`The server agreed to ${NO_SUCH_VERSION}, so it claims any version that it is offered.`)
        if (typeof version === 'string') return pass(`An unknown version was countered with ${quote(version)}.`)
        if (!/version/i.test(JSON.stringify(errorOf(exchange) ?? exchange.response?.excerpt)))
          return unverified(describeOutcome(exchange))
        return warn(`An unknown version was refused, not countered: ${describeOutcome(exchange)}.`)
      })
    },
  },
  {
    id: 'version_header',
    label: 'Protocol version header',
    rationale: 'From 2025-06-18, a request that names a version which the server does not support must be refused.',
    fix: 'Answer an unsupported MCP-Protocol-Version with HTTP 400.',
    section: { legacy: 'basic/transports#protocol-version-header', since: '2025-06-18' },
    transports: STREAMABLE_HTTP,
    judge(era) {
      if (era.revision < '2025-06-18') return undefined
      return inOwnSession(era, 'unknownVersionHeader', (exchange) =>
        statusOf(exchange) === 400
          ? pass('An unsupported version header got 400.')
          : warn(`An unsupported MCP-Protocol-Version got ${statusOf(exchange)}, not 400.`),
      )
    },
  },
  {
    id: 'session_id',
    label: 'Session id',
    rationale: 'A session id travels in a header, so it must be visible ASCII, and it should be unique.',
    fix: 'Use a new random UUID for each session.',
    section: SECTIONS.sessions,
    transports: STREAMABLE_HTTP,
    judge(era) {
      if (!hasSessions(era)) return undefined
      const id = sessionIdOf(era.handshake) as string
      if (!/^[\x21-\x7e]+$/.test(id))
        return fail(
          `The session id ${quote(id)} holds a character outside visible ASCII, which clients refuse or alter.`,
        )
      const second = era.complianceRequests.secondHandshake
      if (second && sessionIdOf(second) === id)
        return warn('Two handshakes got the same session id, so clients share a session.', second)
      return pass('The session id is visible ASCII.')
    },
  },
  {
    id: 'session_required',
    label: 'Missing session id',
    rationale: 'A server that hands out sessions should refuse a request without one, so that the client notices.',
    fix: 'Answer a request without Mcp-Session-Id, other than initialize, with HTTP 400.',
    section: SECTIONS.sessions,
    transports: STREAMABLE_HTTP,
    judge(era) {
      if (!hasSessions(era)) return undefined
      return ifAnswered(era.complianceRequests.noSession, (exchange) => {
        if (statusOf(exchange) === 400) return pass('A request without a session id got 400.')
        const message = `A request without a session id got ${statusOf(exchange)}, not 400.`
        const isGoSdk = errorMessageOf(exchange).endsWith('is invalid during session initialization')
        return isGoSdk ? sdkDefault(message) : warn(message)
      })
    },
  },
  {
    id: 'session_ended',
    label: 'Ended session',
    rationale: 'Only a 404 tells a client to start a new session, as it must after an expiry or a restart.',
    fix: 'Answer an unknown or ended Mcp-Session-Id with HTTP 404.',
    section: SECTIONS.sessions,
    transports: STREAMABLE_HTTP,
    judge(era) {
      if (!hasSessions(era)) return undefined
      const { endSession, deadSession } = era.complianceRequests
      if (endSession && deadSession) return judgeDeadSession(deadSession, isSuccess(endSession))
      return inOwnSession(era, 'endSession', (exchange) =>
        warn(`DELETE should end the session or get 405, but ${describeOutcome(exchange)}.`),
      )
    },
  },
  {
    id: 'get_stream',
    label: 'GET stream',
    rationale:
      'Clients open a GET stream after the handshake. They expect a stream or 405, and log an error on anything else.',
    fix: 'Answer GET with HTTP 405, or with a text/event-stream whose headers go out at once, past any proxy.',
    section: { legacy: 'basic/transports#listening-for-messages-from-the-server', since: '2025-03-26' },
    transports: STREAMABLE_HTTP,
    judge(era) {
      const held = era.complianceRequests.getStream
      if (held && isHeldBack(held, era)) {
        const message = `The headers of the GET stream did not come in ${held.latencyMs} ms, while POSTs are answered at once. The server does not flush them, or a proxy buffers the stream, and clients that wait for them hang.`
        return warn(message, held)
      }
      return inOwnSession(era, 'getStream', (exchange) => {
        if (statusOf(exchange) === 405) return pass('GET got 405: the server offers no stream.')
        if (isSuccess(exchange) && mediaType(exchange) === 'text/event-stream') return pass('GET opened a stream.')
        return warn(`GET got ${statusOf(exchange)} with ${quote(mediaType(exchange))}, neither a stream nor 405.`)
      })
    },
  },
]
