import { listSome, quote } from '../../base/text.ts'
import { HOUR_MS } from '../../base/time.ts'
import { changesOf, type Draft } from '../../compare/change.ts'
import { offersOf, pricesOf } from '../../compare/payment-required.ts'
import { offersByTool, type Report } from '../../model/report.ts'
import { WHOLE_ENDPOINT } from '../../rules/x402/judge.ts'
import { describePrice } from '../../rules/x402/price.ts'
import type { CheckContext, CheckUpdate } from './context.ts'
import { changedContent } from './events.ts'
import { isIgnored } from './fields.ts'
import { wasLetIn } from './troubles.ts'

// A server that has never let us in, and moves between a paywall, a login and being open.

/** A server that keeps going from paywall to login and back is followed this often in a day. */
const MOVES_IN_A_DAY = 2

/** Each price of a tool, with its payee. */
export function describeOffers(report: Report, tool: string): string {
  const offers = offersOf({ ...offersByTool(report).get(tool) })
  const described = offers.map((offer) => describePrice(offer) + (offer.payTo ? `, paid to ${quote(offer.payTo)}` : ''))
  return listSome([...new Set(described)]) || 'a price that its payment request does not state'
}

function draftOf(base: Report, read: Report): Draft {
  const prices = (report: Report): string[] => pricesOf(offersOf({ ...offersByTool(report).get(WHOLE_ENDPOINT) }))
  if (base.state === 'payment-required') {
    const [kind, now] =
      read.state === 'up'
        ? (['now-free', 'lets us in without'] as const)
        : (['payment-option-removed', 'asks for a login'] as const)
    return { kind, path: 'x402', before: prices(base), after: null, text: `it asked for payment, and now ${now}` }
  }
  if (read.state === 'payment-required') {
    const text = `it asked for a login, and now costs ${describeOffers(read, WHOLE_ENDPOINT)}`
    return { kind: 'now-paid', path: 'x402', before: null, after: prices(read), text }
  }
  const text =
    read.coverage.credentials.length > 0
      ? 'it refused our credentials, and now lets us in'
      : 'it asked for a login, and now lets anyone in'
  return { kind: 'auth-settings-changed', path: 'auth', before: base.state, after: read.state, text }
}

/** Whether we got in because the owner has just given the monitor other credentials. */
function isOwnersDoing({ monitor, state, read }: CheckContext): boolean {
  const wasEdited = Date.parse(monitor.updatedAt) > (state.checkedAt ?? 0)
  return read.state === 'up' && read.coverage.credentials.length > 0 && wasEdited
}

/**
 * What a read that met another gate than the baseline's adds to the check, or undefined if the baseline is to stay. One
 * stray answer must not wipe that, so the move has to last two checks, or two reads if we were let in.
 */
export async function followAccess(context: CheckContext, base: Report): Promise<CheckUpdate | undefined> {
  const { monitor, baseline, state, reader, read, at } = context
  const isOpen = read.state === 'up'
  // `server.restored` tells of the end of a degradation.
  if (isOpen && (wasLetIn(context) || isOwnersDoing(context))) return {}
  const isConfirmed =
    read.state === state.status.state || (isOpen && !reader.throttled && (await reader.light([])).state === 'up')
  const recent = (baseline.accessMoves ?? []).filter((time) => at - time < 24 * HOUR_MS)
  if (!isConfirmed || (!isOpen && recent.length >= MOVES_IN_A_DAY)) return undefined
  const changes = changesOf('server', 'server', [draftOf(base, read)]).filter((change) => !isIgnored(monitor, change))
  return {
    baseline: { accessMoves: isOpen ? undefined : [...recent, at] },
    contents: changes.length > 0 ? [changedContent(changes, base, { merged: base, changes })] : [],
  }
}
