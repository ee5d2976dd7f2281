import { type Path, toPointer } from '../../base/json/path.ts'
import { dig } from '../../base/json/value.ts'
import type { ParsedDocument } from '../../base/parse/document.ts'
import { findBill, isBill, objectIn } from '../../model/find-payment-required.ts'
import type { Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { type BillOutcome, readToolReply } from '../../model/tool-outcome.ts'
import { PROBE_RULES, probeNotes } from '../../rules/x402/carrier.ts'
import { checkBill } from '../../rules/x402/payment-required.ts'
import { type Checked, placed } from './checked.ts'

const DEEPEST_BILL = 6

/** A `PAYMENT-REQUIRED` header, as `curl -i` prints it, or its value alone. */
const ENCODED_BILL = /^(?:(?:x-)?payment-required:)?[ \t]{0,8}(?=ey)([\w+/=-]+)[ \t]{0,8}$/im

/** A bill in base64, and where its encoding begins. */
export function encodedBillIn(text: string): { bill: unknown; offset: number } | undefined {
  const match = ENCODED_BILL.exec(text)
  const bill = match && objectIn(match[1] as string)
  return match && isBill(bill) ? { bill, offset: match.index } : undefined
}

/** People also save a reply's result or its error alone. */
function asReply(value: unknown): unknown {
  if (dig(value, 'isError') !== undefined || dig(value, '_meta', 'x402/error')) return { result: value }
  return typeof dig(value, 'code') === 'number' && findBill(dig(value, 'data')) ? { error: value } : value
}

/** The bill that a value is, or that it holds as a JSON-RPC reply. Then `outcome` says how it arrived. */
export function billIn(value: unknown): { bill: unknown; outcome?: BillOutcome } | undefined {
  // A signed payment has a version too, but is no bill.
  if (isBill(value)) return 'payload' in value && !('accepts' in value) ? undefined : { bill: value }
  const outcome = readToolReply({ status: 200, headers: {}, body: asReply(value) })
  return outcome.kind === 'bill' ? { bill: outcome.bill, outcome } : undefined
}

function pathTo(isIt: (value: unknown) => boolean, value: unknown, depth = 0): Path | undefined {
  if (isIt(value)) return []
  if (typeof value !== 'object' || value === null || depth === DEEPEST_BILL) return undefined
  for (const [key, child] of Object.entries(value)) {
    const rest = pathTo(isIt, child, depth + 1)
    if (rest) return [Array.isArray(value) ? Number(key) : key, ...rest]
  }
  return undefined
}

export function checkEncodedBill({ bill, offset }: { bill: unknown; offset: number }, text: string): Checked {
  const problems = checkBill(bill).problems.map((problem) => ({ ...problem, offset }))
  return { findings: placed(problems, text) }
}

/** What a live probe would say of the way that the bill arrived. */
function arrivalProblems(outcome: BillOutcome, revision: Revision, value: unknown, holder: Path): Problem[] {
  const codePath = dig(value, 'error', 'code') === undefined ? ['code'] : ['error', 'code']
  const path = outcome.arrival === 'rpc-error' ? codePath : holder
  return probeNotes(outcome, { revision })
    .filter(({ rule }) => rule !== PROBE_RULES.specified)
    .map((note) => ({ ...note, path, message: `The tool ${note.message}` }))
}

export function checkBillFile(document: ParsedDocument, text: string, revision: Revision): Checked {
  const { value } = document
  const { bill, outcome } = billIn(value) ?? { bill: findBill(value) ?? value }
  const direct = pathTo((inner) => inner === bill, value)
  const holder = direct ?? pathTo((inner) => typeof inner === 'string' && !!findBill(inner), value) ?? []
  const problems = checkBill(bill).problems.map((problem) => ({ ...problem, path: [...holder, ...problem.path] }))
  // No pointer reaches into a bill that is written inside a string.
  const findings = placed(problems, text, document).map((finding) =>
    direct ? finding : { ...finding, pointer: toPointer(holder) },
  )
  const ofArrival = outcome ? arrivalProblems(outcome, revision, value, holder) : []
  return { findings: findings.concat(placed(ofArrival, text, document)) }
}
