import type { Step } from '../../lib/monitor/sync/result.ts'
import type { MonitorView } from '../../lib/monitor/view.ts'
import type { InstanceCall } from '../instance.ts'
import { UsageError } from '../output.ts'
import { explain, type PlannedStep } from './plan.ts'

type Answer = Pick<MonitorView, 'id' | 'webhooks'> & { token?: string }

async function applyStep(call: InstanceCall, { step, wanted, request }: PlannedStep): Promise<Step> {
  if (!request) return step
  try {
    const answer = await call<Answer | undefined>(...request)
    const webhooks = answer?.webhooks.flatMap(({ id, secret }, index) => (secret ? { id, index, secret } : []))
    return { ...step, id: answer?.id ?? step.id, outcome: 'done', token: answer?.token, webhooks }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    return { ...step, outcome: 'failed', error: explain(error, wanted) }
  }
}

/**
 * Applies one step at a time, since each new monitor is a full check of its server. A failure or an interruption ends
 * the run without an exception, so that the secrets which were made so far are still shown.
 */
export async function applyPlan(call: InstanceCall, plan: PlannedStep[], interruption: AbortSignal): Promise<Step[]> {
  const steps: Step[] = []
  for (const planned of plan) {
    if (interruption.aborted || steps.at(-1)?.outcome === 'failed') break
    steps.push(await applyStep(call, planned))
  }
  return steps.concat(plan.slice(steps.length).map(({ step }) => step))
}
