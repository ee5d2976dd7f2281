import { parseHttpUrl } from '../../base/address.ts'
import { listSome, quote } from '../../base/text.ts'
import type { Finding } from '../../model/finding.ts'
import { finish } from '../../model/finish.ts'
import { type ListedRemote, type RegistryListing, unfilledVariables } from '../../model/listing.ts'
import type { Report } from '../../model/report.ts'
import { type Hit, type Problem, problemAt, type Rule } from '../../model/rule.ts'
import { LISTING } from './rules.ts'

const quoted = (names: readonly string[]): string => listSome(names.map((name) => quote(name)))

function atUrl({ listing }: ListedRemote, rule: Rule, message: string, more: Partial<Hit> = {}): Problem {
  return listing
    ? { rule, path: ['remotes', listing.index, 'url'], message, ...more }
    : problemAt(rule, 'endpoint', message, more)
}

function urlProblem(remote: ListedRemote): Problem | undefined {
  const unfilled = unfilledVariables(remote.url)
  const undeclared = unfilled.filter((name) => !remote.listing?.variables.includes(name))
  if (undeclared.length > 0) {
    const message = `The URL holds ${quoted(undeclared)} in braces, which is not declared, so clients cannot fill it in and we could not look.`
    return atUrl(remote, LISTING.variable, message)
  }
  if (unfilled.length > 0) {
    const message = `Each user fills in ${quoted(unfilled)}, and the listing has no default, so we could not look.`
    return atUrl(remote, LISTING.variable, message, { severity: 'info', fix: 'Give it a "default", if there is one.' })
  }
  if (parseHttpUrl(remote.url)) return undefined
  return atUrl(remote, LISTING.badUrl, 'The remote has no valid HTTP or HTTPS URL, so no client can connect.')
}

/** Why a remote's URL cannot be contacted: an unfilled variable, or no URL. Empty if it can. */
export function judgeListedUrl(remote: ListedRemote): Finding[] {
  const problem = urlProblem(remote)
  return finish(problem ? [problem] : [])
}

export function privateAddressFindings(remote: ListedRemote): Finding[] {
  const message = `${quote(new URL(remote.url).hostname)} is a private address, or leads to one, so we did not look.`
  return finish([atUrl(remote, LISTING.privateAddress, message)])
}

function* transportProblems({ index, transport: listed }: RegistryListing, { protocol }: Report): Iterable<Problem> {
  const at = { rule: LISTING.transport, path: ['remotes', index, 'type'] }
  if (listed === 'streamable-http' && protocol.transport === 'sse') {
    const message =
      'The listing says "streamable-http", but the URL speaks only the old HTTP+SSE, so a client that follows the listing cannot connect.'
    yield { ...at, message, fix: 'Set "type" to "sse", or serve Streamable HTTP.' }
  }
  // The old transport is tried only where the new one fails, so this URL may serve both.
  if (listed === 'sse' && protocol.transport === 'streamable-http') {
    const message =
      'The listing says "sse", but the URL speaks Streamable HTTP. Unless it serves both, a client that follows the listing cannot connect.'
    yield { ...at, message, severity: 'warning', fix: 'Set "type" to "streamable-http".' }
  }
}

/** A listing cannot be edited, so publishers add a suffix such as `-1` to publish the same release again. */
function releaseOf(version: string): string {
  const numbers = /^v?(\d+(?:\.\d+){0,3})(?:[-+]|$)/i.exec(version.trim())?.[1]
  return numbers?.replace(/(\.0)+$/, '') ?? version.trim()
}

function* versionProblems(
  { version: listed }: RegistryListing,
  { entries: { serverVersion } }: Report,
): Iterable<Problem> {
  if (!listed || !serverVersion || releaseOf(listed) === releaseOf(serverVersion)) return
  const message = `The listing is for version ${quote(listed)}, but the server says that it is ${quote(serverVersion)}.`
  yield { rule: LISTING.version, path: ['version'], message }
}

function* accessProblems(listing: RegistryListing, report: Report, challenge: string | undefined): Iterable<Problem> {
  const { index, headers, variables } = listing
  const path = ['remotes', index]
  const { state, auth, coverage } = report
  const unsent = headers.filter((name) => !coverage.credentials.includes(`header ${name.toLowerCase()}`))
  if (state === 'not-mcp' && unsent.length > 0) {
    const message = `The listing tells clients to send ${quoted(unsent)}. We did not, which may be why the handshake failed.`
    yield { rule: LISTING.headersUnsent, path, message }
  }
  // A key may also travel in a variable of the URL.
  if (state !== 'auth-required' || headers.length > 0 || variables.length > 0) return
  const said = 'The server wants a login, and the listing names no header or variable for one'
  if (auth ? auth.oauth : /\bresource_metadata=/i.test(challenge ?? '')) {
    const fix = "Say in the listing's description that it needs an account."
    yield {
      rule: LISTING.login,
      path,
      severity: 'info',
      message: `${said}. It offers OAuth, which clients find by themselves.`,
      fix,
    }
  } else {
    const outcome = auth ? 'A client' : 'Its challenge names no OAuth metadata. Unless it has some, a client'
    yield { rule: LISTING.login, path, message: `${said}. ${outcome} that follows the listing is turned away.` }
  }
}

/**
 * Holds a listing against the report on its server. Each location is a place in the server.json.
 * `challenge` is the server's `WWW-Authenticate`, for a run that did not read OAuth metadata.
 */
export function judgeListing({ listing }: ListedRemote, report: Report, challenge?: string): Finding[] {
  if (!listing) return []
  return finish([
    ...transportProblems(listing, report),
    ...versionProblems(listing, report),
    ...accessProblems(listing, report, challenge),
  ])
}
