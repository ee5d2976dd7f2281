import { fromBase64 } from '../../base/bytes.ts'
import { quote } from '../../base/text.ts'
import { comparableFromSnapshot } from '../../compare/comparable-snapshot.ts'
import { compareSnapshots } from '../../compare/compare.ts'
import type { Comparison } from '../../compare/types.ts'
import type { Report } from '../../model/report.ts'
import { Refusal } from '../errors.ts'
import type { Baseline, Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import { type Store, type StoredMonitor, StoreError } from '../store.ts'
import { unpackBaseline } from '../stores/codec.ts'
import { firstSightFindings } from './coverage.ts'
import type { Approval, Version, VersionLog } from './records.ts'
import type { VersionList } from './schemas.ts'
import { isCovered, standingApproval } from './status.ts'
import { currentId, idAt, logOf, versionIn } from './version-log.ts'

export interface Versions {
  monitor: Monitor
  baseline: Baseline | undefined
  log: VersionLog
  /** Null while the baseline is that of an earlier endpoint. */
  current: string | null
}

export async function openVersions(store: Store, monitor: Monitor): Promise<Versions> {
  const baseline = await store.baseline(monitor.id)
  const log = await logOf(store, monitor, baseline)
  return { monitor, baseline, log, current: baseline?.targetVersion === monitor.targetVersion ? currentId(log) : null }
}

function missing(message: string): never {
  throw new Refusal('missing', message)
}

/** The version of an id, or of the name `current` or `approved`. */
export function versionNamed({ monitor, log, current }: Versions, name: string): Version {
  if (name === 'current') {
    return (
      versionIn(log, current) ?? missing('There is no version yet, since no check has had an answer from this server.')
    )
  }
  if (name === 'approved') {
    return versionIn(log, standingApproval(monitor, log)?.version ?? null) ?? missing('No version has been approved.')
  }
  return versionIn(log, name) ?? missing(`This monitor keeps no version ${quote(name)}. Its /versions lists them.`)
}

function versionAt({ log }: Versions, at: number): Version {
  return versionIn(log, idAt(log, at)) ?? missing(`No version is kept for ${new Date(at).toISOString()}.`)
}

/** The baseline of a version that the server has left. Undefined while the store does not show it. */
export async function storedVersion(store: Store, monitorId: string, id: string): Promise<Baseline | undefined> {
  const packed = fromBase64((await store.history.snapshot(monitorId, id)) ?? '')
  return packed?.length ? unpackBaseline(packed.buffer) : undefined
}

async function reportOf(store: Store, { monitor, baseline, log }: Versions, { id }: Version): Promise<Report> {
  if (id === currentId(log) && baseline?.report) return baseline.report
  const report = (await storedVersion(store, monitor.id, id))?.report
  if (report) return report
  throw new StoreError(`The store does not show the snapshot of ${id} yet. Try again in a minute.`)
}

/** A version's snapshot, by its name or by a time in epoch milliseconds at which it was in force. */
export async function snapshotOf(
  { store }: Service,
  { monitor }: StoredMonitor,
  which: string | number,
): Promise<Report> {
  const versions = await openVersions(store, monitor)
  return reportOf(
    store,
    versions,
    typeof which === 'number' ? versionAt(versions, which) : versionNamed(versions, which),
  )
}

/** Every approval that is kept, newest first. */
export async function approvalsOf(store: Store, { monitor, log }: Versions): Promise<Approval[]> {
  const given = monitor.approved ? await store.history.approvals(monitor.id) : []
  return log.first ? [...given, log.first] : given
}

export async function listVersions({ store }: Service, { monitor }: StoredMonitor): Promise<VersionList> {
  const opened = await openVersions(store, monitor)
  const approvals = (await approvalsOf(store, opened)).map(({ version, at }) => ({ version, at }))
  const standing = standingApproval(monitor, opened.log)
  const versions = opened.log.versions
    .toSorted((a, b) => Date.parse(b.firstSeenAt) - Date.parse(a.firstSeenAt))
    .map((version) => ({
      id: version.id,
      firstSeenAt: version.firstSeenAt,
      impact: version.impact,
      current: version.id === opened.current,
      approved: isCovered(version, standing),
      approvedAt: approvals.find((approval) => approval.version === version.id)?.at ?? null,
    }))
  return { versions, approvals }
}

/** The version to hold another against by default: the approved one, or else the one that was in force before it. */
function counterpartOf({ monitor, log }: Versions, to: Version): Version {
  const approved = versionIn(log, standingApproval(monitor, log)?.version ?? null)
  if (approved && approved !== to) return approved
  const earlier = log.periods.slice(
    0,
    Math.max(
      0,
      log.periods.findLastIndex(([, id]) => id === to.id),
    ),
  )
  return versionIn(log, earlier.findLast(([, id]) => id !== null)?.[1] ?? null) ?? to
}

export async function compareVersions(
  { store }: Service,
  { monitor }: StoredMonitor,
  { from, to = 'current' }: { from?: string; to?: string },
): Promise<Comparison> {
  const versions = await openVersions(store, monitor)
  const after = versionNamed(versions, to)
  const before = from === undefined ? counterpartOf(versions, after) : versionNamed(versions, from)
  const [a, b] = await Promise.all([reportOf(store, versions, before), reportOf(store, versions, after)])
  const comparison = compareSnapshots(comparableFromSnapshot({ ...a }), comparableFromSnapshot({ ...b }))
  return { ...comparison, findings: [...firstSightFindings(a, b), ...comparison.findings] }
}
