import { type Command, Option } from 'commander'
import { SYNC_RENDERERS } from '../../lib/monitor/sync/format.ts'
import type { SyncStep } from '../../lib/monitor/sync/result.ts'
import { HOSTS } from '../../lib/rules/client-config/hosts.ts'
import { collect } from '../flags.ts'
import { connectToInstance, type InstanceCall } from '../instance.ts'
import { emit, type OutputFlags, UsageError, withOutputFlags } from '../output.ts'
import { applyPlan } from '../sync/apply.ts'
import { type PlannedStep, planSync } from '../sync/plan.ts'
import { readSyncSource, type SourceFlags } from '../sync/source.ts'

interface SyncFlags extends OutputFlags, SourceFlags {
  server: string
  dryRun?: boolean
  prune?: boolean
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const

/** The first signal lets the running steps end. A second ends the process. */
async function applyUntilStopped(
  call: InstanceCall,
  plan: PlannedStep[],
  passesRefusals: boolean,
): Promise<SyncStep[]> {
  const interruption = new AbortController()
  const interrupt = (): void => interruption.abort()
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt)
  try {
    return await applyPlan(call, plan, { interruption: interruption.signal, passesRefusals })
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt)
  }
}

async function runSync(source: string, flags: SyncFlags): Promise<void> {
  const { server, dryRun = false, prune = false, keyPrefix = '' } = flags
  const { wanted, skipped, isList } = await readSyncSource(source, flags)
  const call = connectToInstance(server, 'the admin token')
  // A server that is skipped is still listed, so its monitor is not extra.
  const spared = new Set(skipped.map(({ key }) => key))
  const plan = await planSync(call, wanted, { prune, covers: (key) => key.startsWith(keyPrefix) && !spared.has(key) })
  const steps = dryRun ? plan.map(({ step }) => step) : await applyUntilStopped(call, plan, isList)
  await emit(flags, SYNC_RENDERERS, { dryRun, steps, ...(skipped.length > 0 && { skipped }) })
  const error = steps.find((step) => step.error)?.error
  if (error) throw new UsageError(error)
  if (!dryRun && steps.some(({ outcome }) => outcome === 'planned'))
    throw new UsageError('Interrupted. Run it again to do the rest.')
}

export function define(command: Command): void {
  command
    .description("make an instance's monitors match a file or a registry, with the admin token in MCP_LOOKOUT_TOKEN")
    .argument(
      '<source>',
      "a YAML or JSON file of monitors, a client config, a server.json, a registry's URL, or - for standard input",
    )
    .requiredOption('--server <url>', 'the mcp-lookout instance')
    .option('--dry-run', 'show the plan, and change nothing')
    .option('--prune', 'delete the monitors that have a key and are not in the source')
    .option('--defaults <file>', 'settings for every monitor, such as webhooks, as YAML or JSON')
    .option('--key-prefix <text>', 'begin each key with this, and leave the monitors with other keys alone')
    .addOption(
      new Option('--host <host>', 'the host that reads a client config, if its path does not tell').choices(HOSTS),
    )
    .option('--env <name=value>', 'a value for a variable of the files (repeatable)', collect)
    .option('--env-file <file>', 'read such values from a .env file (repeatable)', collect)
  withOutputFlags(command, SYNC_RENDERERS).action(runSync)
}
