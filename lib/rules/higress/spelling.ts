import type { Path } from '../../base/json/path.ts'

const MAX_CANDIDATES = 300
const MAX_NAME_LENGTH = 64

function plain(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '')
}

/** One letter added, dropped or changed, or two neighbours swapped. */
function differsByOneSlip(a: string, b: string): boolean {
  let start = 0
  while (start < a.length && a[start] === b[start]) start++
  const restsMatch = (skipA: number, skipB: number): boolean => a.slice(start + skipA) === b.slice(start + skipB)
  const swapped = a[start] === b[start + 1] && a[start + 1] === b[start]
  return restsMatch(1, 0) || restsMatch(0, 1) || restsMatch(1, 1) || (swapped && restsMatch(2, 2))
}

/** The candidate that a name was probably meant to be: the same but for case, `-` and `_`, or for one slip. */
export function likelyMeant(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined
  const written = plain(name)
  let near: string | undefined
  let seen = 0
  for (const candidate of candidates) {
    if (++seen > MAX_CANDIDATES) break
    if (candidate.length > MAX_NAME_LENGTH) continue
    const meant = plain(candidate)
    if (meant === written) return candidate
    if (Math.max(meant.length, written.length) > 2 && differsByOneSlip(written, meant)) near ??= candidate
  }
  return near
}

/** An unknown key, at `path`, that is close to an absent one. */
export interface Misspelling {
  path: Path
  meant: string
}

export function misspellingsIn(path: Path, unknown: readonly string[], absent: readonly string[]): Misspelling[] {
  return unknown.flatMap((key) => {
    const meant = likelyMeant(key, absent)
    return meant ? [{ path: [...path, key], meant }] : []
  })
}
