import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { likelyMeant } from '../../lib/base/spelling.ts'
import { quote } from '../../lib/base/text.ts'
import { NAME, VERSION } from '../../lib/base/version.ts'
import { LINT_FILE_OPTIONS } from '../../lib/engine/option-table.ts'
import { type FileFlags, lintFiles } from '../lint/files.ts'
import { withLintFlags } from '../lint/flags.ts'
import { UsageError } from '../output.ts'

/** As the default command, `lint` is given every first word that is no command. */
function refuseMistakes(program: Command): void {
  const commands = program.commands.map((command) => command.name())
  const [first = ''] = program.args
  if (program.args.some((word) => /^https?:\/\//i.test(word)) && (first === 'lint' || !/^[a-z-]+$/i.test(first))) {
    // The URL is not repeated, since its query may hold a key.
    throw new UsageError(`lint reads files, not URLs. To check a live server, run: ${NAME} validate URL`)
  }
  if (!/^[a-z][a-z-]*$/i.test(first) || commands.includes(first) || existsSync(first)) return
  const intended = likelyMeant(first, commands)
  const hint = intended ? `Did you mean "${intended}"?` : `The commands are ${commands.join(', ')}.`
  throw new UsageError(`There is no command or file named ${quote(first)}. ${hint}`)
}

async function runLint(paths: string[], flags: FileFlags): Promise<void> {
  if (flags.dryRun && !flags.fix) throw new UsageError('--dry-run shows what --fix would change, so give both.')
  if (flags.fix && !flags.dryRun && paths.includes('-')) {
    throw new UsageError('--fix rewrites files, and cannot rewrite standard input. Name a file, or add --dry-run.')
  }
  process.exitCode = await lintFiles(paths, flags)
}

export function define(command: Command): void {
  command
    .description('lint tool definitions, server.json, client configs and x402 payment requests (the default command)')
    .argument('<file...>', 'files, or - for standard input')
    .option('--fix', 'repair client configs and server.json, where exactly one repair is right')
    .option('--dry-run', 'with --fix, show the changes and write nothing')
  withLintFlags(command, LINT_FILE_OPTIONS).version(VERSION, '-v', 'print the version').action(runLint)
  // Before the flags are parsed, so that a misspelt command is named and not its unknown flag.
  if (command.parent) refuseMistakes(command.parent)
}
