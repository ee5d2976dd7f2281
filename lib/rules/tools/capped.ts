import type { Hit } from '../../model/rule.ts'

export const MAX_HITS = 50

/** The first hits of one check on one tool. A generated schema can repeat a mistake without end. */
export function capped(hits: Iterable<Hit>): Hit[] {
  const kept: Hit[] = []
  for (const hit of hits) {
    if (kept.length === MAX_HITS) {
      const last = kept.pop() as Hit
      return [...kept, { ...last, message: `${last.message} This tool has more of these than the ${MAX_HITS} listed.` }]
    }
    kept.push(hit)
  }
  return kept
}
