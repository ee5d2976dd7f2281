import { LIMITS } from '../../base/limits.ts'
import { clip, plural, quote, visible } from '../../base/text.ts'
import { keepWorst } from '../../model/cap.ts'
import type { Categories, Offers, Snapshot, ToolPayment, X402Entries } from '../../model/report.ts'
import type { Revision } from '../../model/revisions.ts'
import { type Problem, problemAt } from '../../model/rule.ts'
import { MAX_OPTIONS, type ToolCall } from '../../model/tool-outcome.ts'
import { probeNotes } from './carrier.ts'
import { networkFamily } from './networks.ts'
import { checkPaymentRequired, PAYMENT_REQUIRED_RULES } from './payment-required.ts'
import { describePrice } from './price.ts'

/** The tool name of a payment request for the whole endpoint. */
export const WHOLE_ENDPOINT = '*'
export const MAX_PAYMENT_FINDINGS = 1000

export interface PaymentJudgement {
  problems: Problem[]
  x402: X402Entries
  mpp: Snapshot['mpp']
  categories: Pick<
    Categories,
    'supportsX402' | 'hasValidPaymentRequirements' | 'supportsExactScheme' | 'supportsEvm' | 'supportsSolana'
  >
}

function toolField(toolName: string): Pick<Problem, 'tool'> {
  return toolName === WHOLE_ENDPOINT ? {} : { tool: clip(toolName, 256) }
}

function probeProblems({ toolName, tool, outcome }: ToolCall, revision: Revision, payment?: Offers): Problem[] {
  const subject = toolName === WHOLE_ENDPOINT ? 'The endpoint' : quote(toolName)
  const price = payment?.options.find(({ valid }) => valid)?.price
  const place = { path: [], location: `probe(${visible(clip(toolName, 256))})`, ...toolField(toolName) }
  const notes = probeNotes(outcome, { price, revision, tool })
  return notes.map((note) => ({ ...note, ...place, message: `${subject} ${note.message}` }))
}

function tooMany(leftOut: number): Problem {
  const message = `${plural(leftOut, 'more finding')} passed the limit of ${plural(MAX_PAYMENT_FINDINGS, 'payment finding')}.`
  return problemAt(PAYMENT_REQUIRED_RULES.tooManyProblems, 'restrictedCalls', message)
}

function distinct(values: (string | null)[]): string[] {
  return [...new Set(values)].filter((value) => value !== null)
}

/** Judges how each unpaid call ended, and every payment request that came back. */
export function judgePayments(calls: ToolCall[], revision: Revision): PaymentJudgement {
  const probed: Problem[] = []
  const ofPayments: Problem[] = []
  const restrictedCalls: X402Entries['restrictedCalls'] = []
  const perTool = new Map<string, ToolPayment>()
  const mpp = new Map<string, Offers>()
  // The options of a run are one list in its report, so its payment requests share a list's limit.
  const paymentRequests = calls.filter(({ outcome }) => outcome.kind === 'payment-required').length
  const maxOptions = Math.min(MAX_OPTIONS, Math.floor(LIMITS.listItems / paymentRequests))
  for (const call of calls) {
    const { toolName, outcome } = call
    if (outcome.kind === 'mpp') {
      const options = outcome.offers.map((offer) => ({ ...offer, valid: true, price: describePrice(offer) }))
      mpp.set(toolName, { options })
    }
    if (outcome.kind !== 'payment-required') {
      probed.push(...probeProblems(call, revision, mpp.get(toolName)))
      continue
    }
    const { problems, payment } = checkPaymentRequired(outcome.paymentRequired, maxOptions)
    const root = `restrictedCalls[${restrictedCalls.length}]`
    probed.push(...probeProblems(call, revision, payment))
    for (const problem of problems) ofPayments.push({ ...problem, root, ...toolField(toolName) })
    restrictedCalls.push({ toolName, paymentRequired: outcome.paymentRequired ?? null })
    perTool.set(toolName, payment)
  }
  const payments = [...perTool.values()]
  const paymentOptions = payments.flatMap(({ options }) => options)
  const networks = distinct(paymentOptions.map(({ network }) => network))
  const schemes = distinct(paymentOptions.map(({ scheme }) => scheme))
  const version = payments.find(({ x402Version }) => x402Version !== null)?.x402Version ?? null
  return {
    problems: [...probed, ...keepWorst(ofPayments, MAX_PAYMENT_FINDINGS, tooMany)],
    x402: { version, restrictedCalls, paymentOptions, networks, schemes, perTool: Object.fromEntries(perTool) },
    mpp: mpp.size > 0 ? Object.fromEntries(mpp) : undefined,
    categories: {
      supportsX402: restrictedCalls.length > 0,
      hasValidPaymentRequirements: paymentOptions.some(({ valid }) => valid),
      supportsExactScheme: schemes.includes('exact'),
      supportsEvm: networks.some((network) => networkFamily(network) === 'evm'),
      supportsSolana: networks.some((network) => networkFamily(network) === 'solana'),
    },
  }
}
