import type { EraEvidence } from '../model/evidence.ts'
import type { Death } from '../model/incidents.ts'
import { shortTimeout } from './connector.ts'
import { askIfAlive, openSpareSession } from './follow-up.ts'
import type { StreamableClient } from './streamable-client.ts'

/** In the order of sending. Text that is not JSON is the likelier to end a server. */
export const BROKEN_BODIES = [
  ['notRequest', '{"jsonrpc":"1.0","id":7000}'],
  ['notJson', '{"jsonrpc":"2.0","id":'],
] as const

/**
 * Sends the broken bodies of one era, in a session of their own. They end the process of some real servers, so they
 * go out one at a time, and after each we ask whether the server still answers.
 */
export async function sendBrokenBodies(client: StreamableClient, era: EraEvidence): Promise<Death | undefined> {
  const spare = await openSpareSession(client, era)
  if (!spare) return undefined
  era.complianceRequests.lastHandshake = spare.handshake
  const headers = era.era === 'modern' ? { 'mcp-method': 'server/discover' } : undefined
  const timeout = shortTimeout(client.http, era.handshake)
  try {
    for (const [name, body] of BROKEN_BODIES) {
      const exchange = await spare.session.post(body, { headers, timeout })
      era.complianceRequests[name] = exchange
      const asked = exchange.sent && (await askIfAlive(client, { ...era, handshake: spare.handshake }))
      if (asked) return { inFlight: [exchange], asked }
    }
    return undefined
  } finally {
    await spare.session.close()
  }
}
