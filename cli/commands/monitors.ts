import { type Command, Option } from 'commander'
import { FLEET_RENDERERS } from '../../lib/monitor/fleet/format.ts'
import { worstMonitorsFirst } from '../../lib/monitor/fleet/order.ts'
import { HEALTHS } from '../../lib/monitor/health.ts'
import { connectToInstance } from '../instance.ts'
import { listMonitors } from '../list-monitors.ts'
import { emit, type OutputFlags, UsageError, withOutputFlags } from '../output.ts'

interface MonitorsFlags extends OutputFlags {
  server: string
  health?: string[]
  tag?: string[]
  unapproved?: boolean
}

async function runMonitors(words: string[], flags: MonitorsFlags): Promise<void> {
  const filters = new URLSearchParams()
  for (const health of flags.health ?? []) filters.append('health', health)
  for (const tag of flags.tag ?? []) filters.append('tag', tag)
  if (words.length > 0) filters.set('q', words.join(' '))
  if (flags.unapproved) filters.set('approved', 'false')
  const { monitors } = await listMonitors(connectToInstance(flags.server, 'the admin token'), filters)
  if (monitors.some(({ tags }) => !tags)) throw new UsageError('The instance is too old to find monitors. Upgrade it.')
  // The pages come in the order of the ids, which no change of health disturbs.
  await emit(flags, FLEET_RENDERERS, {
    monitors: worstMonitorsFirst(monitors, ({ id, name, status }) => ({ id, name, ...status })),
  })
}

export function define(command: Command): void {
  const more = (value: string, earlier: string[] = []): string[] => [...earlier, value]
  command
    .description("list an instance's monitors, the worst first, with the admin token in MCP_LOOKOUT_TOKEN")
    .argument('[words...]', 'only those with each word in their name, endpoint, key or tags')
    .requiredOption('--server <url>', 'the mcp-lookout instance')
    .addOption(new Option('--health <health...>', 'only those in one of these healths').choices(HEALTHS))
    .option('--tag <tag>', 'only those with this tag; may be repeated', more)
    .option('--unapproved', 'only those whose change awaits approval')
  withOutputFlags(command, FLEET_RENDERERS).action(runMonitors)
}
