import { RE2JS } from 're2js'

/** A character class with a count, perhaps after a class for the first character. It cannot backtrack far. */
const PLAIN = /^\^(?:\[[\w.:-]+\])?\[[\w.:-]+\](?:[*+]|\{\d{1,3},\d{1,3}\})\$$/
const LARGEST_PROGRAM = 2000

/**
 * A test for names. A profile may come from anyone who can reach the API, so all but the plainest patterns run in
 * RE2, whose time is linear. Throws if the pattern is malformed, very large, or uses lookaround or backreferences.
 */
export function compileNamePattern(pattern: string): (name: string) => boolean {
  if (PLAIN.test(pattern)) {
    const native = new RegExp(pattern)
    return (name) => native.test(name)
  }
  const linear = RE2JS.compile(RE2JS.translateRegExp(pattern))
  if (linear.programSize() > LARGEST_PROGRAM) throw new RangeError('The pattern is too large')
  return (name) => linear.test(name)
}
