import { objectOf } from '../../../base/json/value.ts'
import { quote } from '../../../base/text.ts'
import { LIST_METHODS } from '../../../model/evidence.ts'
import { resultOf } from '../../../model/exchange.ts'
import { reservedCodeOf } from '../../../model/incidents.ts'
import { LIST_NAMES } from '../../../model/report.ts'
import { describeRequest } from '../../connection/incidents.ts'
import { fail, orPass, pass, warn } from '../judgement.ts'
import { ANY_TRANSPORT, everydayExchanges, type Probe } from '../probe.ts'
import { HTTP } from '../sections.ts'

const LABEL = /^[a-z](?:[a-z\d-]*[a-z\d])?$/i
const NAME = /^(?:[a-z\d](?:[\w.-]*[a-z\d])?)?$/i

/** What is wrong with an extension's id, which is a `_meta` key that must have a prefix. */
function extensionIdFault(id: string): string | undefined {
  const slash = id.indexOf('/')
  if (slash < 1) return 'has no prefix, so it may collide with another'
  const labels = id.slice(0, slash).split('.')
  const isValid = labels.every((label) => LABEL.test(label)) && NAME.test(id.slice(slash + 1))
  return isValid ? undefined : 'is not of the form "com.example/name"'
}

/** What 2026-07-28 forbids a server to send. These need no request of their own. */
export const MODERN_CONDUCT_PROBES: readonly Probe[] = [
  {
    id: 'no_server_requests',
    label: 'No requests on a stream',
    rationale: 'A modern client cannot answer a request from the server, so a server that waits for the answer hangs.',
    fix: 'Ask for input with an input_required result, and send no ping.',
    section: { modern: `${HTTP}#receiving-messages` },
    transports: ANY_TRANSPORT,
    judge({ incidents }) {
      const exchange = incidents?.serverRequest
      if (!exchange) return pass('No response stream held a request.')
      const message = `The stream that answers ${describeRequest(exchange)} held a request from the server, which no modern client answers.`
      return fail(message, exchange)
    },
  },
  {
    id: 'unasked_log',
    label: 'No unasked log messages',
    rationale: 'From 2026-07-28 a server sends log messages only for a request that names a log level.',
    fix: 'Send notifications/message only if the request has _meta["io.modelcontextprotocol/logLevel"].',
    section: { modern: 'server/utilities/logging#per-request-log-level' },
    transports: ANY_TRANSPORT,
    judge({ incidents }) {
      const exchange = incidents?.unaskedLog
      if (!exchange) return pass('No log message came unasked.')
      return warn(`${describeRequest(exchange)} named no log level, but got a notifications/message.`, exchange)
    },
  },
  {
    id: 'reserved_error_codes',
    label: 'Reserved error codes',
    rationale: 'The codes from -32020 to -32099 belong to the specification, which may give any of them a meaning.',
    fix: 'Give your own errors codes outside the range from -32768 to -32000.',
    section: { modern: 'basic/index#error-codes' },
    transports: ANY_TRANSPORT,
    judge(era) {
      const kept = [...everydayExchanges(era), ...Object.values(era.complianceRequests)].find(reservedCodeOf)
      const found = kept ? { exchange: kept, code: reservedCodeOf(kept) } : era.incidents?.reservedCode
      if (!found) return pass('No reply uses a reserved code.')
      const what = found.exchange.rpc ? describeRequest(found.exchange) : 'A request'
      return warn(`${what} got the code ${found.code}, which is reserved and not defined.`, found.exchange)
    },
  },
  {
    id: 'cache_scope_pages',
    label: 'One cache scope for a list',
    rationale: 'Each page is cached by itself, so a public page of a private list may be served to other users.',
    fix: 'Give every page of a list the same cacheScope.',
    section: { modern: 'server/utilities/caching#interaction-with-pagination' },
    transports: ANY_TRANSPORT,
    judge({ lists }) {
      const faults = LIST_NAMES.map((name) => {
        const pageOf = (scope: string) => lists[name]?.exchanges.find((page) => resultOf(page)?.cacheScope === scope)
        const shared = pageOf('public')
        const message = `The cacheScope of ${LIST_METHODS[name]} is "public" on one page and "private" on another.`
        return shared && pageOf('private') && warn(message, shared)
      })
      return orPass(faults, 'No list changes its cacheScope between pages.')
    },
  },
  {
    id: 'extension_ids',
    label: 'Extension ids',
    rationale: "An extension's id must have a prefix, which keeps it apart from the extensions of others.",
    fix: 'Put your domain in front, reversed, as in "com.example/my-extension".',
    section: { modern: 'basic/versioning#extension-negotiation' },
    transports: ANY_TRANSPORT,
    judge({ capabilities }) {
      const faults = Object.keys(objectOf(capabilities.extensions)).map((id) => {
        const fault = extensionIdFault(id)
        return fault ? warn(`The extension id ${quote(id)} ${fault}.`) : undefined
      })
      return orPass(faults, 'No extension lacks a prefix.')
    },
  },
]
