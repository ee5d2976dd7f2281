import type { Evidence } from '../model/evidence.ts'
import { type Exchange, statusOf } from '../model/exchange.ts'
import { MODERN } from '../model/revisions.ts'
import { connect } from './connect.ts'
import type { Connector, Greeting } from './connector.ts'
import { legacyFacts } from './era.ts'
import { initializeParams } from './http/jsonrpc.ts'
import { readEra } from './lists.ts'
import type { StreamableClient } from './streamable-client.ts'

const UNSENT: Exchange = {
  sent: false,
  redirects: [],
  latencyMs: 0,
  failure: { kind: 'stopped', message: 'the answer to initialize was enough' },
}

/** Tries the modern era only where `initialize` leaves a doubt, so that most servers get one request less. */
async function greetInTurn(client: StreamableClient): Promise<Greeting> {
  const legacy = client.session({ era: 'legacy' })
  const modern = client.session({ era: 'modern', version: MODERN })
  const initialize = await legacy.request('initialize', initializeParams())
  const isSettled = legacyFacts(initialize) || statusOf(initialize) === 401 || initialize.failure?.kind === 'timeout'
  const discover = isSettled ? UNSENT : await modern.request('server/discover', {})
  return { initialize, discover, sessions: { legacy, modern } }
}

/** Sends only the handshake and the lists, and ends its sessions: no ping, tool call, OAuth metadata or follow-up. */
export async function gatherLists(connector: Connector): Promise<Evidence> {
  const { streamable, stats } = connector
  const { contact, eras } = await connect(
    streamable ? { ...connector, greet: () => greetInTurn(streamable) } : connector,
  )
  const evidence: Evidence = { contact, eras: [], calls: [], skipped: [] }
  try {
    if (eras[0]) evidence.eras.push(await readEra(connector, eras[0], false, false))
  } finally {
    await Promise.all([connector.closeAll(), ...eras.map(({ session }) => session.close())])
  }
  return { ...evidence, notUtf8: streamable?.http.incidents.notUtf8, throttled: stats.throttled }
}
