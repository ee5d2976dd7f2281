import { toLocation, toPointer } from '../base/json/path.ts'
import type { ParsedDocument } from '../base/parse/document.ts'
import { positionsIn } from '../base/parse/positions.ts'
import type { Finding, Severity } from './finding.ts'
import { findingAt, type Problem } from './rule.ts'

/** Another severity for a rule, or `off`. `warn` means `warning`. */
export type RuleSetting = Severity | 'warn' | 'off'
/** The user's settings, by the rule's code. */
export type Overrides = Readonly<Record<string, RuleSetting>>

export interface Finishing {
  /** The text that was checked. With it, each finding gets a line and a column. */
  text?: string
  /** Places the problems that have a path and no offset. */
  document?: ParsedDocument
  file?: string
  overrides?: Overrides
}

export function toFinding(problem: Problem): Finding {
  const { rule, path, root, location, message, fix, severity, target, tool, edits } = problem
  return findingAt(rule, location ?? (toLocation(path, root) || '$'), message, {
    ...(location === undefined && { pointer: problem.pointer ?? toPointer(path) }),
    ...(fix && { fix }),
    ...(severity && { severity }),
    ...(target && { target }),
    ...(tool !== undefined && { tool }),
    ...(edits && { edits }),
  })
}

export function applyOverrides(findings: readonly Finding[], overrides: Overrides = {}): Finding[] {
  return findings.flatMap((finding) => {
    const setting = overrides[finding.code]
    if (setting === undefined) return finding
    return setting === 'off' ? [] : { ...finding, severity: setting === 'warn' ? 'warning' : setting }
  })
}

/**
 * Turns problems into findings: places each, and applies the user's overrides. A problem points at its key unless it
 * says otherwise, since that is what people search for. Caps (cap.ts) come first, so that a lazy check can stop early.
 */
export function finish(problems: readonly Problem[], { text, document, file, overrides }: Finishing = {}): Finding[] {
  const positionOf = text === undefined ? undefined : positionsIn(text)
  const findings = problems.map((problem) => ({
    ...toFinding(problem),
    ...positionOf?.(problem.offset ?? document?.offsetOf(problem.path, 'key') ?? 0),
    ...(file !== undefined && { file }),
  }))
  return applyOverrides(findings, overrides)
}
