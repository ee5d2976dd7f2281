import type { Report } from '../../model/report.ts'
import type { Baseline, CheckState, EventContent, Monitor, MonitorChange } from '../records.ts'
import { confirmChanges } from './confirm.ts'
import { isComparable, isPartial, seesMoreLists, wasThrottled } from './coverage.ts'
import { changedContent, verdictContent } from './events.ts'
import { fieldKey, isIgnored, trackUnstable, unstableChange } from './fields.ts'
import { isFailure } from './outage.ts'
import type { Reader } from './reader.ts'
import { digestOfFaults, faultsOf, isNews, judgementOf, rejudge } from './verdict.ts'

const DAY_MS = 86_400_000
/** How soon a full check that settled nothing is tried again. */
export const FULL_RETRY_MS = 3 * 3_600_000

export interface CheckContext {
  monitor: Monitor
  baseline: Baseline
  state: CheckState
  reader: Reader
  /** The check's first read. */
  read: Report
  full: boolean
  at: number
}

/** What one read moves. Whatever is absent stays as it is. */
export interface BaselineUpdate {
  baseline?: Partial<Baseline>
  state?: Partial<CheckState>
  contents?: EventContent[]
}

/** Takes a read as the baseline, where there is none to compare it with. */
function adopt({ monitor, read, full, at }: CheckContext): BaselineUpdate {
  const isWhole = full && !wasThrottled(read)
  const { retryAfterSeconds: _, ...report } = read
  const wait = !full || read.state !== 'up' ? 0 : isWhole ? DAY_MS : FULL_RETRY_MS
  return {
    baseline: { report, unstable: [], policyVersion: isWhole ? monitor.policyVersion : null },
    state: { fullAt: at + wait, findingsDigest: null, sighted: null },
  }
}

async function updateSnapshot(context: CheckContext, base: Report): Promise<BaselineUpdate & { report: Report }> {
  const { monitor, baseline, state, reader, read } = context
  const quiet = new Set(baseline.unstable.map(({ latest }) => fieldKey(latest)))
  const matters = (change: MonitorChange): boolean => !quiet.has(fieldKey(change)) && !isIgnored(monitor, change)
  const { merged, changes, unstable, sighted } = await confirmChanges({
    base,
    first: read,
    matters,
    reread: reader.light,
    sightedBefore: state.sighted,
  })
  const tracked = trackUnstable(baseline.unstable, { read, merged, changes })
  for (const latest of unstable) quiet.add(fieldKey(latest))
  const reported = [...changes.filter(matters), ...unstable.map(unstableChange), ...tracked.settled].filter(
    (change) => !isIgnored(monitor, change),
  )
  const fields = [...tracked.unstable, ...unstable.map((latest) => ({ latest, heldFor: 0 }))]
  // An ignored change moves the baseline too, or it would be reported when its rule is lifted.
  const moved = changes.length + quiet.size > 0 || (read.auth?.complete === true && base.auth?.complete !== true)
  return {
    report: merged,
    baseline: moved ? { report: merged, unstable: fields } : undefined,
    state: { sighted },
    contents: reported.length > 0 ? [changedContent(reported, { before: base, after: merged, all: changes })] : [],
  }
}

/** Only a full check moves the verdict, and only if a second full read agrees. */
async function updateVerdict(context: CheckContext, base: Report, merged: Report): Promise<BaselineUpdate> {
  const { monitor, baseline, reader, read, at } = context
  const unsettled: BaselineUpdate = { baseline: { report: merged }, state: { fullAt: at + FULL_RETRY_MS } }
  const state = { fullAt: at + DAY_MS }
  if (baseline.policyVersion !== monitor.policyVersion || seesMoreLists(read, base)) {
    // What differs is how we look, so the verdict moves without an event.
    const report = { ...merged, ...judgementOf(read) }
    if (wasThrottled(read) || seesMoreLists(base, read))
      return { ...unsettled, baseline: { report, policyVersion: null } }
    return { baseline: { report, policyVersion: monitor.policyVersion }, state }
  }
  const judgement = rejudge(base, read)
  if (!judgement) return unsettled
  const report = { ...merged, ...judgement }
  if (!isNews(base, judgement)) return { baseline: { report }, state }
  if (reader.throttled() || rejudge(base, await reader.full())?.verdict !== judgement.verdict) return unsettled
  // No routine check may have seen these faults, and one must notice when they are gone.
  const findingsDigest = await digestOfFaults(read)
  return { baseline: { report }, state: { ...state, findingsDigest }, contents: [verdictContent(base, report)] }
}

/** A routine check cannot move the verdict, but calls for a full one when it sees a reason why it might. */
async function watchForFull(
  { state, read, at }: CheckContext,
  base: Report,
  changed: boolean,
): Promise<BaselineUpdate> {
  const afterChange: BaselineUpdate['state'] = changed
    ? { fullAt: at, followUp: at >= state.noFullBefore || undefined }
    : {}
  if (isPartial(base, read)) return { state: afterChange }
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

/** Holds a read against the baseline, reading again where that shows a change. */
export async function updateBaseline(context: CheckContext): Promise<BaselineUpdate> {
  const { baseline, read, full } = context
  const base = baseline.report
  if (isFailure(read) || read.state === 'blocked') return {}
  if (!base || (base.state !== 'up' && base.state !== read.state)) return adopt(context)
  if (!isComparable(base, read))
    return full && read.state === 'up' ? { state: { fullAt: context.at + FULL_RETRY_MS } } : {}
  const snapshot = await updateSnapshot(context, base)
  if (read.state !== 'up') {
    // Behind a login or a paywall there is no verdict to announce, but the badge follows it.
    if (!snapshot.baseline && read.verdict === base.verdict) return snapshot
    return { ...snapshot, baseline: { ...snapshot.baseline, report: { ...snapshot.report, ...judgementOf(read) } } }
  }
  const verdict = full
    ? await updateVerdict(context, base, snapshot.report)
    : await watchForFull(context, base, Boolean(snapshot.contents?.length))
  return {
    baseline: (snapshot.baseline ?? verdict.baseline) && { ...snapshot.baseline, ...verdict.baseline },
    state: { ...snapshot.state, ...verdict.state },
    contents: [...(snapshot.contents ?? []), ...(verdict.contents ?? [])],
  }
}
