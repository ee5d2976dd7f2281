import { CHANGE_KINDS, type ChangeKind, IMPACTS, type Impact, reachesImpact } from './kinds.ts'

// How a user names changes: by kind, by the group `payments`, or by impact.

export const PAYMENTS = 'payments'

/** The kinds that touch a price, a payee, an asset or a network. An offer's timeout touches none of them. */
const PAYMENT_KINDS: readonly string[] = [
  'now-paid',
  'now-free',
  'price-raised',
  'price-lowered',
  'pay-to-changed',
  'asset-changed',
  'payment-terms-changed',
  'payment-network-removed',
  'payment-network-added',
  'payment-option-removed',
  'payment-option-added',
  'payment-option-broken',
  'payee-added',
  'x402-version-changed',
] satisfies ChangeKind[]

/** The names that a list of kinds may hold. */
export const KIND_NAMES: readonly string[] = [...Object.keys(CHANGE_KINDS), PAYMENTS]

/** A change of a comparison, or of a monitor, which has kinds of its own. */
interface AnyChange {
  kind: string
  impact: Impact
  subject: string
  path: string
}

export interface IgnoreRule {
  /** A kind of change, or `payments`. */
  kind: string
  /** A tool, a prompt, a URI or `server`. All, when absent. */
  subject?: string
}

/** Whether a change is of the kind or the group with this name. */
export function isOfKind({ kind, path }: Pick<AnyChange, 'kind' | 'path'>, name: string): boolean {
  if (name !== PAYMENTS) return kind === name
  if (Object.hasOwn(CHANGE_KINDS, kind)) return PAYMENT_KINDS.includes(kind)
  // A monitor reports a price or a payee that differs on every read under a kind of its own.
  return path.startsWith('x402') && !path.endsWith('maxTimeoutSeconds')
}

export function isIgnoredBy(change: Omit<AnyChange, 'impact'>, rules: readonly IgnoreRule[]): boolean {
  return rules.some(({ kind, subject = change.subject }) => isOfKind(change, kind) && subject === change.subject)
}

export const isImpact = (name: string): name is Impact => IMPACTS.some((impact) => impact === name)

/** Whether a change reaches an impact, or is of a kind, in a list such as `['breaking', 'payments']`. */
export function isSelected(change: Omit<AnyChange, 'subject'>, names: readonly string[]): boolean {
  return names.some((name) => (isImpact(name) ? reachesImpact(change.impact, name) : isOfKind(change, name)))
}
