import type { Report } from '../../model/report.ts'
import { Refusal } from '../errors.ts'
import { withHistory, withTotals } from '../history/record.ts'
import type { MonitorEvent } from '../records.ts'
import type { Service } from '../service.ts'
import { plainSettingsOf } from '../settings.ts'
import { type Claim, type Commit, type SteadyClaim, StoreError } from '../store.ts'
import { deliverAll } from '../webhooks/deliver.ts'
import type { CheckInput } from './context.ts'
import { isOurProblem, outcomeOfProblem } from './problem.ts'
import { createReader } from './reader.ts'
import { type CheckOptions, concurrencyOf, needsFullCheck, runCheck, stateFor } from './run.ts'
import { outcomeIfSame } from './steady.ts'
import { rulesStamp, underOurRules } from './upgrade.ts'

const CLAIM_PATIENCE_MS = 60_000
/** Each try for a claim costs a store operation, so the pauses between them grow. */
const CLAIM_POLL_MS = { first: 100, max: 1000 }

/** For how long a Worker may go on after it has answered a request. */
const AFTER_ANSWER_MS = 30_000

export interface CheckOutcome {
  report: Report
  events: MonitorEvent[]
  /** Resolves when each webhook has had its first attempt. Never rejects. */
  attempted: Promise<void>
}

/** The claim's records, or undefined if one is stale, since a check could then overwrite a newer write. */
function checkInputOf({ monitor, baseline, state }: Claim): CheckInput | undefined {
  if (!baseline || baseline.targetVersion > monitor.targetVersion) return undefined
  if ((baseline.policyVersion ?? 0) > monitor.policyVersion) return undefined
  if (state && state.targetVersion > monitor.targetVersion) return undefined
  const wouldAdopt = !baseline.report || baseline.targetVersion < monitor.targetVersion
  if (wouldAdopt && state && state.revision > baseline.revision) return undefined
  return { monitor: { ...monitor, ...plainSettingsOf(monitor) }, baseline, state: stateFor(monitor, state) }
}

export function logCheck(
  service: Service,
  monitorId: string,
  { check, state }: Pick<Commit, 'check' | 'state'>,
  startedAt: number,
): void {
  const result = check ?? { counted: false, problem: state.status.problem }
  service.log({ event: 'check', monitorId, ...result, durationMs: service.now() - startedAt })
}

/** Checks the server, stores the outcome and alerts the webhooks. Undefined if the claim was lost meanwhile. */
async function checkClaimed(
  service: Service,
  claim: Claim,
  stored: CheckInput,
  { full, connections, begun }: Partial<CheckOptions>,
): Promise<CheckOutcome | undefined> {
  const startedAt = begun?.at ?? service.now()
  const input = await underOurRules(service, stored)
  const options = { full: full ?? needsFullCheck(input, startedAt), connections, begun }
  // A baseline that has been taken over is stored even if the check leaves it as it is.
  const commit = async (outcome: Commit): Promise<boolean> => {
    const baseline = outcome.baseline ?? (input === stored ? undefined : input.baseline)
    return claim.commit(await withHistory(service, { ...claim, baseline: input.baseline }, { ...outcome, baseline }))
  }
  try {
    const { report, outcome } = await runCheck(service, input, options)
    if (!(await commit(outcome))) return undefined
    logCheck(service, input.monitor.id, outcome, startedAt)
    return { report, events: outcome.events, attempted: deliverAll(service, outcome.deliveries) }
  } catch (error) {
    // After a failed write we cannot know what is stored, so nothing is written over it.
    if (error instanceof StoreError) throw error
    // A check that ran out of memory is begun again in this tick, so it leaves no trace.
    if (service.memory?.wasRefused) throw error
    const outcome = await outcomeOfProblem(input, error, { full: options.full, now: service.now() })
    if (await commit(outcome)) service.keepAlive(deliverAll(service, outcome.deliveries))
    logCheck(service, input.monitor.id, outcome, startedAt)
    throw error
  }
}

async function checkClaimIfDue(service: Service, claim: Claim, options: Partial<CheckOptions>): Promise<void> {
  try {
    // The wait for memory may have outlasted the tick.
    if (service.memory && !service.hasRoom() && !options.begun) return
    const input = checkInputOf(claim)
    if (!input || service.store.dueAt(claim) > service.now()) return
    await checkClaimed(service, claim, input, options)
  } catch (error) {
    if (!isOurProblem(error)) throw error
  } finally {
    await claim.release()
  }
}

/** Reads a steady monitor's server, and its baseline only if there is a difference to judge. */
async function checkSteadyIfDue(service: Service, claim: SteadyClaim, connections?: number): Promise<Pending> {
  const { monitor, state, steady } = claim
  const at = service.now()
  if (service.store.dueAt(claim) > at) return {}
  let begun: CheckOptions['begun']
  // A release with other rules compares afresh, as does a full check.
  if (steady.rules === (await rulesStamp()) && at < state.fullAt) {
    const concurrency = concurrencyOf({ full: false, connections }, steady.tools)
    begun = { at, read: createReader(service, monitor, { concurrency }).begin(steady.tools) }
    // The ordinary check deals with a read that failed.
    const outcome = await begun.read.then(
      (read) => outcomeIfSame(claim, read, at),
      () => undefined,
    )
    if (outcome) {
      const logged = (isStored: boolean): void => void (isStored && logCheck(service, monitor.id, outcome, at))
      return { stored: claim.commit(await withTotals(service, claim, outcome)).then(logged) }
    }
  }
  const opened = await claim.open(service.memory?.reserve)
  // A read under settings that have since been edited does not count.
  if (opened) await checkClaimIfDue(service, opened, { connections, begun: opened.wasEdited ? undefined : begun })
  return {}
}

export interface Pending {
  /** Present if the outcome waits in the store for others. It settles soon after the store's `flush`. */
  stored?: Promise<void>
}

/** The unit of scheduled work. It does nothing unless the monitor is due, so a repeat does no harm. */
export async function checkIfDue(service: Service, id: string, connections?: number): Promise<Pending> {
  const { store, memory } = service
  const claim = await (store.claimBriefly?.(id, memory?.reserve) ?? store.claim(id, memory?.reserve))
  if (!claim || claim === 'busy') return {}
  if (!('steady' in claim)) return checkClaimIfDue(service, claim, { connections }).then(() => ({}))
  let stored: Pending['stored']
  try {
    stored = (await checkSteadyIfDue(service, claim, connections)).stored
    return { stored: stored?.finally(claim.release) }
  } finally {
    if (!stored) await claim.release()
  }
}

async function waitForClaim(service: Service, id: string): Promise<Claim> {
  for (let waited = 0; waited < CLAIM_PATIENCE_MS; ) {
    const claim = await service.store.claim(id)
    if (!claim) throw new Refusal('missing', 'There is no such monitor.')
    if (claim !== 'busy') return claim
    const pause = Math.min(CLAIM_POLL_MS.first + waited / 10, CLAIM_POLL_MS.max)
    await service.sleep(pause)
    waited += pause
  }
  throw new Refusal('conflict', 'Another check of this monitor is still running. Try again shortly.')
}

/** A claim whose deliveries say that this request sends them itself. */
function sendingItself({ now }: Service, claim: Claim): Claim {
  const commit = (outcome: Commit): Promise<boolean> => {
    const sendingUntil = now() + AFTER_ANSWER_MS
    return claim.commit({ ...outcome, deliveries: outcome.deliveries.map((one) => ({ ...one, sendingUntil })) })
  }
  return { ...claim, commit }
}

/** Runs a full check, once any running check has ended. */
export async function checkNow(service: Service, id: string): Promise<CheckOutcome> {
  const claim = await waitForClaim(service, id)
  try {
    const input = checkInputOf(claim)
    if (!input) {
      return { report: await createReader(service, claim.monitor).full(), events: [], attempted: Promise.resolve() }
    }
    const checked = await checkClaimed(service, sendingItself(service, claim), input, { full: true })
    if (checked) return checked
    throw new Refusal('conflict', 'The monitor was deleted, or taken over by another check, during this one.')
  } finally {
    await claim.release()
  }
}
