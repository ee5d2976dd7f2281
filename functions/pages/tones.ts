import type { Impact } from '../../lib/compare/kinds.ts'
import type { Severity, Verdict } from '../../lib/model/finding.ts'

/** A colour, as a class name. */
export type Tone = Verdict | 'info'

export const TONE_OF: Record<Severity | Impact, Tone> = {
  error: 'fail',
  warning: 'warn',
  info: 'info',
  breaking: 'fail',
  risky: 'warn',
  safe: 'pass',
}
