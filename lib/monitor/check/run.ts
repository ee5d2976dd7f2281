import { LIMITS } from '../../base/limits.ts'
import type { Inspection } from '../../engine/inspect-server.ts'
import type { Report } from '../../model/report.ts'
import { type Baseline, type CheckState, FORMAT_VERSION, type Monitor, type MonitorEvent } from '../records.ts'
import type { Service } from '../service.ts'
import type { Commit } from '../store.ts'
import { type CheckContext, type CheckInput, type CheckUpdate, combine } from './context.ts'
import { isPartial, paidTools } from './coverage.ts'
import { trackDegradation } from './degradation.ts'
import { deliveriesOf, eventsOf } from './events.ts'
import { trackOutage } from './outage.ts'
import { createReader } from './reader.ts'
import { steadyAfter } from './steady.ts'
import { observe, wasLetIn } from './troubles.ts'
import { nextTurn, unwatchedPrices } from './turns.ts'
import { noteUnjudged, withFirstFindings } from './unjudged.ts'
import { updateBaseline } from './update-baseline.ts'
import { rulesStamp } from './upgrade.ts'

/** A check of more requests than this takes several connections even when they are scarce, to end in time. */
const MANY_REQUESTS = 20
const CONNECTIONS_FOR_MANY = 3

export function emptyBaseline({ targetVersion }: Monitor): Baseline {
  const unseen = { policyVersion: null, report: null, downSince: null, unstable: [] }
  return { formatVersion: FORMAT_VERSION, revision: 0, targetVersion, ...unseen }
}

/** The state that a check starts from. It starts afresh when the endpoint or the names of the headers have changed. */
export function stateFor({ targetVersion }: Monitor, state: CheckState | undefined): CheckState {
  if (state?.targetVersion === targetVersion) return state
  const { downSince = null, degraded, changedAt } = state?.status ?? {}
  return {
    formatVersion: FORMAT_VERSION,
    revision: state?.revision ?? 0,
    targetVersion,
    checkedAt: null,
    notBefore: 0,
    fullAt: 0,
    noFullBefore: 0,
    cuts: 0,
    failures: 0,
    failingSince: null,
    findingsDigest: null,
    sighted: null,
    status: { state: null, verdict: null, tools: null, downSince, problem: null, degraded, changedAt },
  }
}

export function needsFullCheck({ monitor, baseline, state }: CheckInput, now: number): boolean {
  const policyMoved = baseline.policyVersion !== null && baseline.policyVersion !== monitor.policyVersion
  return now >= state.noFullBefore && (now >= state.fullAt || policyMoved)
}

export interface CheckOptions {
  full: boolean
  /** This check's fair share of the invocation's connections. */
  connections?: number
  /** Set for the check at creation, which sends no event, since nobody has a secret to verify one with yet. */
  silent?: boolean
  /** The first read of a routine check that began without its baseline, and when it did. */
  begun?: { at: number; read: Promise<Inspection> }
}

/** The requests that a check runs at once, given its share of the connections and the paid tools of a server that is up. */
export function concurrencyOf(
  { full, connections = LIMITS.inFlight }: CheckOptions,
  tools: string[] | undefined,
): number {
  const isLong = tools !== undefined && (full || tools.length > MANY_REQUESTS)
  return Math.max(connections, isLong ? CONNECTIONS_FOR_MANY : 1)
}

/** Runs one check and gives the records to store, but stores nothing. Throws `CutShort`. */
export async function runCheck(
  service: Service,
  input: CheckInput,
  options: CheckOptions,
): Promise<{ report: Report; outcome: Commit }> {
  const context = withFirstFindings(await readServer(service, input, options))
  const threshold = options.silent ? Number.POSITIVE_INFINITY : input.monitor.failureThreshold
  const expectsAccess = wasLetIn(context) && !isAnotherServer(input)
  const outage = trackOutage(context, { threshold, expectsAccess })
  const compared = await updateBaseline(context)
  const observation = observe(context, compared.baseline?.report ?? context.baseline.report, expectsAccess)
  const degradation = trackDegradation(context, observation, { at: context.at, threshold, standing: outage.flapping })
  const update = [outage, degradation, compared, noteUnjudged(context, compared)].reduce(combine)
  const events = await eventsOf(update.contents ?? [], context, input.baseline.revision, service.now())
  const outcome = outcomeOf(input.baseline, context, update, events)
  const steady = service.store.claimBriefly && (await steadyAfter(context, outcome))
  return { report: context.read, outcome: steady ? { ...outcome, steady } : outcome }
}

/** Whether the monitor has been given an endpoint that is not the baseline's. */
function isAnotherServer({ monitor, baseline }: CheckInput): boolean {
  return baseline.targetVersion !== monitor.targetVersion && baseline.report?.entries.endpoint !== monitor.endpoint
}

async function readServer(
  service: Service,
  { monitor, baseline: stored, state }: CheckInput,
  options: CheckOptions,
): Promise<CheckContext> {
  const { full, begun } = options
  const at = begun?.at ?? service.now()
  const isCurrent = stored.targetVersion === monitor.targetVersion
  // An outage or a degradation stays open across a change of endpoint, so that whoever heard of it hears of its end.
  const { downSince, degraded, announced, changedAt } = stored
  const kept = isCurrent ? stored : { ...emptyBaseline(monitor), downSince, degraded, announced, changedAt }
  const baseline = { ...kept, rules: await rulesStamp() }
  const tools = baseline.report?.state === 'up' ? paidTools(baseline.report) : undefined
  const reader = createReader(service, monitor, {
    concurrency: concurrencyOf(options, tools),
    begun: begun?.read,
    startAt: state.resumeAt?.[full ? 'full' : 'routine'],
    base: baseline.report,
  })
  const read = await (full ? reader.full() : reader.light(tools))
  return { monitor, baseline, state, reader, read, full, at }
}

/** The records to store. The baseline is among them only if it differs from the `stored` one. */
function outcomeOf(stored: Baseline, context: CheckContext, update: CheckUpdate, events: MonitorEvent[]): Commit {
  const { monitor, baseline, state, reader, read, full, at } = context
  const isFirst = !baseline.report && update.baseline !== undefined
  const isNew = events.length > 0 || stored.targetVersion !== monitor.targetVersion || isFirst
  const revision = stored.revision + Number(isNew)
  const changedAt = events.find(({ type }) => type === 'server.changed')?.timestamp ?? baseline.changedAt
  const next: Baseline = { ...baseline, ...update.baseline, revision, changedAt }
  const verdict = read.state === 'up' && next.report ? next.report.verdict : read.verdict
  const tools = next.report?.state === 'up' ? next.report.entries.tools.length : null
  const { downSince, degraded } = next
  const health = { downSince, problem: null, degraded, changedAt, unwatchedPrices: unwatchedPrices(context) }
  const status = { state: read.state, verdict, tools, ...health }
  const resumeAt = nextTurn(context, Boolean(update.state?.sighted))
  const progress = { revision, checkedAt: at, notBefore: reader.notBefore, cuts: 0, resumeAt, status }
  return {
    state: { ...state, followUp: undefined, ...update.state, ...progress },
    check: {
      at: new Date(at).toISOString(),
      kind: full ? 'full' : 'routine',
      state: read.state,
      verdict,
      latencyMs: read.entries.latency.ping ?? read.entries.latency.listTools,
      requests: reader.requests,
      partial: read.state === 'up' && isPartial(baseline.report?.state === 'up' ? baseline.report : read, read),
      events: events.length,
      degraded: degraded?.reason,
    },
    baseline: isNew || update.baseline ? next : undefined,
    events,
    deliveries: deliveriesOf(monitor, events, at),
  }
}
