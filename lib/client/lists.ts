import { type EraEvidence, LIST_METHODS, type ListEvidence } from '../model/evidence.ts'
import { type Exchange, resultOf } from '../model/exchange.ts'
import type { ListName } from '../model/report.ts'
import { declares } from '../model/report.ts'
import { briefTimeout, type Opened } from './connect.ts'
import { rpcNotification } from './http/jsonrpc.ts'
import type { Wire } from './http/wire.ts'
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
export function sendInitialized(wire: Wire, { facts, session }: Opened): Promise<Exchange> {
  return session.post(rpcNotification('notifications/initialized'), { timeout: briefTimeout(wire, facts.handshake) })
}

/** What an ordinary client does after the handshake: every page of each declared list, and a ping. */
export async function readEra(
  wire: Wire,
  opened: Opened,
  names: readonly ListName[],
  ping: boolean,
): Promise<EraEvidence> {
  const { facts, session } = opened
  const evidence: EraEvidence = { ...facts, lists: {}, complianceRequests: {} }
  if (facts.era === 'legacy') evidence.initialized = await sendInitialized(wire, opened)
  const reading = names
    .filter((name) => declares(facts.capabilities, name))
    .map(async (name) => {
      evidence.lists[name] = await readList(session, name)
    })
  if (ping && facts.era === 'legacy') {
    evidence.ping = await session.request('ping', undefined, { timeout: briefTimeout(wire, facts.handshake) })
  }
  await Promise.all(reading)
  return evidence
}
