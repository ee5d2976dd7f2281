import { sleep } from '../base/time.ts'
import { isAccessDenied } from '../model/access.ts'
import type { EraEvidence, Evidence } from '../model/evidence.ts'
import { type Exchange, isSuccess, sessionIdOf } from '../model/exchange.ts'
import {
  blamesSession,
  type Death,
  isGatewayError,
  lostSession,
  type SessionTrial,
  wasRefused,
} from '../model/incidents.ts'
import { openOverSse } from './connect.ts'
import { shortTimeout } from './connector.ts'
import { legacyFacts } from './era.ts'
import { initializeParams } from './http/jsonrpc.ts'
import { httpSessionAfter } from './http-connector.ts'
import { sendInitialized } from './lists.ts'
import { type Session, STREAM_HEADERS } from './session.ts'
import type { StreamableClient } from './streamable-client.ts'

// The requests that find out why something went wrong. A sound server gets none of them.

const SECOND_TRY_MS = 250
const TRIAL_REQUESTS = 6

function repeatHandshake(client: StreamableClient, era: EraEvidence): Promise<Exchange> {
  if (era.transport === 'sse') return client.http.send({ method: 'GET', headers: STREAM_HEADERS, read: 'headers' })
  if (era.era === 'modern') return httpSessionAfter(client, era).request('server/discover')
  const url = era.handshake.response?.url
  return client.session({ era: 'legacy', url }).request('initialize', initializeParams(era.version))
}

/** Whether a request shows that nobody answers. One that we ourselves stopped shows nothing. */
function metSilence(exchange: Exchange): boolean {
  if (exchange.response) return isGatewayError(exchange)
  return exchange.failure?.kind === 'network' || exchange.failure?.kind === 'timeout'
}

/**
 * Asks whether the server still answers, and gives the request that met silence if it does not.
 * Any HTTP answer of its own counts. It asks twice, since the first may go out on a connection that was already dead.
 */
export async function askIfAlive(client: StreamableClient, era: EraEvidence): Promise<Exchange | undefined> {
  const canPing = era.era === 'legacy' && era.transport !== 'sse'
  const first = await (canPing ? httpSessionAfter(client, era).request('ping') : repeatHandshake(client, era))
  if (!metSilence(first)) return undefined
  await sleep(SECOND_TRY_MS)
  const second = await repeatHandshake(client, era)
  if (second.failure?.kind === 'stopped') return first.failure?.kind === 'timeout' ? first : undefined
  return metSilence(second) ? second : undefined
}

/** After a lost connection, finds out whether the server has stopped answering. */
export async function findDeath(client: StreamableClient, era: EraEvidence): Promise<Death | undefined> {
  const loss = client.http.incidents.openLoss()
  const asked = loss && (await askIfAlive(client, era))
  return asked && { ...loss, asked }
}

/** After a handshake that lost its connection, finds out whether the server has stopped listening since. */
export async function findDeathInHandshake(client: StreamableClient): Promise<Death | undefined> {
  const loss = client.http.incidents.openLoss()
  // Only a connection that broke shows that the server was there. A gateway's error does not.
  if (!loss?.inFlight.some(({ failure }) => failure?.message.startsWith('the connection was lost'))) return undefined
  await sleep(SECOND_TRY_MS)
  const asked = await client.session({ era: 'legacy' }).request('initialize', initializeParams())
  return wasRefused(asked) ? { ...loss, asked } : undefined
}

export interface SpareSession {
  session: Session
  handshake: Exchange
  initialized?: Exchange
}

/** A new session in the same era, once the run's others have ended. */
export async function openSpareSession(client: StreamableClient, era: EraEvidence): Promise<SpareSession | undefined> {
  const { http } = client
  if (era.transport === 'sse') {
    const { opened } = await openOverSse(http, shortTimeout(http, era.handshake), era.version)
    if (!opened) return undefined
    return {
      session: opened.session,
      handshake: opened.facts.handshake,
      initialized: await sendInitialized(http, opened),
    }
  }
  if (era.era === 'modern' || !sessionIdOf(era.handshake))
    return { session: httpSessionAfter(client, era), handshake: era.handshake }
  const facts = legacyFacts(await repeatHandshake(client, era))
  if (!facts) return undefined
  const session = httpSessionAfter(client, facts)
  const initialized = await sendInitialized(http, { facts: { ...facts, transport: era.transport }, session })
  return { session, handshake: facts.handshake, initialized }
}

/**
 * After the server refused to know our session, tries a new one. A restart or an expiry does not happen twice,
 * but replicas that keep their sessions to themselves do it again. The requests go out together, so that they
 * use several connections.
 */
export async function trySessionAgain(client: StreamableClient, { eras }: Evidence): Promise<SessionTrial | undefined> {
  const { lostSessions } = client.http.incidents
  const era = eras.find(({ era, handshake }) => era === 'legacy' && lostSessions.has(sessionIdOf(handshake) ?? ''))
  const spare = era && (await openSpareSession(client, era))
  if (!spare) return undefined
  const pings = await Promise.all(Array.from({ length: TRIAL_REQUESTS }, () => spare.session.request('ping')))
  await spare.session.close()
  const [first, ...others] = pings.filter((ping) => lostSession(ping) && !isAccessDenied(ping))
  if (!first) return undefined
  // A bare 404 to every ping may only mean that the server lacks the method.
  const isAboutSession =
    blamesSession(first) || pings.some(isSuccess) || (spare.initialized && lostSession(spare.initialized))
  return isAboutSession ? { sent: pings.length, refused: [first, ...others] } : undefined
}
