import { accessOf } from '../model/access.ts'
import type { Suite } from '../model/compliance.ts'
import type { Evidence } from '../model/evidence.ts'
import { sendBrokenBodies } from './broken-bodies.ts'
import { runSpareSseSessions } from './compliance-requests.ts'
import { findDeath, findDeathInHandshake, trySessionAgain } from './follow-up.ts'
import type { StreamableClient } from './streamable-client.ts'

/**
 * The end of a run over HTTP, once its sessions are closed: the requests that need the server to themselves, the
 * follow-up to any trouble, and last of all the broken bodies, if they were asked for.
 */
export async function finishOverHttp(
  client: StreamableClient,
  evidence: Evidence,
  { suite, malformed }: { suite?: Suite; malformed?: boolean },
): Promise<void> {
  const { eras } = evidence
  const [main] = eras
  const { state } = accessOf(evidence)
  const { incidents } = client.http
  try {
    if (!main && state === 'down') evidence.death = await findDeathInHandshake(client)
    if (!main || state !== 'up') return
    evidence.death = await findDeath(client, main)
    if (!evidence.death) {
      if (suite === 'full' && main.transport === 'sse') await runSpareSseSessions(client.http, main)
      evidence.sessionTrial = await trySessionAgain(client, evidence)
      evidence.death = await findDeath(client, main)
    }
    const opening = main.stream?.opening
    evidence.notUtf8 = opening?.response?.notUtf8 ? opening : incidents.notUtf8
    for (const era of eras) {
      if (era.era === 'modern') era.incidents = { ...incidents.modern }
      era.malformed = suite === 'full' && malformed
      if (era.malformed && !evidence.death) evidence.death = await sendBrokenBodies(client, era)
    }
  } finally {
    await client.closeAll()
  }
}
