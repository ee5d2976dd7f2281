import { type Finding, verdictOf } from '../findings.ts'
import type { Excerpt } from '../format/findings.ts'
import { toolFit } from '../format/fit.ts'
import type { Surroundings } from './checked.ts'
import { CHECKS } from './checks.ts'
import { detectType } from './detect.ts'
import { excerptsOf } from './excerpts.ts'
import { FILE_LIMITS, type LintLimits, readSource } from './reading.ts'
import type { LintSetup } from './setup.ts'
import type { LintResult, LintSource } from './types.ts'

export interface LintedFile {
  result: LintResult
  excerptOf(finding: Finding): Excerpt | undefined
}

function inTextOrder(a: Finding, b: Finding): number {
  return (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0)
}

/** `lint()` for callers whose arguments are checked already, and who may print source lines. */
export function lintFile(
  source: LintSource,
  setup: LintSetup,
  { limits = FILE_LIMITS, ...surroundings }: Surroundings & { limits?: LintLimits } = {},
): LintedFile {
  const reading = readSource(source, limits)
  const type = source.type ?? detectType(reading)
  const { findings: found, secrets = [], tools, ...facts } = CHECKS[type](reading, setup, surroundings)
  const file = source.filename === undefined ? {} : { file: source.filename }
  const findings = setup.applyOverrides(found.map((finding) => ({ ...finding, ...file }))).sort(inTextOrder)
  const result: LintResult = { type, verdict: verdictOf(findings), findings, ...facts }
  if (tools) result.toolCount = tools.length
  if (tools && setup.targets.length > 0) result.fit = toolFit(tools, setup.targets, findings)
  return { result, excerptOf: excerptsOf(reading.text, secrets) }
}
