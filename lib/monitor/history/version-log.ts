import { snapshotIdentity } from '../check/quiet/identity.ts'
import type { Baseline, Monitor } from '../records.ts'
import type { Store } from '../store.ts'
import { type CurrentVersion, KEPT, type Period, type Version, type VersionLog } from './records.ts'

/** 128 bits, so that a server cannot make a changed version with the id of an approved one. */
const ID_DIGITS = 32
/** The most events that are read to find since when a baseline without a log has stood. */
const EVENTS_TO_SEARCH = 10

const NO_VERSIONS: VersionLog = { versions: [], periods: [] }

export async function versionIdOf({ report, movement }: Baseline, monitor: Monitor): Promise<string | null> {
  return report && `ver_${(await snapshotIdentity({ report, movement }, monitor)).slice(0, ID_DIGITS)}`
}

export function currentId({ periods }: VersionLog): string | null {
  return periods.at(-1)?.[1] ?? null
}

export function versionIn({ versions }: VersionLog, id: string | null): Version | undefined {
  return versions.find((version) => version.id === id)
}

export function currentVersion(log: VersionLog): CurrentVersion {
  const id = currentId(log)
  return { id, like: versionIn(log, id)?.like, first: log.first }
}

/** The earliest time from which we know that a baseline without a log was in force. */
async function standingSince(store: Store, monitor: Monitor, { revision, targetVersion }: Baseline): Promise<number> {
  const events = revision > 1 ? await store.events(monitor.id, EVENTS_TO_SEARCH) : []
  const bound = events.find(({ type }) => type === 'server.changed') ?? events[EVENTS_TO_SEARCH - 1]
  const addressedAt =
    targetVersion > 1 && targetVersion === monitor.targetVersion ? monitor.updatedAt : monitor.createdAt
  return Math.max(Date.parse(addressedAt), bound ? Date.parse(bound.timestamp) : 0)
}

/** A baseline from before versions were kept is the first version. */
export async function logOf(store: Store, monitor: Monitor, baseline: Baseline | undefined): Promise<VersionLog> {
  if (baseline?.log) return baseline.log
  const id = baseline && (await versionIdOf(baseline, monitor))
  if (!id) return NO_VERSIONS
  const since = await standingSince(store, monitor, baseline)
  return { versions: [{ id, firstSeenAt: new Date(since).toISOString(), impact: 'none' }], periods: [[since, id]] }
}

/** The log after the server has come to a version, or to none. */
export function enter(
  log: VersionLog,
  version: Version | undefined,
  { at, approved }: { at: number; approved: string | undefined },
): { log: VersionLog; dropped: string[] } {
  const all = version ? [version, ...log.versions.filter(({ id }) => id !== version.id)] : log.versions
  const dropped = all.slice(KEPT.versions).flatMap(({ id }) => (id === approved ? [] : id))
  const periods = [...log.periods, [at, version?.id ?? null] as Period]
    .map(([since, id]): Period => [since, id !== null && dropped.includes(id) ? null : id])
    .filter(([, id], index, list) => id !== (list[index - 1]?.[1] ?? null))
    .slice(-KEPT.periods)
  return { log: { ...log, versions: all.filter(({ id }) => !dropped.includes(id)), periods }, dropped }
}

export function idAt({ periods }: VersionLog, at: number): string | null {
  return periods.findLast(([since]) => since <= at)?.[1] ?? null
}
