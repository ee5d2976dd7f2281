import { plural, thousands } from '../base/text.ts'
import type { Comparison } from '../compare/types.ts'
import { largestTools, type Tokens } from '../model/tokens.ts'

// The wording of sizes, as plain text that may hold tool names. Each total is called an estimate.

/** "~310 tokens", for one tool beside a total. */
export function toolSize(count: number): string {
  return `~${plural(count, 'token')}`
}

/** "2,522 tokens (estimate)". */
export function totalSize({ total, partial }: Pick<Tokens, 'total' | 'partial'>): string {
  return `${partial ? 'at least ' : ''}${plural(total, 'token')} (estimate)`
}

/** "2,522 tokens (estimate): search 310, fetch 120 and 4 more". Empty where there are no tools. */
export function sizeByTool(tokens: Tokens | undefined, most?: number): string {
  if (!tokens?.total) return ''
  return [totalSize(tokens), largestTools(tokens.byTool, most)].filter(Boolean).join(': ')
}

const signed = (count: number): string => `${count < 0 ? '-' : '+'}${thousands(Math.abs(count))}`

/** "2,522 to 3,940, +56%". A change too small for a percentage, or from nothing, is given in tokens. */
export function sizeChange(before: number, after: number): string {
  const percent = before > 0 ? Math.round((100 * (after - before)) / before) : 0
  return `${thousands(before)} to ${thousands(after)}, ${percent === 0 ? signed(after - before) : `${signed(percent)}%`}`
}

function growthByTool(before: Tokens, after: Tokens): Tokens['byTool'] {
  const growth = new Map(Object.entries(after.byTool))
  for (const [name, count] of Object.entries(before.byTool)) growth.set(name, (growth.get(name) ?? 0) - count)
  return Object.fromEntries([...growth].filter(([, count]) => count !== 0))
}

/** A comparison's sentence on size. It is empty if the size is the same, or if a side did not show all its tools. */
export function comparedSize({ before, after }: Comparison['tokens']): string {
  if (before.partial || after.partial || before.total === after.total) return ''
  const tools = largestTools(growthByTool(before, after), 3, signed)
  return `Estimated tokens: ${sizeChange(before.total, after.total)}${tools && ` (${tools})`}.`
}
