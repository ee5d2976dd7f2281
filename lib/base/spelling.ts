const MAX_CANDIDATES = 300
const MAX_NAME_LENGTH = 64

/** A name without its case and inner separators, so that `mcp_servers` equals `mcpServers`, but `_meta` not `meta`. */
export function folded(name: string): string {
  return name.toLowerCase().replace(/(?<=.)[-_ ]/g, '')
}

/** Whether one insertion, deletion, substitution or swap of neighbours turns one name into the other. */
function oneSlipApart(a: string, b: string): boolean {
  // Any two letters are one slip from too many names.
  if (Math.abs(a.length - b.length) > 1 || Math.max(a.length, b.length) <= 2) return false
  let at = 0
  while (at < a.length && a[at] === b[at]) at++
  const restsEqual = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB)
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restsEqual(2, 2)
  return swapped || restsEqual(1, 1) || restsEqual(1, 0) || restsEqual(0, 1)
}

/** The candidate that a name was probably meant to be: the same once both are folded, or else one slip away. */
export function likelyMeant(name: string, candidates: Iterable<string>, fold = folded): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined
  const written = fold(name)
  let near: string | undefined
  let seen = 0
  for (const candidate of candidates) {
    if (++seen > MAX_CANDIDATES) break
    if (candidate.length > MAX_NAME_LENGTH) continue
    const meant = fold(candidate)
    if (meant === written) return candidate
    if (oneSlipApart(written, meant)) near ??= candidate
  }
  return near
}

function letterPairs(name: string): Set<string> {
  const letters = folded(name.slice(0, MAX_NAME_LENGTH))
  return new Set(Array.from(letters, (_letter, at) => letters.slice(at, at + 2)))
}

/** The candidate most like a name, however far off: one slip away, or else sharing the largest part of its letter pairs. */
export function nearestName(name: string, candidates: readonly string[]): string | undefined {
  const pairs = letterPairs(name)
  const likeness = (candidate: string): number => {
    const own = letterPairs(candidate)
    const shared = [...own].filter((pair) => pairs.has(pair)).length
    return shared / (own.size + pairs.size) + Number(likelyMeant(name, [candidate]) !== undefined)
  }
  const scores = candidates.map(likeness)
  return candidates[scores.indexOf(Math.max(...scores))]
}
