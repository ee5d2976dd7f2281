import type { Report } from '../../model/report.ts'
import type { MonitorChange } from '../change.ts'
import { CutShort } from '../errors.ts'
import { coverageOf, differenceOfReads, isComparable, paidTools, wasThrottled } from './coverage.ts'
import { fieldKey, subjectKey } from './fields.ts'
import { type Merge, mergeRead } from './merge.ts'
import { isNumbersOnly, isPayee, shortDigest } from './quiet/values.ts'

/** One more read confirms a change, and another decides where the first two disagree. */
const READS_TO_CONFIRM = 3
/** More reads follow ones that disagree or go back, so that one check finds all that differs between two backends. */
const SAMPLE = { reads: 7, paidTools: 3 }

/** One read of a check. `merged` and `changes` are the baseline after it, and how that differs from the stored one. */
export interface MergedRead extends Merge {
  read: Report
  /** How it differs from the read before, without what the owner ignores. */
  moves: MonitorChange[]
  saw(change: MonitorChange): boolean
}

export interface ConfirmOptions {
  base: Report
  isWatched(change: MonitorChange): boolean
  /** Whether a change is worth a second read. */
  matters(change: MonitorChange): boolean
  /** Whether a change goes back to a value that was seen lately. */
  goesBack(change: MonitorChange): boolean
  /** What two reads must agree on. */
  sightingOf(change: MonitorChange): string
  /** Reads the handshake, the lists and these tools. */
  reread(tools: string[]): Promise<Report>
  /** The last check's `unconfirmed`. */
  unconfirmedBefore: string | null
}

/** In `merged`, a subject with only unconfirmed changes keeps its old value. `changes` has the ignored ones too. */
export interface Confirmation extends Merge {
  /** A digest of the changes that no second read got to see. */
  unconfirmed: string | null
}

function changesBetween(before: Report, after: Report): MonitorChange[] {
  return differenceOfReads(before, after).changes
}

export function stepOf({ base, isWatched }: ConfirmOptions, read: Report, last?: MergedRead): MergedRead {
  const merged = mergeRead(last?.merged ?? base, read)
  const changes = changesBetween(base, merged)
  const moves = last ? changesBetween(last.merged, merged) : changes
  return { read, merged, changes, moves: moves.filter(isWatched), saw: coverageOf(read) }
}

function digestOfSightings({ sightingOf }: ConfirmOptions, changes: MonitorChange[]): string {
  return shortDigest(changes.map(sightingOf).sort().join('\n'))
}

/** The changes that matter, and that the last two reads to cover them did not both show. */
function doubtedIn(options: ConfirmOptions, steps: MergedRead[]): MonitorChange[] {
  const { matters, sightingOf, unconfirmedBefore } = options
  const changes = steps.at(-1)?.changes.filter(matters) ?? []
  if (changes.length === 0) return []
  if (steps.length === 1) return unconfirmedBefore === digestOfSightings(options, changes) ? [] : changes
  const sightings = steps.map((step) => ({ saw: step.saw, shown: new Set(step.changes.map(sightingOf)) }))
  return changes.filter((change) => {
    const before = sightings.filter(({ saw }, index) => index === 0 || saw(change)).at(-2)
    return !before?.shown.has(sightingOf(change))
  })
}

/** The moves of the last read in fields that had changed in a way that matters, or that changed only then. */
function disagreements({ matters }: ConfirmOptions, steps: MergedRead[], index: number): MonitorChange[] {
  const [before, step] = [steps[index - 1], steps[index]]
  if (!before || !step || step.moves.length === 0) return []
  const fields = new Set([...before.changes, ...step.changes].filter(matters).map(fieldKey))
  return step.moves.filter((move) => fields.has(fieldKey(move)))
}

/** Reads again until each change has been seen twice in a row or has gone away, and more where the reads disagree. */
export async function readUntilSure(options: ConfirmOptions, first: MergedRead): Promise<MergedRead[]> {
  const { base, reread } = options
  const steps = [first]
  let last = first
  const readOnce = async (tools: string[]): Promise<boolean> => {
    if (wasThrottled(last.read)) return false
    const read = await reread([...new Set(tools)])
    if (!isComparable(base, read)) return false
    last = stepOf(options, read, last)
    steps.push(last)
    return true
  }

  // Tools that ask for a login gave no price. They are called again, to confirm a change to the login.
  const locked = first.read.auth ? first.read.coverage.inconclusive.map(({ name }) => name) : []
  while (
    steps.length < READS_TO_CONFIRM &&
    doubtedIn(options, steps).length + disagreements(options, steps, 1).length
  ) {
    if (!(await readOnce([...paidTools(base), ...paidTools(last.merged), ...locked]))) return steps
  }

  // A number needs no sample, and a payee that one read showed is reported as it is.
  const unsteady = [
    ...first.moves.filter((move) => options.matters(move) && options.goesBack(move)),
    ...disagreements(options, steps, 1).filter((move) => !isPayee(move)),
    ...disagreements(options, steps, 2),
  ]
  const toSample = unsteady.filter((move) => !isNumbersOnly(move))
  const moved = toSample.filter(({ path }) => /^x402\b/.test(path)).map(({ subject }) => subject)
  const tools = [...new Set([...moved, ...paidTools(last.merged)])].slice(0, SAMPLE.paidTools)
  try {
    while (toSample.length > 0 && steps.length < SAMPLE.reads) if (!(await readOnce(tools))) break
  } catch (error) {
    // The sample only spares events, so the check stands without it.
    if (!(error instanceof CutShort)) throw error
  }
  return steps
}

/** Holds back the subjects with nothing but doubted changes. Those of `announced` move on with the rest. */
export function confirmChanges(options: ConfirmOptions, steps: MergedRead[], announced: MonitorChange[]): Confirmation {
  const { base, matters } = options
  const { merged, changes } = steps.at(-1) as MergedRead
  const doubted = new Set(doubtedIn(options, steps))
  const certain = changes.filter((change) => !doubted.has(change) && matters(change))
  const moving = new Set([...certain, ...announced].map(subjectKey))
  const heldBack = [...doubted].filter((change) => !moving.has(subjectKey(change)))
  if (heldBack.length === 0) return { merged, changes, unconfirmed: null }
  const held = mergeRead(base, merged, heldBack)
  return { merged: held, changes: changesBetween(base, held), unconfirmed: digestOfSightings(options, heldBack) }
}
