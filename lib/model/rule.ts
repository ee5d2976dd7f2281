import { type Path, toLocation, toPointer } from '../base/json/path.ts'
import type { Finding, Severity } from './finding.ts'
import type { Revision } from './revisions.ts'

/** What a rule says about itself. The rule reference, SARIF metadata and `/v1/rules` are made from these. */
export interface Rule {
  code: string
  /** The usual severity. A hit may carry another where the evidence is weaker or stronger. */
  severity: Severity
  /** What is wrong when it fires, in a few words. */
  title: string
  /** The URL of the specification or documentation that it rests on. */
  source?: string
  fix: string
  /** The MCP revisions that it applies to. All, when absent. */
  revisions?: readonly Revision[]
  /** Shown as one line with a count when it hits three tools or more. */
  aggregate?: boolean
}

/** The `fix` of a rule that only informs. Its findings carry none. */
export const NOTHING_TO_FIX = 'Nothing to fix.'

/** One place where a rule fires. */
export interface Hit {
  path: Path
  /** What is wrong, and who breaks. */
  message: string
  /** What to do, where that can be said more exactly than the rule does. */
  fix?: string
  severity?: Severity
  target?: string
  tool?: string
  /** An offset into the text, for a place that no path names. */
  offset?: number
}

export interface Problem extends Hit {
  rule: Rule
}

export function severityOf({ rule, severity }: Problem): Severity {
  return severity ?? rule.severity
}

export function isError(problem: Problem): boolean {
  return severityOf(problem) === 'error'
}

/** A rule with its check beside it. Rules that share one walk are plain `Rule`s, and the walk gives `Problem`s. */
export interface Check<Subject> extends Rule {
  check(subject: Subject): Iterable<Hit>
}

export function runChecks<Subject>(
  checks: readonly Check<Subject>[],
  subject: Subject,
  revision?: Revision,
): Problem[] {
  const problems: Problem[] = []
  for (const rule of checks) {
    if (revision && rule.revisions && !rule.revisions.includes(revision)) continue
    for (const hit of rule.check(subject)) problems.push({ ...hit, rule })
  }
  return problems
}

/** A finding at a named place that is no part of a document, such as `endpoint` or `tools/list`. */
export function findingAt(rule: Rule, location: string, message: string, more: Partial<Finding> = {}): Finding {
  const { code, severity, fix, source } = rule
  return {
    code,
    severity,
    location,
    message,
    ...(fix !== NOTHING_TO_FIX && { fix }),
    ...(source && { docs: source }),
    ...more,
  }
}

/** A finding whose location is the problem's path under `root`. */
export function toFinding({ rule, path, message, fix, severity, target, tool }: Problem, root = ''): Finding {
  return findingAt(rule, toLocation(path, root) || '$', message, {
    pointer: toPointer(path),
    ...(fix && { fix }),
    ...(severity && { severity }),
    ...(target && { target }),
    ...(tool !== undefined && { tool }),
  })
}
