import { dig, isObject, type JsonObject, stringsOf } from '../base/json/value.ts'
import {
  findPaymentRequired,
  isCompletePaymentRequired,
  isPaymentRequired,
  objectIn,
  pointsToPaidApi,
} from './find-payment-required.ts'
import { type MppOffer, mppOffersIn } from './mpp.ts'

export interface ToolReply {
  status: number
  /** With lower-case names. */
  headers: Record<string, string>
  /** The JSON-RPC reply or other JSON body. Undefined if it is not JSON. */
  body: unknown
}

export type PaymentCarrier =
  /** An `isError` result whose `structuredContent` is the payment request, with text beside it. */
  | 'result'
  | 'result-without-text'
  /** In the text or in `_meta["x402/error"]`, but not in `structuredContent`. */
  | 'text'
  | 'meta'
  /** Somewhere inside `structuredContent`. */
  | 'wrapped'
  | 'rpc-error'
  | 'http-402'

export interface PaymentOutcome {
  kind: 'payment-required'
  paymentRequired: unknown
  carrier: PaymentCarrier
  /** The JSON-RPC error's code. */
  errorCode?: number
  /** What is wrong with the payment request's second copy: the text beside `structuredContent`, or the body beside the header. */
  copy?: 'missing' | 'differs'
}

/** A `reason` is in our own words. It holds nothing of the tool's output. */
export type ToolOutcome =
  | PaymentOutcome
  /** Paid, through a protocol other than x402. */
  | { kind: 'mpp'; offers: MppOffer[] }
  | { kind: 'api-pointer' }
  | { kind: 'free' }
  /** The price is unknown, and nothing is wrong. */
  | { kind: 'refused'; reason: string }
  | { kind: 'exception'; reason: string }

/** The most payment options that are read, as in the reference client. */
export const MAX_OPTIONS = 1024
const PAYMENT_CODES = [402, -32402]
const URL_ELICITATION = -32042
const MAX_TEXTS = 8
const TERMS = ['scheme', 'network', 'amount', 'maxAmountRequired', 'asset', 'payTo']

function termsOf({ accepts }: JsonObject): string {
  const options = Array.isArray(accepts) ? accepts.slice(0, MAX_OPTIONS) : []
  return JSON.stringify(options.map((option) => TERMS.map((key) => dig(option, key))))
}

/** A server may offer one payment request for each version, so only copies of one version must agree. */
function disagree(paymentRequired: JsonObject, copy: JsonObject): boolean {
  return (
    isCompletePaymentRequired(copy) &&
    paymentRequired.x402Version === copy.x402Version &&
    termsOf(paymentRequired) !== termsOf(copy)
  )
}

function textsOf({ content }: JsonObject): string[] {
  return Array.isArray(content) ? stringsOf(content.slice(0, MAX_TEXTS).map((block) => dig(block, 'text'))) : []
}

function paymentIn(carrier: PaymentCarrier, paymentRequired: unknown): PaymentOutcome {
  return { kind: 'payment-required', paymentRequired, carrier }
}

function paymentInErrorResult(result: JsonObject): PaymentOutcome | undefined {
  const { structuredContent } = result
  const texts = textsOf(result)
  const inText = texts.map((text) => findPaymentRequired(text)).find(Boolean)
  const structured = findPaymentRequired(structuredContent)
  if (structured && structured !== structuredContent) return paymentIn('wrapped', structured)
  if (structured) {
    if (texts.length === 0) return paymentIn('result-without-text', structured)
    const copy = inText ? disagree(structured, inText) && 'differs' : 'missing'
    return { ...paymentIn('result', structured), ...(copy && { copy }) }
  }
  const marked = dig(result, '_meta', 'x402/error')
  // That key says that it holds a payment request, however broken.
  const inMeta = findPaymentRequired(marked) ?? (!inText && isObject(marked) && marked)
  if (inMeta) return paymentIn('meta', inMeta)
  return inText && paymentIn('text', inText)
}

/** A successful result may show a payment request as its output, so only a key that asks for payment counts. */
function paymentInSuccess(result: JsonObject): PaymentOutcome | undefined {
  const wrapped = findPaymentRequired(dig(result, 'structuredContent', 'paymentRequired'))
  if (wrapped) return paymentIn('wrapped', wrapped)
  const inMeta = findPaymentRequired(dig(result, '_meta', 'x402/error'))
  return inMeta && paymentIn('meta', inMeta)
}

function readResult(result: JsonObject): ToolOutcome {
  const failed = result.isError === true
  const paymentRequired = failed ? paymentInErrorResult(result) : paymentInSuccess(result)
  if (paymentRequired) return paymentRequired
  if (result.resultType === 'input_required') return { kind: 'refused', reason: 'it asked for more input' }
  if (result.resultType === 'task' || isObject(result.task)) return { kind: 'refused', reason: 'it started a task' }
  const [text = ''] = textsOf(result)
  const data = result.structuredContent ?? (text.trimStart().startsWith('{') ? objectIn(text) : undefined)
  if (isCompletePaymentRequired(data)) {
    return {
      kind: 'refused',
      reason: 'its result looks like a payment request but lacks isError, so clients take it as output',
    }
  }
  if (pointsToPaidApi(data)) return { kind: 'api-pointer' }
  return failed ? { kind: 'refused', reason: 'it answered with a tool error' } : { kind: 'free' }
}

function paymentInError({ code, data, message }: JsonObject): PaymentOutcome | undefined {
  if (typeof code !== 'number') return undefined
  const outcome = { kind: 'payment-required', carrier: 'rpc-error', errorCode: code } as const
  const paymentRequired = findPaymentRequired(data) ?? findPaymentRequired(message)
  if (PAYMENT_CODES.includes(code)) return { ...outcome, paymentRequired: paymentRequired ?? dig(data, 'x402') ?? data }
  // Other protocols use -32042 too, and any other code needs the whole of a payment request.
  const certain =
    code === URL_ELICITATION
      ? paymentRequired && 'x402Version' in paymentRequired
      : isCompletePaymentRequired(paymentRequired)
  return certain ? { ...outcome, paymentRequired } : undefined
}

function readError(error: JsonObject): ToolOutcome {
  const { code } = error
  if (typeof code !== 'number') return { kind: 'exception', reason: 'its error has no JSON-RPC code' }
  if (code === -32603) return { kind: 'exception', reason: 'it answered with an internal error (-32603)' }
  if (code === -32602) return { kind: 'refused', reason: 'it did not accept our arguments (-32602)' }
  return { kind: 'refused', reason: `it answered with JSON-RPC error ${code}` }
}

function readBody(body: unknown): ToolOutcome | undefined {
  const [error, result] = [dig(body, 'error'), dig(body, 'result')]
  if (isObject(error)) return paymentInError(error) ?? readError(error)
  return isObject(result) ? readResult(result) : undefined
}

function readHttp402({ headers, body }: ToolReply): ToolOutcome {
  const header = headers['payment-required'] ?? headers['x-payment-required']
  const inHeader = header === undefined ? undefined : objectIn(header)
  const rpc = dig(body, 'jsonrpc') === undefined ? undefined : readBody(body)
  const inBody = rpc?.kind === 'payment-required' ? rpc.paymentRequired : findPaymentRequired(body)
  // Version 2 clients read the header first.
  if (inHeader && (isPaymentRequired(inHeader) || !isPaymentRequired(inBody))) {
    const differs = isPaymentRequired(inBody) && disagree(inHeader, inBody)
    return { ...paymentIn('http-402', inHeader), ...(differs && { copy: 'differs' }) }
  }
  if (inBody !== undefined || rpc?.kind === 'payment-required') return paymentIn('http-402', inBody)
  if (headers['payment-required'] !== undefined) return paymentIn('http-402', header)
  const error = dig(body, 'error')
  const asksForHeader = typeof error === 'string' && /\b(?:X-PAYMENT|PAYMENT-SIGNATURE)\b/i.test(error)
  if (asksForHeader) return paymentIn('http-402', body)
  return { kind: 'refused', reason: 'it answered HTTP 402 with no sign of x402' }
}

function readWithoutMpp(reply: ToolReply): ToolOutcome {
  const { status, body } = reply
  if (status === 402) return readHttp402(reply)
  const outcome = readBody(body)
  if (outcome?.kind === 'payment-required') return outcome
  const reason = `it answered HTTP ${status}`
  if (status === 401 || status === 403 || status === 429) return { kind: 'refused', reason }
  if (status >= 500 || (status >= 300 && outcome?.kind !== 'refused')) return { kind: 'exception', reason }
  return outcome ?? { kind: 'exception', reason: 'its reply is not a JSON-RPC result or error' }
}

/** Classifies the reply to an unpaid request by what it says about the price. x402 wins where a reply offers MPP too. */
export function readToolReply(reply: ToolReply): ToolOutcome {
  const outcome = readWithoutMpp(reply)
  if (outcome.kind === 'payment-required' && isPaymentRequired(outcome.paymentRequired)) return outcome
  const offers = mppOffersIn(reply.status, reply.headers, reply.body)
  return offers.length > 0 ? { kind: 'mpp', offers } : outcome
}

export function asksForPayment({ kind }: ToolOutcome): boolean {
  return kind === 'payment-required' || kind === 'mpp'
}

export interface ToolCall {
  toolName: string
  tool?: JsonObject
  outcome: ToolOutcome
}
