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

/** The tokens that show a feature. A parser would stop at other languages' syntax, such as `\d++`, and miss the rest. */
const TOKEN = /\\(?:[pP]\{|k<|[\s\S])|\(\?<?[=!]|\{\d{1,16}(?:,\d{0,16})?\}|[[\]]/g

function featureOf(token: string, inClass: boolean): PatternFeature | undefined {
  if (token === '\\p{' || token === '\\P{') return 'unicode-property'
  if (inClass) return undefined
  if (token.startsWith('(')) return 'lookaround'
  if (token === '\\b' || token === '\\B') return 'word-boundary'
  if (/^\\(?:[1-9]|k<)/.test(token)) return 'backreference'
  const counts = token.startsWith('{') ? token.slice(1, -1).split(',') : []
  return counts.some((count) => Number(count) > LARGE_RANGE) ? 'large-range' : undefined
}

/** The features that a regular expression uses, by reading it. An escaped or bracketed look-alike is none. */
export function patternFeatures(pattern: string): Set<PatternFeature> {
  const features = new Set<PatternFeature>()
  let inClass = false
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (token === '[' || token === ']') inClass = token === '['
    const feature = featureOf(token, inClass)
    if (feature) features.add(feature)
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
