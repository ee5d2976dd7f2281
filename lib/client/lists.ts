import { type EraEvidence, LIST_METHODS, type ListEvidence } from '../model/evidence.ts'
import { type Exchange, resultOf } from '../model/exchange.ts'
import { declares, LIST_NAMES, type ListName } from '../model/report.ts'
import type { OpenedSession } from './connect.ts'
import { type Run, shortTimeout } from './connector.ts'
import { rpcNotification } from './http/jsonrpc.ts'
import { readPages } from './pages.ts'
import type { Session } from './session.ts'

async function readList(session: Session, name: ListName): Promise<ListEvidence> {
  const exchanges: Exchange[] = []
  const pages = await readPages(name, async (params) => {
    const exchange = await session.request(LIST_METHODS[name], params)
    exchanges.push(exchange)
    return resultOf(exchange)
  })
  return { ...pages, exchanges: exchanges as ListEvidence['exchanges'] }
}

/** Tells a legacy server that the handshake is over. */
export function sendInitialized(run: Run, { facts, session }: OpenedSession): Promise<Exchange> {
  return session.post(rpcNotification('notifications/initialized'), { timeout: shortTimeout(run, facts.handshake) })
}

/** Reads every page of each declared list and pings, as a client does. With `brief`, it only reads the tools. */
export async function readEra(run: Run, opened: OpenedSession, brief: boolean, pings = !brief): Promise<EraEvidence> {
  const names: readonly ListName[] = brief ? ['tools'] : LIST_NAMES
  const { facts, session } = opened
  const evidence: EraEvidence = { ...facts, lists: {}, complianceRequests: {} }
  if (facts.era === 'legacy') evidence.initialized = await sendInitialized(run, opened)
  const reading = names
    .filter((name) => declares(facts.capabilities, name))
    .map(async (name) => {
      evidence.lists[name] = await readList(session, name)
    })
  if (pings && facts.era === 'legacy') {
    evidence.ping = await session.request('ping', undefined, { timeout: shortTimeout(run, facts.handshake) })
  }
  await Promise.all(reading)
  return evidence
}
