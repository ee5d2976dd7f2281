import { isObject, objectOf } from '../base/json/value.ts'
import { isAccessDenied, stateAfter } from '../model/access.ts'
import type { Contact, Handshake } from '../model/evidence.ts'
import {
  type Exchange,
  errorCodeOf,
  errorMessageOf,
  errorOf,
  isSuccess,
  resultOf,
  sessionIdOf,
  statusOf,
} from '../model/exchange.ts'
import { LATEST_LEGACY, MODERN, nearestRevision, REVISIONS, type Revision } from '../model/revisions.ts'
import type { HttpClient } from './http/client.ts'
import { initializeParams } from './http/jsonrpc.ts'
import type { Session } from './session.ts'
import { openSseSession } from './sse-session.ts'
import type { StreamableClient, StreamableSession } from './streamable-client.ts'

export interface OpenedSession<Kind extends Session = Session> {
  facts: Handshake
  session: Kind
}

export interface Connection {
  contact: Contact
  /** The modern era comes first. Empty if no handshake succeeded. */
  eras: OpenedSession[]
}

/** The timeout for a reply that a correct server may never send. */
export function shortTimeout(http: HttpClient, sample: Exchange): number {
  return Math.min(http.timeout, Math.max(2000, sample.latencyMs * 5))
}

/** Tries both eras at once, which also tells a dual-era server, and then the old transport. */
export async function connect(client: StreamableClient, url?: string): Promise<Connection> {
  const discoverAbort = new AbortController()
  const legacySession = client.session({ era: 'legacy', url })
  const modernSession = client.session({ era: 'modern', url, version: MODERN })
  const initializing = legacySession.request('initialize', initializeParams())
  const discovering = modernSession.request('server/discover', {}, { signal: discoverAbort.signal })

  const initialize = await initializing
  let legacy: OpenedSession | undefined = openedOverHttp(client, initialize)
  // Some legacy servers never answer a method that they do not know.
  const timer = legacy && setTimeout(() => discoverAbort.abort(), shortTimeout(client.http, initialize))
  const discover = await discovering
  clearTimeout(timer)

  let modern = openedByDiscovery(client, discover)
  let decisive = decisiveOf(initialize, discover)
  const mayRetry = (): boolean => !legacy && !modern && !decisive.failure && !isAccessDenied(decisive)
  if (!legacy && offersOlderVersion(initialize, modern !== undefined))
    legacy = await offerOlder(client, legacySession, initialize)
  if (mayRetry() && errorCodeOf(discover) === -32601) modern = await openedWithoutDiscovery(modernSession, discover)
  if (mayRetry() && url === undefined && mayBeOldTransport(initialize)) {
    const attempt = await openOverSse(client.http, shortTimeout(client.http, initialize))
    legacy = attempt.opened
    if (attempt.spokeSse || isAccessDenied(attempt.last)) decisive = attempt.last
  }
  const reachable = initialize.response !== undefined || discover.response !== undefined
  return { contact: { initialize, discover, decisive, reachable }, eras: [modern, legacy].filter((era) => !!era) }
}

/** The exchange that best explains a failed connection. A modern-only server refuses `initialize` by design. */
function decisiveOf(initialize: Exchange, discover: Exchange): Exchange {
  if (isAccessDenied(initialize) || (initialize.failure && initialize.failure.kind !== 'stopped')) return initialize
  if (isAccessDenied(discover) && statusOf(discover) !== 403) return discover
  return errorCodeOf(initialize) === -32022 && stateAfter(discover) === 'down' ? discover : initialize
}

function legacyFacts(handshake: Exchange): Omit<Handshake, 'transport'> | undefined {
  const { protocolVersion: version, capabilities } = resultOf(handshake) ?? {}
  // PHP writes an empty object as [], which the compliance check reports.
  if (typeof version !== 'string' || typeof capabilities !== 'object' || !capabilities || !isSuccess(handshake))
    return undefined
  const revision = version < MODERN ? nearestRevision(version) : LATEST_LEGACY
  return { era: 'legacy', handshake, version, revision, capabilities: objectOf(capabilities) }
}

export function openedOverHttp(
  client: StreamableClient,
  handshake: Exchange,
): OpenedSession<StreamableSession> | undefined {
  const facts = legacyFacts(handshake)
  if (!facts) return undefined
  const version = /^[\x21-\x7e]{1,64}$/.test(facts.version) ? facts.version : facts.revision
  const address = { era: facts.era, url: handshake.response?.url, version, sessionId: sessionIdOf(handshake) }
  return { facts: { ...facts, transport: 'streamable-http' }, session: client.session(address) }
}

function modernFacts(handshake: Exchange, declared: unknown): Handshake {
  const capabilities = objectOf(declared)
  return { era: 'modern', transport: 'streamable-http', handshake, version: MODERN, revision: MODERN, capabilities }
}

function openedByDiscovery(client: StreamableClient, discover: Exchange): OpenedSession | undefined {
  const { supportedVersions, resultType, capabilities } = resultOf(discover) ?? {}
  // A legacy server may answer any method with an empty result, or know discovery but list legacy versions only.
  const isModern = Array.isArray(supportedVersions)
    ? supportedVersions.length === 0 || supportedVersions.includes(MODERN)
    : resultType !== undefined && isObject(capabilities)
  if (!isModern || !isSuccess(discover)) return undefined
  const session = client.session({ era: 'modern', url: discover.response?.url, version: MODERN })
  return { facts: modernFacts(discover, capabilities), session }
}

/** Clients need not call `server/discover`, so a modern server that lacks it still serves most of them. */
async function openedWithoutDiscovery(session: Session, discover: Exchange): Promise<OpenedSession | undefined> {
  const listing = resultOf(await session.request('tools/list'))
  return listing?.resultType === 'complete' ? { facts: modernFacts(discover, { tools: {} }), session } : undefined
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
async function offerOlder(
  client: StreamableClient,
  legacySession: Session,
  refusedOffer: Exchange,
): Promise<OpenedSession | undefined> {
  const named = olderRevisionsNamed(refusedOffer)
  for (const revision of named.length > 0 ? named.slice(0, 1) : OLDER_REVISIONS) {
    const opened = openedOverHttp(client, await legacySession.request('initialize', initializeParams(revision)))
    if (opened) return { ...opened, facts: { ...opened.facts, refusedOffer } }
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
