import { isPlainPattern } from '../../base/text.ts'

export interface NamePattern {
  pattern: string
  /** Set as a user's profile is read, unless the pattern is plain. */
  linearTest?(name: string): boolean
}

const compiled = new WeakMap<NamePattern, RegExp>()

export function matchesName(namePattern: NamePattern, name: string): boolean {
  const { pattern, linearTest } = namePattern
  if (linearTest) return linearTest(name)
  if (!compiled.has(namePattern)) {
    if (!isPlainPattern(pattern)) throw new Error(`The pattern ${pattern} may backtrack, and has no linear test.`)
    compiled.set(namePattern, new RegExp(pattern))
  }
  return (compiled.get(namePattern) as RegExp).test(name)
}
