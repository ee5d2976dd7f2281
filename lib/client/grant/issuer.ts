import type { AuthorizationServer } from 'oauth4webapi'
import { isPrivateHost, parseHttpUrl } from '../../base/address.ts'
import { stringOrNull, stringsOf } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { challengeParameter } from '../../model/challenge.ts'
import type { MetadataSearch, OAuthEvidence } from '../../model/evidence.ts'
import { describeOutcome, type HttpExchange, wasAnswered } from '../../model/exchange.ts'
import { isSameIssuer } from '../../model/grant.ts'
import type { HttpClient } from '../http/client.ts'
import { initializeParams } from '../http/jsonrpc.ts'
import { discoverOAuth, searchIssuer } from '../oauth.ts'
import { createStreamableClient } from '../streamable-client.ts'
import { GrantError } from './error.ts'

/** What a server says about getting a token for it. */
export interface Protection {
  /** The answer to a request without a token. */
  challenge: HttpExchange
  /** Absent if none is pinned and the server names none. */
  issuer?: string
  /** The search for that issuer's metadata, if discovery has made it. */
  search?: MetadataSearch
  /** The `resource` parameter (RFC 8707). */
  resource: string
  /** Whether the server's metadata gave it. Otherwise it is the endpoint. */
  namesResource: boolean
  /** The scopes that the challenge asks for, and those that the resource metadata lists. */
  askedScope?: string
  listedScope?: string
}

const shownUrl = (url: unknown): string => quote(url, 200)

async function askWithoutToken(http: HttpClient): Promise<HttpExchange> {
  const client = createStreamableClient(http)
  const exchange = await client.session({ era: 'legacy' }).request('initialize', initializeParams())
  await client.closeAll()
  return exchange as HttpExchange
}

function namedIssuers({ resource, servers }: OAuthEvidence): string[] {
  if (resource.document) return stringsOf(resource.document.authorization_servers)
  return servers.map(({ issuer, document }) => stringOrNull(document?.issuer) ?? issuer)
}

/** A server that names another's resource would be handed a token that opens that other server. */
function resourceOf(named: unknown, endpoint: URL): string {
  if (typeof named !== 'string') return endpoint.origin + endpoint.pathname.replace(/^\/$/, '')
  const url = parseHttpUrl(named)
  const folder = (path: string): string => path.replace(/\/?$/, '/')
  if (url?.origin === endpoint.origin && folder(endpoint.pathname).startsWith(folder(url.pathname))) return named
  const message = `The server's metadata is for the resource ${shownUrl(named)}, which is not this endpoint, so we asked for no token.`
  throw new GrantError('unavailable', message)
}

/** Finds how a server is protected, from a challenge or else by drawing one. Throws if it has left the `pinned` issuer. */
export async function findProtection(http: HttpClient, pinned?: string, known?: HttpExchange): Promise<Protection> {
  const challenge = known ?? (await askWithoutToken(http))
  const evidence: OAuthEvidence = wasAnswered(challenge)
    ? await discoverOAuth(http, challenge)
    : { challenge, resource: { attempts: [] }, servers: [] }
  const named = namedIssuers(evidence)
  if (pinned && named.length > 0 && !named.some((one) => isSameIssuer(one, pinned))) {
    const message = `The server now names the issuer ${listSome(named.map(shownUrl))}, and the grant is pinned to ${shownUrl(pinned)}, so we sent it no secret and no token.`
    throw new GrantError('other-issuer', message)
  }
  const searchOf = (issuer: string): MetadataSearch | undefined =>
    evidence.servers.find((server) => isSameIssuer(server.issuer, issuer))
  const issuer = pinned ?? named.find((one) => searchOf(one)?.document) ?? named[0]
  const { document } = evidence.resource
  return {
    challenge,
    issuer,
    search: issuer === undefined ? undefined : searchOf(issuer),
    resource: resourceOf(document?.resource, http.credentials.url),
    namesResource: typeof document?.resource === 'string',
    askedScope: challengeParameter(challenge.response?.headers['www-authenticate'], 'scope') || undefined,
    listedScope: stringsOf(document?.scopes_supported).join(' ') || undefined,
  }
}

/** An issuer's metadata. It is only ever read from the issuer's own address, so no other server can redirect a secret. */
export async function metadataOf(
  http: HttpClient,
  issuer: string,
  search?: MetadataSearch,
): Promise<AuthorizationServer> {
  const { document, attempts } = search ?? (await searchIssuer(http, issuer))
  if (!document) {
    const [first] = attempts
    const why = first ? `${shownUrl(first.request.url)}: ${describeOutcome(first)}` : 'it is no HTTP address'
    throw new GrantError('unavailable', `The metadata of the issuer ${shownUrl(issuer)} cannot be read (${why}).`)
  }
  if (typeof document.issuer === 'string' && isSameIssuer(document.issuer, issuer))
    return document as unknown as AuthorizationServer
  const message = `The metadata of ${shownUrl(issuer)} gives ${shownUrl(document.issuer ?? null)} as its issuer, so we sent it no secret and no token.`
  throw new GrantError('other-issuer', message)
}

type EndpointName = `${'authorization' | 'token' | 'registration' | 'revocation'}_endpoint`

/** One of an issuer's endpoints. Plain HTTP will do only inside a private network. */
export function endpointOf(server: AuthorizationServer, name: EndpointName): URL {
  const url = parseHttpUrl(stringOrNull(server[name]) ?? '')
  if (!url) throw new GrantError('unavailable', `The metadata of ${shownUrl(server.issuer)} has no usable ${name}.`)
  if (url.protocol === 'https:' || isPrivateHost(url.hostname)) return url
  throw new GrantError('unavailable', `The ${name} ${shownUrl(url.href)} is not HTTPS, which would expose secrets.`)
}
