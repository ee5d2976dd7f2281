import type { Change, Comparison } from '../../compare/types.ts'
import type { Finding, Verdict } from '../../model/finding.ts'
import type { State } from '../../model/state.ts'
import type { Tokens } from '../../model/tokens.ts'

export interface CheckedServer {
  name: string
  /** The file that names it, and its line there. */
  file: string
  line?: number
  /** `skipped`: its entry did not let us try. */
  state: State | 'skipped'
  verdict: Verdict
  /** Of the tools that the host loads. Both are null if the server was not seen. */
  toolCount: number | null
  tokens: Tokens | null
  findings: Finding[]
  /** What differs from the lock. Both are absent if there was nothing to compare. */
  impact?: Comparison['impact']
  changes?: Change[]
  /** Present with a lock. `unread`: the server could not be compared in full, or not be written. */
  lock?: 'same' | 'changed' | 'missing' | 'added' | 'updated' | 'unread'
}

export interface CheckResult {
  verdict: Verdict
  /** About the files and the servers as a set. */
  findings: Finding[]
  servers: CheckedServer[]
}

const WORST_FIRST: readonly Verdict[] = ['fail', 'unknown', 'warn']

export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  return WORST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? 'pass'
}
