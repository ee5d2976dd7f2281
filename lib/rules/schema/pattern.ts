import { RegExpSyntaxError, RegExpValidator } from '@eslint-community/regexpp'

export const PATTERN_FEATURES = [
  'lookaround',
  'backreference',
  'word-boundary',
  'unicode-property',
  'large-range',
] as const
export type PatternFeature = (typeof PATTERN_FEATURES)[number]

/** Providers that refuse "large" repetition counts do not say where large begins. */
export const LARGE_RANGE = 256

/** The group openers and flags that would stop the parser, such as `(?P<name>`, `(?>`, `(?i:` and `(?i)`. */
const FOREIGN_GROUP = /\(\?(?:P<\w+>|>|[a-z-]+:|[a-z-]+(?=\)))/g

const MAX_SYNTAX_ERRORS = 16

/** The features that a regular expression uses. The pattern is never run. */
export function patternFeatures(pattern: string): Set<PatternFeature> {
  const features = new Set<PatternFeature>()
  const source = pattern.replace(FOREIGN_GROUP, '(')
  const validator = new RegExpValidator({
    ecmaVersion: 2024,
    onLookaroundAssertionEnter: () => features.add('lookaround'),
    onBackreference: () => features.add('backreference'),
    onWordBoundaryAssertion: () => features.add('word-boundary'),
    // Only the lenient mode reads what other languages allow, and there `\p{L}` begins with an escaped letter.
    onCharacter: (start) => /\\p\{/i.test(source.slice(start, start + 3)) && features.add('unicode-property'),
    onQuantifier: (_start, _end, min, max) =>
      (max === Infinity ? min : max) > LARGE_RANGE && features.add('large-range'),
  })
  // Reading goes on after a syntax error, which may be another language's syntax, such as `\d++`.
  for (let start = 0, errors = 0; start < source.length && errors < MAX_SYNTAX_ERRORS; errors++) {
    try {
      validator.validatePattern(source, start)
      break
    } catch (error) {
      if (!(error instanceof RegExpSyntaxError)) break
      start = Math.max(error.index, start + 1)
    }
  }
  return features
}

const MAX_PARSED_LENGTH = 10_000

/** Whether JavaScript can parse the pattern. It is never run. One that is too long to judge quickly passes. */
export function parsesAsRegExp(pattern: string, flags: '' | 'u'): boolean {
  if (pattern.length > MAX_PARSED_LENGTH) return true
  // The engine expands each Unicode property into its ranges while parsing, which is slow.
  const cheap = pattern.replace(/\\(?:[pP]\{[\w=]{1,60}\}|[\s\S])/g, (token) => (token.length > 2 ? '\\w' : token))
  try {
    new RegExp(cheap, flags)
    return true
  } catch {
    return false
  }
}
