import { sha256 } from 'viem'
import { utf8 } from '../../../base/bytes.ts'
import { canonical } from '../../../compare/values.ts'
import type { MonitorChange } from '../../change.ts'
import { fieldKey } from '../fields.ts'
import { isNear, type SplitText, splitNumbers, withoutDates } from './numbers.ts'
import type { Movement, MovingField, MovingNumber } from './records.ts'

export type Side = 'before' | 'after'

/** The kinds whose strings are texts. A server's version is not among them, since each of its moves is a release. */
const TEXT_KINDS = new Set([
  'description-changed',
  'title-changed',
  'instructions-changed',
  'metadata-changed',
  'default-changed',
  'schema-annotation-changed',
])
const QUIET_NUMBER = '#'

/** A digest of 64 bits. Unlike WebCrypto's, it can be had within a filter. */
export function shortDigest(text: string): string {
  return sha256(utf8(text)).slice(2, 18)
}

/** The key of a change's field in `Movement.fields`. */
export function idOf(change: MonitorChange): string {
  // An offer's path names its asset, so the two directions of one swap would be two fields.
  const path = change.kind === 'asset-changed' ? change.path.replace(/(?:\.\w+|\[[^[]*\])\.asset$/, '') : change.path
  return shortDigest(fieldKey({ ...change, path }))
}

export function isPrice({ path, kind }: MonitorChange): boolean {
  return kind === 'price-raised' || kind === 'price-lowered' || /^x402\b.*\.amount$/.test(path)
}

export function isPayee({ kind }: MonitorChange): boolean {
  return kind === 'pay-to-changed' || kind === 'payee-added'
}

/** One side of a change, cut at its numbers, if it is a text or a price. */
export function splitTextOf(change: MonitorChange, side: Side): SplitText | undefined {
  const value = change[side]
  const mayBeNumber = isPrice(change) || change.kind === 'metadata-changed'
  const isText = typeof value === 'string' ? mayBeNumber || TEXT_KINDS.has(change.kind) : false
  return isText || (mayBeNumber && typeof value === 'number') ? splitNumbers(String(value)) : undefined
}

export function wordingOf({ words }: SplitText): string {
  return shortDigest(JSON.stringify(words))
}

/** One side of a change as it is stored: a digest, or for a text the digest of its wording and a line for each number. */
export function storedValue(change: MonitorChange, side: Side): string {
  const text = splitTextOf(change, side)
  if (text) return [wordingOf(text), ...text.numbers].join('\n')
  const json = canonical(change[side], () => true)
  // A tool that comes and goes is the same tool, whatever time its description gives.
  return shortDigest(change.path === '' ? withoutDates(json) : json)
}

export function isNumbersOnly(change: MonitorChange): boolean {
  const [before, after] = [splitTextOf(change, 'before'), splitTextOf(change, 'after')]
  return before !== undefined && after !== undefined && wordingOf(before) === wordingOf(after)
}

/**
 * A stored value with its quiet numbers masked.
 *
 * @param far What stands for a quiet price that has left its 10%. By default, the price itself.
 */
export function masked(field: MovingField | undefined, value: string, far = (price: string): string => price): string {
  const [wording = '', ...numbers] = value.split('\n')
  for (const { quiet, places, reported } of field?.numbers ?? []) {
    const place = places[wording]
    if (!quiet || place === undefined) continue
    const number = numbers[place] ?? ''
    numbers[place] = reported === undefined || isNear(number, reported) ? QUIET_NUMBER : far(number)
  }
  return [wording, ...numbers].join('\n')
}

export function isAmong(field: MovingField, values: readonly string[], value: string): boolean {
  const wanted = masked(field, value)
  return values.some((one) => masked(field, one) === wanted)
}

export function isAlternating(field: MovingField | undefined): boolean {
  return field?.whole.quiet === true && field.whole.heldFor === undefined
}

/** Whether a field has a new value on every read, so that no value of it is news. */
export function isMinted(field: MovingField | undefined): boolean {
  return field?.whole.quiet === true && field.whole.heldFor !== undefined
}

export function quietNumbers({ numbers }: MovingField): MovingNumber[] {
  return numbers.filter(({ quiet }) => quiet)
}

/** Whether nothing but quiet numbers differ between the two sides of a change. */
export function isDrift(field: MovingField | undefined, change: MonitorChange): boolean {
  if (!field || quietNumbers(field).length === 0 || !splitTextOf(change, 'after')) return false
  return masked(field, storedValue(change, 'before')) === masked(field, storedValue(change, 'after'))
}

/** Whether subscribers have already been told all that a change would tell them. */
export function isQuiet({ fields }: Movement, change: MonitorChange): boolean {
  const field = fields[idOf(change)]
  if (!field) return false
  if (isMinted(field) || isDrift(field, change)) return true
  return isAlternating(field) && isAmong(field, field.told, storedValue(change, 'after'))
}

/** What two reads must agree on for a change to be confirmed. For a quiet price, that it has left its 10% is enough. */
export function sightingOf({ fields }: Movement, change: MonitorChange): string {
  const id = idOf(change)
  return `${id} ${change.kind} ${masked(fields[id], storedValue(change, 'after'), () => 'far')}`
}
