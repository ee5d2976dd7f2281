#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { visible } from '../lib/base/text.ts'
import { NAME, VERSION } from '../lib/base/version.ts'
import { InputError } from '../lib/model/finding.ts'
import { addCompareCommand } from './commands/compare.ts'
import { addComplianceCommand } from './commands/compliance.ts'
import { addInspectCommand } from './commands/inspect.ts'
import { addLintCommand } from './commands/lint.ts'
import { addMessageCommand } from './commands/message.ts'
import { addSyncCommand } from './commands/sync.ts'
import { addValidateCommand } from './commands/validate.ts'
import { EXIT, UsageError } from './output.ts'

const program = new Command(NAME)
  .description('Validate, lint, compare and monitor MCP servers.')
  .version(VERSION)
  .enablePositionalOptions()
  .exitOverride()
  .addHelpText(
    'after',
    '\nExit codes: 0 fine, 1 a fault or a change, 2 bad usage or unreadable input, 3 could not look.',
  )

for (const addCommand of [
  addValidateCommand,
  addComplianceCommand,
  addCompareCommand,
  addLintCommand,
  addInspectCommand,
  addMessageCommand,
  addSyncCommand,
]) {
  addCommand(program)
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  if (process.argv.length <= 2) program.help({ error: true })
  await program.parseAsync()
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.usage
  if (error instanceof InputError || error instanceof UsageError) {
    process.stderr.write(`${NAME}: ${error.message.split('\n').map(visible).join('\n')}\n`)
  } else if (!(error instanceof CommanderError)) console.error(error)
}
