import { isLoopbackHost, isPrivateHost, parseHttpUrl } from '../../base/address.ts'
import { type JsonObject, stringsOf } from '../../base/json/value.ts'
import type { MetadataSearch, OAuthEvidence } from '../../model/evidence.ts'
import { describeOutcome, isSuccess, statusOf } from '../../model/exchange.ts'
import { type Problem, problemAt } from '../../model/rule.ts'
import { refusedMembers } from './documents.ts'
import { OAUTH } from './rules.ts'
import { foundAt, quoteUrl, unclearAttempt } from './search.ts'

// The faults that stop a client between finding the metadata and getting a token.

type ServerSearch = OAuthEvidence['servers'][number]

const ENDPOINTS = ['authorization_endpoint', 'token_endpoint', 'registration_endpoint']
const OPENID_ONLY = ['jwks_uri', 'subject_types_supported', 'id_token_signing_alg_values_supported']
const WARNING = { severity: 'warning' } as const

const isOpenId = (search: MetadataSearch): boolean =>
  foundAt(search)?.includes('/.well-known/openid-configuration') === true

/** Whether the server is for programs alone, which need no authorization endpoint. */
function isForMachines({ grant_types_supported }: JsonObject): boolean {
  const grants = stringsOf(grant_types_supported)
  return grants.includes('client_credentials') && !grants.includes('authorization_code')
}

/** We read on past an answer at which the official clients stop, so as to say where the metadata is. */
function* unreachedProblems(search: MetadataSearch, location: string): Generator<Problem> {
  const { attempts, document } = search
  const last = attempts.at(-1)
  if (!document || !last) return
  const url = quoteUrl(last.request.url)
  const stop = attempts.slice(0, -1).find((attempt) => isSuccess(attempt) || statusOf(attempt) >= 500)
  if (stop) {
    const answer = isSuccess(stop) ? `${describeOutcome(stop)}, which is not JSON metadata` : describeOutcome(stop)
    const message = `The metadata is at ${url}, but the official clients stop at ${quoteUrl(stop.request.url)}, where ${answer}.`
    yield problemAt(OAUTH.unreached, location, message)
  }
  const { origin, host } = new URL(last.response?.url ?? last.request.url)
  if (host !== new URL(last.request.url).host) {
    const message = `${url} redirects to ${quoteUrl(origin)}, and the official clients follow no redirect to another origin for metadata.`
    yield problemAt(OAUTH.unreached, location, message, { fix: 'Serve the metadata at that URL, with no redirect.' })
  }
}

function addressProblem(name: string, value: unknown, location: string, endpoint: URL): Problem | undefined {
  // The schemas report what is no URL at all.
  if (typeof value !== 'string' || !URL.canParse(value)) return undefined
  const url = parseHttpUrl(value)
  const stated = `${name} is ${quoteUrl(value)}`
  if (url && isLoopbackHost(url.hostname)) {
    if (isPrivateHost(endpoint.hostname)) return undefined
    const message = `${stated}, which leads to each user's own machine, although the server is public.`
    return problemAt(OAUTH.insecure, location, message, { ...WARNING, fix: 'Give the public HTTPS URL.' })
  }
  if (url?.protocol === 'https:') return undefined
  const message = `${stated}, which is not HTTPS. Codes and tokens would travel in the clear, so clients must not log in there.`
  return problemAt(OAUTH.insecure, location, message)
}

function* schemaProblems(search: ServerSearch, document: JsonObject, location: string): Generator<Problem> {
  const subject = `In the metadata of ${quoteUrl(search.issuer)}`
  const refused = refusedMembers(document, isOpenId(search) ? 'openid' : 'oauth')
  const openIdOnly = refused.filter(({ key, isMissing }) => isMissing && OPENID_ONLY.includes(key))
  for (const { key, isMissing, fault } of refused.filter((member) => !openIdOnly.includes(member))) {
    const isAllowed = isMissing && key === 'authorization_endpoint' && isForMachines(document)
    const message = `${subject}, ${fault}, so the official clients discard the document and cannot log in.`
    yield problemAt(OAUTH.refused, location, message, isAllowed ? WARNING : {})
  }
  if (openIdOnly.length === 0) return
  const keys = openIdOnly.map(({ key }) => key).join(', ')
  const message = `The metadata of ${quoteUrl(search.issuer)} is only at openid-configuration, where the official clients refuse it for lack of ${keys}.`
  yield problemAt(OAUTH.notOpenId, location, message)
}

function* flowProblems(name: string, document: JsonObject, location: string): Generator<Problem> {
  const lacks = (key: string, value: string): boolean => Array.isArray(document[key]) && !document[key].includes(value)
  const forPeople = isForMachines(document) ? WARNING : {}
  if (lacks('response_types_supported', 'code')) {
    const message = `${name} does not list "code" in response_types_supported, so clients refuse to send a person there to log in.`
    yield problemAt(OAUTH.noCodeFlow, location, message, forPeople)
  } else if (lacks('grant_types_supported', 'authorization_code')) {
    const message = `${name} does not list "authorization_code" in grant_types_supported, which is the grant by which a person logs in.`
    yield problemAt(OAUTH.noCodeFlow, location, message, WARNING)
  }
  if (lacks('code_challenge_methods_supported', 'S256')) {
    const message = `${name} offers PKCE without S256 in code_challenge_methods_supported, so clients refuse to log in.`
    yield problemAt(OAUTH.noS256, location, message, forPeople)
  } else if (document.code_challenge_methods_supported === undefined) {
    const message = `${name} has no code_challenge_methods_supported. The official clients try PKCE with S256 all the same, but those that follow the specification refuse to log in.`
    yield problemAt(OAUTH.noS256, location, message, WARNING)
  }
  const needsDocuments = document.client_id_metadata_document_supported === true && !document.registration_endpoint
  if (needsDocuments && !stringsOf(document.token_endpoint_auth_methods_supported).includes('none')) {
    const message = `${name} takes new clients only by client ID metadata documents, but does not list "none" in token_endpoint_auth_methods_supported. Clients with no secret, such as claude.ai, then do not use them.`
    yield problemAt(OAUTH.noPublicClients, location, message)
  }
}

function* serverProblems(search: ServerSearch, location: string, endpoint: URL): Generator<Problem | undefined> {
  const { document, issuer, attempts } = search
  const name = quoteUrl(issuer)
  if (!document) {
    if (unclearAttempt(search) || attempts.length === 0) return
    const page = attempts.find(isSuccess)
    const instead = page ? ` At ${quoteUrl(page.request.url)} ${describeOutcome(page)}, not JSON metadata.` : ''
    const message = `The authorization server ${name} has no metadata at any well-known URL, so clients cannot learn where to log in.${instead}`
    yield problemAt(OAUTH.noServer, location, message)
    return
  }
  yield* unreachedProblems(search, location)
  yield* schemaProblems(search, document, location)
  for (const key of ENDPOINTS) yield addressProblem(key, document[key], location, endpoint)
  yield* flowProblems(name, document, location)
}

function* resourceProblems({ resource, servers }: OAuthEvidence): Generator<Problem> {
  const { document } = resource
  if (!document) return
  const location = 'auth.resourceMetadataUrl'
  yield* unreachedProblems(resource, location)
  // A bad `resource` has a rule of its own.
  const refused = refusedMembers(document, 'resource').filter(({ key }) => key !== 'resource')
  for (const { fault } of refused) {
    const message = `In the resource metadata, ${fault}, so the official clients discard the document, and with it the authorization server that it names.`
    yield problemAt(OAUTH.refused, location, message)
  }
  if (servers.length > 0 || refused.some(({ key }) => key === 'authorization_servers')) return
  const found = 'authorization_servers' in document ? 'empty' : 'missing'
  const message = `authorization_servers is ${found} in the resource metadata. MCP requires at least one, and a client can only guess where to log in.`
  yield problemAt(OAUTH.noServer, 'auth.authorizationServers', message)
}

export function* loginProblems(evidence: OAuthEvidence, endpoint: URL): Generator<Problem> {
  yield* resourceProblems(evidence)
  const isNamed = evidence.resource.document !== undefined
  for (const [index, search] of evidence.servers.entries()) {
    const location = `auth.authorizationServers[${index}]`
    const problems = [
      isNamed ? addressProblem('An authorization server', search.issuer, location, endpoint) : undefined,
      ...serverProblems(search, location, endpoint),
    ]
    // The official clients take the first server. OpenID metadata that nothing names may be for the site around it.
    const isDecisive = index === 0 && (isNamed || !isOpenId(search))
    for (const problem of problems) if (problem) yield isDecisive ? problem : { ...problem, ...WARNING }
  }
}
