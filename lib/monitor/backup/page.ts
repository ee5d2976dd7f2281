import { sha256Hex } from '../../base/bytes.ts'
import { LIMITS, MIB } from '../../base/limits.ts'
import { canonical } from '../../compare/values.ts'
import type { Attempt, FORMAT_VERSION } from '../records.ts'
import type { MonitorCore } from '../store.ts'

/** One monitor, or as much of it as fits the page. Only its first entry has the `core`. */
export interface EntryContent {
  id: string
  core?: MonitorCore
  /** Each as JSON text, since what a server declared may be nested as deep as a whole body is allowed to be. */
  deliveries: string[]
  events: string[]
  attempts: Attempt[]
}

export interface Entry extends EntryContent {
  checksum: string
}

export interface ExportPage {
  formatVersion: typeof FORMAT_VERSION
  exportedAt: string
  monitors: Entry[]
  nextCursor?: string
}

/**
 * A page holds the largest snapshot in base64, and fits one request to Upstash. Its cost is in KV operations, of which
 * an invocation has 1,000: one for each delivery, event and attempt, and `coreCost` for a monitor.
 */
export const PAGE = { bytes: LIMITS.storedSnapshotBytes + 3 * MIB, cost: 700, coreCost: 14 } as const

export function costOf({ core, deliveries, events, attempts }: EntryContent): number {
  return (core ? PAGE.coreCost : 0) + deliveries.length + events.length + attempts.length
}

/** The checksum ignores white space and the order of keys, so that a page may pass through a tool such as jq. */
export function checksumOf(content: EntryContent): Promise<string> {
  return sha256Hex(canonical(content))
}
