import * as oauth from 'oauth4webapi'
import { isLoopbackHost } from '../../base/address.ts'
import { stringOrNull, stringsOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { NAME } from '../../base/version.ts'
import { describeOutcome, isSuccess, wasAnswered } from '../../model/exchange.ts'
import type { Grant } from '../../model/grant.ts'
import type { HttpClient } from '../http/client.ts'
import { credentialsOf, scrub } from '../http/credentials.ts'
import { type ChannelOptions, openChannel } from './channel.ts'
import { GrantError } from './error.ts'
import { endpointOf, findProtection, metadataOf, type Protection } from './issuer.ts'
import { describeOAuthError, sendGuarded } from './send.ts'
import { requestTokens, revokeTokens } from './tokens.ts'

// The authorization code flow, in two halves, so that the wait for the person between them is the caller's own.

/** How long a person has to approve a login. */
export const LOGIN_MINUTES = 10

type Step = 'discovery' | 'registration' | 'authorization' | 'token exchange'

/** A login that failed. The message names the step and the cause, which is what the server's author needs. */
export class LoginError extends Error {
  override name = 'LoginError'

  constructor(step: Step, why: string) {
    super(`The login failed at ${step}. ${why}`)
  }
}

export interface LoginRequest extends Partial<Pick<Grant, 'clientId' | 'clientSecret' | 'scope' | 'issuer'>> {
  redirectUri: string
}

/** What the second half needs. It is plain JSON, and secret. */
export interface PendingLogin {
  grant: Grant & { resource: string }
  server: oauth.AuthorizationServer
  redirectUri: string
  state: string
  verifier: string
}

async function atStep<Result>(step: Step, options: ChannelOptions, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof GrantError)) throw error
    throw new LoginError(step, scrub(error.message, credentialsOf(options.endpoint, options.headers)))
  }
}

function whyNoIssuer({ challenge }: Protection): string {
  if (!wasAnswered(challenge)) return `The server cannot be reached: ${describeOutcome(challenge)}.`
  if (isSuccess(challenge)) return 'The server answers without a login, and names no authorization server.'
  return `The server answered ${describeOutcome(challenge)}, and we found no resource metadata that names an authorization server.`
}

async function discover(
  http: HttpClient,
  pinned: string | undefined,
): Promise<{ protection: Protection; server: oauth.AuthorizationServer }> {
  const protection = await findProtection(http, pinned)
  if (!protection.issuer) throw new GrantError('unavailable', whyNoIssuer(protection))
  const server = await metadataOf(http, protection.issuer, protection.search)
  endpointOf(server, 'authorization_endpoint')
  endpointOf(server, 'token_endpoint')
  // Some issuers have PKCE and list no method, so only a list without S256 stops us.
  const methods = stringsOf(server.code_challenge_methods_supported)
  if (methods.length === 0 || methods.includes('S256')) return { protection, server }
  throw new GrantError('unavailable', `${quote(server.issuer, 200)} does not offer PKCE with S256.`)
}

async function register(
  http: HttpClient,
  server: oauth.AuthorizationServer,
  redirectUri: string,
  scope: string | undefined,
): Promise<Grant> {
  if (!server.registration_endpoint) {
    const message = `${quote(server.issuer, 200)} has no registration_endpoint. Register a client there with the redirect URI ${redirectUri}, and give its id with --client-id (clientId).`
    throw new GrantError('refused', message)
  }
  endpointOf(server, 'registration_endpoint')
  const offered = stringsOf(server.token_endpoint_auth_methods_supported)
  const method = ['none', 'client_secret_post', 'client_secret_basic'].find((one) => offered.includes(one)) ?? 'none'
  const grantTypes = stringsOf(server.grant_types_supported)
  const hasRefresh = grantTypes.length === 0 || grantTypes.includes('refresh_token')
  const metadata = {
    client_name: NAME,
    application_type: isLoopbackHost(new URL(redirectUri).hostname) ? 'native' : 'web',
    redirect_uris: [redirectUri],
    grant_types: hasRefresh ? ['authorization_code', 'refresh_token'] : ['authorization_code'],
    response_types: ['code'],
    token_endpoint_auth_method: method,
    scope,
  }
  const send = (asked: typeof metadata): ReturnType<typeof sendGuarded> =>
    sendGuarded(http, { what: 'the registration', secrets: [] }, (options) =>
      oauth.dynamicClientRegistrationRequest(server, asked, options),
    )
  // Some issuers give a client only the scopes that it registers. Others refuse a resource's scopes here.
  const client = await send(metadata).catch((error: unknown) => {
    if (scope && error instanceof GrantError && error.kind === 'refused') return send({ ...metadata, scope: undefined })
    throw error
  })
  const clientId = stringOrNull(client.client_id)
  if (!clientId) throw new GrantError('unavailable', 'The answer to the registration has no client_id.')
  const granted = client.token_endpoint_auth_method ?? method
  if (granted === 'none' && client.token_endpoint_auth_method) return { clientId }
  const secretIn = granted === 'none' ? undefined : granted === 'client_secret_post' ? 'body' : 'header'
  return { clientId, clientSecret: stringOrNull(client.client_secret) || undefined, secretIn }
}

/** OpenID providers give a refresh token only for `offline_access`. */
function scopesFor(request: LoginRequest, protection: Protection, server: oauth.AuthorizationServer): string[] {
  const scopes = (request.scope ?? protection.askedScope ?? protection.listedScope ?? '').split(' ').filter(Boolean)
  const offline = stringsOf(server.scopes_supported).filter((scope) => scope === 'offline_access')
  return [...new Set([...scopes, ...offline])]
}

/** The part of an issuer's metadata that the second half reads. */
function neededOf(server: oauth.AuthorizationServer): oauth.AuthorizationServer {
  const isNeeded = /^(issuer|token_endpoint(_auth_methods_supported)?|authorization_response_iss_parameter_supported)$/
  return Object.fromEntries(Object.entries(server).filter(([name]) => isNeeded.test(name))) as oauth.AuthorizationServer
}

/** Finds the issuer, registers unless a client is given, and gives the address at which a person approves. */
export async function beginLogin(
  options: ChannelOptions,
  request: LoginRequest,
): Promise<{ url: string; pending: PendingLogin }> {
  const { clientId, clientSecret, redirectUri } = request
  const channel = openChannel(options)
  const { protection, server } = await atStep('discovery', options, () =>
    discover(channel.forDiscovery(), request.issuer),
  )
  const scopes = scopesFor(request, protection, server)
  const scope = scopes.join(' ') || undefined
  const client = clientId
    ? { clientId, clientSecret }
    : await atStep('registration', options, () => register(channel.forTokens(), server, redirectUri, scope))
  const [state, verifier] = [oauth.generateRandomState(), oauth.generateRandomCodeVerifier()]
  const { resource, issuer } = protection
  const url = endpointOf(server, 'authorization_endpoint')
  const parameters = {
    response_type: 'code',
    client_id: client.clientId,
    redirect_uri: redirectUri,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
    state,
    resource,
    scope,
    prompt: scopes.includes('offline_access') ? 'consent' : undefined,
  }
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value)
  const grant: PendingLogin['grant'] = { ...client, scope, issuer, resource, fromLogin: true }
  return { url: url.href, pending: { grant, server: neededOf(server), redirectUri, state, verifier } }
}

function checkedCallback({ server, grant, state }: PendingLogin, callback: URLSearchParams): URLSearchParams {
  const fail = (why: string): never => {
    throw new LoginError('authorization', why)
  }
  const code = callback.get('error')
  if (code && callback.get('state') === state)
    fail(`The issuer answered ${describeOAuthError(code, callback.get('error_description'))}.`)
  if (!callback.get('code')) fail('The redirect holds no code.')
  try {
    return oauth.validateAuthResponse(server, { client_id: grant.clientId }, callback, state)
  } catch (error) {
    return fail(`The redirect is not the answer to this login: ${(error as Error).message}.`)
  }
}

/** Checks the query that the person's browser came back with, and exchanges its code for the grant. */
export async function finishLogin(
  options: ChannelOptions,
  pending: PendingLogin,
  callback: URLSearchParams,
): Promise<Grant> {
  const { server, grant, redirectUri, verifier } = pending
  const checked = checkedCallback(pending, callback)
  return atStep('token exchange', options, () =>
    requestTokens(
      { http: openChannel(options).forTokens(), server, grant },
      'the authorization code',
      (client, auth, guarded) =>
        oauth.authorizationCodeGrantRequest(server, client, auth, checked, redirectUri, verifier, {
          ...guarded,
          additionalParameters: { resource: grant.resource },
        }),
      [verifier, checked.get('code') as string],
    ),
  )
}

/** Ends a grant at its pinned issuer. False if that has no way to. Throws a `GrantError`. */
export async function revokeLogin(options: ChannelOptions, grant: Grant): Promise<boolean> {
  if (!grant.issuer) return false
  const channel = openChannel(options)
  const server = await metadataOf(channel.forDiscovery(), grant.issuer)
  return revokeTokens({ http: channel.forTokens(), server, grant })
}
