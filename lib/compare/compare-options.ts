import { parseInput } from '../model/parse-input.ts'
import { comparableFromSnapshot } from './comparable-snapshot.ts'
import { compareSnapshots } from './compare.ts'
import { CompareInput } from './input.ts'
import type { CompareOptions, Comparison } from './types.ts'

// The check of the options needs zod, so it is apart from compare.ts, which a page's script imports.

/**
 * What changed between two snapshots of a server, and whom each change can hurt. It makes no request.
 *
 * @example
 * const { impact, changes } = compare({ before: pinned, after: await validate({ endpoint }) })
 * if (impact === 'breaking') console.log(changes.map(({ message }) => message).join('\n'))
 */
export function compare(options: CompareOptions): Comparison {
  const { before, after, ignore } = parseInput(CompareInput, options)
  return compareSnapshots(comparableFromSnapshot(before), comparableFromSnapshot(after), ignore)
}
