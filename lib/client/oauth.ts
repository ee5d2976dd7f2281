import { parseHttpUrl } from '../base/address.ts'
import { isObject, stringsOf } from '../base/json/value.ts'
import { challengeParameter } from '../model/challenge.ts'
import type { MetadataSearch, OAuthEvidence } from '../model/evidence.ts'
import { type HttpExchange, isSuccess } from '../model/exchange.ts'
import type { HttpClient } from './http/client.ts'

const MAX_SERVERS = 5
const ACCEPT_JSON = { accept: 'application/json' }

/**
 * The first URL whose JSON has one of `keys`. A site may answer any path with its home page, or with `{}`. The official
 * clients stop at such an answer, and the rules tell that from `attempts`.
 */
async function search(http: HttpClient, urls: readonly string[], keys: readonly string[]): Promise<MetadataSearch> {
  const attempts: HttpExchange[] = []
  for (const url of new Set(urls)) {
    const exchange = await http.send({ method: 'GET', url, headers: ACCEPT_JSON, withCredentials: false })
    attempts.push(exchange)
    const document = exchange.json
    if (isSuccess(exchange) && isObject(document) && keys.some((key) => key in document)) return { attempts, document }
  }
  return { attempts }
}

const withoutEndSlash = (path: string): string => path.replace(/\/$/, '')

function resourceMetadataUrls(challenge: HttpExchange, endpoint: URL): string[] {
  const named = challengeParameter(challenge.response?.headers['www-authenticate'], 'resource_metadata')
  const root = `${endpoint.origin}/.well-known/oauth-protected-resource`
  const namedUrl = named === undefined ? undefined : parseHttpUrl(named, endpoint)
  return [
    ...(namedUrl ? [namedUrl.href] : []),
    root + withoutEndSlash(endpoint.pathname),
    root + endpoint.pathname.replace(/^\/$/, ''),
    root,
  ]
}

function serverMetadataUrls(issuer: string): string[] {
  const url = parseHttpUrl(issuer)
  if (!url) return []
  const path = withoutEndSlash(url.pathname)
  return [
    `${url.origin}/.well-known/oauth-authorization-server${path}`,
    `${url.origin}/.well-known/openid-configuration${path}`,
    `${url.origin}${path}/.well-known/openid-configuration`,
  ]
}

/** The metadata of an authorization server. */
export function searchIssuer(http: HttpClient, issuer: string): Promise<MetadataSearch> {
  return search(http, serverMetadataUrls(issuer), ['issuer', 'authorization_endpoint', 'token_endpoint'])
}

/** Follows a 401 to the public metadata, as a client would. It never registers or logs in. */
export async function discoverOAuth(http: HttpClient, challenge: HttpExchange): Promise<OAuthEvidence> {
  const endpoint = http.credentials.url
  const resource = await search(http, resourceMetadataUrls(challenge, endpoint), ['resource', 'authorization_servers'])
  const searchServer = async (issuer: string): Promise<OAuthEvidence['servers'][number]> => ({
    issuer,
    ...(await searchIssuer(http, issuer)),
  })
  if (!resource.document) {
    // Under 2025-03-26 a server was its own authorization server.
    const own = await searchServer(endpoint.origin)
    return { challenge, resource, servers: own.document ? [own] : [] }
  }
  const issuers = [...new Set(stringsOf(resource.document.authorization_servers))].slice(0, MAX_SERVERS)
  const servers = await Promise.all(issuers.map(searchServer))
  return { challenge, resource, servers }
}
