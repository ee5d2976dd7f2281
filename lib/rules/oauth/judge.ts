import { parseHttpUrl } from '../../base/address.ts'
import { describeType, stringOrNull, stringsOf } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { challengeParameter } from '../../model/challenge.ts'
import type { OAuthEvidence } from '../../model/evidence.ts'
import { describeOutcome, type HttpExchange, statusOf } from '../../model/exchange.ts'
import type { Auth, AuthorizationServer } from '../../model/report.ts'
import { type Problem, problemAt } from '../../model/rule.ts'
import { loginProblems } from './login.ts'
import { OAUTH } from './rules.ts'
import { foundAt, quoteUrl, unclearAttempt } from './search.ts'

type ServerSearch = OAuthEvidence['servers'][number]

const RENAMED_HEADER = 'x-amzn-remapped-www-authenticate'

function unread(attempt: HttpExchange, location: string): Problem {
  const message = `${quoteUrl(attempt.request.url)} could not be read: ${describeOutcome(attempt)}.`
  return problemAt(OAUTH.unread, location, message)
}

function pointerIn({ challenge }: OAuthEvidence): string | undefined {
  return challengeParameter(challenge.response?.headers['www-authenticate'], 'resource_metadata')
}

function isPointerRead({ response }: HttpExchange, pointer: string): boolean {
  return URL.canParse(pointer) && /^(bearer|dpop) /i.test(response?.headers['www-authenticate'] ?? '')
}

function hasRenamedChallenge({ challenge }: OAuthEvidence): boolean {
  return /\bbearer\b|resource_metadata/i.test(challenge.response?.headers[RENAMED_HEADER] ?? '')
}

/** The faults that keep a client from getting from the 401 to the resource metadata. */
function* discoveryProblems(evidence: OAuthEvidence): Generator<Problem> {
  const { challenge, resource, servers } = evidence
  const named = pointerIn(evidence)
  const renamed = hasRenamedChallenge(evidence) ? ` A gateway renamed the header to ${RENAMED_HEADER}.` : ''
  const location = 'auth.challenge'
  const unclear = unclearAttempt(resource)
  const namedAttempt = named === undefined ? undefined : resource.attempts[0]
  if (resource.document) {
    if (namedAttempt && namedAttempt === unclear) yield unread(namedAttempt, location)
    else if (namedAttempt && resource.attempts.length > 1) {
      const message = `The 401 points to ${quoteUrl(named)}, which holds no metadata. Clients that do not go on to the well-known URL fail.`
      yield problemAt(OAUTH.notPointedTo, location, message)
    } else if (named !== undefined && !isPointerRead(challenge, named)) {
      const message = `The 401 points to ${quoteUrl(named)}, but the official clients read only an absolute URL, in a header that starts with Bearer. They are left with the well-known URLs.`
      yield problemAt(OAUTH.notPointedTo, location, message)
    } else if (!namedAttempt && statusOf(challenge) === 401) {
      const message = `The 401 has no WWW-Authenticate header with resource_metadata.${renamed} The well-known URL works, but clients of 2025-06-18 do not try it.`
      yield problemAt(OAUTH.notPointedTo, location, message)
    }
  } else if (unclear) {
    if (named !== undefined || renamed || servers.length > 0) yield unread(unclear, location)
  } else if (named !== undefined) {
    const message = `The 401 points to ${quoteUrl(named)}, but ${namedAttempt && describeOutcome(namedAttempt)}, and no well-known URL has the metadata. Clients cannot start to log in.`
    yield problemAt(OAUTH.noResourceMetadata, location, message, { severity: servers.length > 0 ? 'warning' : 'error' })
  } else if (servers.length > 0) {
    const message = `Only an authorization server's metadata is served, as under 2025-03-26. Clients without that fallback cannot log in.`
    yield problemAt(OAUTH.noResourceMetadata, location, message, { severity: 'warning' })
  } else if (renamed) {
    const message = `The 401 has no WWW-Authenticate header, and no well-known URL has the metadata.${renamed} Clients cannot start to log in.`
    yield problemAt(OAUTH.noResourceMetadata, location, message)
  }
}

const withEndSlash = (path: string): string => (path.endsWith('/') ? path : `${path}/`)

function resourceProblem(resource: unknown, endpoint: URL, { response }: HttpExchange): Problem | undefined {
  const endpoints = [endpoint, new URL(response?.url ?? endpoint)]
  const exact = endpoint.origin + endpoint.pathname
  const say = (message: string, more: Partial<Problem> = {}): Problem =>
    problemAt(OAUTH.resourceMismatch, 'auth.resource', message, { fix: `Set resource to "${exact}".`, ...more })
  if (typeof resource !== 'string')
    return say(`The metadata's resource is ${describeType(resource)}, so clients reject the metadata.`)
  const named = parseHttpUrl(resource)
  const sameOrigin = endpoints.filter(({ origin }) => origin === named?.origin)
  const stated = `The metadata's resource is ${quoteUrl(resource)}, but the endpoint is "${exact}"`
  if (!named || sameOrigin.length === 0) return say(`${stated}. That is another origin, so clients refuse to log in.`)
  if (sameOrigin.some(({ pathname }) => pathname === named.pathname)) return undefined
  const parent = withEndSlash(named.pathname)
  if (!sameOrigin.some(({ pathname }) => withEndSlash(pathname).startsWith(parent))) {
    return say(`${stated}. That is an unrelated path, so clients refuse to log in.`)
  }
  const difference = withEndSlash(endpoint.pathname) === parent ? 'Only a slash differs' : 'That is a parent path'
  return say(`${stated}. ${difference}, which most clients allow and strict ones refuse.`, { severity: 'warning' })
}

function describeServer(search: ServerSearch): AuthorizationServer {
  const { document = {} } = search
  return {
    url: search.issuer,
    metadataUrl: foundAt(search),
    issuer: stringOrNull(document.issuer),
    authorizationEndpoint: stringOrNull(document.authorization_endpoint),
    tokenEndpoint: stringOrNull(document.token_endpoint),
    registrationEndpoint: stringOrNull(document.registration_endpoint),
    supportsPkceS256: stringsOf(document.code_challenge_methods_supported).includes('S256'),
    supportsClientIdMetadata: document.client_id_metadata_document_supported === true,
  }
}

function issuerProblem(
  { url, issuer }: AuthorizationServer,
  location: string,
  advertised: boolean,
): Problem | undefined {
  if (issuer === null || issuer === url) return undefined
  const warn = (message: string): Problem => problemAt(OAUTH.issuerMismatch, location, message, { severity: 'warning' })
  const isSlash = withEndSlash(issuer) === withEndSlash(url)
  if (!advertised) {
    if (isSlash) return undefined
    return warn(
      `The metadata at ${quoteUrl(url)} says that its issuer is ${quoteUrl(issuer)}, so clients that check this, such as SDK 2's, refuse to log in.`,
    )
  }
  const stated = `The resource names ${quoteUrl(url)}, whose metadata says that its issuer is ${quoteUrl(issuer)}.`
  if (url === `${issuer}/`) {
    return warn(
      `${stated} Only a trailing slash differs, such as the Python SDK adds. The official clients allow it this way round, and strict ones refuse.`,
    )
  }
  const slash = isSlash ? ' Only a trailing slash differs, but they must be identical.' : ''
  return problemAt(OAUTH.issuerMismatch, location, `${stated}${slash} Clients that check this refuse to log in.`)
}

function* serverProblems(search: ServerSearch, location: string, advertised: boolean): Generator<Problem> {
  const { document } = search
  const server = describeServer(search)
  const name = quoteUrl(server.url)
  if (!document) {
    const unclear = unclearAttempt(search)
    const why = unclear ? `could not be read: ${describeOutcome(unclear)}` : 'is at none of its well-known URLs'
    yield problemAt(OAUTH.serverMetadata, location, `The metadata of ${name} ${why}.`)
    return
  }
  const missing = ['issuer', 'authorization_endpoint', 'token_endpoint'].filter(
    (key) => typeof document[key] !== 'string',
  )
  if (missing.length > 0)
    yield problemAt(OAUTH.serverMetadata, location, `The metadata of ${name} lacks ${missing.join(' and ')}.`)
  const mismatch = issuerProblem(server, `${location}.issuer`, advertised)
  if (mismatch) yield mismatch
  if (!server.supportsPkceS256) {
    const message = `${name} does not list S256 in code_challenge_methods_supported, without which MCP clients must not go on.`
    yield problemAt(OAUTH.pkce, location, message)
  }
  if (!server.registrationEndpoint && !server.supportsClientIdMetadata) {
    const message = `${name} offers neither dynamic registration nor client ID metadata documents, so each client needs an id issued by hand.`
    yield problemAt(OAUTH.registration, location, message)
  }
}

function* metadataProblems(evidence: OAuthEvidence, endpoint: URL, { scopes }: Auth): Generator<Problem> {
  const { challenge, resource, servers } = evidence
  const mismatch = resource.document && resourceProblem(resource.document.resource, endpoint, challenge)
  if (mismatch) yield mismatch
  if (resource.document && servers.length === 0) {
    const message = 'The resource metadata has no authorization_servers, so clients do not know where to log in.'
    yield problemAt(OAUTH.noServers, 'auth.authorizationServers', message)
  }
  for (const [index, search] of servers.entries()) {
    yield* serverProblems(search, `auth.authorizationServers[${index}]`, resource.document !== undefined)
  }
  const quoted = scopes.map((scope) => quote(scope))
  if (quoted.length > 0) yield problemAt(OAUTH.scopes, 'auth.scopes', `Scopes: ${listSome(quoted, 10)}.`)
}

function requiredProblem({ challenge }: OAuthEvidence, auth: Auth, sentCredentials: boolean): Problem {
  const what = challenge.rpc?.method === 'tools/call' ? 'Some tools require' : 'The server requires'
  const how = auth.oauth ? 'an OAuth token' : 'authentication, with no sign of OAuth, so probably an API key'
  const refusal = `${what} ${how}: ${describeOutcome(challenge)}.`
  if (!sentCredentials) return problemAt(OAUTH.required, 'auth', refusal)
  const { origin } = new URL(challenge.response?.url ?? challenge.request.url)
  const fix =
    origin === new URL(challenge.request.url).origin
      ? 'Check the credential: it may be wrong or expired, or lack a scope.'
      : `The server redirected to ${origin}, and credentials do not follow to another origin. Use the final URL.`
  return problemAt(OAUTH.required, 'auth', `${refusal} The credentials that we were given did not let us in.`, { fix })
}

export function judgeOAuth(
  evidence: OAuthEvidence,
  endpoint: URL,
  sentCredentials: boolean,
): { auth: Auth; problems: Problem[] } {
  const { challenge, resource, servers } = evidence
  const header = challenge.response?.headers['www-authenticate']
  const scopes = [
    ...(challengeParameter(header, 'scope')?.split(' ') ?? []),
    ...stringsOf(resource.document?.scopes_supported),
  ]
  const auth: Auth = {
    oauth: Boolean(resource.document ?? servers[0] ?? pointerIn(evidence) ?? hasRenamedChallenge(evidence)),
    challenge: header ?? null,
    resourceMetadataUrl: foundAt(resource),
    resource: stringOrNull(resource.document?.resource),
    scopes: [
      ...new Set(scopes.length > 0 ? scopes : servers.flatMap(({ document }) => stringsOf(document?.scopes_supported))),
    ].filter(Boolean),
    authorizationServers: servers.map(describeServer),
    complete: [resource, ...servers].every((search) => search.document || !unclearAttempt(search)),
  }
  const problems = [
    requiredProblem(evidence, auth, sentCredentials),
    ...discoveryProblems(evidence),
    ...metadataProblems(evidence, endpoint, auth),
    ...loginProblems(evidence, endpoint),
  ]
  return { auth, problems }
}
