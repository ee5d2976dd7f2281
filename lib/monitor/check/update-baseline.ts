import { HOUR_MS } from '../../base/time.ts'
import type { Report } from '../../model/report.ts'
import type { Monitor } from '../records.ts'
import { followAccess } from './access.ts'
import { type CheckContext, type CheckUpdate, combine } from './context.ts'
import { isComparable, isFailure, isPartial, seesMoreLists, wasThrottled } from './coverage.ts'
import { verdictContent } from './events.ts'
import { hasAnotherName, underNewKeys } from './new-key.ts'
import { type SnapshotUpdate, updateSnapshot } from './update-snapshot.ts'
import { digestOfFaults, faultsOf, isNews, judgementOf, rejudge } from './verdict.ts'

/** How soon a full check that settled nothing is tried again. */
export const FULL_RETRY_MS = 3 * HOUR_MS

/** The time until the next full check, after one that settled the verdict or did not. */
function fullWaitMs({ fullIntervalSeconds }: Monitor, isSettled: boolean): number {
  return Math.min(fullIntervalSeconds * 1000, isSettled ? Number.POSITIVE_INFINITY : FULL_RETRY_MS)
}

/** Takes a read as the baseline, where there is none to compare it with. */
function adopt({ monitor, read, full, at }: CheckContext): CheckUpdate {
  const isWhole = full && !wasThrottled(read)
  const { retryAfterSeconds: _, ...report } = read
  const wait = !full || read.state !== 'up' ? 0 : fullWaitMs(monitor, isWhole)
  return {
    baseline: { report, unstable: [], movement: undefined, policyVersion: isWhole ? monitor.policyVersion : null },
    state: { fullAt: at + wait, findingsDigest: null, sighted: null },
  }
}

/** Only a full check moves the verdict, and only if a second full read agrees. */
async function updateVerdict(context: CheckContext, base: Report, snapshot: SnapshotUpdate): Promise<CheckUpdate> {
  const merged = snapshot.report
  const { monitor, baseline, reader, read, at } = context
  const unsettled: CheckUpdate = { baseline: { report: merged }, state: { fullAt: at + fullWaitMs(monitor, false) } }
  const state = { fullAt: at + fullWaitMs(monitor, true) }
  if (baseline.policyVersion !== monitor.policyVersion || seesMoreLists(read, base)) {
    // The settings or the coverage changed, not the server, so the verdict moves without an event.
    const report = { ...merged, ...judgementOf(read) }
    if (wasThrottled(read) || seesMoreLists(base, read))
      return { ...unsettled, baseline: { report, policyVersion: null } }
    return { baseline: { report, policyVersion: monitor.policyVersion }, state }
  }
  const judgement = rejudge(base, read)
  if (!judgement) return unsettled
  const report = { ...merged, ...judgement }
  if (!isNews(base, judgement)) return { baseline: { report }, state }
  // A server that alternates keeps the verdict of its worst version until it settles.
  const isBetter = judgement.verdict === 'pass' || base.verdict === 'fail'
  if (snapshot.isAlternating && isBetter) return { baseline: { report: merged }, state }
  if (reader.throttled || rejudge(base, await reader.full())?.verdict !== judgement.verdict) return unsettled
  // The digest lets a routine check notice when these faults are gone, even if none saw them come.
  const findingsDigest = await digestOfFaults(read)
  return { baseline: { report }, state: { ...state, findingsDigest }, contents: [verdictContent(base, report)] }
}

/** A routine check cannot move the verdict, but calls for a full one when it sees a reason why it might. */
async function planFullCheck(
  { state, read, at }: CheckContext,
  base: Report,
  snapshot: SnapshotUpdate,
): Promise<CheckUpdate> {
  const afterChange: CheckUpdate['state'] = snapshot.callsForFullCheck
    ? { fullAt: at, followUp: at >= state.noFullBefore || undefined }
    : {}
  // The faults of a server that alternates come and go with its versions.
  if (isPartial(base, read) || snapshot.isAlternating) return { state: afterChange }
  const findingsDigest = await digestOfFaults(read)
  const known = new Set(faultsOf(base))
  const faultsMoved =
    state.findingsDigest === null
      ? faultsOf(read).some((fault) => !known.has(fault))
      : state.findingsDigest !== findingsDigest
  return {
    state: { findingsDigest, ...((faultsMoved || seesMoreLists(read, base)) && { fullAt: at }), ...afterChange },
  }
}

/** Compares the read with the baseline, and reads again to confirm any change. */
export async function updateBaseline(context: CheckContext): Promise<CheckUpdate> {
  const { baseline, read } = context
  if (isFailure(read) || read.state === 'blocked') return {}
  if (!baseline.report) return adopt(context)
  const rekeyed = underNewKeys(baseline.report, context.monitor.endpoint)
  if (!rekeyed) return compareWith(context, baseline.report)
  if (hasAnotherName(rekeyed, read)) return adopt(context)
  // Only a read that shows it to be the same server lets the snapshot take the new address.
  const moved = isComparable(rekeyed, read) ? { baseline: { report: rekeyed } } : {}
  return combine(moved, await compareWith(context, rekeyed))
}

async function compareWith(context: CheckContext, base: Report): Promise<CheckUpdate> {
  const { read, full } = context
  if (base.state !== 'up' && base.state !== read.state) {
    const moved = await followAccess(context, base)
    return moved ? combine(adopt(context), moved) : {}
  }
  if (!isComparable(base, read))
    return full && read.state === 'up' ? { state: { fullAt: context.at + fullWaitMs(context.monitor, false) } } : {}
  const snapshot = await updateSnapshot(context, base)
  if (read.state !== 'up') {
    // Behind a login or a paywall there is no verdict to announce, but the badge follows it.
    if (!snapshot.baseline && read.verdict === base.verdict) return snapshot
    return { ...snapshot, baseline: { ...snapshot.baseline, report: { ...snapshot.report, ...judgementOf(read) } } }
  }
  const verdict = full ? await updateVerdict(context, base, snapshot) : await planFullCheck(context, base, snapshot)
  return combine(snapshot, verdict)
}
