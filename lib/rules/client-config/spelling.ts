const MAX_NAME_LENGTH = 64

/** A name without its case and separators, so that `mcp_servers` equals `mcpServers`. */
export function folded(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, '')
}

/** Whether one insertion, deletion, substitution or swap of neighbours turns one into the other. */
function oneSlipApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false
  let at = 0
  while (at < a.length && a[at] === b[at]) at++
  const restsEqual = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB)
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restsEqual(2, 2)
  return swapped || restsEqual(1, 1) || restsEqual(1, 0) || restsEqual(0, 1)
}

/** The known name that this one is probably a misspelling of. */
export function intendedName(name: string, known: readonly string[]): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined
  const written = folded(name)
  const names = known.map(folded)
  return known[names.indexOf(written)] ?? known[names.findIndex((one) => oneSlipApart(one, written))]
}
