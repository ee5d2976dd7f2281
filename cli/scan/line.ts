import * as z from 'zod'
import { type Finding, SEVERITIES, type Verdict } from '../../lib/model/finding.ts'
import { STATES } from '../../lib/model/state.ts'
import type { Tokens } from '../../lib/model/tokens.ts'

export const SCAN_FORMAT_VERSION = 1
export const SCAN_STATES = [...STATES, 'skipped'] as const
export type ScanState = (typeof SCAN_STATES)[number]

/** One line of a scan file: what was seen of one remote. */
export interface ScanLine {
  formatVersion: typeof SCAN_FORMAT_VERSION
  name: string
  /** With its credentials masked. */
  endpoint: string
  /** Tells apart remotes of one name whose masked endpoints are the same. It counts from 2. */
  variant?: number
  state: ScanState
  verdict: Verdict
  /** Null unless the tools were read to their end. */
  toolCount: number | null
  /** Null unless the server is up. */
  tokens: Tokens | null
  /** The time of the handshake. Null if nothing answered. */
  latencyMs: number | null
  checkedAt: string
  findings: Finding[]
  /** The findings past the limit for one code. Absent if there are none. */
  omittedFindings?: number
}

export type LineIdentity = Pick<ScanLine, 'name' | 'endpoint' | 'variant'>

/** What `--resume` knows a remote by. */
export function keyOf({ name, endpoint, variant = 1 }: LineIdentity): string {
  return JSON.stringify([name, endpoint, variant])
}

const LineSchema = z.object({
  formatVersion: z.literal(SCAN_FORMAT_VERSION),
  name: z.string(),
  endpoint: z.string(),
  variant: z.number().optional(),
  state: z.enum(SCAN_STATES),
  verdict: z.enum(['pass', 'warn', 'fail', 'unknown']),
  toolCount: z.number().nullable(),
  tokens: z.object({ total: z.number() }).nullable(),
  latencyMs: z.number().nullable(),
  checkedAt: z.string(),
  findings: z.array(
    z.object({
      code: z.string(),
      severity: z.enum(SEVERITIES),
      location: z.string(),
      message: z.string(),
      fix: z.string().optional(),
      tool: z.string().optional(),
    }),
  ),
  omittedFindings: z.number().optional(),
})

export function isScanLine(value: unknown): value is ScanLine {
  return LineSchema.safeParse(value).success
}
