import { compare } from '../../compare/index.ts'
import type { Report } from '../../model/report.ts'
import type { MonitorChange } from '../records.ts'
import { coverageOf, isComparable, paidTools, wasThrottled } from './coverage.ts'
import { digestOf, fieldKey, subjectKey } from './fields.ts'
import { type Merge, mergeRead } from './merge.ts'

/** One more read confirms a change, and another decides where the first two disagree. */
const MAX_REREADS = 2

export interface ConfirmOptions {
  base: Report
  first: Report
  /** Whether a change is worth a second read. */
  matters(change: MonitorChange): boolean
  /** Reads the handshake, the lists and these tools. */
  reread(tools: string[]): Promise<Report>
  /** The last check's `unconfirmed`. */
  unconfirmedBefore: string | null
}

/** In `merged`, a subject with only unconfirmed changes keeps its old value. `changes` has the ignored ones too. */
export interface Confirmation extends Merge {
  /** The last move of each field that differed on every read. */
  unstable: MonitorChange[]
  /** A digest of the changes that no second read got to see. */
  unconfirmed: string | null
}

function changesBetween(before: Report, after: Report): MonitorChange[] {
  return compare({ before, after }).changes
}

function fieldsOf(changes: readonly MonitorChange[]): Set<string> {
  return new Set(changes.map(fieldKey))
}

/** Reads again until each change has been seen twice in a row, has gone away, or has differed on every read. */
export async function confirmChanges(options: ConfirmOptions): Promise<Confirmation> {
  const { base, first, matters, reread, unconfirmedBefore } = options
  let merged = mergeRead(base, first)
  let changes = changesBetween(base, merged)
  let doubted = changes.filter(matters)
  if (doubted.length === 0 || (unconfirmedBefore !== null && unconfirmedBefore === (await digestOf(doubted)))) {
    return { merged, changes, unstable: [], unconfirmed: null }
  }

  // Tools that ask for a login gave no price. They are called again, to confirm a change to the login.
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
    const [moved, wasChanged, saw] = [fieldsOf(moves), fieldsOf(changes), coverageOf(read)]
    const [wasDoubted, wasRestless] = [fieldsOf(doubted), fieldsOf(restless)]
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
  if (heldBack.length === 0) return { merged, changes, unstable, unconfirmed: null }
  merged = mergeRead(base, merged, heldBack)
  return { merged, changes: changesBetween(base, merged), unstable, unconfirmed: await digestOf(heldBack) }
}
