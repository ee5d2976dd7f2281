import { sha256Hex } from '../../base/bytes.ts'
import { sameJson } from '../../base/json/equal.ts'
import { stablePart } from '../../compare/metadata.ts'
import { contentOf, offersOf } from '../../compare/payment-required.ts'
import { canonical } from '../../compare/values.ts'
import type { Inspection } from '../../engine/inspect-server.ts'
import { LIST_NAMES, offersByTool, type Report } from '../../model/report.ts'
import type { CheckState, Monitor } from '../records.ts'
import { DEFAULT_SETTINGS, PLAIN_FIELDS } from '../settings.ts'
import type { Commit, Steady, SteadyCommit } from '../store.ts'
import type { CheckContext } from './context.ts'
import { isFailure, listedItems, paidTools } from './coverage.ts'
import { quietMotions } from './quiet/settle.ts'
import { rulesStamp } from './upgrade.ts'

// A monitor is steady when a routine check has changed nothing, and would change nothing if it were run again later.
// The next check that reads the same must then end the same, so it needs no baseline to know its outcome.

/** 128 bits, in hexadecimal. */
const DIGEST_LENGTH = 32

/**
 * A digest of all that a check judges a read by. It leaves out only what is never a change: times,
 * the order of a list, and the nonces of a payment request.
 */
export async function digestOfRead(read: Report): Promise<string> {
  const { entries, findings, coverage, resourceTemplates: _templates, mpp: _mpp, ...outer } = read
  const { tools: _tools, prompts: _prompts, resources: _resources, x402, ...server } = entries
  const lines = [
    [outer, { ...server, latency: null, timestamp: null }, x402.version],
    canonical(coverage, () => true),
    ...findings.map(({ code, severity, tool }) => [code, severity, tool]),
    ...LIST_NAMES.flatMap((list) => listedItems(read, list).map((item) => [list, item])),
    ...[...offersByTool(read)].map(([tool, { options }]) => ['offers', tool, stablePart(options)]),
    // The stable part has no fee payer, but a comparison sees one come or go.
    ...[...offersByTool(read)].map(([tool, payment]) => ['terms', tool, offersOf({ ...payment }).map(contentOf)]),
    ...x402.restrictedCalls.map(({ toolName, paymentRequired }) => ['asked', toolName, stablePart(paymentRequired)]),
  ].map((line) => canonical(line))
  // Of two entries with one name, the first counts, so their order does too.
  const repeats = LIST_NAMES.map((list) => listedItems(read, list)).filter(
    (items) => new Set(items.map(({ uri, uriTemplate, name }) => uri ?? uriTemplate ?? name)).size < items.length,
  )
  return (await sha256Hex([...lines.sort(), canonical(repeats)].join('\n'))).slice(0, DIGEST_LENGTH)
}

/** The settings without their defaults, and without those that neither a read nor the schedule depends on. */
function briefSettings(monitor: Monitor): Steady['settings'] {
  const defaults = PLAIN_FIELDS.filter((field) => sameJson(monitor[field], DEFAULT_SETTINGS[field]))
  const unused = [
    'formatVersion',
    'id',
    'tokenHash',
    'name',
    'key',
    'ignore',
    'headerNames',
    'webhooks',
    'createdAt',
    'tags',
    'approved',
  ]
  const omitted = new Set<string>([...defaults, ...unused])
  const kept = Object.entries(monitor).filter(([field]) => !omitted.has(field))
  // The default interval depends on the instance.
  return { ...Object.fromEntries(kept), intervalSeconds: monitor.intervalSeconds }
}

/** The part of a state that a check which changes nothing leaves as it is. */
function lastingPart({ checkedAt: _at, notBefore: _until, findingsDigest: _digest, ...state }: CheckState): unknown {
  return JSON.parse(JSON.stringify(state))
}

/** What to note of a check, if it leaves the monitor steady. */
export async function steadyAfter(context: CheckContext, outcome: Commit): Promise<Steady | undefined> {
  const { monitor, baseline, state, reader, read, full } = context
  const { report, degraded, downSince, movement } = baseline
  const hasChangedNothing = !outcome.baseline && sameJson(lastingPart(state), lastingPart(outcome.state))
  const sawAll = !isFailure(read) && read.state === report?.state && !outcome.check?.partial && !reader.throttled
  // Each of these ends with time, or moves on with each check, even if every read is the same.
  const waiting = [degraded, downSince, state.streaks, state.sighted, state.resumeAt, reader.first.unfinished.length]
  const isSettling = movement !== undefined && quietMotions(movement).length > 0
  if (full || !report || !hasChangedNothing || !sawAll || isSettling || waiting.some(Boolean)) return undefined
  const tools = report.state === 'up' ? paidTools(report) : undefined
  return { digest: await digestOfRead(read), rules: await rulesStamp(), tools, settings: briefSettings(monitor) }
}

/** The outcome of a steady monitor's check, or undefined if its read must be held against the baseline. */
export async function outcomeIfSame(
  { monitor, state, steady }: { monitor: Monitor; state: CheckState; steady: Steady },
  { report, unfinished, handshakeMs, requests }: Inspection,
  at: number,
): Promise<SteadyCommit | undefined> {
  const isSlow = monitor.slowMs !== null && handshakeMs > monitor.slowMs
  if (isSlow || unfinished.length > 0 || (await digestOfRead(report)) !== steady.digest) return undefined
  const { ping, listTools } = report.entries.latency
  return {
    state: { ...state, checkedAt: at, notBefore: 0 },
    check: {
      at: new Date(at).toISOString(),
      kind: 'routine',
      state: report.state,
      verdict: state.status.verdict ?? report.verdict,
      latencyMs: ping ?? listTools,
      requests,
      partial: false,
      events: 0,
    },
  }
}
