import type { Era } from '../model/evidence.ts'
import { type EraEvidence, NO_SUCH_VERSION } from '../model/evidence.ts'
import { initializeParams } from './http/jsonrpc.ts'
import type { Session } from './session.ts'

/** The requests that need a session of their own. Over stdio that is a new process, once the others have ended. */
export async function sendToSpareProcess(start: (era: Era) => Session, evidence: EraEvidence): Promise<void> {
  if (evidence.era !== 'legacy') return
  const session = start('legacy')
  evidence.complianceRequests.unknownVersion = await session.request('initialize', initializeParams(NO_SUCH_VERSION))
  await session.close()
}
