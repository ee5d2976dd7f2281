import { isObject } from '../base/json/value.ts'
import { clip, thousands, visible } from '../base/text.ts'
import { countTokens } from '../base/token-count.ts'

/** An estimate of what a list of tools takes of a model's context. It is the same on every runtime. */
export interface Tokens {
  total: number
  /** Each tool's `name`, `description` and `inputSchema` as compact JSON. Tools of one name are added up. */
  byTool: Record<string, number>
  /** Present if the list could not be read to its end, so that the whole is larger than `total`. */
  partial?: true
}

export function estimateTokens(tools: readonly unknown[], isComplete = true): Tokens {
  let total = 0
  const byTool = new Map<string, number>()
  for (const tool of tools) {
    if (!isObject(tool)) continue
    const { name, description, inputSchema } = tool
    const count = countTokens(JSON.stringify({ name, description, inputSchema }))
    total += count
    if (typeof name === 'string') byTool.set(name, (byTool.get(name) ?? 0) + count)
  }
  return { total, byTool: Object.fromEntries(byTool), ...(!isComplete && { partial: true }) }
}

/** The part of a report that its size follows from. */
interface ListedTools {
  state: string
  entries: { tools: readonly unknown[] }
  coverage: { complete: { tools: boolean } }
}

export function tokensOfReport({ state, entries, coverage }: ListedTools): Tokens {
  return estimateTokens(entries.tools, state === 'up' && coverage.complete.tools)
}

const MAX_NAME_LENGTH = 64

/** "search 310, fetch 120 and 4 more": the tools with the largest figures, whatever their sign. */
export function largestTools(byTool: Tokens['byTool'], most = 3, shown: (count: number) => string = thousands): string {
  const tools = Object.entries(byTool).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
  const named = tools.slice(0, most).map(([name, count]) => `${visible(clip(name, MAX_NAME_LENGTH))} ${shown(count)}`)
  return `${named.join(', ')}${tools.length > most ? ` and ${thousands(tools.length - most)} more` : ''}`
}
