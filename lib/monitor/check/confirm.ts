import { compare } from '../../compare/index.ts'
import type { Report } from '../../model/report.ts'
import type { MonitorChange } from '../records.ts'
import { isComparable, paidTools, sightOf, wasThrottled } from './coverage.ts'
import { digestOf, fieldKey, subjectKey } from './fields.ts'
import { mergeRead } from './merge.ts'

/** The second read confirms. A third is for what the first two disagree on. */
const MAX_REREADS = 2

export interface ConfirmOptions {
  base: Report
  first: Report
  /** Whether a change is worth a second read. */
  matters(change: MonitorChange): boolean
  /** Reads the handshake, the lists and these tools. */
  reread(tools: string[]): Promise<Report>
  /** What the last check left in `sighted`. */
  sightedBefore: string | null
}

export interface Confirmation {
  /** The next baseline. A subject with nothing but unconfirmed changes keeps its old value. */
  merged: Report
  /** How `merged` differs from the baseline, whether that matters or not. */
  changes: MonitorChange[]
  /** The last move of each field that differed on every read. */
  unstable: MonitorChange[]
  /** A digest of the changes that no second read got to see. */
  sighted: string | null
}

function changesBetween(before: Report, after: Report): MonitorChange[] {
  return compare({ before, after }).changes
}

function fieldsOf(changes: readonly MonitorChange[]): Set<string> {
  return new Set(changes.map(fieldKey))
}

/** Reads again until each change has been seen twice in a row, has gone away, or has differed on every read. */
export async function confirmChanges(options: ConfirmOptions): Promise<Confirmation> {
  const { base, first, matters, reread, sightedBefore } = options
  let merged = mergeRead(base, first)
  let changes = changesBetween(base, merged)
  let doubted = changes.filter(matters)
  if (doubted.length === 0 || (sightedBefore !== null && sightedBefore === (await digestOf(doubted)))) {
    return { merged, changes, unstable: [], sighted: null }
  }

  // Those that ask for a login are among the tools that gave no price.
  const locked = first.auth ? first.coverage.inconclusive.map(({ name }) => name) : []
  let restless = doubted
  let rereads = 0
  let read = first
  while (rereads < MAX_REREADS && doubted.length + restless.length > 0 && !wasThrottled(read)) {
    read = await reread([...new Set([...paidTools(base), ...paidTools(merged), ...locked])])
    if (!isComparable(base, read)) break
    rereads++
    const next = mergeRead(merged, read)
    const moves = changesBetween(merged, next)
    const [moved, wasDoubted, wasRestless, saw] = [
      fieldsOf(moves),
      fieldsOf(doubted),
      fieldsOf(restless),
      sightOf(read),
    ]
    const wasChanged = fieldsOf(changes)
    merged = next
    changes = changesBetween(base, merged)
    restless = moves.filter((move) => wasRestless.has(fieldKey(move)))
    doubted = changes.filter((change) => {
      const field = fieldKey(change)
      return matters(change) && (moved.has(field) || !wasChanged.has(field) || (wasDoubted.has(field) && !saw(change)))
    })
  }

  const unstable = rereads === MAX_REREADS ? [...new Map(restless.map((move) => [fieldKey(move), move])).values()] : []
  const [inDoubt, isUnstable] = [fieldsOf(doubted), fieldsOf(unstable)]
  const certain = changes.filter((change) => matters(change) && !inDoubt.has(fieldKey(change)))
  const moving = new Set([...certain, ...unstable].map(subjectKey))
  const heldBack = doubted.filter((change) => !isUnstable.has(fieldKey(change)) && !moving.has(subjectKey(change)))
  if (heldBack.length === 0) return { merged, changes, unstable, sighted: null }
  merged = mergeRead(base, merged, heldBack)
  return { merged, changes: changesBetween(base, merged), unstable, sighted: await digestOf(heldBack) }
}
