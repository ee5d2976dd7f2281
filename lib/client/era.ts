import { isObject, objectOf } from '../base/json/value.ts'
import type { Handshake } from '../model/evidence.ts'
import { type Exchange, isSuccess, resultOf } from '../model/exchange.ts'
import { LATEST_LEGACY, MODERN, nearestRevision } from '../model/revisions.ts'

export type EraFacts = Omit<Handshake, 'transport'>

/** What an answer to `initialize` agreed to, if it opened the legacy era. */
export function legacyFacts(handshake: Exchange): EraFacts | undefined {
  const { protocolVersion: version, capabilities } = resultOf(handshake) ?? {}
  // PHP writes an empty object as [], which the compliance check reports.
  if (typeof version !== 'string' || typeof capabilities !== 'object' || !capabilities || !isSuccess(handshake))
    return undefined
  const revision = version < MODERN ? nearestRevision(version) : LATEST_LEGACY
  return { era: 'legacy', handshake, version, revision, capabilities: objectOf(capabilities) }
}

export function modernFacts(handshake: Exchange, declared: unknown): EraFacts {
  return { era: 'modern', handshake, version: MODERN, revision: MODERN, capabilities: objectOf(declared) }
}

/** What an answer to `server/discover` declared, if it opened the modern era. */
export function discoveredFacts(discover: Exchange): EraFacts | undefined {
  const { supportedVersions, resultType, capabilities } = resultOf(discover) ?? {}
  // A legacy server may answer any method with an empty result, or know discovery but list legacy versions only.
  const isModern = Array.isArray(supportedVersions)
    ? supportedVersions.length === 0 || supportedVersions.includes(MODERN)
    : resultType !== undefined && isObject(capabilities)
  return isModern && isSuccess(discover) ? modernFacts(discover, capabilities) : undefined
}
