import { groupBy } from '../base/collections.ts'
import type { Path } from '../base/json/path.ts'
import { dig, isObject, type JsonObject, objectOf, objectsOf, stringOrNull } from '../base/json/value.ts'
import { comparableAddress } from '../rules/x402/addresses.ts'
import { toCaip2 } from '../rules/x402/networks.ts'
import { atomicUnits, describePrice } from '../rules/x402/price.ts'
import { byText, canonical, sortedUnion } from './values.ts'

export interface Offer {
  /** A CAIP-2 id where one is known, so that a move to version 2 drops no network. */
  network: string
  scheme: string | null
  asset: string | null
  amount: string | null
  payTo: string | null
  maxTimeoutSeconds: unknown
  /** The stable part of `extra`. */
  terms: JsonObject
  valid: unknown
  /** Unique within a payment request, and free of what tends to change. */
  path: Path
}

/** The keys of `extra` that a payer signs with. The rest, such as a nonce, may differ on every payment request. */
export const SIGNED_TERMS = ['name', 'version', 'assetTransferMethod']

export const addressOf = (address: string | null): string => comparableAddress(address ?? '')
export const amountOf = ({ amount }: Offer): string => String(atomicUnits(amount) ?? amount).padStart(100)
/** The payment method of an offer: its network, scheme and asset. */
export const methodOf = ({ network, scheme, asset }: Offer): string => canonical([network, scheme, addressOf(asset)])

export function contentOf(offer: Offer): string {
  return methodOf(offer) + canonical([offer.terms, amountOf(offer), addressOf(offer.payTo), offer.maxTimeoutSeconds])
}

function offerOf(option: JsonObject): Offer {
  const network = toCaip2(stringOrNull(option.network) ?? '')
  const [scheme, asset] = [stringOrNull(option.scheme), stringOrNull(option.asset)]
  const terms = Object.fromEntries(SIGNED_TERMS.map((key) => [key, dig(option.extra, key) ?? null]))
  return {
    network,
    scheme,
    asset,
    amount: typeof option.amount === 'number' ? String(option.amount) : stringOrNull(option.amount),
    payTo: stringOrNull(option.payTo),
    maxTimeoutSeconds: option.maxTimeoutSeconds ?? null,
    terms: { ...terms, hasFeePayer: Boolean(dig(option.extra, 'feePayer')) },
    valid: option.valid,
    path: ['x402', network, scheme ?? '', addressOf(asset)],
  }
}

/** The distinct offers, in an order that does not depend on the server's. */
function distinctOffers(options: JsonObject[]): Offer[] {
  const distinct = new Map(options.map(offerOf).map((offer) => [contentOf(offer), offer]))
  const sorted = [...distinct].sort(([a], [b]) => byText(a, b)).map(([, offer]) => offer)
  return [...groupBy(sorted, methodOf).values()].flatMap((twins) =>
    twins.map((offer, at) => (at === 0 ? offer : { ...offer, path: [...offer.path, at] })),
  )
}

/** `byNetwork` holds one offer of each network. */
export function summarisedOffers({ byNetwork }: JsonObject): Offer[] {
  return distinctOffers(
    Object.entries(objectOf(byNetwork)).map(([network, terms]) => ({ ...objectOf(terms), network })),
  )
}

/** The offers of a `perTool` entry. */
export function offersOf(paymentRequired: JsonObject): Offer[] {
  return Array.isArray(paymentRequired.options)
    ? distinctOffers(objectsOf(paymentRequired.options))
    : summarisedOffers(paymentRequired)
}

/** Whether `byNetwork` says something that `options` does not, as after an edit by hand. */
export function contradictsItself(paymentRequired: JsonObject): boolean {
  if (!isObject(paymentRequired.byNetwork)) return false
  const [offers, summary] = [offersOf(paymentRequired), summarisedOffers(paymentRequired)]
  const [listed, networks] = [new Set(offers.map(contentOf)), new Set(summary.map(({ network }) => network))]
  return (
    summary.some((offer) => !listed.has(contentOf(offer))) ||
    offers.some(({ network }) => network !== '' && !networks.has(network))
  )
}

export function pricesOf(offers: readonly Offer[]): string[] {
  return sortedUnion(offers.map(describePrice))
}
