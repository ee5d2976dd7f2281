import { toLocation, toPointer } from '../base/json/path.ts'
import { dig } from '../base/json/value.ts'
import type { ParsedDocument } from '../base/parse/document.ts'
import { type Position, positionsIn } from '../base/parse/positions.ts'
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
 * The text that a problem is about: its own offset, or else the key or the value at its path. A problem of a list or
 * an object is often about what that lacks, so it marks no text unless the key is at fault.
 */
export function spanOf(
  { offset, length = 0, path, atKey }: Problem,
  document: ParsedDocument | undefined,
  part: 'key' | 'value',
): { offset: number; length: number } {
  if (offset !== undefined || !document) return { offset: offset ?? 0, length }
  const value = dig(document.value, ...path)
  const isMarked = atKey || value === null || typeof value !== 'object'
  return { offset: document.offsetOf(path, part), length: isMarked ? document.lengthOf(path, part) : 0 }
}

function rangeOf(
  { offset, length }: { offset: number; length: number },
  positionOf: (offset: number) => Position,
): Pick<Finding, 'line' | 'column' | 'endLine' | 'endColumn'> {
  const start = positionOf(offset)
  if (length === 0) return start
  const end = positionOf(offset + length)
  return { line: start.line, column: start.column, endLine: end.line, endColumn: end.column }
}

/**
 * Turns problems into findings: places each, and applies the user's overrides. A problem points at its key unless it
 * says otherwise, since that is what people search for. Caps (cap.ts) come first, so that a lazy check can stop early.
 */
export function finish(problems: readonly Problem[], { text, document, file, overrides }: Finishing = {}): Finding[] {
  const positionOf = text === undefined ? undefined : positionsIn(text)
  const findings = problems.map((problem) => ({
    ...toFinding(problem),
    ...(positionOf && rangeOf(spanOf(problem, document, 'key'), positionOf)),
    ...(file !== undefined && { file }),
  }))
  return applyOverrides(findings, overrides)
}
