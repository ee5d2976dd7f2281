import { dig } from '../../base/json/value.ts'
import { type Finding, verdictOf } from '../../model/finding.ts'

export type FitVerdict = 'pass' | 'warn' | 'fail'

/** Which tools work with which targets. */
export interface Fit {
  targets: string[]
  /** A verdict for each target, in order. `tool` is null for what a target says of the list as a whole. */
  rows: { tool: string | null; verdicts: FitVerdict[] }[]
}

/**
 * `tools` holds definitions or names. An error that names a tool and no target breaks MCP itself, and so counts
 * against every target.
 */
export function toolFit(tools: readonly unknown[], targets: readonly string[], findings: readonly Finding[]): Fit {
  const byTool = new Map<string | null, Finding[]>()
  for (const tool of tools) {
    const name = typeof tool === 'string' ? tool : dig(tool, 'name')
    if (typeof name === 'string') byTool.set(name, [])
  }
  for (const finding of findings) {
    const { tool, target, severity } = finding
    if (target === undefined ? severity !== 'error' || tool === undefined : severity === 'info') continue
    const list = byTool.get(tool ?? null) ?? []
    byTool.set(tool ?? null, list)
    list.push(finding)
  }
  const rows = Array.from(byTool, ([tool, list]) => ({
    tool,
    verdicts: targets.map((id) => verdictOf(list.filter(({ target = id }) => target === id))),
  }))
  return { targets: [...targets], rows }
}
