export type NameTest = (name: string) => boolean

export interface NamePattern {
  pattern: string
  /** Set as a user's profile is read, unless the pattern is plain. */
  linearTest?: NameTest
}

/** A character class with a count, perhaps after a class for the first character. It cannot backtrack far. */
export function isPlainPattern(pattern: string): boolean {
  return /^\^(?:\[[\w.:-]+\])?\[[\w.:-]+\](?:[*+]|\{\d{1,3},\d{1,3}\})\$$/.test(pattern)
}

export function nameTestOf({ pattern, linearTest }: NamePattern): NameTest {
  if (linearTest) return linearTest
  if (!isPlainPattern(pattern)) throw new Error(`The pattern ${pattern} may backtrack, and has no linear test.`)
  const native = new RegExp(pattern)
  return (name) => native.test(name)
}
