#!/usr/bin/env node
import nodeModule from 'node:module'
import { Command, CommanderError } from 'commander'
import { visible } from '../lib/base/text.ts'
import { NAME, VERSION } from '../lib/base/version.ts'
import { InputError } from '../lib/model/finding.ts'
import { EXIT, UsageError } from './output.ts'

// Compiling is a sixth of a short run, and from Node 22 on it can be kept for the next.
nodeModule.enableCompileCache?.()

/** Only the command that runs is loaded, which keeps start-up short. */
const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  validate: () => import('./commands/validate.ts'),
  compliance: () => import('./commands/compliance.ts'),
  compare: () => import('./commands/compare.ts'),
  check: () => import('./commands/check.ts'),
  lint: () => import('./commands/lint.ts'),
  inspect: () => import('./commands/inspect.ts'),
  message: () => import('./commands/message.ts'),
  login: () => import('./commands/login.ts'),
  logout: () => import('./commands/logout.ts'),
  scan: () => import('./commands/scan.ts'),
  monitors: () => import('./commands/monitors.ts'),
  sync: () => import('./commands/sync.ts'),
}

const program = new Command(NAME)
  .description('Validate, lint, compare and monitor MCP servers.')
  .version(VERSION)
  .enablePositionalOptions()
  .exitOverride()
  .addHelpText(
    'after',
    '\nExit codes: 0 fine, 1 a fault or a change, 2 bad usage or unreadable input, 3 could not look.',
  )

// The program's own help describes every command, so it needs them all.
const words = process.argv.slice(2)
const [first = 'help'] = words
const isHelp = first === 'help' || (!Object.hasOwn(COMMANDS, first) && words.some((word) => /^(--help|-h)$/.test(word)))

for (const [name, load] of Object.entries(COMMANDS)) {
  const command = program.command(name, { isDefault: name === 'lint' })
  if (isHelp) (await load()).define(command)
}

program.hook('preSubcommand', async (_program, command) => {
  if (!isHelp) (await COMMANDS[command.name()]?.())?.define(command)
})

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  if (words.length === 0) program.help({ error: true })
  await program.parseAsync()
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.fine : EXIT.usage
  if (error instanceof InputError || error instanceof UsageError) {
    process.stderr.write(`${NAME}: ${error.message.split('\n').map(visible).join('\n')}\n`)
  } else if (!(error instanceof CommanderError)) console.error(error)
}
