import { checkToolFile } from '../../lib/engine/lint/check-tools.ts'
import { type LintedFile, lintAs, type Surroundings } from '../../lib/engine/lint/file-check.ts'
import type { LintSetup } from '../../lib/engine/lint/setup.ts'
import { readSource } from '../../lib/engine/lint/source.ts'
import type { LintSource } from '../../lib/engine/lint/types.ts'
import { LINT_RENDERERS, type LintOutcome } from '../../lib/format/lint.ts'
import { InputError, verdictOf } from '../../lib/model/finding.ts'
import { isJsonRpc, isPlainlyTools } from '../../lib/model/saved-message.ts'
import { EXIT, emit, exitCodeOf } from '../output.ts'
import type { LintFlags } from './flags.ts'
import { type LintSettings, printNotice } from './settings.ts'

interface NamedSource extends Omit<LintSource, 'filename'> {
  name: string
}

/** Loading the parsers and rules of messages and the other types takes longer than linting most tool lists, so it is put off. */
async function lintLazily(source: LintSource, setup: LintSetup, surroundings: Surroundings): Promise<LintedFile> {
  const input = readSource(source)
  const { parsed } = input
  const value = parsed.ok ? parsed.document.value : undefined
  if ((source.type ? source.type === 'tools' : isPlainlyTools(value)) && !isJsonRpc(value)) {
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
  // `--protocol-version` overrides the revision that a server spoke.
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
export async function printOutcomes(
  outcomes: readonly LintOutcome[],
  flags: LintFlags,
  settings: LintSettings,
): Promise<number> {
  const isText = flags.format === 'text' || flags.format === 'human'
  // Each refusal is on standard error already. A program still needs its document.
  if (!isText || flags.out || outcomes.some(({ linted }) => linted)) {
    const { shown, setup, expand, aboutOptions } = settings
    const views = outcomes.map((outcome) => ({
      ...outcome,
      shown: outcome.findings.filter(({ severity }) => shown.includes(severity)),
    }))
    await emit(flags, LINT_RENDERERS, { views, targets: setup.targets, expand, aboutOptions })
  }
  if (outcomes.some(({ linted }) => !linted)) return EXIT.usage
  return exitCodeOf(verdictOf(outcomes.flatMap(({ findings }) => findings)))
}
