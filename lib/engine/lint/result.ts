import { type Excerpt, type Finding, verdictOf } from '../../model/finding.ts'
import { finish } from '../../model/finish.ts'
import type { Checked } from './checked.ts'
import { excerptsOf } from './excerpts.ts'
import { toolFit } from './fit.ts'
import type { Reading } from './reading.ts'
import type { LintSetup } from './setup.ts'
import type { LintResult, LintType } from './types.ts'

export interface LintedFile {
  result: LintResult
  excerptOf(finding: Finding): Excerpt | undefined
}

function inTextOrder(a: Finding, b: Finding): number {
  return (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0)
}

export function conclude(type: LintType, checked: Checked, { source, text }: Reading, setup: LintSetup): LintedFile {
  const { problems, document, secrets = [], tools, ...facts } = checked
  const findings = finish(problems, { text, document, file: source.filename, overrides: setup.overrides }).sort(
    inTextOrder,
  )
  const result: LintResult = { type, verdict: verdictOf(findings), findings, ...facts }
  if (tools) result.toolCount = tools.length
  if (tools && setup.targets.length > 0) result.fit = toolFit(tools, setup.targets, findings)
  return { result, excerptOf: excerptsOf(text, secrets) }
}
