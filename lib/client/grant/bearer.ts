import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { type HttpExchange, statusOf, wasAnswered } from '../../model/exchange.ts'
import type { Grant, GrantFailure, GrantStore, OAuthOptions } from '../../model/grant.ts'
import { refuse } from '../../model/parse-input.ts'
import type { Bearer } from '../http/bearer.ts'
import { credentialsOf } from '../http/credentials.ts'
import { type ChannelOptions, openChannel } from './channel.ts'
import { GrantError, UnusableAnswer } from './error.ts'
import { findProtection, metadataOf, type Protection } from './issuer.ts'
import { renewTokens, secretsOf } from './tokens.ts'

export interface GrantOptions {
  oauth?: OAuthOptions
  onRefreshToken?(refreshToken: string): void | Promise<void>
  grantStore?: GrantStore
}

const NO_ISSUER =
  'The server names no authorization server, so we could not ask for a token. If you know its issuer, give that too.'

const isBefore = (time: number | undefined): boolean => time === undefined || Date.now() < time

const isDown = (exchange: HttpExchange): boolean => !wasAnswered(exchange) || statusOf(exchange) >= 500

export function assertNoAuthorization({ endpoint, headers }: Pick<ChannelOptions, 'endpoint' | 'headers'>): void {
  if (!credentialsOf(endpoint, headers).headers.authorization) return
  const message = 'OAuth sets the Authorization header, so leave out that header, and any user name in the URL.'
  refuse(ARGUMENT_RULES.invalid, 'oauth', message)
}

/** A grant that lasts for one run. */
function storeInMemory(oauth: OAuthOptions, onRefreshToken: GrantOptions['onRefreshToken']): GrantStore {
  let grant: Grant = oauth
  const save = async (next: Grant): Promise<void> => {
    if (next.refreshToken && next.refreshToken !== grant.refreshToken) await onRefreshToken?.(next.refreshToken)
    grant = next
  }
  return { load: async () => grant, exclusively: (work) => work(grant, save) }
}

/** The bearer that a run's options call for, if any. */
export function bearerFor(options: ChannelOptions & GrantOptions): Bearer | undefined {
  const { oauth, onRefreshToken, grantStore } = options
  const store = oauth ? storeInMemory(oauth, onRefreshToken) : grantStore
  return store && createBearer(options, store)
}

/** Before its first token goes out, even a stored one, it makes sure that the server still names the pinned issuer. */
export function createBearer(options: ChannelOptions, store: GrantStore): Bearer {
  assertNoAuthorization(options)
  const channel = openChannel(options)
  const secrets = new Set<string>()
  let held: { grant: Grant; protection: Protection } | undefined
  let failure: GrantFailure | undefined
  let crash: { error: unknown } | undefined
  let hasMetChallenge = false
  let gaveToken = false
  let queue: Promise<unknown> = Promise.resolve()

  function noted(grant: Grant): Grant {
    for (const secret of secretsOf(grant)) secrets.add(secret)
    return grant
  }

  async function renew(stale: Grant, protection: Protection, issuer: string): Promise<Grant> {
    const server = await metadataOf(channel.forDiscovery(), issuer, protection.search)
    return store.exclusively(async (latest, save) => {
      noted(latest)
      // Another run has renewed it meanwhile.
      if (latest.accessToken && latest.accessToken !== stale.accessToken && isBefore(latest.renewAt)) return latest
      if (latest.issuer && latest.issuer !== issuer)
        throw new GrantError('unavailable', 'The grant was replaced during the run, by one of another issuer.')
      const grant = { ...latest, issuer }
      const next = await renewTokens({ http: channel.forTokens(), server, grant }, protection).catch(async (error) => {
        const left = error instanceof UnusableAnswer ? noted(error.grant) : grant
        // The issuer has seen the secret, so it is pinned whatever it answered.
        if (!latest.issuer || left.refreshToken !== latest.refreshToken) await save(left)
        throw error
      })
      await save(noted(next))
      return next
    })
  }

  async function currentToken(): Promise<string | undefined> {
    if (!held) {
      const grant = noted(await store.load())
      held = { grant, protection: await findProtection(channel.forDiscovery(), grant.issuer) }
    }
    const { grant, protection } = held
    // A server that names no issuer may want no token. If it does, its 401 leads here again.
    if (!protection.issuer || (grant.accessToken && isBefore(grant.renewAt))) return grant.accessToken
    // A server that is down cannot say what to ask for, and a wrong guess could cost the refresh token.
    if (!grant.resource && !protection.namesResource && isDown(protection.challenge)) return undefined
    try {
      held.grant = await renew(grant, protection, protection.issuer)
    } catch (error) {
      if (!(error instanceof GrantError && grant.accessToken && isBefore(grant.expiresAt))) throw error
      // An early renewal failed, and the old token still has time.
      held.grant = { ...grant, renewAt: grant.expiresAt }
    }
    return held.grant.accessToken
  }

  async function tokenAfter(refused: string | undefined, challenge: HttpExchange): Promise<string | undefined> {
    // A token that has been replaced meanwhile, or is due to be, needs no renewal of its own.
    if (!held || held.grant.accessToken !== refused || !isBefore(held.grant.renewAt)) return currentToken()
    const { grant } = held
    // Only client credentials can get more scopes without a person.
    const canWiden = !grant.scope && !grant.refreshToken && !grant.fromLogin
    if (hasMetChallenge || (statusOf(challenge) === 403 && !canWiden)) return undefined
    hasMetChallenge = true
    const protection = await findProtection(channel.forDiscovery(), grant.issuer, challenge)
    if (!protection.issuer) throw new GrantError('unavailable', NO_ISSUER)
    // A later challenge names only the scopes that one request lacks.
    const scopes = [held.protection, protection].flatMap(({ askedScope }) => askedScope?.split(' ') ?? [])
    protection.askedScope = [...new Set(scopes)].join(' ') || undefined
    try {
      held = { grant: await renew(grant, protection, protection.issuer), protection }
    } catch (error) {
      // One tool may refuse a token that the rest of the server takes.
      const isOneTool = refused !== undefined && challenge.rpc?.method === 'tools/call'
      if (!(isOneTool && error instanceof GrantError)) throw error
      return undefined
    }
    return held.grant.accessToken
  }

  /** Runs one step at a time, so that requests in flight together share a renewal. After a failure, none runs. */
  function inTurn(step: () => Promise<string | undefined>): Promise<string | undefined> {
    const result = queue
      .then(() => (failure || crash ? undefined : step()))
      .catch((error: unknown) => {
        if (!(error instanceof GrantError)) crash = { error }
        else {
          const { kind, message } = error
          failure = { kind, message, fix: kind === 'unavailable' ? undefined : store.howToRenew }
        }
        return undefined
      })
    queue = result
    return result
  }

  return {
    async token() {
      const token = await inTurn(currentToken)
      gaveToken ||= token !== undefined
      return token
    },
    gaveToken: () => gaveToken,
    tokenAfter: (refused, challenge) => inTurn(() => tokenAfter(refused, challenge)),
    secrets,
    requests: channel.requests,
    wasInterrupted: channel.wasInterrupted,
    failure() {
      if (crash) throw crash.error
      return failure
    },
  }
}
