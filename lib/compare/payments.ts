import { sameJson } from '../base/json/equal.ts'
import { dig, type JsonObject, stringsOf } from '../base/json/value.ts'
import { listSome, plural, quote } from '../base/text.ts'
import type { Finding } from '../model/finding.ts'
import { WHOLE_ENDPOINT } from '../rules/x402/judge.ts'
import { changesOf, type Draft, valueDraft } from './change.ts'
import { type Comparability, comparisonFinding } from './comparability.ts'
import type { ComparableSnapshot } from './comparable-snapshot.ts'
import { compareOffers, type OfferDraft } from './offers.ts'
import { contradictsItself, offersOf, pricesOf, summarisedOffers } from './payment-required.ts'
import { CMP } from './rules.ts'
import type { Change, ListDiff, X402Diff } from './types.ts'
import { changedFields, sortedUnion } from './values.ts'

interface PaymentComparison {
  diff: X402Diff
  changes: Change[]
  findings: Finding[]
  /** Every payment request of either snapshot has a known counterpart, so totals over all payment requests can be compared. */
  isWhole: boolean
}

/** Whether both snapshots know what a tool costs. "Free" counts only if both had the same caller. */
export function knowsPrice({ before, after, sameCaller }: Comparability, tool: string): boolean {
  const knows = ({ paymentRequests, isFree }: ComparableSnapshot): boolean =>
    paymentRequests.has(tool) || (sameCaller && isFree(tool))
  return knows(before) && knows(after)
}

function offerDrafts(before: JsonObject, after: JsonObject): OfferDraft[] {
  const drafts = compareOffers(offersOf(before), offersOf(after))
  const [wasListed, isListed] = [Array.isArray(before.options), Array.isArray(after.options)]
  if (wasListed !== isListed) {
    // With `byNetwork` alone, a snapshot did not record the further offers of a network.
    const unseen = wasListed ? 'payment-option-removed' : 'payment-option-added'
    return drafts.filter(({ kind }) => kind !== unseen)
  }
  // Otherwise `byNetwork` is left alone, since it follows the order of the offers.
  if (drafts.length > 0 || !(contradictsItself(before) || contradictsItself(after))) return drafts
  return compareOffers(summarisedOffers(before), summarisedOffers(after))
}

function comparePaymentRequests(before: JsonObject, after: JsonObject): OfferDraft[] {
  if (sameJson(before, after)) return []
  const [was, is] = [before.x402Version, after.x402Version]
  const drafts = offerDrafts(before, after)
  if (typeof was !== 'number' || typeof is !== 'number' || was === is) return drafts
  const what = 'the x402 version of its payment request'
  const version = valueDraft('x402-version-changed', 'x402.x402Version', what, was, is)
  return [{ ...version, field: 'x402Version' }, ...drafts]
}

function paywallDraft(before: JsonObject | undefined, after: JsonObject | undefined): Draft {
  const prices = pricesOf(offersOf(before ?? after ?? {}))
  const cost = listSome(prices) || 'a price that its payment request does not state'
  return after
    ? { kind: 'now-paid', path: 'x402', before: null, after: prices, text: `it was free and now costs ${cost}` }
    : { kind: 'now-free', path: 'x402', before: prices, after: null, text: `it cost ${cost} and is free now` }
}

function unknownPriceFindings(comparability: Comparability): Finding[] {
  if (!comparability.bothUp) return []
  const listed = comparability.after.lists.tools?.items
  const shared = [...(comparability.before.lists.tools?.items.keys() ?? [])].filter((tool) => listed?.has(tool))
  const unknown = shared.filter((tool) => !knowsPrice(comparability, tool)).sort()
  if (unknown.length === 0) return []
  const names = listSome(unknown.map((tool, at) => (at < 5 ? quote(tool) : tool)))
  const message = `The price of ${plural(unknown.length, 'tool')} was not compared, since a snapshot made no call or got no clear answer: ${names}.`
  return [comparisonFinding(CMP.priceUnknown, message)]
}

function compareTotals({ before, after }: Comparability): X402Diff['changed'] {
  const listOf = ({ entries }: ComparableSnapshot, key: string): string[] =>
    sortedUnion(stringsOf(dig(entries, 'x402', key)))
  return changedFields([
    ['version', dig(before.entries, 'x402', 'version'), dig(after.entries, 'x402', 'version')],
    ...['networks', 'schemes'].map((key) => [key, listOf(before, key), listOf(after, key)] as const),
  ])
}

/** A payment request that came or went with its tool is no change of its own, since `tools` already reports it. */
export function comparePayments(comparability: Comparability, tools: ListDiff): PaymentComparison {
  const diff: X402Diff = { toolsAdded: [], toolsRemoved: [], toolsModified: [], changed: {} }
  const cameOrWent = new Set([...tools.added, ...tools.removed])
  const found: Change[][] = []
  const [was, is] = [comparability.before.paymentRequests, comparability.after.paymentRequests]
  let isWhole = comparability.bothUp || (was.has(WHOLE_ENDPOINT) && is.has(WHOLE_ENDPOINT))
  for (const tool of sortedUnion(was.keys(), is.keys())) {
    const [before, after] = [was.get(tool), is.get(tool)]
    const report = (drafts: Draft[]): unknown =>
      found.push(tool === WHOLE_ENDPOINT ? changesOf('server', 'server', drafts) : changesOf('tool', tool, drafts))
    if (before && after) {
      const drafts = comparePaymentRequests(before, after)
      const changes = drafts.map((draft) => ({ field: draft.field, before: draft.before, after: draft.after }))
      if (drafts.length > 0) diff.toolsModified.push({ toolName: tool, changes })
      report(drafts)
    } else if (cameOrWent.has(tool) || knowsPrice(comparability, tool)) {
      diff[after ? 'toolsAdded' : 'toolsRemoved'].push(tool)
      if (!cameOrWent.has(tool)) report([paywallDraft(before, after)])
    } else isWhole = false
  }
  if (isWhole) diff.changed = compareTotals(comparability)
  return { diff, changes: found.flat(), findings: unknownPriceFindings(comparability), isWhole }
}
