import { writeFile } from 'node:fs/promises'
import { clip, plural } from '../../lib/base/text.ts'
import { asJson } from '../../lib/format/render.ts'
import { MODERN } from '../../lib/model/revisions.ts'
import type { McpHost } from '../../lib/rules/client-config/hosts.ts'
import type { LintFlags } from '../lint/flags.ts'
import { lintSource, printOutcomes } from '../lint/run.ts'
import { loadLintSettings, printNotice } from '../lint/settings.ts'
import { UsageError } from '../output.ts'
import { launchFromConfig } from './from-config.ts'
import { type Launch, maskerOf, readEnvironment } from './launch.ts'
import { listTools } from './list-tools.ts'

export interface InspectFlags extends LintFlags {
  env?: string[]
  envFile?: string[]
  from?: string
  name?: string
  host?: McpHost
  dump?: string
  minTools?: number
  timeout: number
}

async function chooseLaunch(words: readonly string[], flags: InspectFlags): Promise<{ name: string; launch: Launch }> {
  const { from, name, host } = flags
  const [command, ...args] = words
  const env = await readEnvironment(flags.envFile ?? [], flags.env ?? [])
  if (from !== undefined) {
    if (command !== undefined) throw new UsageError('Give either a command or --from, not both.')
    return launchFromConfig({ from, name, host }, env)
  }
  if (name !== undefined || host !== undefined) throw new UsageError('--name and --host need --from FILE.')
  if (!command)
    throw new UsageError('Give the command that starts the server, as in: mcp-lookout inspect -- node server.js')
  if (/^https?:\/\//.test(command))
    throw new UsageError('inspect starts a local server. For a URL, use: mcp-lookout validate URL')
  const launch = { command, args, env }
  return { name: clip(maskerOf(launch)(words.join(' ')), 80), launch }
}

/** Lists a stdio server's tools, lints them, prints the result and gives the exit code. */
export async function inspect(words: readonly string[], flags: InspectFlags): Promise<number> {
  const { dump } = flags
  if (dump === '-') throw new UsageError('--dump needs a file, since the findings go to standard output.')
  // A mistake in the flags should show before a server is started.
  const settings = await loadLintSettings(flags)
  const { name, launch } = await chooseLaunch(words, flags)
  const { tools, protocolVersion, notices } = await listTools(launch, flags.timeout)
  for (const notice of notices) printNotice(notice)

  // Without its revision, a modern server's dump would later be held to rules that it does not have to follow.
  const text = `${asJson(protocolVersion === MODERN ? { protocolVersion, tools } : { tools })}\n`
  if (dump !== undefined) {
    await writeFile(dump, text).catch(({ code }: NodeJS.ErrnoException) => {
      throw new UsageError(`Cannot write ${dump} (${code}).`)
    })
  }
  const minTools = flags.minTools ?? settings.minTools ?? 0
  if (tools.length < minTools) {
    throw new UsageError(
      `The server lists ${plural(tools.length, 'tool')}, and --min-tools asks for at least ${minTools}. Check that all of its tools are imported and registered.`,
    )
  }
  const outcome = await lintSource({ name: dump ?? `inspect:${name}`, text, protocolVersion, type: 'tools' }, settings)
  return printOutcomes([outcome], flags, settings)
}
