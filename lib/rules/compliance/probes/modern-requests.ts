import { dig, stringsOf } from '../../../base/json/value.ts'
import { quote } from '../../../base/text.ts'
import type { ComplianceRequestName } from '../../../model/evidence.ts'
import {
  describeOutcome,
  type Exchange,
  errorCodeOf,
  errorOf,
  isHttp,
  resultOf,
  sessionIdOf,
  statusOf,
} from '../../../model/exchange.ts'
import { MODERN } from '../../../model/revisions.ts'
import { fail, type Judgement, orPass, pass, sdkDefault, unverified, warn } from '../judgement.ts'
import {
  ANY_TRANSPORT,
  byAnswerTo,
  describeWithStatus,
  everydayExchanges,
  ifAnswered,
  type Probe,
  STREAMABLE_HTTP,
} from '../probe.ts'
import { HTTP, SECTIONS } from '../sections.ts'

function expect400(exchange: Exchange, what: string, codes: number[]): Judgement {
  const code = errorCodeOf(exchange) as number
  if (!isHttp(exchange)) {
    if (codes.includes(code)) return pass(`${what} got error ${code}.`)
    return warn(`${what} must get error ${codes[0]}, but ${describeOutcome(exchange)}.`)
  }
  if (statusOf(exchange) === 400 && codes.includes(code)) return pass(`${what} got 400 and error ${code}.`)
  return warn(`${what} must get HTTP 400 and error ${codes[0]}, but ${describeWithStatus(exchange)}.`)
}

const HEADER_FAULTS: [request: ComplianceRequestName, what: string, codes: number[]][] = [
  ['headerMismatch', 'An Mcp-Method that differs from the body', [-32020]],
  ['noMethodHeader', 'A request without Mcp-Method', [-32020]],
  ['nameMismatch', 'An Mcp-Name that differs from the body', [-32020]],
  // The body names an unknown version, so that error is right too.
  ['versionMismatch', 'An MCP-Protocol-Version that differs from the body', [-32020, -32022]],
  ['noVersionHeader', 'A request without MCP-Protocol-Version', [-32020]],
]

const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged'

export const MODERN_REQUEST_PROBES: readonly Probe[] = [
  {
    id: 'unsupported_version',
    label: 'Unsupported version',
    rationale: 'A client of a later revision finds a common version only from the list in this error.',
    fix: 'Answer an unsupported version with HTTP 400, error -32022 and your versions in data.supported.',
    section: SECTIONS.versionHeader,
    transports: ANY_TRANSPORT,
    judge: byAnswerTo('unknownVersion', (exchange) => {
      if (!isHttp(exchange) && resultOf(exchange))
        return sdkDefault('An unsupported version was served in a process that had begun with a supported one.')
      const judgement = expect400(exchange, 'An unsupported version', [-32022])
      if (judgement.status !== 'pass' || stringsOf(dig(errorOf(exchange), 'data', 'supported')).length > 0)
        return judgement
      return warn('The error for an unsupported version lists no versions in data.supported.')
    }),
  },
  {
    id: 'header_mismatch',
    label: 'Header mismatch',
    rationale:
      'Gateways route and authorise by the headers, so a request whose headers are missing or differ from its body must be refused.',
    fix: 'Require MCP-Protocol-Version, Mcp-Method and Mcp-Name, compare them with the body, and answer a fault with HTTP 400 and error -32020.',
    section: { modern: `${HTTP}#server-validation` },
    transports: STREAMABLE_HTTP,
    judge({ complianceRequests }) {
      const judged = HEADER_FAULTS.flatMap(([name, what, codes]) => {
        const sent = complianceRequests[name]
        return sent ? [ifAnswered(sent, (exchange) => expect400(exchange, what, codes))] : []
      })
      const faults = judged.filter(({ status }) => status !== 'pass')
      return orPass(faults, 'Missing and mismatched headers got 400.', complianceRequests.headerMismatch)
    },
  },
  {
    id: 'missing_meta',
    label: 'Missing _meta',
    rationale: "Each request must carry the client's version and capabilities, since no handshake does.",
    fix: 'Answer a request that lacks a required _meta field with HTTP 400 and error -32602.',
    section: { modern: 'basic/index#meta' },
    transports: ANY_TRANSPORT,
    // With no version in the body, the header matches nothing, so that error is right too.
    judge: byAnswerTo('missingMeta', (exchange) =>
      expect400(exchange, 'A request without its required _meta', [-32602, -32020]),
    ),
  },
  {
    id: 'unknown_method_404',
    label: 'Status for an unknown method',
    rationale:
      'An unknown method gets HTTP 404 with a JSON-RPC error, so that proxies see it without reading the body.',
    fix: 'Send error -32601 with HTTP 404.',
    section: SECTIONS.versionHeader,
    transports: STREAMABLE_HTTP,
    judge: byAnswerTo('unknownMethod', (exchange) => {
      if (!errorOf(exchange)) return unverified('an unknown method got no JSON-RPC error')
      if (statusOf(exchange) === 404) return pass('An unknown method got 404.')
      return warn(`An unknown method got HTTP ${statusOf(exchange)}, not 404.`)
    }),
  },
  {
    id: 'no_sessions',
    label: 'No sessions',
    rationale: '2026-07-28 has no sessions. A server should neither hand out a session id nor mind one.',
    fix: 'Ignore Mcp-Session-Id on modern requests, and do not send it.',
    section: { modern: `${HTTP}#earlier-streamable-http-revisions` },
    transports: STREAMABLE_HTTP,
    judge(era) {
      const { staleSession } = era.complianceRequests
      const minted = [...everydayExchanges(era), ...(staleSession ? [staleSession] : [])].find(sessionIdOf)
      if (minted)
        return warn(
          `The reply to ${minted.rpc?.method} carries an Mcp-Session-Id, which modern clients never send back.`,
          minted,
        )
      const worksWithout = resultOf(era.lists.tools?.exchanges[0] ?? era.handshake)
      if (staleSession && worksWithout && [400, 404].includes(statusOf(staleSession))) {
        return warn(`A stray Mcp-Session-Id should be ignored, but ${describeOutcome(staleSession)}.`, staleSession)
      }
      return pass('No reply carries a session id.')
    },
  },
  {
    id: 'legacy_hint',
    label: 'Hint for legacy clients',
    rationale: 'The error to initialize is all that the user of a legacy client gets to see.',
    fix: 'Name the supported versions in the error that answers initialize.',
    section: { modern: 'basic/versioning#backward-compatibility-with-initialization-based-versions' },
    transports: ANY_TRANSPORT,
    judge({ dual }, { initialize }) {
      if (dual) return undefined
      return ifAnswered(initialize, (exchange) => {
        if (JSON.stringify(errorOf(exchange) ?? null).includes(MODERN))
          return pass(`The error to initialize names ${MODERN}.`)
        return warn(
          `initialize should get an error that names the supported versions, but ${describeOutcome(exchange)}.`,
        )
      })
    },
  },
  {
    id: 'listen_ack',
    label: 'Subscription acknowledgement',
    rationale: 'A client waits for the acknowledgement before it trusts a subscriptions/listen stream.',
    fix: `Send ${ACKNOWLEDGED} first, with the request's id in _meta["io.modelcontextprotocol/subscriptionId"].`,
    section: { modern: 'basic/patterns/subscriptions#acknowledgment' },
    transports: ANY_TRANSPORT,
    judge: ({ capabilities, complianceRequests }) =>
      ifAnswered(complianceRequests.listen, (exchange) => {
        const method = dig(exchange.json, 'method')
        if (method === ACKNOWLEDGED) {
          const id = dig(exchange.json, 'params', '_meta', 'io.modelcontextprotocol/subscriptionId')
          if (id === exchange.rpc?.id) return pass('The first message is the acknowledgement.')
          return warn(`The acknowledgement's subscription id is ${quote(id)}, not the request's id.`)
        }
        if (method !== undefined)
          return fail(
            `The first message is ${quote(method)}, not the acknowledgement, so clients drop it or keep waiting.`,
          )
        const promisesChanges = Object.values(capabilities).some(
          (capability) => dig(capability, 'listChanged') || dig(capability, 'subscribe'),
        )
        if (!promisesChanges && errorOf(exchange))
          return pass('Not applicable: the server declares no change notifications.')
        return warn(`subscriptions/listen was not acknowledged: ${describeOutcome(exchange)}.`)
      }),
  },
]
