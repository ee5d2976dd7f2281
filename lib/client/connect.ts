import { isAccessDenied, stateAfter } from '../model/access.ts'
import type { Contact, Handshake } from '../model/evidence.ts'
import {
  type Exchange,
  errorCodeOf,
  errorMessageOf,
  errorOf,
  isSuccess,
  resultOf,
  statusOf,
  wasAnswered,
} from '../model/exchange.ts'
import { LATEST_LEGACY, REVISIONS, type Revision } from '../model/revisions.ts'
import { type Connector, type Greeting, shortTimeout } from './connector.ts'
import { discoveredFacts, type EraFacts, legacyFacts, modernFacts } from './era.ts'
import type { HttpClient } from './http/client.ts'
import { initializeParams } from './http/jsonrpc.ts'
import type { Session } from './session.ts'
import { openSseSession } from './sse-session.ts'

export interface OpenedSession<Kind extends Session = Session> {
  facts: Handshake
  session: Kind
}

export interface Connection {
  contact: Contact
  /** The modern era comes first. Empty if no handshake succeeded. */
  eras: OpenedSession[]
}

/**
 * Decides which eras a server speaks, over any transport. Over HTTP it then tries the old transport.
 * With `nearby`, it judges the greeting of another URL instead.
 */
export async function connect(connector: Connector, nearby?: Greeting): Promise<Connection> {
  const { initialize, discover, sessions } = nearby ?? (await connector.greet())
  const { transport, streamable } = connector
  const open = (facts: EraFacts | undefined): OpenedSession | undefined =>
    facts && { facts: { ...facts, transport }, session: connector.sessionAfter(facts) }

  let legacy = open(legacyFacts(initialize))
  let modern = open(discoveredFacts(discover))
  let decisive = decisiveOf(initialize, discover)
  const mayRetry = (): boolean => !legacy && !modern && !decisive.failure && !isAccessDenied(decisive)
  if (!legacy && offersOlderVersion(initialize, modern !== undefined))
    legacy = open(await offerOlder(sessions.legacy, initialize))
  if (mayRetry() && errorCodeOf(discover) === -32601) modern = open(await withoutDiscovery(sessions.modern, discover))
  if (mayRetry() && streamable && !nearby && mayBeOldTransport(initialize)) {
    const attempt = await openOverSse(streamable.http, shortTimeout(connector, initialize))
    legacy = attempt.opened
    if (attempt.spokeSse || isAccessDenied(attempt.last)) decisive = attempt.last
  }
  const reachable = wasAnswered(initialize) || wasAnswered(discover)
  const contact = { transport, initialize, discover, decisive, reachable }
  return { contact, eras: [modern, legacy].filter((era) => !!era) }
}

/** The exchange that best explains a failed connection. A modern-only server refuses `initialize` by design. */
function decisiveOf(initialize: Exchange, discover: Exchange): Exchange {
  if (isAccessDenied(initialize) || (initialize.failure && initialize.failure.kind !== 'stopped')) return initialize
  if (isAccessDenied(discover) && statusOf(discover) !== 403) return discover
  return errorCodeOf(initialize) === -32022 && stateAfter(discover) === 'down' ? discover : initialize
}

/** Clients need not call `server/discover`, so a modern server that lacks it still serves most of them. */
async function withoutDiscovery(session: Session, discover: Exchange): Promise<EraFacts | undefined> {
  const listing = resultOf(await session.request('tools/list'))
  return listing?.resultType === 'complete' ? modernFacts(discover, { tools: {} }) : undefined
}

const OLDER_REVISIONS = REVISIONS.filter((revision) => revision < LATEST_LEGACY).reverse()

function olderRevisionsNamed(refusal: Exchange): Revision[] {
  const said = JSON.stringify(errorOf(refusal) ?? null)
  return OLDER_REVISIONS.filter((revision) => said.includes(revision))
}

function offersOlderVersion(refusal: Exchange, speaksModern: boolean): boolean {
  if (olderRevisionsNamed(refusal).length > 0) return true
  return !speaksModern && errorCodeOf(refusal) !== -32022 && /protocol.?version/i.test(errorMessageOf(refusal))
}

/** A server should counter with a version of its own, but some only refuse. */
async function offerOlder(legacySession: Session, refusedOffer: Exchange): Promise<EraFacts | undefined> {
  const named = olderRevisionsNamed(refusedOffer)
  for (const revision of named.length > 0 ? named.slice(0, 1) : OLDER_REVISIONS) {
    const facts = legacyFacts(await legacySession.request('initialize', initializeParams(revision)))
    if (facts) return { ...facts, refusedOffer }
  }
  return undefined
}

function mayBeOldTransport(initialize: Exchange): boolean {
  if (isSuccess(initialize)) return !initialize.reply
  const status = statusOf(initialize)
  return ((status >= 400 && status < 500) || status === 501) && errorCodeOf(initialize) !== -32022
}

interface SseAttempt {
  opened?: OpenedSession
  last: Exchange
  /** Whether the server is evidently on this transport, even if the handshake failed. */
  spokeSse: boolean
}

export async function openOverSse(http: HttpClient, timeout?: number, version?: string): Promise<SseAttempt> {
  const attempt = await openSseSession(http, timeout)
  if (!attempt.session) {
    const { failure, response } = attempt.opening
    const spokeSse = failure?.kind === 'stopped' || (failure?.kind === 'refused' && response?.format === 'sse')
    return { last: attempt.opening, spokeSse }
  }
  const { session, ...stream } = attempt
  const last = await session.request('initialize', initializeParams(version))
  const facts = legacyFacts(last)
  if (!facts) await session.close()
  return { opened: facts && { facts: { ...facts, transport: 'sse', stream }, session }, last, spokeSse: true }
}
