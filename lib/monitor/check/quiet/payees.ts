import { toLocation } from '../../../base/json/path.ts'
import { quote } from '../../../base/text.ts'
import { changesOf } from '../../../compare/change.ts'
import { addressOf, type Offer, offersOf } from '../../../compare/payment-required.ts'
import { offersByTool, type Report } from '../../../model/report.ts'
import { WHOLE_ENDPOINT } from '../../../rules/x402/judge.ts'
import { describePrice } from '../../../rules/x402/price.ts'
import type { MonitorChange } from '../../change.ts'
import type { MergedRead } from '../confirm.ts'
import type { Movement } from './records.ts'
import { idOf, isMinted, isPayee, shortDigest } from './values.ts'

const MAX_PAYEES = 200

function payeeKey(address: unknown): string {
  return shortDigest(addressOf(String(address)))
}

function offersIn(report: Report): [tool: string, offer: Offer][] {
  return [...offersByTool(report)].flatMap(([tool, payment]) =>
    offersOf({ ...payment }).flatMap((offer): [string, Offer][] => (offer.payTo ? [[tool, offer]] : [])),
  )
}

function payeesIn(report: Report): string[] {
  const options = [...offersByTool(report).values()].flatMap((payment) => payment.options)
  return [...new Set(options.flatMap(({ payTo }) => payTo || []))].map(payeeKey)
}

function seenOnce(base: Report, tool: string, offer: Offer): MonitorChange[] {
  const location = toLocation(offer.path)
  const usual = offersOf({ ...(base.entries.x402.perTool[tool] ?? base.mpp?.[tool]) }).find(
    ({ path }) => toLocation(path) === location,
  )
  const text = `only one read showed it, but it asked for ${describePrice(offer)} to go to ${quote(offer.payTo)}, a payee that was never seen before`
  const kind = usual ? 'pay-to-changed' : 'payee-added'
  const draft = { kind, path: `${location}.payTo`, before: usual?.payTo, after: offer.payTo, text } as const
  return tool === WHOLE_ENDPOINT ? changesOf('server', 'server', [draft]) : changesOf('tool', tool, [draft])
}

/**
 * The payees that a read showed for the first time, and that no other change of this check names. One that no later
 * read got to see waits for the next check, which may confirm it.
 */
export function findStrayPayees(
  movement: Movement,
  { base, merged, steps }: { base: Report; merged: Report; steps: MergedRead[] },
  reported: MonitorChange[],
): MonitorChange[] {
  const [before, kept] = [payeesIn(base), new Set(payeesIn(merged))]
  const named = reported.filter(({ path }) => path.endsWith('.payTo')).map(({ after }) => payeeKey(after))
  const known = new Set([...movement.payees, ...before, ...kept, ...named])
  const isStray = (change: MonitorChange): boolean =>
    !known.has(payeeKey(change.after)) && !isMinted(movement.fields[idOf(change)])
  const strays = new Map(movement.pending.filter(isStray).map((change) => [idOf(change) + change.after, change]))
  const pending: MonitorChange[] = []
  for (const [index, { read }] of steps.entries()) {
    if (payeesIn(read).every((payee) => known.has(payee))) continue
    for (const change of offersIn(read).flatMap((offer) => seenOnce(base, ...offer))) {
      const key = idOf(change) + change.after
      if (!isStray(change) || strays.has(key)) continue
      if (steps.slice(index + 1).some(({ saw }) => saw(change))) strays.set(key, change)
      else pending.push(change)
    }
  }
  // A minted payee is never seen twice, so it is not worth remembering.
  const minted = Object.values(movement.fields).some(
    (field) => isMinted(field) && field.latest && isPayee(field.latest),
  )
  const found = [...strays.values()]
  const seen = [...movement.payees, ...(minted ? [] : before), ...named, ...found.map(({ after }) => payeeKey(after))]
  movement.payees = [...new Set(seen)].filter((payee) => !kept.has(payee)).slice(-MAX_PAYEES)
  movement.pending = pending.slice(0, MAX_PAYEES)
  return [...found, ...pending.slice(MAX_PAYEES)]
}
