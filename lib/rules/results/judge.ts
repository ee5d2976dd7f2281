import type { FitBudget } from '../../base/json/schema-fit.ts'
import { isObject, type JsonObject, objectsOf } from '../../base/json/value.ts'
import { clip, plural, quote, visible } from '../../base/text.ts'
import { isAccessDenied, outcomeOf } from '../../model/access.ts'
import { Cap } from '../../model/cap.ts'
import type { EraEvidence } from '../../model/evidence.ts'
import { type Exchange, errorCodeOf, errorMessageOf, isSuccess, resultOf, statusOf } from '../../model/exchange.ts'
import { viewsOf } from '../../model/mcp-apps.ts'
import { type Problem, problemAt } from '../../model/rule.ts'
import { SAMPLE_LIMITS, type Sample } from '../../model/sample.ts'
import { asksForPayment } from '../../model/tool-outcome.ts'
import { isInconclusive } from '../compliance/probe.ts'
import { imageFaults } from './images.ts'
import { outputFaults } from './output-schema.ts'
import { RESULT, type ResultFault, VIEW } from './rules.ts'
import { envelopeFaults, isAnswer, shapeFaults } from './shape.ts'
import { viewFaults } from './views.ts'

const MAX_PER_RESULT = 5
/** The work that all the results of a run may cost against their schemas, in the units of `schemaFit`. */
const MAX_WORK = 2_000_000
const MAX_NAME_LENGTH = 256
const GONE = /not found|unknown (?:prompt|resource)|no such|does not exist/i

function isInternalError(exchange: Exchange): boolean {
  return !exchange.failure && (errorCodeOf(exchange) === -32603 || statusOf(exchange) >= 500)
}

function* resultFaults(sample: Sample, result: JsonObject, era: EraEvidence, budget: FitBudget): Iterable<ResultFault> {
  const { kind, listed, exchange } = sample
  const { content, structuredContent } = result
  if (kind === 'tool' && isAnswer(result)) {
    if (isObject(listed?.outputSchema)) yield* outputFaults(result, listed.outputSchema, era.era, budget)
    if (Array.isArray(content) && content.length === 0 && structuredContent !== undefined) {
      const message =
        '`content` is empty beside `structuredContent`, so hosts that read only `content` show the model nothing.'
      yield { rule: RESULT.emptyContent, message }
    }
  }
  yield* shapeFaults(exchange.rpc?.method ?? '', result, era)
  if (kind === 'view') yield* viewFaults(result, sample)
  else yield* imageFaults(result)
}

/** Why a prompt, a resource or a view gave no result. A tool call's failure is told with its price. */
function failureFault({ kind, exchange }: Sample): ResultFault {
  const outcome = outcomeOf(exchange)
  const code = errorCodeOf(exchange)
  const said = 'reason' in outcome ? outcome.reason.replace(/\.$/, '') : 'it asks for payment'
  const reason = code === -32602 && !isAccessDenied(exchange) ? 'it answered with JSON-RPC error -32602' : said
  const isOwnAnswer = code !== undefined || statusOf(exchange) === 500
  const unread = { rule: RESULT.unread, message: `It was not checked, because ${reason}.` }
  if (isInconclusive(exchange) || !isOwnAnswer || !('reason' in outcome)) return unread
  // A session may be lost at any time, which says nothing about what was asked for.
  if (statusOf(exchange) >= 400 && /session/i.test(errorMessageOf(exchange))) return unread
  if (kind === 'view') return { rule: VIEW.missing, message: `Hosts cannot show it, because ${reason}.` }
  // A list may have changed since we read it.
  if (code === -32002 || (code !== -32601 && GONE.test(errorMessageOf(exchange)))) return unread
  const how = kind === 'prompt' ? 'with no required argument, but cannot be got without one' : 'but cannot be read'
  return { rule: RESULT.failed, message: `It is listed ${how}: ${reason}.` }
}

function* faultsOf(sample: Sample, era: EraEvidence, budget: FitBudget): Iterable<ResultFault> {
  const { kind, exchange } = sample
  const isPaymentRequest = asksForPayment(outcomeOf(exchange))
  const hasReply = isSuccess(exchange) && !exchange.failure && !isPaymentRequest
  const isJson = exchange.reply || exchange.response?.format === 'json'
  const envelope = hasReply && isJson ? [...envelopeFaults(exchange, era.era)] : []
  yield* envelope
  const result = hasReply ? resultOf(exchange) : undefined
  if (result) yield* resultFaults(sample, result, era, budget)
  else if (kind !== 'tool' && envelope.length === 0) yield failureFault(sample)
}

function* problemsOf(sample: Sample, era: EraEvidence, budget: FitBudget): Iterable<Problem> {
  const { kind, name } = sample
  const shortName = clip(name, MAX_NAME_LENGTH)
  const location = `${kind === 'tool' ? 'probe' : kind}(${visible(shortName)})`
  const subject = `${kind === 'tool' ? 'The result of' : `The ${kind}`} ${quote(name)}`
  for (const { rule, message, fix, severity } of faultsOf(sample, era, budget)) {
    const more = { fix, severity, ...(kind === 'tool' && { tool: shortName }) }
    yield problemAt(rule, location, `${subject}: ${message.replace(/^[A-Z]/, (first) => first.toLowerCase())}`, more)
  }
}

function* runProblems(samples: readonly Sample[], { lists }: EraEvidence): Iterable<Problem> {
  const calls = samples.filter(({ kind }) => kind === 'tool')
  if (calls.length > 0 && calls.every(({ exchange }) => isInternalError(exchange))) {
    const which = calls.length === 1 ? 'The one tool call' : `Each of the ${calls.length} tool calls`
    yield problemAt(
      RESULT.everyCallFails,
      'probe',
      `${which} failed with an internal error, so no tool was seen to work.`,
    )
  }
  const unread = viewsOf(objectsOf(lists.tools?.items)).length - SAMPLE_LIMITS.views
  if (unread > 0 && samples.some(({ kind }) => kind === 'view')) {
    const message = `${plural(unread, 'view')} went unread, because a run reads at most ${SAMPLE_LIMITS.views}.`
    yield problemAt(RESULT.unread, 'views', message, { fix: 'Read the others in a host.' })
  }
}

/** Judges what tools, prompts, resources and views gave back. No problem holds a value from a reply. */
export function judgeResults(samples: readonly Sample[], era: EraEvidence): Problem[] {
  const budget = { left: MAX_WORK }
  return [
    ...samples.flatMap((sample) => new Cap(MAX_PER_RESULT).take(problemsOf(sample, era, budget), 'error')),
    ...runProblems(samples, era),
  ]
}
