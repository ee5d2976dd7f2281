import type { Command } from 'commander'
import { readMonitorsFile } from '../../lib/monitor/sync/file.ts'
import { SYNC_RENDERERS } from '../../lib/monitor/sync/format.ts'
import type { Step } from '../../lib/monitor/sync/result.ts'
import { inputName, readInput } from '../input.ts'
import { connectToInstance, type InstanceCall } from '../instance.ts'
import { emit, type OutputFlags, UsageError, withOutputFlags } from '../output.ts'
import { applyPlan } from '../sync/apply.ts'
import { type PlannedStep, planSync } from '../sync/plan.ts'

interface SyncFlags extends OutputFlags {
  server: string
  dryRun?: boolean
  prune?: boolean
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const

/** The first signal lets the running step end. A second ends the process. */
async function applyUntilStopped(call: InstanceCall, plan: PlannedStep[]): Promise<Step[]> {
  const interruption = new AbortController()
  const interrupt = (): void => interruption.abort()
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt)
  try {
    return await applyPlan(call, plan, interruption.signal)
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt)
  }
}

async function runSync(file: string, flags: SyncFlags): Promise<void> {
  const { server, dryRun = false, prune = false } = flags
  const wanted = readMonitorsFile((await readInput(file)).text, inputName(file), process.env)
  const call = connectToInstance(server, 'the admin token')
  const plan = await planSync(call, wanted, prune)
  const result = { dryRun, steps: dryRun ? plan.map(({ step }) => step) : await applyUntilStopped(call, plan) }
  await emit(flags, SYNC_RENDERERS, result)
  const undone = result.steps.find(({ outcome }) => outcome === 'failed' || outcome === 'planned')
  if (undone && !dryRun) throw new UsageError(undone.error ?? 'Interrupted. Run it again to do the rest.')
}

export function define(command: Command): void {
  command
    .description("make an instance's monitors match a file, with the admin token in MCP_LOOKOUT_TOKEN")
    .argument('<file>', 'the monitors, as YAML or JSON, or - for standard input')
    .requiredOption('--server <url>', 'the mcp-lookout instance')
    .option('--dry-run', 'show the plan, and change nothing')
    .option('--prune', 'delete the monitors that have a key and are not in the file')
  withOutputFlags(command, SYNC_RENDERERS).action(runSync)
}
