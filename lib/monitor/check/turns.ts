import type { CheckState } from '../records.ts'
import type { CheckContext } from './context.ts'
import { paidTools, pricedTools } from './coverage.ts'

// A check may have no time for all of a server's tools. They then take turns.

/** The most names in `unwatchedPrices`, which every check stores. */
const MAX_UNWATCHED = 1000

/**
 * Where the next check of this kind begins. A change that got no second read needs the same tools again, but only
 * once, or one that never holds still would starve the others.
 */
export function nextTurn({ state, reader, read, full }: CheckContext, isInDoubt: boolean): CheckState['resumeAt'] {
  if (read.state !== 'up' || !read.coverage.complete.tools) return state.resumeAt
  const { repeated, ...turns } = state.resumeAt ?? {}
  const kind = full ? 'full' : 'routine'
  // A tool that never finishes must not hold its place at the front.
  const next = reader.first.unfinished.find((name) => name !== turns[kind])
  if (next !== undefined && isInDoubt && !repeated) return { ...turns, repeated: true }
  const resumeAt = { ...turns, [kind]: next }
  return (resumeAt.full ?? resumeAt.routine) === undefined ? undefined : resumeAt
}

/** The tools that seem to be paid and are not called. Only a full check can tell, since it calls all that it may. */
export function unwatchedPrices({ baseline, state, reader, read, full }: CheckContext): string[] {
  if (!full || read.state !== 'up' || !read.coverage.complete.tools) return state.status.unwatchedPrices ?? []
  const base = baseline.report ?? read
  const [paid, known, waiting] = [new Set(paidTools(base)), pricedTools(base), new Set(reader.first.unfinished)]
  return read.coverage.skipped
    .filter(({ name, priced }) => (priced || paid.has(name)) && !(waiting.has(name) && known.has(name)))
    .map(({ name }) => name)
    .slice(0, MAX_UNWATCHED)
}
