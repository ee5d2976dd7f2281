import { writeFile } from 'node:fs/promises'
import { plural } from '../../lib/base/text.ts'
import type { LintOutcome } from '../../lib/format/lint.ts'
import { asJson } from '../../lib/format/render.ts'
import { verdictOf } from '../../lib/model/finding.ts'
import { finish } from '../../lib/model/finish.ts'
import { MODERN } from '../../lib/model/revisions.ts'
import type { Problem } from '../../lib/model/rule.ts'
import type { LintFlags } from '../lint/flags.ts'
import { lintSource, printOutcomes } from '../lint/run.ts'
import { type LintSettings, loadLintSettings, printNotice } from '../lint/settings.ts'
import { UsageError } from '../output.ts'
import { chooseLaunch, type LaunchFlags } from './flags.ts'
import { listTools } from './list-tools.ts'

export interface InspectFlags extends LintFlags, LaunchFlags {
  dump?: string
  minTools?: number
  timeout: number
}

/** Puts the findings about the process before those about its tools. */
function withConduct(outcome: LintOutcome, problems: Problem[], { setup }: LintSettings): LintOutcome {
  const { name, linted } = outcome
  const findings = [...finish(problems, { file: name, overrides: setup.overrides }), ...outcome.findings]
  const result = linted && { ...linted.result, findings, verdict: verdictOf(findings) }
  return { ...outcome, findings, linted: linted && result && { ...linted, result } }
}

/** Lists a stdio server's tools, lints them, prints the result and gives the exit code. */
export async function inspect(words: readonly string[], flags: InspectFlags): Promise<number> {
  const { dump } = flags
  if (dump === '-') throw new UsageError('--dump needs a file, since the findings go to standard output.')
  // A mistake in the flags should show before a server is started.
  const settings = await loadLintSettings(flags)
  const chosen = await chooseLaunch(words, flags)
  if (!chosen)
    throw new UsageError('Give the command that starts the server, as in: mcp-lookout inspect -- node server.js')
  if (/^https?:\/\//.test(words[0] ?? ''))
    throw new UsageError('inspect starts a local server. For a URL, use: mcp-lookout validate URL')
  const { name, launch } = chosen
  const { tools, protocolVersion, problems, notices } = await listTools(launch, flags.timeout)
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
  const outcome = await lintSource(
    { name: dump ?? `inspect:${name}`, text, protocolVersion, type: 'tools' },
    settings,
    { isLive: true },
  )
  return printOutcomes([withConduct(outcome, problems, settings)], flags, settings)
}
