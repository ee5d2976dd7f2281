import { checkToolFile } from '../../lib/engine/lint/check-tools.ts'
import { type LintedFile, lintAs, type Surroundings } from '../../lib/engine/lint/file-check.ts'
import type { LintSetup } from '../../lib/engine/lint/setup.ts'
import { readSource } from '../../lib/engine/lint/source.ts'
import type { LintSource, LintType } from '../../lib/engine/lint/types.ts'
import { LINT_RENDERERS, type LintOutcome } from '../../lib/format/lint.ts'
import { InputError, verdictOf } from '../../lib/model/finding.ts'
import { isPlainlyTools } from '../../lib/model/tool-list.ts'
import { EXIT, emit, exitCodeOf } from '../output.ts'
import type { LintFlags } from './flags.ts'
import { type LintSettings, loadLintSettings, printNotice } from './settings.ts'

export interface NamedSource {
  name: string
  text: string
  type?: LintType
  host?: LintSource['host']
  /** The revision that the server spoke. `--protocol-version` overrides it. */
  protocolVersion?: string
}

/** Loading the parsers and rules of the other types takes longer than linting most tool lists, so it is put off. */
async function lintLazily(source: LintSource, setup: LintSetup, surroundings: Surroundings): Promise<LintedFile> {
  const input = readSource(source)
  const { parsed } = input
  if (source.type ? source.type === 'tools' : parsed.ok && isPlainlyTools(parsed.document.value)) {
    return lintAs('tools', checkToolFile, { ...input, ...setup, ...surroundings })
  }
  const { lintFile } = await import('../../lib/engine/lint/file.ts')
  return lintFile(input, setup, surroundings)
}

export async function lintSource(
  { name, ...source }: NamedSource,
  settings: LintSettings,
  surroundings: Surroundings = {},
): Promise<LintOutcome> {
  const protocolVersion = settings.protocolVersion ?? source.protocolVersion
  try {
    const linted = await lintLazily({ ...source, filename: name, protocolVersion }, settings.setup, {
      baseline: settings.baseline,
      ...surroundings,
    })
    return { name, findings: linted.result.findings, linted }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    for (const { message } of error.findings) printNotice(`${name}: ${message}`)
    return { name, findings: error.findings.map((finding) => ({ ...finding, file: name })) }
  }
}

/** Prints in the chosen format, and gives the exit code. */
export async function printOutcomes(outcomes: readonly LintOutcome[], flags: LintFlags): Promise<number> {
  const isText = flags.format === 'text' || flags.format === 'human'
  // Each refusal is on standard error already. A program still needs its document.
  if (!isText || flags.out || outcomes.some(({ linted }) => linted)) {
    const { shown, setup, expand } = await loadLintSettings(flags)
    const views = outcomes.map((outcome) => ({
      ...outcome,
      shown: outcome.findings.filter(({ severity }) => shown.includes(severity)),
    }))
    await emit(flags, LINT_RENDERERS, { views, targets: setup.targets, expand })
  }
  if (outcomes.some(({ linted }) => !linted)) return EXIT.usage
  return exitCodeOf(verdictOf(outcomes.flatMap(({ findings }) => findings)))
}

/** Lints texts that are at hand, prints the result and gives the exit code. */
export async function lintAndPrint(sources: readonly NamedSource[], flags: LintFlags): Promise<number> {
  const settings = await loadLintSettings(flags)
  const outcomes = await Promise.all(sources.map((source) => lintSource(source, settings)))
  return printOutcomes(outcomes, flags)
}
