import { schemaFit } from '../../base/json/schema-fit.ts'
import { isObject, type JsonObject } from '../../base/json/value.ts'
import { LATEST_LEGACY, MODERN, type Revision, specUrl } from '../../model/revisions.ts'
import { defineRules, NOTHING_TO_FIX, type Problem } from '../../model/rule.ts'
import type { PaymentCarrier, PaymentOutcome, ToolOutcome } from '../../model/tool-outcome.ts'
import { SOURCES } from './sources.ts'

const AS_SPECIFIED =
  'Return a result with isError: true, the payment request as structuredContent, and its JSON as content[0].text.'
const TOOLS_PAGE = specUrl(LATEST_LEGACY, 'server/tools')

export const PROBE_RULES = defineRules(
  { family: 'tool-call', severity: 'warning', source: SOURCES.mcp },
  {
    exception: {
      code: 'PRB-004',
      severity: 'info',
      title: 'A tool call failed unexpectedly',
      source: TOOLS_PAGE,
      fix: "Look for the call in the server's log. If the tool is slow, raise the timeout.",
    },
    rpcError: { code: 'PRB-006', title: 'A payment request arrives as a JSON-RPC error', fix: AS_SPECIFIED },
    specified: { code: 'PRB-007', severity: 'info', title: 'A tool asks for an x402 payment', fix: NOTHING_TO_FIX },
    http402: {
      code: 'PRB-008',
      title: 'A payment request arrives as HTTP 402',
      fix: `Answer HTTP 200. ${AS_SPECIFIED}`,
    },
    wrapped: { code: 'PRB-009', title: 'A payment request is wrapped inside structuredContent', fix: AS_SPECIFIED },
    apiPointer: {
      code: 'PRB-010',
      severity: 'info',
      title: 'A tool points to a separate x402 API',
      fix: `To be paid over MCP, ask for payment in the tool itself. ${AS_SPECIFIED}`,
    },
    notStructured: { code: 'PRB-011', title: 'A payment request is not in structuredContent', fix: AS_SPECIFIED },
    notInText: {
      code: 'PRB-012',
      title: "A payment request is not in the result's text",
      fix: 'Set content[0].text to the JSON of structuredContent.',
    },
    copiesDiffer: {
      code: 'PRB-013',
      title: 'Two copies of a payment request disagree',
      fix: 'Build both copies from one object.',
    },
    outputSchema: {
      code: 'PRB-014',
      title: "A payment request fails the tool's outputSchema",
      source: TOOLS_PAGE,
      fix: 'Let outputSchema admit the payment request too, with anyOf, or remove outputSchema.',
    },
    mpp: {
      code: 'PRB-015',
      severity: 'info',
      title: 'A tool charges through MPP',
      source: 'https://github.com/wevm/mppx',
      fix: NOTHING_TO_FIX,
    },
  },
)

/** A problem with a call. Its message continues a sentence that starts with the tool's name. */
type Note = Pick<Problem, 'rule' | 'message' | 'severity'>

const NOT_IN_TEXT: Note = {
  rule: PROBE_RULES.notInText,
  message:
    'does not repeat its payment request as JSON text, so clients that cannot read structuredContent never see the price.',
}

const CARRIERS: Record<Exclude<PaymentCarrier, 'result' | 'rpc-error'>, Note> = {
  'result-without-text': NOT_IN_TEXT,
  text: {
    rule: PROBE_RULES.notStructured,
    message: 'sends its payment request only as text, so clients that read structuredContent miss it.',
  },
  meta: {
    rule: PROBE_RULES.notStructured,
    message:
      'sends its payment request in _meta["x402/error"] and not in structuredContent, so clients that follow the specification may be unable to pay.',
  },
  wrapped: {
    rule: PROBE_RULES.wrapped,
    message:
      'wraps its payment request inside structuredContent, where clients expect the payment request itself, so they may miss it.',
  },
  'http-402': {
    rule: PROBE_RULES.http402,
    message:
      'sends its payment request as HTTP 402, which MCP clients take for a transport failure unless their fetch can pay.',
  },
}

function rpcErrorNote(code: number | undefined, revision: Revision): Note {
  const rule = PROBE_RULES.rpcError
  const sends = `sends its payment request as JSON-RPC error ${code}`
  const error = (why: string): Note => ({ rule, severity: 'error', message: `${sends}, ${why}.` })
  if (code === -32402) return error('a code from a closed proposal that x402 clients do not read')
  if (code === -32042 && revision >= MODERN) return error(`a code that MCP ${MODERN} forbids`)
  return { rule, message: `${sends}, so clients that read only tool results cannot pay.` }
}

interface CallContext {
  price?: string
  revision: Revision
  tool?: JsonObject
}

function* paymentNotes(outcome: PaymentOutcome, { price, revision, tool }: CallContext): Generator<Note> {
  const { carrier, copy, paymentRequired, errorCode } = outcome
  if (carrier === 'result')
    yield { rule: PROBE_RULES.specified, message: `asks for ${price ?? 'a payment'} over x402.` }
  else yield carrier === 'rpc-error' ? rpcErrorNote(errorCode, revision) : CARRIERS[carrier]
  if (copy === 'missing') yield NOT_IN_TEXT
  if (copy === 'differs') {
    const places =
      carrier === 'http-402' ? 'the PAYMENT-REQUIRED header and the body' : 'structuredContent and the text'
    const message = `gives different terms in ${places}, so what a client pays depends on which it reads.`
    yield { rule: PROBE_RULES.copiesDiffer, message }
  }
  const isStructuredContent = carrier === 'result' || carrier === 'result-without-text'
  if (isStructuredContent && isObject(tool?.outputSchema) && schemaFit(tool.outputSchema)(paymentRequired) === false) {
    yield {
      rule: PROBE_RULES.outputSchema,
      message:
        'sends a payment request that fails its own outputSchema, so clients that check output show error -32602 and not the price.',
    }
  }
}

/** The notes on how a call ended. The content of a payment request is checked elsewhere. */
export function probeNotes(outcome: ToolOutcome, context: CallContext): Note[] {
  if (outcome.kind === 'payment-required') return [...paymentNotes(outcome, context)]
  if (outcome.kind === 'mpp') {
    const message = `asks for ${context.price ?? 'a payment'} through the Machine Payments Protocol. Its challenge was not checked.`
    return [{ rule: PROBE_RULES.mpp, message }]
  }
  if (outcome.kind === 'api-pointer') {
    const message = 'sends no payment request, but points to a separate x402 HTTP API, which was not checked.'
    return [{ rule: PROBE_RULES.apiPointer, message }]
  }
  if (outcome.kind !== 'exception') return []
  const message = `could not be probed, so its price is unknown: ${outcome.reason.replace(/\.$/, '')}.`
  return [{ rule: PROBE_RULES.exception, message }]
}
