import { dig, isObject, type JsonObject, stringsOf } from '../base/json/value.ts'
import { findBill, isBill, isCompleteBill, objectIn, pointsToPaidApi } from './find-payment-required.ts'

export interface ToolReply {
  status: number
  /** With lower-case names. */
  headers: Record<string, string>
  /** The JSON-RPC reply or other JSON body. Undefined if it is not JSON. */
  body: unknown
}

export type Arrival =
  /** An `isError` result whose `structuredContent` is the bill, with text beside it. */
  | 'result'
  | 'result-without-text'
  /** In the text or in `_meta["x402/error"]`, but not in `structuredContent`. */
  | 'text'
  | 'meta'
  /** Somewhere inside `structuredContent`. */
  | 'wrapped'
  | 'rpc-error'
  | 'http-402'

export interface BillOutcome {
  kind: 'bill'
  bill: unknown
  arrival: Arrival
  /** The JSON-RPC error's code. */
  errorCode?: number
  /** What is wrong with the bill's second copy: the text beside `structuredContent`, or the body beside the header. */
  copy?: 'missing' | 'differs'
}

/** A `reason` is in our own words. It holds nothing of the tool's output. */
export type ToolOutcome =
  | BillOutcome
  | { kind: 'api-pointer' }
  | { kind: 'free' }
  /** The price is unknown, and nothing is wrong. */
  | { kind: 'refused'; reason: string }
  | { kind: 'exception'; reason: string }

/** The reference client's own limit. */
export const MOST_OPTIONS = 1024
const PAYMENT_CODES = [402, -32402]
const URL_ELICITATION = -32042
const MOST_TEXTS = 8
const TERMS = ['scheme', 'network', 'amount', 'maxAmountRequired', 'asset', 'payTo']

function termsOf({ accepts }: JsonObject): string {
  const options = Array.isArray(accepts) ? accepts.slice(0, MOST_OPTIONS) : []
  return JSON.stringify(options.map((option) => TERMS.map((key) => dig(option, key))))
}

/** A server may offer one bill for each version, so only copies of one version must agree. */
function disagree(bill: JsonObject, copy: JsonObject): boolean {
  return isCompleteBill(copy) && bill.x402Version === copy.x402Version && termsOf(bill) !== termsOf(copy)
}

function textsOf({ content }: JsonObject): string[] {
  return Array.isArray(content) ? stringsOf(content.slice(0, MOST_TEXTS).map((block) => dig(block, 'text'))) : []
}

function billOfErrorResult(result: JsonObject): BillOutcome | undefined {
  const { structuredContent } = result
  const texts = textsOf(result)
  const inText = texts.map((text) => findBill(text)).find(Boolean)
  const structured = findBill(structuredContent)
  if (structured && structured !== structuredContent) return { kind: 'bill', bill: structured, arrival: 'wrapped' }
  if (structured) {
    if (texts.length === 0) return { kind: 'bill', bill: structured, arrival: 'result-without-text' }
    const copy = inText ? disagree(structured, inText) && 'differs' : 'missing'
    return { kind: 'bill', bill: structured, arrival: 'result', ...(copy && { copy }) }
  }
  const marked = dig(result, '_meta', 'x402/error')
  // That key says that it holds a bill, however broken.
  const inMeta = findBill(marked) ?? (!inText && isObject(marked) && marked)
  if (inMeta) return { kind: 'bill', bill: inMeta, arrival: 'meta' }
  return inText && { kind: 'bill', bill: inText, arrival: 'text' }
}

/** A successful result may show a bill as its output, so only a key that asks for payment counts. */
function billOfSuccess(result: JsonObject): BillOutcome | undefined {
  const wrapped = findBill(dig(result, 'structuredContent', 'paymentRequired'))
  if (wrapped) return { kind: 'bill', bill: wrapped, arrival: 'wrapped' }
  const inMeta = findBill(dig(result, '_meta', 'x402/error'))
  return inMeta && { kind: 'bill', bill: inMeta, arrival: 'meta' }
}

function readResult(result: JsonObject): ToolOutcome {
  const failed = result.isError === true
  const bill = failed ? billOfErrorResult(result) : billOfSuccess(result)
  if (bill) return bill
  if (result.resultType === 'input_required') return { kind: 'refused', reason: 'it asked for more input' }
  if (result.resultType === 'task' || isObject(result.task)) return { kind: 'refused', reason: 'it started a task' }
  const [text = ''] = textsOf(result)
  const data = result.structuredContent ?? (text.trimStart().startsWith('{') ? objectIn(text) : undefined)
  if (isCompleteBill(data)) {
    return { kind: 'refused', reason: 'its result looks like a bill but lacks isError, so clients take it as output' }
  }
  if (pointsToPaidApi(data)) return { kind: 'api-pointer' }
  return failed ? { kind: 'refused', reason: 'it answered with a tool error' } : { kind: 'free' }
}

function billOfError({ code, data, message }: JsonObject): BillOutcome | undefined {
  if (typeof code !== 'number') return undefined
  const arrived = { kind: 'bill', arrival: 'rpc-error', errorCode: code } as const
  const bill = findBill(data) ?? findBill(message)
  if (PAYMENT_CODES.includes(code)) return { ...arrived, bill: bill ?? dig(data, 'x402') ?? data }
  // Other protocols use -32042 too, and any other code needs the whole of a bill.
  const certain = code === URL_ELICITATION ? bill && 'x402Version' in bill : isCompleteBill(bill)
  return certain ? { ...arrived, bill } : undefined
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
  if (isObject(error)) return billOfError(error) ?? readError(error)
  return isObject(result) ? readResult(result) : undefined
}

function readHttp402({ headers, body }: ToolReply): ToolOutcome {
  const arrived = { kind: 'bill', arrival: 'http-402' } as const
  const header = headers['payment-required'] ?? headers['x-payment-required']
  const inHeader = header === undefined ? undefined : objectIn(header)
  const rpc = dig(body, 'jsonrpc') === undefined ? undefined : readBody(body)
  const inBody = rpc?.kind === 'bill' ? rpc.bill : findBill(body)
  // Version 2 clients read the header first.
  if (inHeader && (isBill(inHeader) || !isBill(inBody))) {
    return { ...arrived, bill: inHeader, ...(isBill(inBody) && disagree(inHeader, inBody) && { copy: 'differs' }) }
  }
  if (inBody !== undefined || rpc?.kind === 'bill') return { ...arrived, bill: inBody }
  if (headers['payment-required'] !== undefined) return { ...arrived, bill: header }
  const error = dig(body, 'error')
  const asksForHeader = typeof error === 'string' && /\b(?:X-PAYMENT|PAYMENT-SIGNATURE)\b/i.test(error)
  if (asksForHeader) return { ...arrived, bill: body }
  return { kind: 'refused', reason: 'it answered HTTP 402 with no sign of x402' }
}

/** What the reply to an unpaid request says about its price. */
export function readToolReply(reply: ToolReply): ToolOutcome {
  const { status, body } = reply
  if (status === 402) return readHttp402(reply)
  const outcome = readBody(body)
  if (outcome?.kind === 'bill') return outcome
  const reason = `it answered HTTP ${status}`
  if (status === 401 || status === 403 || status === 429) return { kind: 'refused', reason }
  if (status >= 500 || (status >= 300 && outcome?.kind !== 'refused')) return { kind: 'exception', reason }
  return outcome ?? { kind: 'exception', reason: 'its reply is not a JSON-RPC result or error' }
}

export interface ToolCall {
  toolName: string
  tool?: JsonObject
  outcome: ToolOutcome
}
