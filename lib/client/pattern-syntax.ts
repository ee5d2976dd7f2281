export type Range = readonly [first: number, last: number]

export type PatternNode =
  | { kind: 'chars'; ranges: Range[] }
  | { kind: 'choice'; branches: PatternNode[][] }
  | { kind: 'repeat'; node: PatternNode; min: number; max: number }
  | { kind: 'look'; node: PatternNode; negated: boolean }
  | { kind: 'start' | 'end' }

const MAX_PATTERN_LENGTH = 1000
const MAX_GROUP_DEPTH = 32
const LAST_CHAR = 0xffff

function rangesOf(pairs: string): Range[] {
  return (pairs.match(/../gs) ?? []).map((pair) => [pair.charCodeAt(0), pair.charCodeAt(1)])
}

function complement(ranges: Range[]): Range[] {
  const gaps: Range[] = []
  let next = 0
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    if (first > next) gaps.push([next, first - 1])
    next = Math.max(next, last + 1)
  }
  return next > LAST_CHAR ? gaps : [...gaps, [next, LAST_CHAR]]
}

/** First and last characters. The Unicode classes are cut down to ASCII, which is all that we write. */
const CLASSES = new Map(
  Object.entries({
    d: '09',
    w: 'azAZ09__',
    s: '\t\r  ',
    'p{L}': 'azAZ',
    'p{Ll}': 'az',
    'p{Lu}': 'AZ',
    'p{N}': '09',
    'p{Nd}': '09',
  }),
)
const CONTROLS = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', f: '\f', v: '\v', 0: '\0' }))
const SHORT_QUANTIFIERS = new Map<string, Range>([
  ['*', [0, Infinity]],
  ['+', [1, Infinity]],
  ['?', [0, 1]],
])

class Parser {
  private rest: string

  constructor(pattern: string) {
    this.rest = pattern
  }

  whole(): PatternNode {
    const node = this.choice(0)
    if (this.rest) throw new SyntaxError('Unmatched parenthesis')
    return node
  }

  private take(token: RegExp): RegExpExecArray | null {
    const match = token.exec(this.rest)
    if (match) this.rest = this.rest.slice(match[0].length)
    return match
  }

  private need(token: RegExp): string {
    const match = this.take(token)
    if (!match) throw new SyntaxError('Unsupported pattern')
    return match[0]
  }

  private choice(depth: number): PatternNode {
    if (depth > MAX_GROUP_DEPTH) throw new SyntaxError('Groups nest too deeply')
    const branches: PatternNode[][] = []
    do {
      const sequence: PatternNode[] = []
      while (/^[^|)]/.test(this.rest)) sequence.push(this.quantified(this.atom(depth)))
      branches.push(sequence)
    } while (this.take(/^\|/))
    return { kind: 'choice', branches }
  }

  private quantified(node: PatternNode): PatternNode {
    const match = this.take(/^(?:([*+?])|\{(\d+)(,?)(\d*)\})\??/)
    if (!match) return node
    const [, short = '', least, comma, most] = match
    const [min, max] = SHORT_QUANTIFIERS.get(short) ?? [Number(least), comma ? Number(most || Infinity) : Number(least)]
    return { kind: 'repeat', node, min, max }
  }

  private atom(depth: number): PatternNode {
    if (this.take(/^\^/)) return { kind: 'start' }
    if (this.take(/^\$/)) return { kind: 'end' }
    if (this.take(/^\\b/)) return { kind: 'choice', branches: [[]] }
    if (this.take(/^\./)) return { kind: 'chars', ranges: complement(rangesOf('\n\n\r\r')) }
    if (this.take(/^\[/)) return { kind: 'chars', ranges: this.bracket() }
    const group = this.take(/^\((?:\?([=!])|\?:|\?P?<\w+>|(?!\?))/)
    if (!group && this.rest.startsWith('(')) throw new SyntaxError('Unsupported group')
    if (!group) return { kind: 'chars', ranges: this.character() }
    const node = this.choice(depth + 1)
    this.need(/^\)/)
    return group[1] ? { kind: 'look', node, negated: group[1] === '!' } : node
  }

  private bracket(): Range[] {
    const negated = this.take(/^\^/)
    const ranges: Range[] = []
    while (!this.take(/^\]/)) {
      const from = this.character()
      const [first, last] = from[0] ?? []
      if (first !== undefined && first === last && this.take(/^-(?!\])/))
        ranges.push([first, this.character()[0]?.[1] ?? first])
      else ranges.push(...from)
    }
    return negated ? complement(ranges) : ranges
  }

  private character(): Range[] {
    const token = this.need(/^(?:\\(?:[pP]\{\w+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[dDwWsSnrtfv0]|[^a-zA-Z\d])|[^\\])/)
    if (token.length === 1) return rangesOf(token + token)
    const name = token.slice(1)
    const lowered = name.charAt(0).toLowerCase() + name.slice(1)
    const pairs = CLASSES.get(lowered)
    if (pairs) return lowered === name ? rangesOf(pairs) : complement(rangesOf(pairs))
    if (lowered.startsWith('p')) return []
    const code = name.length > 1 ? Number.parseInt(name.slice(1), 16) : (CONTROLS.get(name) ?? name).charCodeAt(0)
    return [[code, code]]
  }
}

/** The tree of a regular expression, unless it is very long or uses back-references, look-behind or flags. */
export function parsePattern(pattern: string): PatternNode | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined
  try {
    return new Parser(pattern).whole()
  } catch {
    return undefined
  }
}
