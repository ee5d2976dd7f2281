import { type Command, Option } from 'commander'
import { clip } from '../../lib/base/text.ts'
import { HOSTS, type McpHost } from '../../lib/rules/client-config/hosts.ts'
import { collect } from '../flags.ts'
import { UsageError } from '../output.ts'
import { launchFromConfig } from './from-config.ts'
import { type Launch, readEnvironment } from './launch.ts'
import { maskerOf } from './secrets.ts'

/** The flags that say how to start a stdio server. */
export interface LaunchFlags {
  env?: string[]
  envFile?: string[]
  from?: string
  name?: string
  host?: McpHost
}

export function withLaunchFlags(command: Command): Command {
  return command
    .option('--from <file>', 'start a server of this client config')
    .option('--name <name>', 'which server of --from, if it has several')
    .addOption(new Option('--host <host>', 'the host that reads --from, if its path does not tell').choices(HOSTS))
    .option('--env <name=value>', 'set an environment variable for the server (repeatable)', collect)
    .option('--env-file <file>', 'read such variables from a .env file (repeatable)', collect)
}

/** The server that a command's words or `--from` name, if they name one. */
export async function chooseLaunch(
  words: readonly string[],
  flags: LaunchFlags,
): Promise<{ name: string; launch: Launch } | undefined> {
  const { from, name, host } = flags
  const [command, ...args] = words
  const env = await readEnvironment(flags.envFile ?? [], flags.env ?? [])
  if (from !== undefined) {
    if (command !== undefined) throw new UsageError('Give either a command or --from, not both.')
    return launchFromConfig({ from, name, host }, env)
  }
  if (name !== undefined || host !== undefined) throw new UsageError('--name and --host need --from FILE.')
  if (!command) return undefined
  const launch = { command, args, env }
  return { name: clip(maskerOf(launch)(words.join(' ')), 80), launch }
}

export const isUrl = (word: string): boolean => /^[a-z][a-z\d+.-]+:\/\//i.test(word)

/** A command's operands, split at `--`. Only what follows that is ever run, so that a mistyped URL starts nothing. */
export function splitOperands(operands: readonly string[]): { own: string[]; words: string[] } {
  const at = process.argv.indexOf('--')
  const count = at === -1 ? operands.length : Math.max(0, operands.length - (process.argv.length - at - 1))
  return { own: operands.slice(0, count), words: operands.slice(count) }
}

/** The server of a live command: a URL, the command after `--`, or `--from`. Undefined if none is named. */
export async function chooseServer(
  { own, words }: { own: string[]; words: string[] },
  flags: LaunchFlags,
): Promise<{ endpoint: string } | Launch | undefined> {
  const isAddress = isUrl(words[0] ?? '')
  const [endpoint, ...extra] = isAddress ? [...own, ...words] : own
  const chosen = await chooseLaunch(isAddress ? [] : words, flags)
  if (extra.length > 0 || (chosen && endpoint !== undefined))
    throw new UsageError('Give one server: a URL, or -- and then the command that starts it, or --from FILE.')
  if (chosen) return chosen.launch
  if (flags.env || flags.envFile) throw new UsageError('--env and --env-file need a command after --, or --from FILE.')
  return endpoint === undefined ? undefined : { endpoint }
}
