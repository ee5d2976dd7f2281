import type { Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { resultOf } from './protocol/results.ts'
import { problemsOf } from './wording.ts'

/** Holds a result against the shape that the revision gives it. Paths start at the result. An unknown method has none. */
export function checkResult(method: string, result: unknown, revision: Revision): Problem[] {
  return problemsOf(resultOf(method), result, { revision })
}
