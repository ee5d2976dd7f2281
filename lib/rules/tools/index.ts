import { isObject } from '../../base/json/value.ts'
import { clip, quote } from '../../base/text.ts'
import { firstPerTool, STOPPED, withinLimit } from '../../model/cap.ts'
import type { Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { estimateTokens } from '../../model/tokens.ts'
import { prepareProfileCheck } from '../providers/check.ts'
import type { Mode, Profile } from '../providers/profile.ts'
import { brief } from '../schema/validity.ts'
import { NAME_RULES } from './names.ts'
import { TOOL_CHECKS } from './rules.ts'
import { sizeProblems } from './size.ts'
import { LOSES_LIST, toSubject } from './subject.ts'

export interface ToolCheckOptions {
  revision: Revision
  profiles: readonly Profile[]
  mode: Mode
  /** For hosts that put the server's name in front of each tool's. */
  serverName?: string
  /** The most that the whole list may take of a model's context. */
  maxTokens?: number
}

/** Every problem repeats its tool's name, so an absurd one is cut. */
const MAX_LABEL_LENGTH = 512

function repeatedName(name: string, first: number): Problem {
  const message = `The tool at index ${first} is also named ${quote(name)}, so a call can reach only one of them.`
  return { rule: NAME_RULES.nameUnique, path: ['name'], message }
}

function* problemsOf(tools: readonly unknown[], options: ToolCheckOptions): Iterable<Problem> {
  if (options.maxTokens !== undefined) yield* sizeProblems(estimateTokens(tools), options.maxTokens)
  const profileChecks = options.profiles.map((profile) =>
    prepareProfileCheck(profile, options.mode, options.serverName),
  )
  const rules = TOOL_CHECKS.filter(({ revisions }) => revisions?.includes(options.revision) ?? true)
  const firstIndex = new Map<string, number>()
  for (const [index, tool] of tools.entries()) {
    if (!isObject(tool)) {
      const message = `The entry is ${brief(tool)}, but a tool must be an object with a name. ${LOSES_LIST}`
      const fix = 'Remove the entry, or make it a tool definition.'
      yield { rule: NAME_RULES.nameRequired, path: [index], message, fix }
      continue
    }
    const subject = toSubject(tool, options.revision)
    const { name } = subject
    const general = rules.flatMap((rule) => firstPerTool(rule.check(subject), rule))
    const first = name ? firstIndex.get(name) : undefined
    if (name && first !== undefined) general.unshift(repeatedName(name, first))
    else if (name) firstIndex.set(name, index)
    const named = name && { tool: clip(name, MAX_LABEL_LENGTH) }
    for (const problem of general.concat(...profileChecks.map((check) => check.checkTool(subject, general)))) {
      yield { ...problem, ...named, path: [index, ...problem.path] }
    }
  }
  for (const check of profileChecks) yield* check.checkList()
}

/**
 * Runs the `tool/*` and `provider/*` rules over the entries of a tool list, whatever they hold.
 * A path begins with the tool's index, and is empty for a problem of the whole list.
 */
export function checkTools(tools: readonly unknown[], options: ToolCheckOptions): Problem[] {
  const problems = withinLimit(problemsOf(tools, options))
  if (problems.at(-1) !== STOPPED || options.profiles.length === 0) return problems
  // Each target gets the notice, so that no table says that the whole list fits it.
  return problems.slice(0, -1).concat(options.profiles.map(({ id }) => ({ ...STOPPED, target: id })))
}
