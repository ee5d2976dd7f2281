import { type Path, toPointer } from '../json/path.ts'
import { dig } from '../json/value.ts'
import type { ParsedDocument } from '../parse/document.ts'
import { checkBill } from '../rules/x402/bill.ts'
import { findBill, isBill, objectIn } from '../rules/x402/find-bill.ts'
import { readToolReply } from '../rules/x402/recognise.ts'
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

/** The bill that a value is, or that it holds as a JSON-RPC reply or a tool's result. */
export function billIn(value: unknown): { bill: unknown } | undefined {
  // A signed payment has a version too, but is no bill.
  if (isBill(value)) return 'payload' in value && !('accepts' in value) ? undefined : { bill: value }
  const body = dig(value, 'isError') === undefined ? value : { result: value }
  const outcome = readToolReply({ status: 200, headers: {}, body })
  return outcome.kind === 'bill' ? { bill: outcome.bill } : undefined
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

export function checkBillFile(document: ParsedDocument, text: string): Checked {
  const { bill } = billIn(document.value) ?? { bill: findBill(document.value) ?? document.value }
  const direct = pathTo((value) => value === bill, document.value)
  const holder = direct ?? pathTo((value) => typeof value === 'string' && !!findBill(value), document.value) ?? []
  const problems = checkBill(bill).problems.map((problem) => ({ ...problem, path: [...holder, ...problem.path] }))
  const findings = placed(problems, text, document)
  // No pointer reaches into a bill that is written inside a string.
  return { findings: direct ? findings : findings.map((finding) => ({ ...finding, pointer: toPointer(holder) })) }
}
