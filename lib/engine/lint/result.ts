import { type Excerpt, type Finding, verdictOf } from '../../model/finding.ts'
import { finish } from '../../model/finish.ts'
import { excerptsOf } from './excerpts.ts'
import type { FileCheck, FileInput } from './file-check.ts'
import { toolFit } from './fit.ts'
import type { LintResult, LintType } from './types.ts'

export interface LintedFile {
  result: LintResult
  excerptOf(finding: Finding): Excerpt | undefined
}

function inTextOrder(a: Finding, b: Finding): number {
  return (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0)
}

/** Runs the check of one type, and makes the result from its problems. */
export function lintAs(type: LintType, check: FileCheck, input: FileInput): LintedFile {
  const { source, text, overrides, targets } = input
  const { problems, document, secrets = [], tools, ...facts } = check(input)
  const findings = finish(problems, { text, document, file: source.filename, overrides }).sort(inTextOrder)
  const result: LintResult = { type, verdict: verdictOf(findings), findings, ...facts }
  if (tools) result.toolCount = tools.length
  if (tools && targets.length > 0) result.fit = toolFit(tools, targets, findings)
  return { result, excerptOf: excerptsOf(text, secrets) }
}
