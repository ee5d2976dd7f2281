import type { Severity } from '../../model/finding.ts'
import type { Dialect } from '../schema/dialect.ts'
import type { PatternFeature } from '../schema/pattern.ts'
import type { NamePattern } from './name-pattern.ts'

export const EVIDENCE_GRADES = ['documented', 'source-code', 'quoted', 'observed', 'unconfirmed'] as const
/** How a constraint is known, strongest first. An `unconfirmed` one gives at most a warning. */
export type Evidence = (typeof EVIDENCE_GRADES)[number]

export type Mode = 'default' | 'strict'

type Limit = { max: number }
type Keywords = { keywords: readonly string[] }

/** Each kind of constraint, with its parameters. docs/reference/providers.md says what they mean. */
export interface ConstraintParameters {
  'name-pattern': NamePattern
  'name-length': Limit
  'prefixed-name-length': Limit & { overhead: number; assumedPrefix: number; maxPrefix?: number }
  'description-length': Limit
  'description-not-empty': unknown
  'tool-count': Limit
  'total-bytes': Limit
  'optional-parameters': Limit
  'union-parameters': Limit
  dialect: { dialect: Dialect; unlessDeclared?: boolean }
  'refused-keywords': Keywords
  'allowed-keywords': Keywords
  'unenforced-keywords': Keywords
  'root-keywords': Keywords
  formats: { formats: readonly string[] }
  'min-items': Limit
  'pattern-features': { features: readonly PatternFeature[] }
  'enum-values': { types: readonly ('string' | 'number' | 'boolean' | 'null')[] }
  'root-properties': unknown
  'property-names': NamePattern
  'array-items': { plainOnly?: boolean }
  'no-tuples': unknown
  'single-type': unknown
  'typed-nodes': unknown
  'closed-objects': unknown
  'all-required': unknown
  'no-any-of': unknown
  'lone-any-of': unknown
  'simple-all-of': unknown
  refs: { allow: 'none' | 'local' | 'root-defs' }
  'ref-siblings': Keywords
  'no-recursion': { requiredOnly?: boolean }
  depth: Limit & { countArrays?: boolean }
  'property-count': Limit
  'enum-count': Limit
  'schema-characters': Limit
  'enum-characters': Limit & { overValues: number }
}

export type ConstraintKind = keyof ConstraintParameters

export interface Grounds {
  evidence: Evidence
  /** Where the constraint was read. */
  source?: string
  /** The severity of its rule, when absent. */
  severity?: Severity
  /** The one mode in which it applies. Both, when absent. */
  mode?: Mode
  /** A sentence on who breaks and how. "NAME refuses it.", when absent. */
  effect?: string
}

export type Constraint = { [Kind in ConstraintKind]: { kind: Kind } & ConstraintParameters[Kind] }[ConstraintKind] &
  Grounds

/** What one model provider or MCP host demands of tool definitions. */
export interface Profile {
  id: string
  name: string
  /** False when nobody has checked the profile against its vendor, which makes every constraint unconfirmed. */
  verified?: boolean
  constraints: readonly Constraint[]
}

export function isUnconfirmed({ evidence }: Constraint, { verified }: Profile): boolean {
  return evidence === 'unconfirmed' || verified === false
}

/** A sentence on who breaks, and how. */
export function effectOf(constraint: Constraint, profile: Profile): string {
  if (constraint.effect) return constraint.effect
  const who = constraint.mode === 'strict' ? `${profile.name} in strict mode` : profile.name
  if (constraint.kind === 'unenforced-keywords') return `${who} does not hold the model to that.`
  return isUnconfirmed(constraint, profile) ? `${who} may refuse it (unconfirmed).` : `${who} refuses it.`
}
