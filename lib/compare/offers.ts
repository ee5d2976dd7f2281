import { groupBy } from '../base/collections.ts'
import { sameJson } from '../base/json/equal.ts'
import { type Path, toLocation } from '../base/json/path.ts'
import { quote } from '../base/text.ts'
import { networkFamily, networkName } from '../rules/x402/networks.ts'
import { atomicUnits, describePrice } from '../rules/x402/price.ts'
import { type Draft, valueDraft } from './change.ts'
import type { ChangeKind } from './kinds.ts'
import { addressOf, amountOf, contentOf, methodOf, type Offer, SIGNED_TERMS } from './payment-required.ts'
import { canonical } from './values.ts'

/** `field` is its name in `diff.x402.toolsModified`. */
export interface OfferDraft extends Draft {
  field: string
}

/** The keys by which an old offer is matched to a new one, surest first. */
const MATCHES: readonly ((offer: Offer) => string)[] = [
  contentOf,
  (offer) => methodOf(offer) + addressOf(offer.payTo) + canonical(offer.terms),
  (offer) => methodOf(offer) + amountOf(offer),
  methodOf,
  ({ network, scheme }) => canonical([network, scheme]),
]

function match(before: Offer[], after: Offer[]): { pairs: [Offer, Offer][]; gone: Offer[]; come: Offer[] } {
  const [gone, come] = [new Set(before), new Set(after)]
  const pairs: [Offer, Offer][] = []
  for (const keyOf of MATCHES) {
    const candidates = groupBy([...come].reverse(), keyOf)
    for (const old of gone) {
      const next = candidates.get(keyOf(old))?.pop()
      if (!next) continue
      pairs.push([old, next])
      gone.delete(old)
      come.delete(next)
    }
  }
  return { pairs, gone: [...gone], come: [...come] }
}

function nameOf(network: string): string {
  return networkName(network) ?? quote(network)
}

function amountKind(before: Offer, after: Offer): ChangeKind {
  const [was, is] = [atomicUnits(before.amount), atomicUnits(after.amount)]
  if (was === undefined || is === undefined) return 'payment-terms-changed'
  return is > was ? 'price-raised' : 'price-lowered'
}

function* pairDrafts(before: Offer, after: Offer): Generator<OfferDraft> {
  const draft = (kind: ChangeKind, key: Path, was: unknown, is: unknown, text?: string): OfferDraft => ({
    ...valueDraft(kind, toLocation([...before.path, ...key]), `${key.join('.')} on ${nameOf(before.network)}`, was, is),
    ...(text && { text }),
    field: ['byNetwork', before.network, ...key].join('.'),
  })
  const prices = (): string => `from ${describePrice(before)} to ${describePrice(after)}`
  const samePayee = addressOf(before.payTo) === addressOf(after.payTo)
  const sameAsset = addressOf(before.asset) === addressOf(after.asset)
  if (!samePayee) yield draft('pay-to-changed', ['payTo'], before.payTo, after.payTo)
  if (!sameJson(before.maxTimeoutSeconds, after.maxTimeoutSeconds)) {
    yield draft('payment-timeout-changed', ['maxTimeoutSeconds'], before.maxTimeoutSeconds, after.maxTimeoutSeconds)
  }
  if (!sameAsset) {
    // The amounts and signing terms of two tokens have nothing to do with each other.
    yield draft('asset-changed', ['asset'], before.asset, after.asset, `it is paid in another asset: ${prices()}`)
    return
  }
  const sameAmount = amountOf(before) === amountOf(after)
  if (!sameAmount) {
    yield draft(amountKind(before, after), ['amount'], before.amount, after.amount, `its price went ${prices()}`)
  }
  for (const key of SIGNED_TERMS) {
    const [was, is] = [before.terms[key], after.terms[key]]
    if (!sameJson(was, is)) yield draft('payment-terms-changed', ['extra', key], was, is)
  }
  // A newer release may judge the same offer otherwise, and that is no change of the server's.
  const broke = before.valid === true && after.valid === false && contentOf(before) !== contentOf(after)
  if (broke && (samePayee || !after.payTo)) {
    const text = `its offer on ${nameOf(before.network)} now has an error, so clients cannot pay it`
    yield draft('payment-option-broken', ['valid'], true, false, text)
  }
}

/** One draft for each network that `others` lack, and one for each offer on a network that they have. */
function leftoverDrafts(offers: Offer[], others: Offer[], verb: 'added' | 'removed'): OfferDraft[] {
  const kept = new Set(others.map(({ network }) => network))
  const can = verb === 'added' ? 'it can now be paid' : 'it can no longer be paid'
  const draft = (kind: ChangeKind, path: Path, field: string, value: string, text: string): OfferDraft => ({
    kind,
    path: toLocation(path),
    field,
    text: `${can} ${text}`,
    ...(verb === 'added' ? { before: null, after: value } : { before: value, after: null }),
  })
  return [...groupBy(offers, ({ network }) => network)].flatMap(([network, own]) => {
    if (!kept.has(network)) {
      return [draft(`payment-network-${verb}`, ['x402', network], 'networks', network, `on ${nameOf(network)}`)]
    }
    return own.map((offer) => {
      const price = describePrice(offer)
      const text = `${price} under the scheme ${quote(offer.scheme)}`
      return draft(`payment-option-${verb}`, offer.path, `byNetwork.${network}`, price, text)
    })
  })
}

/** A new offer can divert payments as well as a changed one. Another kind of chain needs another address, though. */
function newPayeeDrafts(come: Offer[], before: Offer[]): OfferDraft[] {
  const chainOf = ({ network }: Offer): string =>
    networkFamily(network) === 'other' ? network : networkFamily(network)
  const [chains, payees] = [new Set(before.map(chainOf)), new Set(before.map(({ payTo }) => addressOf(payTo)))]
  return come
    .filter((offer) => chains.has(chainOf(offer)) && !payees.has(addressOf(offer.payTo)))
    .map(({ network, path, payTo }) => ({
      kind: 'payee-added',
      path: toLocation([...path, 'payTo']),
      field: `byNetwork.${network}.payTo`,
      before: null,
      after: payTo,
      text: `a new offer on ${nameOf(network)} pays ${quote(payTo)}, which no offer paid before`,
    }))
}

export function compareOffers(before: Offer[], after: Offer[]): OfferDraft[] {
  const { pairs, gone, come } = match(before, after)
  return [
    ...pairs.flatMap((pair) => [...pairDrafts(...pair)]),
    ...leftoverDrafts(gone, after, 'removed'),
    ...leftoverDrafts(come, before, 'added'),
    ...newPayeeDrafts(come, before),
  ]
}
