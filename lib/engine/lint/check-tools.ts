import { dig, isObject, stringOrNull } from '../../base/json/value.ts'
import { plural } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { pathInDump, toolsOfPythonDump } from '../../model/python-dump.ts'
import { MODERN } from '../../model/revisions.ts'
import { findToolList, isJsonRpc, pathInDocument, showsWhatWasSent, type ToolList } from '../../model/saved-message.ts'
import { estimateTokens } from '../../model/tokens.ts'
import { checkTools } from '../../rules/tools/index.ts'
import { chooseRevision, type FileCheck, ofJson } from './file-check.ts'
import { holdsOpenAiFunctions, OPENAI_FUNCTIONS } from './openai-functions.ts'
import { LINT_RULES } from './rules.ts'

/** When the caller says that it is tools, a list or a tool too broken to be recognised is judged all the same. */
function asToolList(value: unknown): ToolList | undefined {
  if (Array.isArray(value)) return { tools: value, path: [], complete: true }
  const isTool = isObject(value) && ('name' in value || 'description' in value) && !('version' in value)
  return isTool ? { tools: [value], path: [], complete: true, single: true } : undefined
}

/** The revision that a report or a dump names, or that a result shows by a field which only that revision has. */
function versionShownBy(value: unknown, list: ToolList): string | undefined {
  if (list.path.length === 0) return undefined
  const holder = dig(value, ...list.path.slice(0, -1))
  return stringOrNull(dig(holder, 'protocolVersion')) ?? (dig(holder, 'resultType') ? MODERN : undefined)
}

export const checkToolFile: FileCheck = ofJson(({ value }, input) => {
  const { name, limits, profiles, mode, maxTokens } = input
  const isFromServer = input.isLive || showsWhatWasSent(value, input.json !== input.text)
  if (!isFromServer && holdsOpenAiFunctions(value)) {
    return { problems: [{ rule: LINT_RULES.openAiFunctions, path: [], message: OPENAI_FUNCTIONS }] }
  }
  const list = findToolList(value) ?? asToolList(value)
  if (!list) {
    const shapes = 'a tools/list reply, {"tools": [...]}, an array of tools, one tool, or a report of ours'
    refuse(LINT_RULES.notOfType, name, `This JSON holds no tools. The shapes of the type tools are ${shapes}.`)
  }
  const undumped = isFromServer ? undefined : toolsOfPythonDump(list.tools)
  const tools = undumped ?? list.tools
  if (tools.length > limits.tools) {
    refuse(ARGUMENT_RULES.pastLimit, name, `The list holds more than the limit of ${plural(limits.tools, 'tool')}.`)
  }
  if (tools.length === 0 && !list.complete && !isJsonRpc(value)) {
    refuse(ARGUMENT_RULES.unreadable, name, "This holds no tools to lint, since the server's list could not be read.")
  }
  const { revision, notes } = chooseRevision(input, versionShownBy(value, list))
  if (!list.complete) {
    const message = `The server's list was not read to its end, so only ${plural(tools.length, 'tool')} could be linted.`
    notes.push({ rule: LINT_RULES.partialList, path: list.path, message })
  }
  if (undumped) {
    const message =
      "The tools have null for absent fields, as a Python client's model_dump() writes them without exclude_none. They were linted without the nulls. If the server itself sends these, clients refuse the whole list."
    notes.push({ rule: LINT_RULES.pythonDump, path: list.path, message })
  }
  const serverName = stringOrNull(dig(value, 'entries', 'serverName')) ?? undefined
  const problems = checkTools(tools, { revision, profiles, mode, serverName, maxTokens }).map((problem) => ({
    ...problem,
    path: pathInDocument(list, undumped ? pathInDump(list.tools, problem.path) : problem.path),
  }))
  return {
    problems: notes.concat(problems),
    tools,
    protocolVersion: revision,
    tokens: estimateTokens(tools, list.complete),
  }
})
