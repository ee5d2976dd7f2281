import { dig } from '../../base/json/value.ts'
import { positionsIn } from '../../base/parse/positions.ts'
import type { YamlDocument } from '../../base/parse/yaml.ts'
import { clip, thousands } from '../../base/text.ts'
import type { Finding } from '../../model/finding.ts'
import { toFinding } from '../../model/rule.ts'
import type { Config } from './config.ts'
import { LOADING } from './loading.ts'
import { type ConfigProblem, MAX_FINDINGS } from './problem.ts'

/** A finding spells its path out twice, so a very long path counts as several findings. */
const PATH_CHARACTERS_PER_FINDING = 256
const MAX_TOOL_NAME_LENGTH = 256

/** Draws problems from lazy checks until the limit is reached, so that the rest are never even worked out. */
export class FindingBudget {
  private left = MAX_FINDINGS
  private isCut = false

  take(problems: Iterable<ConfigProblem>): ConfigProblem[] {
    const taken: ConfigProblem[] = []
    if (this.isCut) return taken
    for (const problem of problems) {
      this.isCut = this.left <= 0
      if (this.isCut) break
      const characters = problem.path.reduce<number>((sum, key) => sum + String(key).length, 0)
      this.left -= 1 + Math.floor(characters / PATH_CHARACTERS_PER_FINDING)
      taken.push(problem)
    }
    return taken
  }

  notice(): ConfigProblem[] {
    if (!this.isCut) return []
    const message = `The findings pass the limit of ${thousands(MAX_FINDINGS)}, so the rest are left out.`
    return [{ rule: LOADING.pastLimit, severity: 'info', path: [], message, fix: 'Correct these, and check again.' }]
  }
}

function offsetOf({ offset, index, atKey, path }: ConfigProblem, document: YamlDocument): number {
  if (offset !== undefined) return offset
  if (index !== undefined) return document.offsetIn(path, index)
  // A list or a mapping often starts a line below its key.
  return document.offsetOf(path, atKey || typeof dig(document.value, ...path) === 'object' ? 'key' : 'value')
}

/** Turns problems into findings with a line, a column and the name of their tool. */
export function placerFor(text: string, document: YamlDocument, config: Config): (problem: ConfigProblem) => Finding {
  const positionOf = positionsIn(text)
  const tools = 'tools' in config ? config.tools : []
  return (problem) => {
    const [key, index] = problem.path
    const name = problem.tool ?? (key === 'tools' ? tools[index as number]?.name : undefined)
    const tool = name ? clip(name, MAX_TOOL_NAME_LENGTH) : undefined
    return { ...toFinding({ ...problem, tool }), ...positionOf(offsetOf(problem, document)) }
  }
}

export function byPosition(a: Finding, b: Finding): number {
  return (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0)
}
