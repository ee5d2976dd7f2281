import { sameJson } from '../base/json/equal.ts'
import { type Path, toLocation } from '../base/json/path.ts'
import { dig, isObject, type JsonObject } from '../base/json/value.ts'
import { wordsOf } from '../model/tool-verbs.ts'
import { comparableAddress } from '../rules/x402/addresses.ts'
import { compareTexts, type Draft, isTooLongToRepeat, valueDraft } from './change.ts'
import type { ChangeKind } from './kinds.ts'
import { byText, canonical, sortedUnion } from './values.ts'

/** Keys that hold a clock, a counter or a random value, by their words. */
const ROTATING =
  /\b(?:nonce|timestamp|expir\w+|exp|deadline|ttl|etag|signature|fee payer|blockhash|traceparent|tracestate|baggage|last modified|valid (?:until|after|before)|(?:issued|generated|updated|created|fetched|cached) at|(?:request|trace|span|session|instance|correlation) id)\b/
const PAYMENT = /\b(?:x402|pay|paid|payment|price|prices|pricing|cost)\b/
const AMOUNT = /\b(?:price|cost|amount)\b/

function phraseOf(key: string | number): string {
  return `${/x402/i.test(String(key)) ? 'x402 ' : ''}${wordsOf(String(key)).join(' ')}`
}

/** A value without its rotating keys, and with its lists sorted. */
export function stablePart(value: unknown): unknown {
  if (typeof value === 'string') return comparableAddress(value)
  if (Array.isArray(value)) {
    const keyed = value.map(stablePart).map((item) => [canonical(item), item] as const)
    return keyed.sort(([a], [b]) => byText(a, b)).map(([, item]) => item)
  }
  if (!isObject(value)) return value ?? undefined
  const kept = Object.entries(value).filter(([key]) => !ROTATING.test(phraseOf(key)))
  const entries = kept.map(([key, item]) => [key, stablePart(item)] as const).filter(([, item]) => item !== undefined)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** The figure in a price such as 0.01, "$0.01" or "0.01 USDC". */
function figureOf(price: unknown): number {
  const figure = typeof price === 'string' ? /^\$?(\d+(?:\.\d+)?)(?: \w+)?$/.exec(price)?.[1] : price
  return typeof figure === 'string' || typeof figure === 'number' ? Number(figure) : Number.NaN
}

function advertisedKind(phrase: string, before: unknown, after: unknown): ChangeKind {
  if (/\bpay to\b/.test(phrase)) return 'pay-to-changed'
  const rise = AMOUNT.test(phrase) ? figureOf(after) - figureOf(before) : Number.NaN
  if (rise > 0) return 'price-raised'
  return rise < 0 ? 'price-lowered' : 'payment-terms-changed'
}

/** The keys by which two values can be compared part by part, if they can. */
function sharedKeys(before: unknown, after: unknown): Path | undefined {
  if ((isObject(before) || before === undefined) && (isObject(after) || after === undefined)) {
    return sortedUnion(Object.keys(before ?? {}), Object.keys(after ?? {}))
  }
  const lineUp = Array.isArray(before) && Array.isArray(after) && before.length === after.length
  return lineUp && before.every(isObject) ? [...before.keys()] : undefined
}

function leafDrafts(path: Path, before: unknown, after: unknown, isPaid: boolean): Draft[] {
  if (sameJson(before, after)) return []
  const keys = isTooLongToRepeat(path) ? undefined : sharedKeys(before, after)
  if (keys) return keys.flatMap((key) => leafDrafts([...path, key], dig(before, key), dig(after, key), isPaid))
  const location = toLocation(path)
  const phrases = path.map(phraseOf)
  const last = phrases.at(-1) ?? ''
  if (phrases.some((phrase) => PAYMENT.test(phrase))) {
    const kind = advertisedKind(last, before, after)
    return isPaid ? [] : [valueDraft(kind, location, `the advertised ${location}`, before, after)]
  }
  if (/\b(?:description|instructions)\b/.test(last)) {
    return compareTexts('description-changed', location, location, before, after)
  }
  return [valueDraft('metadata-changed', location, location, before, after)]
}

function without(item: unknown, judged: readonly string[]): unknown {
  return isObject(item) ? Object.fromEntries(Object.entries(item).filter(([key]) => !judged.includes(key))) : item
}

/**
 * Compares the fields of an object that nothing else judges, such as `_meta` and `icons`.
 *
 * @param isPaid Both snapshots called the tool. What it really charged then counts, and what it advertises does not.
 */
export function compareMetadata(
  path: Path,
  before: unknown,
  after: unknown,
  judged: readonly string[],
  isPaid = false,
): Draft[] {
  if (before === after) return []
  const [was, is] = [without(before, judged), without(after, judged)]
  return sameJson(was, is) ? [] : leafDrafts(path, stablePart(was), stablePart(is), isPaid)
}

/** The texts that a tool, a prompt and a resource all have. */
export function compareDescriptions(before: JsonObject, after: JsonObject): Draft[] {
  return [
    ...compareTexts('description-changed', 'description', 'the description', before.description, after.description),
    ...compareTexts('title-changed', 'title', 'the title', before.title, after.title),
  ]
}
