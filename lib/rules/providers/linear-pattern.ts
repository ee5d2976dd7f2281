import { RE2JS } from 're2js'
import { isPlainPattern } from '../../base/text.ts'
import type { NamePattern } from './name-pattern.ts'

const MAX_PROGRAM_SIZE = 2000

/**
 * A profile may come from anyone who can reach the API, so all but the plainest patterns run in RE2, whose time is
 * linear. Throws if the pattern is malformed, very large, or uses lookaround or backreferences.
 */
export function compileNamePattern(pattern: string): NamePattern {
  if (isPlainPattern(pattern)) return { pattern: new RegExp(pattern).source }
  const linear = RE2JS.compile(RE2JS.translateRegExp(pattern))
  if (linear.programSize() > MAX_PROGRAM_SIZE) throw new RangeError('The pattern is too large')
  return { pattern, linearTest: (name) => linear.test(name) }
}
