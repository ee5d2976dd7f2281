import { InputError, verdictOf } from '../../lib/findings.ts'
import { lintFile } from '../../lib/lint/file.ts'
import type { LintSource, LintType } from '../../lib/lint/types.ts'
import { EXIT, emit, exitCodeOf } from '../output.ts'
import type { LintFlags } from './flags.ts'
import { type Outcome, renderersOf } from './print.ts'
import { type LintSettings, loadLintSettings, printNotice } from './settings.ts'

export interface NamedSource {
  name: string
  text: string
  type?: LintType
  host?: LintSource['host']
  /** The revision that the server spoke. `--protocol-version` overrides it. */
  protocolVersion?: string
}

export function lintSource(
  { name, ...source }: NamedSource,
  settings: LintSettings,
  packageJson?: () => unknown,
): Outcome {
  const protocolVersion = settings.protocolVersion ?? source.protocolVersion
  try {
    const linted = lintFile({ ...source, filename: name, protocolVersion }, settings.setup, {
      baseline: settings.baseline,
      packageJson,
    })
    return { name, findings: linted.result.findings, linted }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    for (const { message } of error.findings) printNotice(`${name}: ${message}`)
    return { name, findings: error.findings.map((finding) => ({ ...finding, file: name })) }
  }
}

/** Prints in the chosen format, and gives the exit code. */
export async function printOutcomes(outcomes: readonly Outcome[], flags: LintFlags): Promise<number> {
  const isText = flags.format === 'text' || flags.format === 'human'
  // Each refusal is on standard error already. A program still needs its document.
  if (!isText || flags.out || outcomes.some(({ linted }) => linted)) {
    await emit(flags, renderersOf(outcomes, await loadLintSettings(flags)))
  }
  if (outcomes.some(({ linted }) => !linted)) return EXIT.usage
  return exitCodeOf(verdictOf(outcomes.flatMap(({ findings }) => findings)))
}

/** Lints texts that are at hand, prints the result and gives the exit code. */
export async function lintAndPrint(sources: readonly NamedSource[], flags: LintFlags): Promise<number> {
  const settings = await loadLintSettings(flags)
  const outcomes = sources.map((source) => lintSource(source, settings))
  return printOutcomes(outcomes, flags)
}
