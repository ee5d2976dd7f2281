import { type Path, toLocation, toPointer } from '../base/json/path.ts'
import type { Finding, Severity } from './finding.ts'
import type { Revision } from './revisions.ts'

/** The groups that rules fall into. A code's prefix usually shows its family, but only `Rule.family` decides. */
export type Family =
  | 'argument'
  | 'connection'
  | 'compliance'
  | 'oauth'
  | 'tool-call'
  | 'payment'
  | 'comparison'
  | 'tool'
  | 'provider'
  | 'server-json'
  | 'client-config'
  | 'message'
  | 'higress'
  | 'meta'

/** What a rule says about itself. The rule reference, SARIF metadata and `/v1/rules` are made from these. */
export interface Rule {
  code: string
  family: Family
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

type SharedFields = Pick<Rule, 'family'> & Partial<Pick<Rule, 'severity' | 'source' | 'fix'>>
type Declaration<Shared> = Omit<Rule, keyof Shared> & Partial<Check<never>>

/** Declares a table of rules. Each takes the fields of `shared` that it does not set, and may have its `check` beside it. */
export function defineRules<Shared extends SharedFields, Name extends string>(
  shared: Shared,
  table: Record<Name, Declaration<Shared>>,
): Record<Name, Rule> {
  const rules = Object.entries<object>(table).map(([name, own]) => [name, { ...shared, ...own }])
  return Object.fromEntries(rules)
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
