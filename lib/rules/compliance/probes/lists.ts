import { describeType } from '../../../base/json/value.ts'
import { plural } from '../../../base/text.ts'
import { LIST_METHODS, type ListEvidence } from '../../../model/evidence.ts'
import { describeOutcome, type Exchange, errorCodeOf, resultOf } from '../../../model/exchange.ts'
import { declares, LIST_NAMES, type ListName } from '../../../model/report.ts'
import { lastPage } from '../../connection/lists.ts'
import { failIn, type Judgement, orPass, pass, sdkDefault, unverified, warn } from '../judgement.ts'
import { ANY_TRANSPORT, ifAnswered, type Probe } from '../probe.ts'

const PAGINATION = 'server/utilities/pagination'

function* pagingFaults(name: ListName, list: ListEvidence): Generator<Judgement> {
  const method = LIST_METHODS[name]
  const last = lastPage(list)
  const cursor = resultOf(last)?.nextCursor
  if (list.end === 'cursor-repeats') {
    const message = `${method} gave a cursor a second time, so clients loop, listing its entries again and again.`
    yield failIn(last, 'nextCursor', message)
    return
  }
  if (cursor !== undefined && typeof cursor !== 'string') {
    const message = `The nextCursor of ${method} is ${describeType(cursor)}, so official clients drop the whole list.`
    yield failIn(last, 'nextCursor', message)
  } else if (list.end === 'page-limit' || list.end === 'item-limit') {
    yield unverified(`${method} is longer than our limits`, last)
  } else if (list.end !== 'complete' && list.exchanges.length > 1) {
    yield ifAnswered(last, () =>
      failIn(last, name, `Following the cursor of ${method} gave no page: ${describeOutcome(last)}.`),
    )
  }
  const blank = list.exchanges.find((page) => resultOf(page)?.nextCursor === '')
  if (blank)
    yield warn(`The nextCursor of ${method} is "", which some clients follow and others take for the end.`, blank)
  if (list.repeats > 0)
    yield warn(`${plural(list.repeats, 'entry', 'entries')} of ${method} came on more than one page.`, last)
}

function judgeAnswer(name: ListName, page: Exchange): Judgement {
  const method = LIST_METHODS[name]
  if (resultOf(page)) return pass('')
  const message = `The server declares ${name}, but to ${method} ${describeOutcome(page)}.`
  if (name === 'tools' || errorCodeOf(page) === -32601) return failIn(page, 'envelope', message)
  return warn(message)
}

/** Judges the request for a resource or prompt that does not exist. */
function judgeAbsent(
  list: ListEvidence | undefined,
  request: Exchange | undefined,
  what: string,
  codes: unknown[],
): Judgement {
  // A missing handler is for capabilities_answer to report.
  const page = list?.exchanges[0]
  if (errorCodeOf(page) === -32601) return unverified('the server does not serve what it declares', page)
  return ifAnswered(request, (exchange) => {
    const code = errorCodeOf(exchange)
    if (codes.includes(code)) return pass(`${what} got error ${code}.`)
    const message = `${what} should get error ${codes[0]}, but ${describeOutcome(exchange)}.`
    // The Python SDK gives any exception the code 0.
    return code === 0 ? sdkDefault(message) : warn(message)
  })
}

export const LIST_PROBES: readonly Probe[] = [
  {
    id: 'pagination',
    label: 'Pagination',
    rationale: 'Clients follow nextCursor until it is absent. A null or a repeated cursor loses the list or loops.',
    fix: 'Send a new string as nextCursor while there are more entries, and leave it out of the last page.',
    section: { legacy: `${PAGINATION}#response-format`, modern: `${PAGINATION}#response-format` },
    transports: ANY_TRANSPORT,
    judge({ lists }) {
      const [first] = Object.values(lists)
      if (!first) return undefined
      const faults = LIST_NAMES.flatMap((name) => (lists[name] ? [...pagingFaults(name, lists[name])] : []))
      const read = Object.values(lists).find(({ end }) => end === 'complete')
      if (!read && faults.length === 0) return unverified('no list could be read', first.exchanges[0])
      return orPass(faults, 'Every list ends, and no entry repeats.', read && lastPage(read))
    },
  },
  {
    id: 'invalid_cursor',
    label: 'Invalid cursor',
    rationale: 'A client that holds a stale cursor should be told so, not be handed the first page again.',
    fix: 'Answer a cursor that you did not issue with error -32602.',
    section: { legacy: `${PAGINATION}#error-handling`, modern: `${PAGINATION}#error-handling` },
    transports: ANY_TRANSPORT,
    judge({ lists, complianceRequests }) {
      if (Object.keys(lists).length === 0) return undefined
      return ifAnswered(complianceRequests.invalidCursor, (exchange) => {
        if (errorCodeOf(exchange) === -32602) return pass('An invalid cursor got -32602.')
        const message = `An invalid cursor should get error -32602, but ${describeOutcome(exchange)}.`
        const issuesCursors = Object.values(lists).some(({ exchanges }) => exchanges.length > 1)
        return resultOf(exchange) && !issuesCursors ? sdkDefault(message) : warn(message)
      })
    },
  },
  {
    id: 'capabilities_answer',
    label: 'Declared capabilities',
    rationale: 'Clients ask for each list that a server declares, and some give up on the server if one fails.',
    fix: 'Answer the list, with an empty one if need be, or stop declaring the capability.',
    section: { legacy: 'basic/lifecycle#capability-negotiation', modern: 'server/discover' },
    transports: ANY_TRANSPORT,
    turn: 'late',
    judge({ lists }) {
      const judged = (['tools', 'resources', 'prompts'] as const).flatMap((name) =>
        lists[name] ? [ifAnswered(lists[name].exchanges[0], (page) => judgeAnswer(name, page))] : [],
      )
      const faults = judged.filter(({ status }) => status !== 'pass')
      return orPass(faults, 'Every declared list is answered.', judged[0]?.exchange)
    },
  },
  {
    id: 'unknown_resource',
    label: 'Unknown resource',
    rationale: 'A client must be able to tell a resource that does not exist from one that is empty.',
    fix: 'Answer an unknown URI with error -32002, or -32602 from 2026-07-28.',
    section: { legacy: 'server/resources#error-handling', modern: 'server/resources#error-handling' },
    transports: ANY_TRANSPORT,
    judge({ era, capabilities, lists, complianceRequests }) {
      if (!declares(capabilities, 'resources')) return undefined
      // Clients accept the other era's code too, and retired_error_codes reports -32002 where it is gone.
      const codes = era === 'modern' ? [-32602, -32002] : [-32002, -32602]
      return judgeAbsent(lists.resources, complianceRequests.unknownResource, 'An unknown resource', codes)
    },
  },
  {
    id: 'unknown_prompt',
    label: 'Unknown prompt',
    rationale: 'A client with a stale list must learn that a prompt is gone.',
    fix: 'Answer an unknown prompt name with error -32602.',
    section: { legacy: 'server/prompts#error-handling', modern: 'server/prompts#error-handling' },
    transports: ANY_TRANSPORT,
    judge({ capabilities, lists, complianceRequests }) {
      if (!declares(capabilities, 'prompts')) return undefined
      return judgeAbsent(lists.prompts, complianceRequests.unknownPrompt, 'An unknown prompt', [-32602])
    },
  },
]
