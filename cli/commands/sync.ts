import type { Command } from 'commander'
import { SYNC_RENDERERS } from '../../lib/monitor/sync/format.ts'
import { withOutputFlags } from '../output.ts'
import { runSync } from '../sync/run.ts'

export function define(command: Command): void {
  command
    .description("make an instance's monitors match a file, with the admin token in MCP_LOOKOUT_TOKEN")
    .argument('<file>', 'the monitors, as YAML or JSON, or - for standard input')
    .requiredOption('--server <url>', 'the mcp-lookout instance')
    .option('--dry-run', 'show the plan, and change nothing')
    .option('--prune', 'delete the monitors that have a key and are not in the file')
  withOutputFlags(command, SYNC_RENDERERS).action(runSync)
}
