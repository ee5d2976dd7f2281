import { sha256Hex } from '../../base/bytes.ts'
import { VERSION } from '../../base/version.ts'
import { credentialsOf } from '../../client/http/credentials.ts'
import { CHANGE_KINDS } from '../../compare/kinds.ts'
import { ALL_RULES } from '../../engine/catalog.ts'
import { scrubReport } from '../../engine/inspect-server.ts'
import type { Report } from '../../model/report.ts'
import { unlessSealed } from '../errors.ts'
import type { Service } from '../service.ts'
import type { CheckInput } from './context.ts'
import { serverAddressOf } from './reader.ts'

/** The most events that are read to find a last change from before `changedAt` was kept. */
const EVENTS_TO_SEARCH = 10

let stamp: string | undefined

/** A digest of this release's version, rules and kinds of change. Results under two stamps cannot be compared. */
export async function rulesStamp(): Promise<string> {
  if (stamp) return stamp
  const rules = ALL_RULES.map(({ code, severity }) => `${code} ${severity}`).sort()
  stamp = (await sha256Hex(JSON.stringify([VERSION, rules, CHANGE_KINDS]))).slice(0, 16)
  return stamp
}

async function lastChangeAt({ store }: Service, { monitor, baseline }: CheckInput): Promise<string | undefined> {
  if (baseline.rules !== undefined || baseline.revision <= 1) return baseline.changedAt
  const events = await store.events(monitor.id, EVENTS_TO_SEARCH)
  return events.find(({ type }) => type === 'server.changed')?.timestamp
}

/** A release may mask an echoed credential that an earlier one missed, which is no change of the server's. */
async function maskedAfresh(service: Service, { monitor, baseline: { report } }: CheckInput): Promise<Report | null> {
  const address = report && (await unlessSealed(serverAddressOf(service, monitor)))
  return address ? scrubReport(report, credentialsOf(address.endpoint, address.headers)) : report
}

/**
 * The records as this release takes them over. A verdict under other rules is provisional, so a full check follows at
 * once and replaces it without an event. The snapshot stays, so that what the server changed is still reported.
 */
export async function underOurRules(service: Service, input: CheckInput): Promise<CheckInput> {
  const { monitor, baseline, state } = input
  const rules = await rulesStamp()
  if (baseline.rules === rules) return input
  const report = await maskedAfresh(service, input)
  return {
    monitor,
    baseline: { ...baseline, report, rules, policyVersion: null, changedAt: await lastChangeAt(service, input) },
    state: { ...state, fullAt: 0, findingsDigest: null },
  }
}
