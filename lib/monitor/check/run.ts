import { LIMITS } from '../../base/limits.ts'
import type { Report } from '../../model/report.ts'
import { type Baseline, type CheckRecord, type CheckState, FORMAT_VERSION, type Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import type { Commit } from '../store.ts'
import { isPartial, paidTools } from './coverage.ts'
import { deliveriesOf, eventsOf } from './events.ts'
import { trackOutage } from './outage.ts'
import { CutShort, createReader } from './reader.ts'
import { FULL_RETRY_MS, updateBaseline } from './update-baseline.ts'

/** A check of more requests than this takes several connections even when they are scarce, to end in time. */
const MANY_REQUESTS = 20
const CONNECTIONS_FOR_MANY = 3

export function emptyBaseline({ targetVersion }: Monitor): Baseline {
  const unseen = { policyVersion: null, report: null, downSince: null, unstable: [] }
  return { formatVersion: FORMAT_VERSION, revision: 0, targetVersion, ...unseen }
}

/** The state to go on from. What was learnt of another endpoint, or under other headers, does not carry over. */
export function stateFor({ targetVersion }: Monitor, state: CheckState | undefined): CheckState {
  if (state?.targetVersion === targetVersion) return state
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
    status: { state: null, verdict: null, tools: null, downSince: state?.status.downSince ?? null, problem: null },
  }
}

export interface CheckInput {
  monitor: Monitor
  baseline: Baseline
  state: CheckState
}

export function needsFullCheck({ monitor, baseline, state }: CheckInput, now: number): boolean {
  const policyMoved = baseline.policyVersion !== null && baseline.policyVersion !== monitor.policyVersion
  return now >= state.noFullBefore && (now >= state.fullAt || policyMoved)
}

export interface CheckOptions {
  full: boolean
  /** This check's fair share of the invocation's connections. */
  connections?: number
  /** For the check at creation: nobody has a secret to verify an event with yet. */
  silent?: boolean
}

/** One check, from its reads to all that it leaves behind. It stores nothing. Throws `CutShort`. */
export async function runCheck(
  service: Service,
  { monitor, baseline: stored, state }: CheckInput,
  { full, connections = LIMITS.inFlight, silent = false }: CheckOptions,
): Promise<{ report: Report; outcome: Commit }> {
  const at = service.now()
  const retargeted = stored.targetVersion !== monitor.targetVersion
  // An outage stays open across a change of endpoint, so that whoever heard of it hears of its end.
  const baseline = retargeted ? { ...emptyBaseline(monitor), downSince: stored.downSince } : stored
  const base = baseline.report?.state === 'up' ? baseline.report : undefined
  const tools = base && paidTools(base)
  const isLong = full ? base !== undefined : (tools?.length ?? 0) > MANY_REQUESTS
  const reader = createReader(service, monitor, Math.max(connections, isLong ? CONNECTIONS_FOR_MANY : 1))
  const read = await (full ? reader.full() : reader.light(tools))

  const threshold = silent ? Number.POSITIVE_INFINITY : monitor.failureThreshold
  const { content, downSince, ...streak } = trackOutage({ ...state, downSince: baseline.downSince }, read, {
    threshold,
    at,
  })
  const moved = await updateBaseline({ monitor, baseline, state, reader, read, full, at })
  const contents = [...(content ? [content] : []), ...(moved.contents ?? [])]
  const events = await eventsOf(contents, { monitor, revision: stored.revision, read, at: service.now() })

  const isNew = events.length > 0 || retargeted || (!baseline.report && moved.baseline !== undefined)
  const next: Baseline = { ...baseline, ...moved.baseline, downSince, revision: stored.revision + Number(isNew) }
  const { ping, listTools } = read.entries.latency
  const check: CheckRecord = {
    at: new Date(at).toISOString(),
    kind: full ? 'full' : 'routine',
    state: read.state,
    verdict: read.state === 'up' && next.report ? next.report.verdict : read.verdict,
    latencyMs: ping ?? listTools,
    requests: reader.requests(),
    partial: read.state === 'up' && isPartial(base ?? read, read),
    events: events.length,
  }
  const status = {
    state: read.state,
    verdict: check.verdict,
    tools: next.report?.state === 'up' ? next.report.entries.tools.length : null,
    downSince,
    problem: null,
  }
  return {
    report: read,
    outcome: {
      state: {
        ...state,
        followUp: undefined,
        ...moved.state,
        ...streak,
        revision: next.revision,
        checkedAt: at,
        notBefore: reader.notBefore(),
        cuts: 0,
        status,
      },
      check,
      baseline: isNew || moved.baseline ? next : undefined,
      events,
      deliveries: deliveriesOf(monitor, events, at),
    },
  }
}

/**
 * What is left of a check that we could not finish: no failure, no event, and a monitor that is still due.
 * One that is cut short twice gives way, so that it cannot use up every tick.
 */
export function afterCut(state: CheckState, { full, now }: { full: boolean; now: number }): Commit {
  const giveWay = full ? { noFullBefore: now + FULL_RETRY_MS } : { notBefore: now }
  const status = { ...state.status, problem: new CutShort().message }
  const next = state.cuts === 0 ? { ...state, cuts: 1 } : { ...state, ...giveWay, cuts: 0, status }
  return { state: next, events: [], deliveries: [] }
}
