import type { Command } from 'commander'
import { type CheckMessageOptions, checkMessage } from '../../lib/engine/message.ts'
import { MESSAGE_OPTIONS } from '../../lib/engine/option-table.ts'
import { MESSAGE_RENDERERS } from '../../lib/format/renderers.ts'
import { withOptionFlags } from '../flags.ts'
import { inputName, readInput } from '../input.ts'
import { emit, exitCodeOf, type OutputFlags, withOutputFlags } from '../output.ts'

type MessageFlags = OutputFlags & Omit<CheckMessageOptions, 'text'>

async function runMessage(path: string, flags: MessageFlags): Promise<void> {
  const { text } = await readInput(path)
  const check = checkMessage({ ...flags, text })
  const source = { name: inputName(path), file: path === '-' ? undefined : path }
  await emit(flags, MESSAGE_RENDERERS, { ...check, ...source, protocolVersion: flags.protocolVersion })
  process.exitCode = exitCodeOf(check.verdict)
}

export function define(command: Command): void {
  command
    .description('check one MCP message or tool definition, offline')
    .argument('<file>', 'a JSON file, or - for standard input')
  withOutputFlags(withOptionFlags(command, MESSAGE_OPTIONS), MESSAGE_RENDERERS).action(runMessage)
}
