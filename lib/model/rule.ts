import type { TextEdit } from '../base/edits.ts'
import type { Path } from '../base/json/path.ts'
import type { Finding, Severity } from './finding.ts'
import type { Repair } from './repair.ts'
import type { Revision } from './revisions.ts'

/** The groups that rules fall into. A code's prefix usually shows its family, but only `Rule.family` decides. */
export type Family =
  | 'argument'
  | 'connection'
  | 'stdio'
  | 'compliance'
  | 'oauth'
  | 'tool-call'
  | 'result'
  | 'payment'
  | 'comparison'
  | 'tool'
  | 'provider'
  | 'server-json'
  | 'listing'
  | 'client-config'
  | 'check'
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

/** What all rule code gives: one place where a rule fires. `finish` turns problems into findings. */
export interface Problem {
  rule: Rule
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
  /** How much text is at fault from `offset` on. Without it, the finding names only a point. */
  length?: number
  /** An offset into the string at `path`. */
  index?: number
  /** The key is at fault, not its value. */
  atKey?: boolean
  /** The absent keys that would each mend it. One of them may be there under a wrong spelling. */
  lacks?: Path[]
  /** What the finding's location calls the start of `path`, such as `$`. */
  root?: string
  /** A named place that is no part of a document, such as `endpoint`. It stands in for `path`. */
  location?: string
  /** The finding's JSON Pointer, where `path` leads into a string that no pointer can enter. */
  pointer?: string
  /** The change that mends it, where exactly one is right. */
  repair?: Repair
  /** The repair as edits of the text. */
  edits?: TextEdit[]
}

/** A problem as a rule's own check gives it. The rule is added by whoever runs the check. */
export type Hit = Omit<Problem, 'rule'>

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

/** A problem at a named place that is no part of a document. */
export function problemAt(rule: Rule, location: string, message: string, more: Partial<Hit> = {}): Problem {
  return { rule, path: [], location, message, ...more }
}
