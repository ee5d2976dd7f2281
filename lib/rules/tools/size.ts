import { plural, thousands } from '../../base/text.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { largestTools, type Tokens } from '../../model/tokens.ts'

export const SIZE_RULES = defineRules(
  { family: 'tool', severity: 'error' },
  {
    maxTokens: {
      code: 'tool/max-tokens',
      title: 'The tools take more tokens than their budget',
      fix: 'Shorten the largest descriptions and schemas, offer fewer tools, or raise --max-tokens (maxTokens).',
    },
  },
)

/** The problem of a whole list that is larger than its owner allows, if it is. */
export function sizeProblems({ total, byTool }: Tokens, maxTokens: number): Problem[] {
  if (total <= maxTokens) return []
  const largest = largestTools(byTool)
  const size = `The tools take an estimated ${plural(total, 'token')} of a model's context, and the limit is ${thousands(maxTokens)}.`
  return [{ rule: SIZE_RULES.maxTokens, path: [], message: largest ? `${size} Largest: ${largest}.` : size }]
}
