import type { SyncStep } from '../../lib/monitor/sync/result.ts'
import type { MonitorView } from '../../lib/monitor/view.ts'
import { type InstanceCall, InstanceRefusal } from '../instance.ts'
import { UsageError } from '../output.ts'
import { sideBySide } from '../side-by-side.ts'
import { explain, type PlannedStep } from './plan.ts'

type Answer = Pick<MonitorView, 'id' | 'webhooks'> & { token?: string }

export interface ApplyOptions {
  interruption: AbortSignal
  /** Whether the run goes on after the instance refuses one monitor, as it must for a list that the user cannot mend. */
  passesRefusals: boolean
}

/** Each new monitor is a full check of its server, so one origin gets fewer. */
const LIMITS = {
  atOnce: 8,
  groupOf: ({ wanted }: PlannedStep): [string, number] => [wanted ? new URL(wanted.settings.endpoint).origin : '', 4],
}

/**
 * Applies the steps side by side. A failure or an interruption lets the running ones end and starts no other. It throws
 * nothing, so that the secrets which were made so far are still shown.
 */
export async function applyPlan(call: InstanceCall, plan: PlannedStep[], options: ApplyOptions): Promise<SyncStep[]> {
  const results = new Map<PlannedStep, SyncStep>()
  let [hasFailed, isStopped] = [false, false]

  async function apply(planned: PlannedStep): Promise<void> {
    const { step, wanted, request } = planned
    if (!request || isStopped || options.interruption.aborted) return
    try {
      const answer = await call<Answer | undefined>(...request)
      const webhooks = answer?.webhooks?.flatMap(({ id, secret }, index) => (secret ? { id, index, secret } : []))
      results.set(planned, {
        ...step,
        id: answer?.id ?? step.id,
        outcome: 'done',
        error: undefined,
        token: answer?.token,
        webhooks,
      })
    } catch (error) {
      if (!(error instanceof UsageError)) throw error
      hasFailed = true
      isStopped ||= !(options.passesRefusals && error instanceof InstanceRefusal && error.isAboutRequest)
      results.set(planned, { ...step, outcome: 'failed', error: explain(error, wanted) })
    }
  }

  const edits = plan.filter(({ step }) => step.action !== 'delete')
  await sideBySide(
    edits.filter(({ step }) => !step.error),
    LIMITS,
    apply,
  )
  // Workers KV cannot count atomically, so the creations that may not fit go one at a time.
  for (const planned of edits.filter(({ step }) => step.error)) await apply(planned)
  if (!hasFailed)
    await sideBySide(
      plan.filter(({ step }) => step.action === 'delete'),
      LIMITS,
      apply,
    )
  return plan.map((planned) => results.get(planned) ?? { ...planned.step, error: undefined })
}
