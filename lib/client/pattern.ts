import type { PatternNode, Range } from './pattern-syntax.ts'

/** Work that is left. Whatever a schema holds, we stop when it runs out. */
export interface Budget {
  steps: number
}

const FAVOURITES = 'a1Abcdef23456789BCDEF0ghijkmnpqrstuvwxyzGHJKLMNPQRSTUVWXYZ_-. '

function holds(ranges: Range[], code: number): boolean {
  return ranges.some(([first, last]) => first <= code && code <= last)
}

/** Whether one of our own texts fits. All positions advance together, so nothing backtracks. */
export function fitsPattern(pattern: PatternNode, text: string, budget: Budget): boolean {
  function repeat({ node, min, max }: Extract<PatternNode, { kind: 'repeat' }>, starts: number[]): number[] {
    const ends = new Set(min === 0 ? starts : [])
    let frontier = starts
    for (let count = 1; count <= max && frontier.length > 0; count++) {
      frontier = advance(node, frontier).filter((at) => !ends.has(at))
      if (count >= min) for (const at of frontier) ends.add(at)
    }
    return [...ends]
  }

  function advance(node: PatternNode, starts: number[]): number[] {
    if (starts.length === 0) return []
    budget.steps -= starts.length
    if (budget.steps <= 0) return []
    switch (node.kind) {
      case 'start':
      case 'end':
        return starts.filter((at) => at === (node.kind === 'start' ? 0 : text.length))
      case 'chars':
        return starts.filter((at) => holds(node.ranges, text.charCodeAt(at))).map((at) => at + 1)
      case 'look':
        return starts.filter((at) => advance(node.node, [at]).length > 0 !== node.negated)
      case 'choice':
        return [
          ...new Set(node.branches.flatMap((branch) => branch.reduce((from, next) => advance(next, from), starts))),
        ]
      case 'repeat':
        return repeat(node, starts)
    }
  }

  return (
    advance(
      pattern,
      Array.from({ length: text.length + 1 }, (_, at) => at),
    ).length > 0
  )
}

/**
 * A text built from the pattern's parts, with up to `growth` more characters than the shortest.
 * Another `variant` picks other characters and branches. Look-aheads are not followed, so check the result.
 */
export function buildFromPattern(pattern: PatternNode, variant: number, growth: number, budget: Budget): string {
  let [unusedVariant, toGrow] = [variant, growth]

  function pick<T>(choices: T[]): T | undefined {
    if (choices.length === 0) return undefined
    const choice = choices[unusedVariant % choices.length]
    unusedVariant = Math.floor(unusedVariant / choices.length)
    return choice
  }

  function build(node: PatternNode): string {
    if (budget.steps-- <= 0) return ''
    if (node.kind === 'choice') return (pick(node.branches) ?? []).map(build).join('')
    if (node.kind === 'chars') {
      budget.steps -= node.ranges.length
      const fitting = [...FAVOURITES].filter((char) => holds(node.ranges, char.charCodeAt(0)))
      return pick(fitting) ?? String.fromCharCode(node.ranges[0]?.[0] ?? 0x61)
    }
    if (node.kind !== 'repeat') return ''
    let text = ''
    for (let count = 0; count < node.max && (count < node.min || toGrow > 0) && budget.steps > 0; count++) {
      const piece = build(node.node)
      if (piece === '') break
      if (count >= node.min) toGrow -= piece.length
      text += piece
    }
    return text
  }

  return build(pattern)
}
