import { dig, isObject, stringOrNull } from '../../base/json/value.ts'
import { withinLimit } from '../../model/cap.ts'
import { isPaymentRequired } from '../../model/find-payment-required.ts'
import type { Problem } from '../../model/rule.ts'
import { isJsonRpc, versionNamedBy } from '../../model/saved-message.ts'
import { withoutRepeats } from '../../rules/message/tools.ts'
import { messageProblems, problemsBesideTools } from '../message.ts'
import { checkToolFile } from './check-tools.ts'
import { chooseRevision, type FileCheck, ofJson } from './file-check.ts'

/** Names the tool of a problem in a reply's list, so that the problem counts in the table of targets. */
function withToolName(problem: Problem, message: unknown): Problem {
  const [result, tools, index] = problem.path
  const isInList = result === 'result' && tools === 'tools' && index !== undefined
  const tool = isInList ? stringOrNull(dig(message, result, tools, index, 'name')) : null
  return tool ? { ...problem, tool } : problem
}

/**
 * Adds the check of a message to that of what it holds, where the file is a JSON-RPC message.
 * `usualMethod` is the request that such a message answers, unless the caller names another.
 */
export function alsoAsMessage(check: FileCheck, usualMethod: string): FileCheck {
  return (input) => {
    const checked = check(input)
    const { parsed, json, source } = input
    if (!parsed.ok) return checked
    const { value } = parsed.document
    if (!isJsonRpc(value) || isPaymentRequired(value)) return checked
    const { revision: protocolVersion } = chooseRevision(input, versionNamedBy(value))
    const found = problemsBesideTools(parsed.document, {
      text: json,
      protocolVersion,
      method: source.method || usualMethod,
    })
    const ofAnyTarget = checked.problems.filter(({ target }) => target === undefined)
    const added = withinLimit(withoutRepeats(found, ofAnyTarget)).map((problem) => withToolName(problem, value))
    return { protocolVersion, ...checked, problems: checked.problems.concat(added) }
  }
}

export const checkToolsOrReply = alsoAsMessage(checkToolFile, 'tools/list')

export const checkMessageFile: FileCheck = ofJson(({ value }, input) => {
  const result = dig(value, 'result')
  const namesTools = isObject(result) && 'tools' in result
  if (namesTools && Array.isArray(result.tools) && isJsonRpc(value)) return checkToolsOrReply(input)
  const { revision: protocolVersion, notes } = chooseRevision(input, versionNamedBy(value))
  const method = input.source.method || (namesTools ? 'tools/list' : undefined)
  return { problems: notes.concat(messageProblems({ text: input.json, protocolVersion, method })), protocolVersion }
})
