import { describeType, dig, isObject, listOf } from '../../../base/json/value.ts'
import { plural, quote } from '../../../base/text.ts'
import {
  describeOutcome,
  type Exchange,
  errorOf,
  isSuccess,
  mediaType,
  resultOf,
  statusOf,
} from '../../../model/exchange.ts'
import { declares } from '../../../model/report.ts'
import { isRevision, MODERN } from '../../../model/revisions.ts'
import { toolFaults, toolLabel } from '../../connection/lists.ts'
import { fail, failIn, type Judgement, orPass, pass, sdkDefault, unverified, warn } from '../judgement.ts'
import { ANY_HTTP, ANY_TRANSPORT, ifAnswered, ifIgnored, ifRefused, type Probe, repliedExchanges } from '../probe.ts'
import { SECTIONS } from '../sections.ts'

const NO_TOOLS = pass('Not applicable: the server declares no tools.')

/** A draft revision that official clients still accept. */
const EARLY_DRAFT = '2024-10-07'

export const initialize: Probe = {
  id: 'initialize',
  label: 'MCP handshake',
  rationale: 'Every client starts here: with initialize up to 2025-11-25, and with server/discover from 2026-07-28.',
  fix: 'Answer with protocolVersion, capabilities and a serverInfo that has a name and a version.',
  section: { legacy: 'basic/lifecycle#initialization', modern: 'server/discover' },
  transports: ANY_TRANSPORT,
  judge({ era, handshake, version, refusedOffer }) {
    const result = resultOf(handshake)
    if (!result) return fail(`server/discover failed: ${describeOutcome(handshake)}.`, handshake, 'server/discover')
    if (!isObject(result.capabilities)) {
      const message = `The result's capabilities is ${describeType(result.capabilities)}, not an object.`
      return failIn(handshake, 'capabilities', message)
    }
    if (era === 'modern') return pass(`server/discover answered for ${version}.`)
    if ((!isRevision(version) && version !== EARLY_DRAFT) || version >= MODERN) {
      return fail(
        `The server answered with version ${quote(version)}, which is no revision that has initialize, so clients disconnect.`,
      )
    }
    if (refusedOffer)
      return fail(`The current version was refused: ${describeOutcome(refusedOffer)}.`, refusedOffer, refusedOffer)
    const lacking = ['name', 'version'].find((key) => typeof dig(result, 'serverInfo', key) !== 'string')
    if (!lacking) return pass(`The server negotiated ${version}.`)
    const type = describeType(dig(result, 'serverInfo', lacking))
    const message = `The result's serverInfo.${lacking} is ${type}, so official clients refuse to connect.`
    return failIn(handshake, 'serverInfo', message)
  },
}

const MEDIA_TYPES = { json: 'application/json', sse: 'text/event-stream' }

function contentTypeFault(exchange: Exchange): Judgement | undefined {
  const declared = mediaType(exchange)
  const actual = exchange.response?.format === 'sse' ? MEDIA_TYPES.sse : MEDIA_TYPES.json
  if (exchange.stream?.unterminated) {
    return fail('The last event of a stream has no blank line after it, so clients drop the reply and wait.', exchange)
  }
  if (declared === actual) return undefined
  if (Object.values(MEDIA_TYPES).includes(declared)) {
    return fail(`A reply is labelled ${declared}, but its body is ${actual}, so clients cannot parse it.`, exchange)
  }
  const label = declared ? `the content type ${quote(declared)}` : 'no content type'
  return warn(`A reply has ${label} instead of ${actual}. Official clients refuse such a reply.`, exchange)
}

function shapeFaults(tool: unknown, index: number, page: Exchange): Judgement[] {
  const label = toolLabel(tool, index)
  const faults = toolFaults(tool)
  if (faults.length > 0) return [fail(`${label} ${faults.join(' and ')}.`, page, tool ?? 'tools/list:entry')]
  return dig(tool, 'inputSchema', 'type') === 'object'
    ? []
    : [warn(`${label} has an inputSchema whose type is not "object".`, page)]
}

function judgeRefusal(exchange: Exchange, what: string): Judgement {
  const error = errorOf(exchange)
  if (!error)
    return failIn(exchange, 'envelope', `${what} must get a JSON-RPC error, but ${describeOutcome(exchange)}.`)
  if (!Number.isInteger(error.code) || typeof error.message !== 'string') {
    return failIn(
      exchange,
      'envelope',
      'The error lacks an integer code or a string message, so clients cannot read it.',
    )
  }
  if (statusOf(exchange) >= 500) {
    return warn(`The error came with HTTP ${statusOf(exchange)}, which clients and proxies take for an outage.`)
  }
  return pass(`${what} got error ${error.code}.`)
}

/** The Go SDK's HTTP transport refuses an unknown method itself. Official clients fail that one request, and carry on. */
function isGoSdkRefusal(exchange: Exchange): boolean {
  return statusOf(exchange) === 400 && /^JSON RPC not handled: .* unsupported/.test(exchange.response?.excerpt ?? '')
}

export const CORE_PROBES: readonly Probe[] = [
  initialize,
  {
    id: 'content_type',
    label: 'Content type',
    rationale: 'Clients choose how to parse a reply by its content type, and know only JSON and SSE.',
    fix: 'Send application/json for one JSON reply, and text/event-stream for a stream of events.',
    section: SECTIONS.sending,
    transports: ANY_HTTP,
    judge(era) {
      if (era.transport === 'sse') return pass('Replies come on a text/event-stream.', era.stream?.opening)
      const faults = repliedExchanges(era).filter(isSuccess).map(contentTypeFault)
      return orPass(faults, `Replies come as ${mediaType(era.handshake)}.`)
    },
  },
  {
    id: 'tools/list',
    label: 'Tool discovery',
    rationale: 'A client learns what it can call from tools/list. An empty list is allowed.',
    fix: 'Answer tools/list with { "tools": [...] }.',
    section: { legacy: 'server/tools#listing-tools', modern: 'server/tools#listing-tools' },
    transports: ANY_TRANSPORT,
    judge({ lists: { tools: list } }) {
      if (!list) return NO_TOOLS
      return ifAnswered(list.exchanges[0], (page) => {
        const result = resultOf(page)
        if (Array.isArray(result?.tools)) return pass(`The server lists ${plural(list.items.length, 'tool')}.`)
        if (!result) return failIn(page, 'envelope', `Clients get no tools: ${describeOutcome(page)}.`)
        const type = describeType(result.tools)
        return failIn(page, 'tools', `The result's tools is ${type}, not an array, so clients get no tools.`)
      })
    },
  },
  {
    id: 'tool_shape',
    label: 'Tool shape',
    rationale: 'Each tool needs a name and an inputSchema. Official clients drop the whole list over one bad entry.',
    fix: 'Give each tool a non-empty name, and an inputSchema such as { "type": "object" }.',
    section: { legacy: 'server/tools#tool', modern: 'server/tools#tool' },
    transports: ANY_TRANSPORT,
    judge({ lists: { tools: list } }) {
      if (!list) return NO_TOOLS
      const [first] = list.exchanges
      if (!Array.isArray(resultOf(first)?.tools)) return unverified('there is no list of tools to look at', first)
      const pageOf = new Map(
        list.exchanges.flatMap((page) => listOf(resultOf(page)?.tools).map((tool) => [tool, page])),
      )
      const faults = list.items.flatMap((tool, index) => shapeFaults(tool, index, pageOf.get(tool) ?? first))
      if (faults.length === 0 && list.end !== 'complete') {
        return unverified(
          `the ${plural(list.items.length, 'tool')} that we read are sound, but the list was not read to its end`,
          first,
        )
      }
      return orPass(faults, 'Every tool has a name and an inputSchema.', first)
    },
  },
  {
    id: 'unknown_method',
    label: 'Unknown method',
    rationale: 'Clients try methods that a server may lack, and need a JSON-RPC error to carry on.',
    fix: 'Answer a method that you do not know with { "error": { "code": -32601, "message": "Method not found" } }.',
    section: SECTIONS.responses,
    transports: ANY_TRANSPORT,
    judge: (era) =>
      ifIgnored(era.complianceRequests.unknownMethod, 'A client that tries an unknown method waits for ever') ??
      ifRefused(era, 'unknownMethod', (exchange) =>
        isGoSdkRefusal(exchange) && era.era === 'legacy'
          ? sdkDefault('An unknown method got a plain 400, not a JSON-RPC error.')
          : judgeRefusal(exchange, 'An unknown method'),
      ),
  },
  {
    id: 'bogus_tool_call',
    label: 'Unknown tool',
    rationale: 'Models make up tool names, and a client with a stale list calls tools that are gone.',
    fix: 'Answer a call of an unknown tool with JSON-RPC error -32602.',
    section: { legacy: 'server/tools#error-handling', modern: 'server/tools#error-handling' },
    transports: ANY_TRANSPORT,
    judge(era) {
      if (!declares(era.capabilities, 'tools')) return NO_TOOLS
      return ifRefused(era, 'unknownTool', (exchange) => {
        const result = resultOf(exchange)
        if (result?.isError === true) return sdkDefault('An unknown tool got an isError result, not a JSON-RPC error.')
        if (!result) return judgeRefusal(exchange, 'An unknown tool')
        const outcome = describeOutcome(exchange).replace(/^./, (first) => first.toUpperCase())
        return fail(`${outcome}. A call of an unknown tool looks to clients as if it had worked.`)
      })
    },
  },
]
