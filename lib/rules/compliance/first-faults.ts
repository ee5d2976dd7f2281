import type { JsonObject } from '../../base/json/value.ts'
import { LIST_NAMES } from '../../model/report.ts'

const SLICE = 100
const MAX_FAULTS = 200

/**
 * The first faults that `check` finds in a result. A long list whose entries are all broken would fill a Worker's
 * memory with them, so it is tried in slices, and judged only as far as it takes to find enough.
 */
export function firstFaults<Fault>(result: JsonObject, check: (result: JsonObject) => Fault[]): Fault[] {
  const name = LIST_NAMES.find((list) => Array.isArray(result[list]) && result[list].length > SLICE)
  if (!name) return check(result).slice(0, MAX_FAULTS)
  const entries = result[name] as unknown[]
  const checkPart = (from: number, to: number): Fault[] => check({ ...result, [name]: entries.slice(from, to) })
  let found = 0
  let end = 0
  for (; end < entries.length && found < MAX_FAULTS; end += SLICE) found += checkPart(end, end + SLICE).length
  // Checked again from the start, so that each fault names its entry's true index.
  return found === 0 ? [] : checkPart(0, end).slice(0, MAX_FAULTS)
}
