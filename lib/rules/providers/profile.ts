import type { Severity } from '../../model/finding.ts'
import type { ConstraintKind, ConstraintParameters } from './parameters.ts'

export const EVIDENCE_GRADES = ['documented', 'source-code', 'quoted', 'observed', 'unconfirmed'] as const
/** How a constraint is known, strongest first. An `unconfirmed` one gives at most a warning. */
export type EvidenceGrade = (typeof EVIDENCE_GRADES)[number]

export type Mode = 'default' | 'strict'

/** How a constraint is known, and how much it weighs. */
export interface Grounds {
  evidence: EvidenceGrade
  /** Where the constraint was read. */
  source?: string
  /** The severity of its rule, when absent. */
  severity?: Severity
  /** The one mode in which it applies. Both, when absent. */
  mode?: Mode
  /** A sentence on who breaks and how. "NAME refuses it.", when absent. */
  effect?: string
  /** A note for the whole list, when this is the only constraint of the profile that its tools break. */
  whenAlone?: { message: string; fix: string }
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

export const MAX_PROFILES = 50
