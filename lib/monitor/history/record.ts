import { toBase64 } from '../../base/bytes.ts'
import { differenceOfReports } from '../../compare/compare.ts'
import type { Baseline, Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import type { Commit, Store, StoredMonitor } from '../store.ts'
import { packBaseline } from '../stores/codec.ts'
import { asVersion, isAlike } from './coverage.ts'
import { startingTotals } from './days.ts'
import type { CurrentVersion, HistoryWrite, Version, VersionLog } from './records.ts'
import { isCovered, standingApproval } from './status.ts'
import { addChecks } from './totals.ts'
import { currentId, currentVersion, enter, logOf, versionIdOf, versionIn } from './version-log.ts'
import { storedVersion } from './versions.ts'

/** The records that a check began with. The check at creation has only the settings. */
type Before = StoredMonitor & { baseline?: Baseline }

interface Move {
  monitor: Monitor
  before: Baseline | undefined
  after: Baseline
  outcome: Commit
  at: number
}

function reportedImpact({ events }: Commit): Version['impact'] | undefined {
  return events.find((event) => event.type === 'server.changed')?.data.impact
}

function newVersion(id: string, { before, after, outcome, at }: Move): Version {
  const unreported = (): Version['impact'] =>
    before?.report && after.report ? differenceOfReports(before.report, after.report).impact : 'none'
  return { id, firstSeenAt: new Date(at).toISOString(), impact: reportedImpact(outcome) ?? unreported() }
}

/** A version that the server comes to, marked if the approval that stands holds for it too. */
async function withLike(store: Store, log: VersionLog, version: Version, move: Move): Promise<Version> {
  const { monitor, before, after, outcome } = move
  const approval = standingApproval(monitor, log)
  if (!monitor.approval || !approval || !before || isCovered(version, approval)) return version
  const [left, covered] = [currentVersion(log), { ...version, like: approval.version }]
  if (isAlike(before, after, monitor)) return isCovered(left, approval) ? covered : version
  // The server may have gone back, but for an ignored change. An alternation's quiet moves do not cost this read.
  const mayBeBack = left.id !== approval.version && (!versionIn(log, version.id) || reportedImpact(outcome))
  const approved = mayBeBack && (await storedVersion(store, monitor.id, approval.version))
  return approved && isAlike(approved, after, monitor) ? covered : version
}

async function follow(store: Store, known: VersionLog, move: Move): Promise<{ log: VersionLog } & HistoryWrite> {
  const { monitor, before, after, at } = move
  const [left, id] = [currentId(known), await versionIdOf(after, monitor)]
  if (id === left) return { log: known }
  const version =
    id === null ? undefined : await withLike(store, known, versionIn(known, id) ?? newVersion(id, move), move)
  const entered = enter(known, version, { at, approved: standingApproval(monitor, known)?.version })
  if (left === null || !before) return entered
  // The snapshot is stored only now, so that the current one is not stored twice, and this one has its last verdict.
  const packed = await packBaseline(asVersion(before))
  return { ...entered, snapshot: { version: left, gzip: toBase64(new Uint8Array(packed)) } }
}

function withFirstApproval(log: VersionLog, monitor: Monitor, at: number): VersionLog {
  const id = currentId(log)
  if (!monitor.approval || id === null || standingApproval(monitor, log)) return log
  return { ...log, first: { version: id, at: new Date(at).toISOString() } }
}

/** A check that could not be done leaves the baseline of an earlier endpoint, whose version is not the current one. */
function versionAt(monitor: Monitor, { targetVersion }: Baseline, log: VersionLog): CurrentVersion {
  return targetVersion === monitor.targetVersion ? currentVersion(log) : { id: null, first: log.first }
}

async function withVersions(service: Service, { monitor, state, baseline }: Before, outcome: Commit): Promise<Commit> {
  const after = outcome.baseline
  if (!after) {
    // The baseline has the last word, since on KV a stale check may have written the state.
    const version = baseline?.log ? versionAt(monitor, baseline, baseline.log) : state?.version
    return { ...outcome, state: { ...outcome.state, version } }
  }
  const began = outcome.check ? Date.parse(outcome.check.at) : service.now()
  const at = baseline ? began : Date.parse(monitor.createdAt)
  const known = await logOf(service.store, monitor, baseline)
  const move = { monitor, before: baseline, after, outcome, at }
  const { log: followed, ...history } = await follow(service.store, known, move)
  const log = after.targetVersion === monitor.targetVersion ? withFirstApproval(followed, monitor, at) : followed
  return {
    ...outcome,
    state: { ...outcome.state, version: versionAt(monitor, after, log) },
    baseline: { ...after, log },
    ...((history.snapshot || history.dropped?.length) && { history }),
  }
}

/** A check's outcome with what it adds to the daily totals. */
export async function withTotals<Outcome extends Pick<Commit, 'state' | 'check' | 'history'>>(
  { store }: Service,
  before: StoredMonitor,
  outcome: Outcome,
): Promise<Outcome> {
  const start = before.state ? await startingTotals(store, before) : { totals: undefined, days: [] }
  const added = addChecks(start.totals, outcome.check ? [outcome.check] : [])
  const days = [...start.days, ...added.days]
  return {
    ...outcome,
    state: { ...outcome.state, totals: added.totals },
    ...(days.length > 0 && { history: { ...outcome.history, days } }),
  }
}

/**
 * A check's outcome with what it adds to the versions and the daily totals. It writes nothing, and reads the store only
 * to take over a monitor from before these were kept, or to hold a changed server against its approved version.
 */
export async function withHistory(service: Service, before: Before, outcome: Commit): Promise<Commit> {
  return withTotals(service, before, await withVersions(service, before, outcome))
}
