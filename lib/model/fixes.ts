import { applyEdits } from '../base/edits.ts'
import type { Finding } from './finding.ts'

/** One fix may lay the next fault open, as a top-level key does its servers. No real chain is half as long. */
export const MAX_FIX_PASSES = 12

export interface AppliedFixes<Fixed> {
  text: string
  /** The findings whose edits were made. */
  fixed: Fixed[]
}

/**
 * Makes the edits of these findings in the text that they were found in. A finding's edits are made all or none, and
 * one that touches an earlier finding's is left out. Lint the new text for what is left.
 */
export function applyFixes<Fixed extends Pick<Finding, 'edits'>>(
  text: string,
  findings: readonly Fixed[],
): AppliedFixes<Fixed> {
  const isTaken = new Uint8Array(text.length + 1)
  const fixed = findings.filter(({ edits = [] }) => {
    // An insertion takes the character after it, so that two at one place count as touching.
    const ranges = edits.map(({ offset, length }) => isTaken.subarray(offset, offset + Math.max(length, 1)))
    if (ranges.length === 0 || ranges.some((range) => range.includes(1))) return false
    for (const range of ranges) range.fill(1)
    return true
  })
  const edits = fixed.flatMap((finding) => finding.edits ?? [])
  return { text: applyEdits(text, edits), fixed }
}
