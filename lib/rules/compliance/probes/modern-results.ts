import { sameJson } from '../../../base/json/equal.ts'
import { describeType, dig, isObject, type JsonObject, stringOrNull, stringsOf } from '../../../base/json/value.ts'
import { quote } from '../../../base/text.ts'
import type { EraEvidence } from '../../../model/evidence.ts'
import { describeOutcome, type Exchange, errorCodeOf, resultOf } from '../../../model/exchange.ts'
import { MODERN } from '../../../model/revisions.ts'
import { fail, failIn, type Judgement, orPass, pass, unverified, warn } from '../judgement.ts'
import { ANY_TRANSPORT, everydayExchanges, ifAnswered, type Probe } from '../probe.ts'

/** The discovery result and every page of every list. */
function resultsOf(era: EraEvidence): { result: JsonObject; method: string; exchange: Exchange }[] {
  return everydayExchanges(era).flatMap((exchange) => {
    const result = resultOf(exchange)
    return result ? { result, method: exchange.rpc?.method ?? '', exchange } : []
  })
}

const quoteOrMissing = (value: unknown): string => (value === undefined ? 'missing' : quote(value))

function namesOn(page: Exchange | undefined): (string | null)[] | undefined {
  const tools = resultOf(page)?.tools
  return Array.isArray(tools) ? tools.map((tool) => stringOrNull(dig(tool, 'name'))) : undefined
}

const CACHE_HINTS: Record<string, (value: unknown) => boolean> = {
  ttlMs: (value) => Number.isSafeInteger(value) && Number(value) >= 0,
  cacheScope: (value) => value === 'public' || value === 'private',
}

export const MODERN_RESULT_PROBES: readonly Probe[] = [
  {
    id: 'discover',
    label: 'Discovery',
    rationale:
      'Every modern server must answer server/discover, by which clients learn its era, versions and capabilities.',
    fix: 'Answer server/discover with supportedVersions and capabilities.',
    section: { modern: 'server/discover' },
    transports: ANY_TRANSPORT,
    turn: 'early',
    judge({ handshake }) {
      const result = resultOf(handshake)
      if (!result) {
        const message = `Clients that ask first take the server for a legacy one: ${describeOutcome(handshake)}.`
        return fail(message, handshake, 'server/discover')
      }
      const { supportedVersions, capabilities } = result
      if (!stringsOf(supportedVersions).includes(MODERN)) {
        const message = `supportedVersions is ${quoteOrMissing(supportedVersions)}, so clients find no version to use.`
        return failIn(handshake, 'supportedVersions', message)
      }
      if (isObject(capabilities)) return pass(`The server supports ${quote(supportedVersions)}.`)
      return failIn(handshake, 'capabilities', `capabilities is ${describeType(capabilities)}, not an object.`)
    },
  },
  {
    id: 'result_type',
    label: 'resultType',
    rationale: 'Every result says what kind it is. SDK 2 clients discard one that does not.',
    fix: 'Add "resultType": "complete" to each result.',
    section: { modern: 'basic/index#resulttype' },
    transports: ANY_TRANSPORT,
    judge(era) {
      const faults = resultsOf(era).map(({ result: { resultType: type }, method, exchange }) => {
        if (type === 'complete') return undefined
        return failIn(exchange, 'resultType', `The resultType of ${method} is ${quoteOrMissing(type)}, not "complete".`)
      })
      return orPass(faults, 'Every result has its resultType.')
    },
  },
  {
    id: 'cache_hints',
    label: 'Cache hints',
    rationale: 'Discovery and list results must carry ttlMs and cacheScope. SDK 2 clients lose a list that lacks them.',
    fix: 'Add ttlMs (an integer, 0 or more) and cacheScope ("public" or "private") to each of these results.',
    section: { modern: 'server/utilities/caching#cacheable-results' },
    transports: ANY_TRANSPORT,
    judge(era) {
      const faults = resultsOf(era).flatMap(({ result, method, exchange }) =>
        Object.entries(CACHE_HINTS)
          .filter(([key, isValid]) => !isValid(result[key]))
          .map(([key]) => failIn(exchange, key, `The ${key} of ${method} is ${quoteOrMissing(result[key])}.`)),
      )
      // Clients fall back to defaults for the discovery result alone.
      if (faults.some(({ exchange }) => exchange !== era.handshake)) return faults
      const warnings = faults.map((fault): Judgement => ({ ...fault, status: 'warn' }))
      return orPass(warnings, 'Every cacheable result has its hints.')
    },
  },
  {
    id: 'server_info',
    label: 'Server identity',
    rationale: 'With no handshake, a server should name itself in each result, for display and for logs.',
    fix: 'Add _meta["io.modelcontextprotocol/serverInfo"], with a name and a version, to each result.',
    section: { modern: 'basic/index#meta' },
    transports: ANY_TRANSPORT,
    judge(era) {
      const faults = resultsOf(era).flatMap(({ result, method, exchange }) => {
        const info = dig(result, '_meta', 'io.modelcontextprotocol/serverInfo')
        const isNamed = typeof dig(info, 'name') === 'string' && typeof dig(info, 'version') === 'string'
        return isNamed ? [] : [warn(`The result of ${method} does not give the server's name and version.`, exchange)]
      })
      return orPass(faults, 'Every result names the server.')
    },
  },
  {
    id: 'tool_order',
    label: 'Stable tool order',
    rationale: "Tools that come in a new order each time defeat clients' caches and the model's prompt cache.",
    fix: 'Sort the tools, or keep them in a list instead of a hash map.',
    section: { modern: 'server/tools#capabilities' },
    transports: ANY_TRANSPORT,
    judge({ lists: { tools }, complianceRequests }) {
      if (!tools) return undefined
      const first = namesOn(tools.exchanges[0])
      if (!first) return unverified('there is no list of tools to look at', tools.exchanges[0])
      if (tools.items.length < 2) return pass('With fewer than two tools, the order cannot change.', tools.exchanges[0])
      return ifAnswered(complianceRequests.toolsAgain, (exchange) => {
        const second = namesOn(exchange)
        if (sameJson(first, second)) return pass('Two reads gave the same order.')
        if (!sameJson(first.toSorted(), second?.toSorted())) return unverified('a second read gave other tools')
        return warn('Two reads gave the same tools in another order.')
      })
    },
  },
  {
    id: 'retired_error_codes',
    label: 'Retired error codes',
    rationale: '2026-07-28 forbids -32002 (resource not found) and -32042 (URL elicitation).',
    fix: 'Use -32602 for an unknown resource, and an input_required result for elicitation.',
    section: { modern: 'basic/index#error-codes' },
    transports: ANY_TRANSPORT,
    judge(era) {
      const faults = [...everydayExchanges(era), ...Object.values(era.complianceRequests)]
        .filter((exchange) => [-32002, -32042].includes(errorCodeOf(exchange) as number))
        .map((exchange) =>
          warn(`${exchange.rpc?.method ?? 'A request'} got the retired code ${errorCodeOf(exchange)}.`, exchange),
        )
      return orPass(faults, 'No reply uses a retired code.', era.complianceRequests.unknownResource)
    },
  },
]
