import { type Command, InvalidArgumentError } from 'commander'
import { LIMITS } from '../../lib/base/limits.ts'
import { LINT_FILE_OPTIONS } from '../../lib/engine/option-table.ts'
import { withLintFlags } from '../lint/flags.ts'
import { withLaunchFlags } from '../stdio/flags.ts'
import { type InspectFlags, inspect } from '../stdio/inspect.ts'

const MAX_TIMEOUT_MS = 3_600_000

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`)
  }
}

export function define(command: Command): void {
  command
    .description('start a stdio server and lint its tools')
    .usage('[options] -- <command...> | [options] --from <file> [--name <name>]')
    .argument('[command...]', 'the program that starts the server, and its arguments')
  withLaunchFlags(command)
    .option('--dump <file>', 'also save the tools, to lint or compare later')
    .option('--min-tools <n>', 'exit with 2 if the server lists fewer tools', wholeNumber(0, LIMITS.listItems))
    .option('--timeout <ms>', 'how long to wait for an answer', wholeNumber(1, MAX_TIMEOUT_MS), LIMITS.defaultTimeoutMs)
  const { protocolVersion } = LINT_FILE_OPTIONS
  withLintFlags(command, { protocolVersion }).action(async (words: string[], flags: InspectFlags) => {
    process.exitCode = await inspect(words, flags)
  })
}
