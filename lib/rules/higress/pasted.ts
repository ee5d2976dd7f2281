import { positionsIn } from '../../base/parse/positions.ts'
import type { Problem } from '../../model/rule.ts'

/** What copying from a web page leaves in YAML, which then fails in a way that does not show the cause. */
const LEFTOVERS: readonly [RegExp, what: string, fix: string][] = [
  [/^```/m, 'is a Markdown code fence', 'Remove the fences around the config.'],
  [
    /^[ \t-]{0,200}(?:[\w-]{1,80}:)?\u00a0/m,
    'has a no-break space, which YAML does not take for a space',
    'Replace the no-break spaces (U+00A0) with plain ones.',
  ],
]

/** Names such a leftover in the first reason why a config does not load. */
export function withPasteHint(text: string, refusals: Problem[]): Problem[] {
  const [first] = refusals
  if (!first) return refusals
  for (const [pattern, what, fix] of LEFTOVERS) {
    const offset = text.search(pattern)
    if (offset === -1) continue
    const message = `${first.message} Line ${positionsIn(text)(offset).line} ${what}.`
    return refusals.with(0, {
      ...first,
      message,
      fix: first.fix && first.fix !== fix ? `${fix} If it still fails: ${first.fix}` : fix,
    })
  }
  return refusals
}
