import type { JsonObject } from '../base/json/value.ts'
import { type Era, type EraEvidence, NO_SUCH_VERSION } from '../model/evidence.ts'
import { type Exchange, resultOf } from '../model/exchange.ts'
import { LATEST_LEGACY } from '../model/revisions.ts'
import { BROKEN_BODIES } from './broken-bodies.ts'
import type { EarlyHandshakes } from './connector.ts'
import { legacyFacts } from './era.ts'
import { hostCapabilities, hostParams, sendHostHandshakes } from './host-handshake.ts'
import { initializeParams, rpcNotification } from './http/jsonrpc.ts'
import type { Session } from './session.ts'

type Start = (era: Era) => Session

/** A refusal of a broken line may be written just after the reply to the next one. */
const LATE_REFUSAL_MS = 100
export const SECOND_HANDSHAKE_MS = 2000

/** The requests that need a session of their own. Over stdio that is a new process, once the others have ended. */
export async function sendToSpareProcesses(start: Start, evidence: EraEvidence, malformed = false): Promise<void> {
  if (evidence.era === 'legacy') await sendHandshakes(start, evidence)
  evidence.malformed = malformed
  if (malformed) await sendBrokenLines(start(evidence.era), evidence)
}

async function sendHandshakes(start: Start, evidence: EraEvidence): Promise<void> {
  let session: Session | undefined
  async function inNewProcess(params: JsonObject): Promise<Exchange> {
    await session?.close()
    session = start('legacy')
    return session.request('initialize', params)
  }

  const sent = evidence.complianceRequests
  if (!sent.hostHandshake)
    await sendHostHandshakes(evidence, (capabilities) => inNewProcess(hostParams(evidence, capabilities)))
  sent.unknownVersion ??=
    (session && (await offerUnknownVersion(session))) ?? (await inNewProcess(initializeParams(NO_SUCH_VERSION)))
  await session?.close()
}

/** Most servers answer a second initialize as they would a first, which saves a start. Any other outcome needs one. */
async function offerUnknownVersion(session: Session): Promise<Exchange | undefined> {
  const again = await session.request('initialize', initializeParams(NO_SUCH_VERSION), { timeout: SECOND_HANDSHAKE_MS })
  return legacyFacts(again) && again
}

/** Sends the same handshakes to a new process that is wanted for more. `early` holds those that need no other process. */
export async function sendEarlyHandshakes(session: Session): Promise<{ first: Exchange; early: EarlyHandshakes }> {
  const first = await session.request('initialize', initializeParams(LATEST_LEGACY, hostCapabilities('legacy')))
  if (!legacyFacts(first)) return { first, early: {} }
  return { first, early: { hostHandshake: first, unknownVersion: await offerUnknownVersion(session) } }
}

/** Many servers pass over a broken line in silence, so a request follows each, to see whether they still answer. */
async function sendBrokenLines(session: Session, evidence: EraEvidence): Promise<void> {
  const isLegacy = evidence.era === 'legacy'
  if (isLegacy) {
    await session.request('initialize', initializeParams(evidence.version))
    await session.post(rpcNotification('notifications/initialized'))
  }
  const method = !isLegacy ? 'server/discover' : resultOf(evidence.ping) ? 'ping' : 'tools/list'
  let isAlive = (await session.request(method)).reply !== undefined
  for (const [name, line] of BROKEN_BODIES) {
    if (!isAlive) break
    const patience = new AbortController()
    const sending = session.post(line, { signal: patience.signal })
    const next = await session.request(method)
    const timer = setTimeout(() => patience.abort(), LATE_REFUSAL_MS)
    const exchange = await sending
    clearTimeout(timer)
    isAlive = next.reply !== undefined
    // What counts is what became of the server, not that we stopped waiting for a refusal.
    exchange.failure = next.failure
    evidence.complianceRequests[name] = exchange
  }
  await session.close()
}
