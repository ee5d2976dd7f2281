import { type AST, RegExpParser } from '@eslint-community/regexpp'

const MAX_PATTERN_LENGTH = 1000
const MAX_GROUP_DEPTH = 32

const parser = new RegExpParser({ ecmaVersion: 2024 })

/** An escape such as `\A` or `\z`, which JavaScript would read as a plain letter and the server would not. */
const FOREIGN_ESCAPE = /^\\[^\W_bfnrtv0]$|^\\\d\d/

function isSupported(node: AST.Node, depth: number): boolean {
  if ('alternatives' in node) {
    if (depth > MAX_GROUP_DEPTH || (node.type === 'Assertion' && node.kind === 'lookbehind')) return false
    return node.alternatives.every((branch) => isSupported(branch, depth + 1))
  }
  if ('elements' in node) return node.elements.every((element) => isSupported(element, depth))
  if (node.type === 'Quantifier') return isSupported(node.element, depth)
  if (node.type === 'Character') return !FOREIGN_ESCAPE.test(node.raw)
  return node.type !== 'Backreference' && node.raw !== '\\B'
}

/** The tree of a regular expression, unless it is very long or uses back-references, look-behind or flags. */
export function parsePattern(pattern: string): AST.Pattern | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined
  // `\p{L}` needs Unicode mode, which refuses the needless escapes that other languages allow, such as `\_`.
  const unicode = /\\p\{/i.test(pattern)
  const source = pattern
    .replace(/\\[ -/:-@[-`{-~]/g, (escaped) => `\\x${escaped.charCodeAt(1).toString(16)}`)
    .replaceAll('(?P<', '(?<')
  try {
    const tree = parser.parsePattern(source, 0, source.length, { unicode })
    return isSupported(tree, 0) ? tree : undefined
  } catch {
    return undefined
  }
}
