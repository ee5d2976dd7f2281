import * as oauth from 'oauth4webapi'
import { toBase64, utf8 } from '../../base/bytes.ts'
import { type JsonObject, stringOrNull, stringsOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { Grant } from '../../model/grant.ts'
import type { HttpClient } from '../http/client.ts'
import { GrantError, UnusableAnswer } from './error.ts'
import { endpointOf, type Protection } from './issuer.ts'
import { type Guarded, sendGuarded } from './send.ts'

/** A token is renewed this long before it expires, or half-way if it is short-lived. */
const RENEW_AHEAD_MS = 60_000

export interface TokenCall {
  http: HttpClient
  server: oauth.AuthorizationServer
  grant: Grant
}

type Request = (client: oauth.Client, authenticate: oauth.ClientAuth, options: Guarded) => Promise<Response>

export const secretsOf = ({ clientSecret, refreshToken, accessToken }: Grant): string[] =>
  [clientSecret, refreshToken, accessToken].filter((secret) => secret !== undefined)

function authenticationOf({ clientId, clientSecret, secretIn }: Grant): oauth.ClientAuth {
  if (!clientSecret) return oauth.None()
  if (secretIn === 'body') return oauth.ClientSecretPost(clientSecret)
  // The library's own Basic escapes "-" and "_" too, which many servers do not decode.
  const pair = [clientId, clientSecret].map(encodeURIComponent).join(':')
  return (_server, _client, _body, headers) => headers.set('authorization', `Basic ${toBase64(utf8(pair))}`)
}

/** Where to put the secret, in the order to try. Metadata lists what the server takes, not what this client must use. */
function placesOfSecret({ server, grant }: TokenCall): Grant['secretIn'][] {
  if (!grant.clientSecret || grant.secretIn) return [grant.secretIn]
  const methods = stringsOf(server.token_endpoint_auth_methods_supported)
  if (!methods.includes('client_secret_post')) return methods.length > 0 ? ['header'] : ['header', 'body']
  return methods.includes('client_secret_basic') ? ['body', 'header'] : ['body']
}

async function sendAsClient(
  call: TokenCall,
  what: string,
  request: Request,
  secrets: string[] = [],
): Promise<{ answer: JsonObject; secretIn: Grant['secretIn'] }> {
  const { http, grant } = call
  const [secretIn, other] = placesOfSecret(call)
  try {
    const answer = await sendGuarded(http, { what, secrets: [...secretsOf(grant), ...secrets] }, (options) =>
      request({ client_id: grant.clientId }, authenticationOf({ ...grant, secretIn }), options),
    )
    return { answer, secretIn }
  } catch (error) {
    if (!other || !(error instanceof GrantError) || !/_client$/.test(error.code ?? '')) throw error
    return sendAsClient({ ...call, grant: { ...grant, secretIn: other } }, what, request, secrets)
  }
}

/** Sends a request to the token endpoint, and gives the grant with the new tokens. */
export async function requestTokens(
  call: TokenCall,
  what: string,
  request: Request,
  secrets?: string[],
): Promise<Grant> {
  const { server, grant } = call
  const url = endpointOf(server, 'token_endpoint')
  const askedAt = Date.now()
  const { answer, secretIn } = await sendAsClient(call, what, request, secrets)
  const usesRefresh = grant.refreshToken !== undefined || grant.fromLogin
  const refreshToken = usesRefresh ? stringOrNull(answer.refresh_token) || grant.refreshToken : undefined
  const rotated = { ...grant, secretIn, refreshToken }
  const unusable = (why: string): GrantError =>
    new UnusableAnswer(`${quote(url.href, 200)} answered ${what} with no usable token: ${why}.`, rotated)
  // We never ask who the user is, so an ID token is no reason to fail.
  const response = Response.json({ ...answer, id_token: undefined, refresh_token: answer.refresh_token || undefined })
  const tokens = await oauth
    .processGenericTokenEndpointResponse(server, { client_id: grant.clientId }, response)
    .catch((error: Error) => {
      throw unusable(error.message.replace('"response" body ', 'its '))
    })
  if (tokens.token_type !== 'bearer' || !/^[\x21-\x7e]+$/.test(tokens.access_token))
    throw unusable('it is no Bearer token that a header can carry')
  const lifeMs = tokens.expires_in ? tokens.expires_in * 1000 : undefined
  return {
    ...rotated,
    accessToken: tokens.access_token,
    expiresAt: lifeMs && askedAt + lifeMs,
    renewAt: lifeMs && askedAt + lifeMs - Math.min(RENEW_AHEAD_MS, lifeMs / 2),
  }
}

/** Gets a new access token with the grant's refresh token, or else with its client credentials. */
export async function renewTokens(call: TokenCall, protection: Protection): Promise<Grant> {
  const { server, grant } = call
  const { refreshToken } = grant
  const { askedScope, listedScope, namesResource } = protection
  // A refresh token keeps its resource, since an issuer may spend the token before it refuses another.
  const resource = ((refreshToken || !namesResource) && grant.resource) || protection.resource
  if (!refreshToken && grant.fromLogin)
    throw new GrantError('refused', 'The access token has ended, and the issuer gave no refresh token with it.')
  const ask = (scope: string | undefined): Promise<Grant> => {
    const additionalParameters = { resource, ...(scope && { scope }) }
    return requestTokens(
      { ...call, grant: { ...grant, resource } },
      refreshToken ? 'the refresh token' : 'the client credentials',
      (client, auth, options) =>
        refreshToken
          ? oauth.refreshTokenGrantRequest(server, client, auth, refreshToken, { ...options, additionalParameters })
          : oauth.clientCredentialsGrantRequest(server, client, auth, additionalParameters, options),
    )
  }
  // A login's refresh token has its scopes already, and naming fewer would narrow it.
  const scope = grant.fromLogin ? undefined : (grant.scope ?? askedScope ?? (refreshToken ? undefined : listedScope))
  return ask(scope).catch((error: unknown) => {
    // Scopes that we chose ourselves may be more than this client has. Without any, it gets its own.
    if (scope && !grant.scope && error instanceof GrantError && error.code === 'invalid_scope') return ask(undefined)
    throw error
  })
}

/** Asks the issuer to end a grant (RFC 7009). False if it has no endpoint for that. */
export async function revokeTokens(call: TokenCall): Promise<boolean> {
  const { server, grant } = call
  const token = grant.refreshToken ?? grant.accessToken
  if (!server.revocation_endpoint || !token) return false
  endpointOf(server, 'revocation_endpoint')
  await sendAsClient(call, 'the revocation', (client, auth, options) =>
    oauth.revocationRequest(server, client, auth, token, options),
  )
  return true
}
