// Parsers for flags that may be given several times.

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

/** Each value may also be a list, separated by commas or spaces. */
export function collectList(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(/[\s,]+/).filter(Boolean)]
}
