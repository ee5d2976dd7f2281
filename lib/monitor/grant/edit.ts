import { sameJson } from '../../base/json/equal.ts'
import { MASK } from '../../base/mask.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import type { Grant } from '../../model/grant.ts'
import { refuse } from '../../model/parse-input.ts'
import { unlessSealed } from '../errors.ts'
import type { Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import type { MonitorOAuth } from './records.ts'

/** A secret that is still masked stands for the stored one, but only where that one went before. */
function unmasked(given: Grant, stored: Grant | undefined): Grant {
  const isSameClient = stored?.clientId === given.clientId && stored.issuer === given.issuer
  const secret = (name: 'clientSecret' | 'refreshToken'): string | undefined => {
    if (given[name] !== MASK) return given[name]
    return (
      (isSameClient && stored[name]) ||
      refuse(ARGUMENT_RULES.invalid, `oauth.${name}`, 'It is masked. Give its real value.')
    )
  }
  // The round trip drops absent members, as sealing does.
  return JSON.parse(
    JSON.stringify({ ...given, clientSecret: secret('clientSecret'), refreshToken: secret('refreshToken') }),
  )
}

/**
 * The `oauth` of a monitor that now has this endpoint. It is the same object as before if nothing differs.
 * Like headers, a grant does not follow the endpoint to another origin.
 */
export async function editOAuth(
  { vault, now }: Service,
  before: Monitor,
  endpoint: string,
  given: Grant | null | undefined,
): Promise<MonitorOAuth | undefined> {
  const present = new URL(before.endpoint).origin === new URL(endpoint).origin ? before.oauth : undefined
  if (!given) return given === null ? undefined : present
  const stored = present && (await unlessSealed(vault.open<Grant>(before.id, present.sealed)))
  const grant = unmasked(given, stored)
  if (stored && sameJson(grant, stored)) return present
  const { clientId, clientSecret, refreshToken, scope, issuer, fromLogin } = grant
  const masked = (secret: string | undefined): typeof MASK | undefined => (secret ? MASK : undefined)
  return {
    shown: {
      clientId,
      clientSecret: masked(clientSecret),
      refreshToken: masked(refreshToken),
      scope,
      issuer,
      fromLogin,
    },
    setAt: Math.max(Math.ceil(now()), (before.oauth?.setAt ?? 0) + 1),
    sealed: await vault.seal(before.id, grant, 'oauth'),
  }
}
