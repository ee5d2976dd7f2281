import { InputError } from '../../model/finding.ts'
import { CutShort, GrantBusy, SealedError } from '../errors.ts'
import type { CheckState } from '../records.ts'
import type { Commit } from '../store.ts'
import type { CheckInput } from './context.ts'
import { trackDegradation } from './degradation.ts'
import { deliveriesOf, eventsOf } from './events.ts'
import { FULL_CHECK, type Trouble } from './troubles.ts'
import { FULL_RETRY_MS } from './update-baseline.ts'

// What is stored when this instance could not do a check. It is never held against the server.

/** Any message but our own may quote a URL or a header. */
const UNEXPECTED = 'This instance failed during the check. Its log says where.'

export interface FailedCheck {
  full: boolean
  now: number
}

/** Whether a failure is one that we expect, and whose message the monitor's owner may see. */
export function isOurProblem(error: unknown): error is Error {
  return [CutShort, SealedError, GrantBusy, InputError].some((kind) => error instanceof kind)
}

/**
 * The state after a check that was cut short: no failure, and the monitor is still due.
 * After a second cut in a row the monitor gives way to others, so that it cannot use up every tick.
 */
export function afterCut(state: CheckState, { full, now }: FailedCheck): CheckState {
  if (state.cuts === 0) return { ...state, cuts: 1 }
  const giveWay = full ? { noFullBefore: now + FULL_RETRY_MS } : { notBefore: now }
  return { ...state, ...giveWay, cuts: 0, status: { ...state.status, problem: new CutShort().message } }
}

function afterProblem(
  { monitor, state }: CheckInput,
  error: unknown,
  check: FailedCheck,
): { state: CheckState; troubles: Trouble[] } {
  const message = isOurProblem(error) ? error.message : UNEXPECTED
  const trouble: Trouble = { reason: 'not-checked', message }
  if (!(error instanceof CutShort)) {
    const notBefore = check.now + monitor.intervalSeconds * 1000
    return { state: { ...state, notBefore, status: { ...state.status, problem: message } }, troubles: [trouble] }
  }
  // Routine checks go on when a full one does not fit, so that counts apart from them, each time that it is given up.
  const ofFull = state.cuts === 0 ? [] : [{ ...trouble, subject: FULL_CHECK }]
  return { state: afterCut(state, check), troubles: check.full ? ofFull : [trouble] }
}

export async function outcomeOfProblem(input: CheckInput, error: unknown, check: FailedCheck): Promise<Commit> {
  const { monitor, baseline } = input
  const { state, troubles } = afterProblem(input, error, check)
  const observation = { troubles, gotIn: false, isOver: () => false }
  const update = trackDegradation(input, observation, { at: check.now, threshold: monitor.failureThreshold })
  if (!update.baseline) return { state: { ...state, ...update.state }, events: [], deliveries: [] }
  const events = await eventsOf(update.contents ?? [], input, baseline.revision, check.now)
  const next = { ...baseline, ...update.baseline, revision: baseline.revision + Number(events.length > 0) }
  const status = { ...state.status, degraded: next.degraded }
  return {
    state: { ...state, ...update.state, revision: next.revision, status },
    baseline: next,
    events,
    deliveries: deliveriesOf(monitor, events, check.now),
  }
}
