import { groupBy } from '../../lib/base/collections.ts'
import { leadsToPrivate } from '../../lib/client/http/guard.ts'
import { type InspectOptions, inspectServer } from '../../lib/engine/inspect-server.ts'
import { verdictFor } from '../../lib/engine/report/snapshot.ts'
import { type Finding, worstFirst } from '../../lib/model/finding.ts'
import type { ListedRemote } from '../../lib/model/listing.ts'
import { CONNECTION } from '../../lib/rules/connection/rules.ts'
import { judgeListing, privateAddressFindings } from '../../lib/rules/listing/judge.ts'
import type { LineIdentity, ScanLine } from './line.ts'

const MAX_FINDINGS_PER_CODE = 20

/** The fields of a line that come from looking. */
export type RemoteOutcome = Omit<ScanLine, keyof LineIdentity | 'formatVersion'>

export type RemoteOptions = Pick<
  InspectOptions,
  'fetch' | 'resolve' | 'signal' | 'timeout' | 'concurrency' | 'allowPrivate' | 'targets'
>

export interface RemoteInspection {
  outcome: RemoteOutcome
  /** Why another try may go better. */
  trouble?: 'throttled' | 'failed'
  retryAfterSeconds?: number
}

/** The outcome for a remote that was not looked at. */
export function unseen(state: 'skipped' | 'blocked', findings: Finding[]): RemoteOutcome {
  const checkedAt = new Date().toISOString()
  return { state, verdict: 'unknown', toolCount: null, tokens: null, latencyMs: null, checkedAt, findings }
}

function trimFindings(all: readonly Finding[]): Pick<RemoteOutcome, 'findings' | 'omittedFindings'> {
  const byCode = groupBy(worstFirst(all), ({ code }) => code)
  const findings = worstFirst([...byCode.values()].flatMap((group) => group.slice(0, MAX_FINDINGS_PER_CODE)))
  return { findings, ...(findings.length < all.length && { omittedFindings: all.length - findings.length }) }
}

/** Looks at one remote once: the handshake, the lists, a lint of the tools, and the listing against all that. */
export async function inspectRemote(remote: ListedRemote, options: RemoteOptions): Promise<RemoteInspection> {
  if (!options.allowPrivate && (await leadsToPrivate(new URL(remote.url), options.resolve)))
    return { outcome: unseen('skipped', privateAddressFindings(remote)) }
  const plan = { endpoint: remote.url, listsOnly: true, compliance: false, lint: true }
  const { report, handshakeMs, challenge } = await inspectServer({ ...options, ...plan })
  const { state, entries, coverage, categories, retryAfterSeconds } = report
  const findings = [...report.findings, ...judgeListing(remote, report, challenge)]
  const sawTools = state === 'up' && coverage.complete.tools
  const verdict = verdictFor(state, findings)
  const outcome: RemoteOutcome = {
    state,
    // Tools that were not read cannot pass.
    verdict: verdict === 'pass' && !sawTools ? 'unknown' : verdict,
    toolCount: sawTools ? entries.tools.length : null,
    tokens: state === 'up' ? (report.tokens ?? null) : null,
    latencyMs: categories.isReachable ? handshakeMs : null,
    checkedAt: entries.timestamp,
    ...trimFindings(findings),
  }
  const has = (rule: { code: string }): boolean => findings.some(({ code }) => code === rule.code)
  if (has(CONNECTION.throttled)) return { outcome, trouble: 'throttled', retryAfterSeconds }
  const failed = state === 'down' || state === 'not-mcp' || has(CONNECTION.toolsFailed) || has(CONNECTION.stopped)
  return { outcome, trouble: failed ? 'failed' : undefined, retryAfterSeconds }
}
