import { isPrivateHost } from '../../base/address.ts'
import { describeType } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { type Access, foreignVersions, refusesHost } from '../../model/access.ts'
import type { Evidence } from '../../model/evidence.ts'
import { describeOutcome, type Exchange, resultOf, statusOf } from '../../model/exchange.ts'
import { blamesSession } from '../../model/incidents.ts'
import { type Problem, problemAt } from '../../model/rule.ts'
import { CONNECTION } from './rules.ts'

/** The clause and the fix for an `endpoint` event of HTTP+SSE whose URL does not take the handshake. */
function endpointEventFault(exchange: Exchange): { why: string; fix: string } | undefined {
  const { namedByStream, response } = exchange
  if (!namedByStream || !response || ![404, 405].includes(response.status)) return undefined
  // The query is left out, since it holds the session's id.
  const { pathname } = new URL(response.url)
  const why = `the event stream opens, but its endpoint event tells clients to post to ${quote(pathname)}, where ${describeOutcome(exchange)}`
  if (blamesSession(exchange))
    return { why, fix: 'Send each POST to the replica that holds the stream, or move to Streamable HTTP.' }
  const prefix = new URL(namedByStream).pathname.replace(/\/[^/]*\/?$/, '')
  const guess = pathname.startsWith(`${prefix}/`) ? '' : `, which is probably ${quote(prefix + pathname)}`
  return { why, fix: `Make the endpoint event name the path as clients see it${guess}.` }
}

/** A clause that says why a handshake failed. */
export function describeHandshakeFailure(exchange: Exchange): string {
  if (refusesHost(exchange) && exchange.response) {
    const { host } = new URL(exchange.response.url)
    return `the Host header ${quote(host)} is not among the allowed hosts, so every client that uses this URL is refused (${describeOutcome(exchange)})`
  }
  const misled = endpointEventFault(exchange)
  if (misled) return misled.why
  const result = resultOf(exchange)
  if (statusOf(exchange) === 406) {
    return 'the server answered HTTP 406, although our Accept header lists application/json and text/event-stream as the specification demands'
  }
  if (!result || statusOf(exchange) >= 300) return describeOutcome(exchange)
  const key = typeof result.protocolVersion === 'string' ? 'capabilities' : 'protocolVersion'
  return `the result's ${key} is ${describeType(result[key])}`
}

function handshakeFix({ suggestedUrl }: Evidence, { state }: Access, exchange: Exchange): string {
  if (suggestedUrl) return `Use ${suggestedUrl}.`
  const misled = endpointEventFault(exchange)
  if (misled) return misled.fix
  if (exchange.redirects.length > 0 && exchange.failure?.kind === 'refused') {
    return 'Make the server answer at this URL. Behind a proxy, have it trust X-Forwarded-Proto and X-Forwarded-Host.'
  }
  if (statusOf(exchange) === 406) return 'Make the server, and any proxy before it, accept that header.'
  if (statusOf(exchange) === 202 && exchange.rpc?.id === 0) {
    return 'Answer a request whose id is 0, as official clients send it. Only a message with no id is a notification.'
  }
  if (state === 'down') return "Look at the server's logs, and at any proxy before it."
  return exchange.reply
    ? 'Answer initialize with protocolVersion, capabilities and serverInfo.'
    : CONNECTION.handshake.fix
}

function blockedProblem(exchange: Exchange): Problem {
  const offered = foreignVersions(exchange)?.map((version) => quote(version))
  if (offered) return problemAt(CONNECTION.foreignVersions, 'mcp', `The server speaks only ${listSome(offered)}.`)
  if (exchange.failure?.kind === 'stopped') {
    return problemAt(CONNECTION.stopped, 'endpoint', `We could not look, because ${exchange.failure.message}.`)
  }
  const message = `Blocked at the edge: ${describeOutcome(exchange)}. We could not look, and MCP clients may be blocked too.`
  return problemAt(CONNECTION.blocked, 'endpoint', message)
}

/** The problem that says why the server could not be inspected. OAuth discovery explains `auth-required`. */
function accessProblem(evidence: Evidence, access: Access): Problem | undefined {
  const { state, exchange } = access
  if (!exchange || state === 'auth-required') return undefined
  if (state === 'blocked')
    return statusOf(exchange) === 429 || (evidence.throttled && exchange.failure) ? undefined : blockedProblem(exchange)
  if (state === 'payment-required') {
    const message = `The server wants payment before it answers ${exchange.rpc?.method ?? 'at all'}. We never pay, so we could not look.`
    return problemAt(CONNECTION.paywalled, 'endpoint', message)
  }
  const why = describeHandshakeFailure(exchange)
  if (!evidence.contact.reachable)
    return problemAt(CONNECTION.unreachable, 'endpoint', `The server is not reachable: ${why}.`)
  if (refusesHost(exchange)) return problemAt(CONNECTION.hostRefused, 'endpoint', `The handshake failed: ${why}.`)
  const hint = evidence.suggestedUrl ? ` ${evidence.suggestedUrl} does answer.` : ''
  return problemAt(CONNECTION.handshake, 'mcp', `The handshake failed: ${why}.${hint}`, {
    fix: handshakeFix(evidence, access, exchange),
  })
}

function throttleProblem(retryAfter: number | undefined): Problem {
  const wait = retryAfter === undefined ? '' : ` It asks for a pause of ${retryAfter} s.`
  const message = `The server answered 429 (too many requests), so we sent no more.${wait}`
  return problemAt(CONNECTION.throttled, 'endpoint', message)
}

function plainHttpProblem({ contact: { initialize } }: Evidence): Problem | undefined {
  if (!initialize.request) return undefined
  const { protocol, hostname } = new URL(initialize.request.url)
  if (protocol !== 'http:' || isPrivateHost(hostname)) return undefined
  const message = 'Anyone on the path can read and change this traffic, tokens and payment addresses included.'
  return problemAt(CONNECTION.plainHttp, 'endpoint', message)
}

export function accessProblems(evidence: Evidence, access: Access, retryAfter: number | undefined): Problem[] {
  return [
    accessProblem(evidence, access),
    evidence.throttled && throttleProblem(retryAfter),
    access.state === 'up' ? plainHttpProblem(evidence) : undefined,
  ].filter((problem) => problem !== undefined)
}
