import { toBase64 } from '../../base/bytes.ts'
import { differenceOfReports } from '../../compare/compare.ts'
import type { Baseline, Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import type { Commit, StoredMonitor } from '../store.ts'
import { packBaseline } from '../stores/codec.ts'
import { startingTotals } from './days.ts'
import type { HistoryWrite, Version, VersionLog } from './records.ts'
import { originalOf, standingApproval } from './status.ts'
import { addChecks } from './totals.ts'
import { currentId, currentVersion, enter, logOf, versionIdOf, versionIn } from './version-log.ts'

/** The records that a check began with. The check at creation has only the settings. */
type Before = StoredMonitor & { baseline?: Baseline }

interface Move {
  monitor: Monitor
  before: Baseline | undefined
  after: Baseline
  outcome: Commit
  at: number
}

function newVersion(id: string, log: VersionLog, { before, after, outcome, at }: Move): Version {
  const firstSeenAt = new Date(at).toISOString()
  const reported = outcome.events.find((event) => event.type === 'server.changed')
  if (reported) return { id, firstSeenAt, impact: reported.data.impact }
  const previous = versionIn(log, currentId(log))
  if (!previous || !before?.report || !after.report) return { id, firstSeenAt, impact: 'none' }
  // An ignored change, or a price that we only now ask for, needs no approval. Another endpoint, or a first look
  // behind a login, does.
  const isAlike = before.targetVersion === after.targetVersion && before.report.state === after.report.state
  const like = (isAlike && originalOf(previous)) || undefined
  return { id, firstSeenAt, impact: differenceOfReports(before.report, after.report).impact, like }
}

async function follow(known: VersionLog, move: Move): Promise<{ log: VersionLog } & HistoryWrite> {
  const { monitor, before, after, at } = move
  const [left, id] = [currentId(known), await versionIdOf(after, monitor)]
  if (id === left) return { log: known }
  const version = id === null ? undefined : (versionIn(known, id) ?? newVersion(id, known, move))
  const entered = enter(known, version, { at, approved: standingApproval(monitor, known)?.version })
  if (left === null || !before) return entered
  // The snapshot is stored only now, so that the current one is not stored twice, and this one has its last verdict.
  const packed = await packBaseline({ ...before, log: undefined, movement: undefined, unstable: [] })
  return { ...entered, snapshot: { version: left, gzip: toBase64(new Uint8Array(packed)) } }
}

function withFirstApproval(log: VersionLog, monitor: Monitor, at: number): VersionLog {
  const { id, like } = currentVersion(log)
  if (!monitor.approval || id === null || standingApproval(monitor, log)) return log
  return { ...log, first: { version: id, like, at: new Date(at).toISOString() } }
}

async function withVersions(service: Service, { monitor, state, baseline }: Before, outcome: Commit): Promise<Commit> {
  const after = outcome.baseline
  if (!after) {
    // The baseline has the last word, since on KV a stale check may have written the state.
    const version = baseline?.log ? currentVersion(baseline.log) : state?.version
    return { ...outcome, state: { ...outcome.state, version } }
  }
  const began = outcome.check ? Date.parse(outcome.check.at) : service.now()
  const at = baseline ? began : Date.parse(monitor.createdAt)
  const known = await logOf(service.store, monitor, baseline)
  const { log: followed, ...history } = await follow(known, { monitor, before: baseline, after, outcome, at })
  const log = withFirstApproval(followed, monitor, at)
  return {
    ...outcome,
    state: { ...outcome.state, version: currentVersion(log) },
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
 * to take over a monitor from before these were kept.
 */
export async function withHistory(service: Service, before: Before, outcome: Commit): Promise<Commit> {
  return withTotals(service, before, await withVersions(service, before, outcome))
}
