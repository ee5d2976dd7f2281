import { readFileSync, statSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { decodeText } from '../../lib/base/parse/decode.ts'
import { parseJson } from '../../lib/base/parse/json.ts'
import type { Surroundings } from '../../lib/engine/lint/file-check.ts'
import type { LintSource } from '../../lib/engine/lint/types.ts'
import type { LintOutcome } from '../../lib/format/lint.ts'
import { ARGUMENT_RULES } from '../../lib/model/argument-rules.ts'
import { findingAt } from '../../lib/model/rule.ts'
import { hostOfPath } from '../../lib/rules/client-config/hosts.ts'
import { inputName, readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import type { LintFlags } from './flags.ts'
import { lintSource, printOutcomes } from './run.ts'
import { type LintSettings, loadLintSettings, printNotice } from './settings.ts'

export interface FileFlags extends LintFlags, Pick<LintSource, 'type' | 'host' | 'method'> {
  fix?: boolean
  dryRun?: boolean
}

/** Code scanning places a finding by its path from the repository's root, which is where CI runs. */
function nameOf(path: string, { format }: FileFlags): string {
  if (format !== 'sarif' || !isAbsolute(path)) return inputName(path)
  const fromHere = relative('.', path)
  return fromHere.startsWith('..') ? path : fromHere
}

function textBeside(path: string, name: string): string | undefined {
  try {
    const file = join(dirname(path), name)
    // A project file may name anything, and a device would never end.
    return statSync(file).isFile() ? decodeText(readFileSync(file)).text : undefined
  } catch {
    // A server need not be an npm package or a Python project.
    return undefined
  }
}

/** The sources beside a server.json, which are read only when one is linted. */
function sourcesBeside(path: string): Surroundings {
  if (path === '-') return {}
  const packageJson = (): unknown => {
    const parsed = parseJson(textBeside(path, 'package.json') ?? '')
    return parsed.ok ? parsed.document.value : undefined
  }
  return { packageJson, readBeside: (name) => textBeside(path, name) }
}

async function lintPath(path: string, flags: FileFlags, settings: LintSettings): Promise<LintOutcome> {
  const name = nameOf(path, flags)
  try {
    const { text, hasBom } = await readInput(path)
    // Run inside .cursor, the name mcp.json alone would not tell the host.
    const host = flags.host ?? (hostOfPath(name) ? undefined : hostOfPath(resolve(path)))
    const lint = (text: string): Promise<LintOutcome> =>
      lintSource({ name, text, type: flags.type, method: flags.method, host }, settings, {
        ...sourcesBeside(path),
        hasBom,
      })
    const outcome = await lint(text)
    if (!flags.fix) return outcome
    const { fixFile } = await import('./fix.ts')
    return await fixFile({ path, text, outcome, lint }, flags)
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    printNotice(error.message)
    return { name, findings: [findingAt(ARGUMENT_RULES.unreadable, name, error.message, { file: name })] }
  }
}

export async function lintFiles(paths: readonly string[], flags: FileFlags): Promise<number> {
  const settings = await loadLintSettings(flags)
  const outcomes: LintOutcome[] = []
  for (const path of new Set(paths)) outcomes.push(await lintPath(path, flags, settings))
  return printOutcomes(outcomes, flags, settings)
}
