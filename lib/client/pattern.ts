import type { AST } from '@eslint-community/regexpp'

/** The steps of work that are left. They bound the time spent on any schema. */
export interface StepBudget {
  steps: number
}

const PREFERRED_CHARS = 'a1Abcdef23456789BCDEF0ghijkmnpqrstuvwxyzGHJKLMNPQRSTUVWXYZ_-. '

/** The character sets by kind or property name. The Unicode ones are cut down to ASCII, which is all that we write. */
const SETS = new Map(
  Object.entries({
    any: /./,
    digit: /\d/,
    word: /\w/,
    space: /\s/,
    L: /[a-z]/i,
    Ll: /[a-z]/,
    Lu: /[A-Z]/,
    N: /\d/,
    Nd: /\d/,
  }),
)

function admits(node: AST.Node, code: number): boolean {
  if (node.type === 'Character') return code === node.value
  if (node.type === 'CharacterClassRange') return node.min.value <= code && code <= node.max.value
  if (node.type === 'CharacterClass') return node.elements.some((element) => admits(element, code)) !== node.negate
  if (node.type !== 'CharacterSet') return false
  const set = SETS.get(node.kind === 'property' ? (node.value ?? node.key) : node.kind)
  return set?.test(String.fromCharCode(code)) === (node.kind === 'any' || !node.negate)
}

/** A character for a node that admits none of the preferred ones. */
function firstChar(node: AST.Node | undefined): string {
  if (node?.type === 'Character') return String.fromCodePoint(node.value)
  if (node?.type === 'CharacterClassRange') return firstChar(node.min)
  return node?.type === 'CharacterClass' && !node.negate ? firstChar(node.elements[0]) : '!'
}

/** Whether a text that we built matches. All positions advance together, so nothing backtracks. */
export function fitsPattern(pattern: AST.Pattern, text: string, budget: StepBudget): boolean {
  function repeat({ element, min, max }: AST.Quantifier, starts: number[]): number[] {
    const ends = new Set(min === 0 ? starts : [])
    let frontier = starts
    for (let count = 1; count <= max && frontier.length > 0; count++) {
      frontier = advance(element, frontier).filter((at) => !ends.has(at))
      if (count >= min) for (const at of frontier) ends.add(at)
    }
    return [...ends]
  }

  function advance(node: AST.Node, starts: number[]): number[] {
    if (starts.length === 0) return []
    budget.steps -= starts.length
    if (budget.steps <= 0) return []
    if (node.type === 'Quantifier') return repeat(node, starts)
    if (node.type === 'Alternative') return node.elements.reduce((from, next) => advance(next, from), starts)
    if (node.type === 'Assertion') return starts.filter((at) => holdsAt(node, at))
    if ('alternatives' in node) return [...new Set(node.alternatives.flatMap((branch) => advance(branch, starts)))]
    return starts.filter((at) => at < text.length && admits(node, text.charCodeAt(at))).map((at) => at + 1)
  }

  /** A word boundary is taken to hold everywhere. */
  function holdsAt(node: AST.Assertion, at: number): boolean {
    if (node.kind === 'lookahead')
      return node.alternatives.some((branch) => advance(branch, [at]).length > 0) !== node.negate
    return node.kind === 'word' || at === (node.kind === 'start' ? 0 : text.length)
  }

  return advance(pattern, [...Array(text.length + 1).keys()]).length > 0
}

/**
 * A text built from the pattern's parts, with up to `growth` more characters than the shortest.
 * Another `variant` picks other characters and branches. Look-aheads are not followed, so check the result.
 */
export function buildFromPattern(pattern: AST.Pattern, variant: number, growth: number, budget: StepBudget): string {
  let [unusedVariant, toGrow] = [variant, growth]

  function pick<T>(choices: T[]): T | undefined {
    if (choices.length === 0) return undefined
    const choice = choices[unusedVariant % choices.length]
    unusedVariant = Math.floor(unusedVariant / choices.length)
    return choice
  }

  function build(node: AST.Node): string {
    if (budget.steps-- <= 0 || node.type === 'Assertion') return ''
    if (node.type === 'Alternative') return node.elements.map(build).join('')
    if ('alternatives' in node) return build(pick<AST.Node>(node.alternatives) as AST.Node)
    if (node.type !== 'Quantifier') {
      budget.steps -= node.type === 'CharacterClass' ? node.elements.length : 1
      return pick([...PREFERRED_CHARS].filter((char) => admits(node, char.charCodeAt(0)))) ?? firstChar(node)
    }
    let text = ''
    for (let count = 0; count < node.max && (count < node.min || toGrow > 0) && budget.steps > 0; count++) {
      const piece = build(node.element)
      if (piece === '') break
      if (count >= node.min) toGrow -= piece.length
      text += piece
    }
    return text
  }

  return build(pattern)
}
