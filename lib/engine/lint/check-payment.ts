import { type Path, toPointer } from '../../base/json/path.ts'
import { dig } from '../../base/json/value.ts'
import { findPaymentRequired, isPaymentRequired, objectIn } from '../../model/find-payment-required.ts'
import type { Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { versionNamedBy } from '../../model/saved-message.ts'
import { type PaymentOutcome, readToolReply } from '../../model/tool-outcome.ts'
import { PROBE_RULES, probeNotes } from '../../rules/x402/carrier.ts'
import { checkPaymentRequired } from '../../rules/x402/payment-required.ts'
import { chooseRevision, type FileCheck, ofJson } from './file-check.ts'

const MAX_PAYMENT_DEPTH = 6

/** A `PAYMENT-REQUIRED` header, as `curl -i` or `curl -v` prints it, or its value alone. */
const ENCODED_PAYMENT_REQUIRED =
  /^(?:[ \t]{0,8}(?:< ?)?(?:x-)?payment-required:)?[ \t]{0,8}(?=ey)([\w+/=-]+)[ \t]{0,8}$/im

/** A payment request in base64, and where its encoding begins. */
export function encodedPaymentIn(text: string): { paymentRequired: unknown; offset: number } | undefined {
  const match = ENCODED_PAYMENT_REQUIRED.exec(text)
  const paymentRequired = match && objectIn(match[1] as string)
  return match && isPaymentRequired(paymentRequired) ? { paymentRequired, offset: match.index } : undefined
}

/** People also save a reply's result or its error alone. */
function asReply(value: unknown): unknown {
  if (dig(value, 'isError') !== undefined || dig(value, '_meta', 'x402/error')) return { result: value }
  return typeof dig(value, 'code') === 'number' && findPaymentRequired(dig(value, 'data')) ? { error: value } : value
}

/** The payment request that a value is, or that it holds as a JSON-RPC reply. Then `outcome` says how it arrived. */
export function paymentRequiredIn(value: unknown): { paymentRequired: unknown; outcome?: PaymentOutcome } | undefined {
  // A signed payment has a version too, but is no payment request.
  if (isPaymentRequired(value))
    return 'payload' in value && !('accepts' in value) ? undefined : { paymentRequired: value }
  const outcome = readToolReply({ status: 200, headers: {}, body: asReply(value) })
  return outcome.kind === 'payment-required' ? { paymentRequired: outcome.paymentRequired, outcome } : undefined
}

function pathTo(isIt: (value: unknown) => boolean, value: unknown, depth = 0): Path | undefined {
  if (isIt(value)) return []
  if (typeof value !== 'object' || value === null || depth === MAX_PAYMENT_DEPTH) return undefined
  for (const [key, child] of Object.entries(value)) {
    const rest = pathTo(isIt, child, depth + 1)
    if (rest) return [Array.isArray(value) ? Number(key) : key, ...rest]
  }
  return undefined
}

/** The notes that a live probe would give on how the payment request arrived. */
function carrierProblems(outcome: PaymentOutcome, revision: Revision, value: unknown, holder: Path): Problem[] {
  const codePath = dig(value, 'error', 'code') === undefined ? ['code'] : ['error', 'code']
  const path = outcome.carrier === 'rpc-error' ? codePath : holder
  return probeNotes(outcome, { revision })
    .filter(({ rule }) => rule !== PROBE_RULES.specified)
    .map((note) => ({ ...note, path, message: `The tool ${note.message}` }))
}

const checkPaymentJson = ofJson(({ value }, input) => {
  const { revision } = chooseRevision(input, versionNamedBy(value))
  const { paymentRequired, outcome } = paymentRequiredIn(value) ?? {
    paymentRequired: findPaymentRequired(value) ?? value,
  }
  const direct = pathTo((inner) => inner === paymentRequired, value)
  const holder = direct ?? pathTo((inner) => typeof inner === 'string' && !!findPaymentRequired(inner), value) ?? []
  const problems: Problem[] = checkPaymentRequired(paymentRequired).problems.map((problem) => ({
    ...problem,
    path: [...holder, ...problem.path],
    // No pointer reaches into a payment request that is written inside a string.
    ...(!direct && { pointer: toPointer(holder) }),
  }))
  return { problems: problems.concat(outcome ? carrierProblems(outcome, revision, value, holder) : []) }
})

export const checkPaymentFile: FileCheck = (input) => {
  const encoded = encodedPaymentIn(input.text)
  if (!encoded) return checkPaymentJson(input)
  const { paymentRequired, offset } = encoded
  return { problems: checkPaymentRequired(paymentRequired).problems.map((problem) => ({ ...problem, offset })) }
}
