import { describeType, dig, isObject } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { listSome, plural, quote } from '../../base/text.ts'
import { type EraEvidence, LIST_METHODS, type ListEvidence } from '../../model/evidence.ts'
import { describeOutcome, type Exchange, errorCodeOf, resultOf, statusOf } from '../../model/exchange.ts'
import { declares, LIST_NAMES, type ListName } from '../../model/report.ts'
import { type Problem, problemAt, type Rule } from '../../model/rule.ts'
import { CONNECTION } from './rules.ts'

export function lastPage({ exchanges }: ListEvidence): Exchange {
  return exchanges.at(-1) as Exchange
}

/** Templates have no capability of their own, and many servers with resources have no handler for them. */
function hasNoTemplates(name: ListName, list: ListEvidence): boolean {
  return name === 'resourceTemplates' && errorCodeOf(list.exchanges[0]) === -32601
}

export function isComplete(era: EraEvidence | undefined, name: ListName): boolean {
  if (!era) return false
  const list = era.lists[name]
  return list ? list.end === 'complete' || hasNoTemplates(name, list) : !declares(era.capabilities, name)
}

/** What is wrong with a tool's name or input schema, as far as every client needs them. */
export function toolFaults(tool: unknown): string[] {
  if (!isObject(tool)) return [`is ${describeType(tool)}, not an object`]
  const { name, inputSchema } = tool
  const faults: string[] = []
  if (typeof name !== 'string' || !name) faults.push(`has a name that is ${name === '' ? 'empty' : describeType(name)}`)
  if (!isObject(inputSchema)) faults.push(`has an inputSchema that is ${describeType(inputSchema)}`)
  return faults
}

/** A clause that says how a list's last page is malformed. */
function describeMalformed(name: ListName, list: ListEvidence): string {
  const result = resultOf(lastPage(list))
  if (!Array.isArray(result?.[name])) return `its "${name}" is ${describeType(result?.[name])}, not an array`
  return `its nextCursor is ${describeType(result?.nextCursor)}, not a string`
}

const FAILURE_RULES = {
  tools: CONNECTION.toolsFailed,
  resources: CONNECTION.resourcesFailed,
  resourceTemplates: CONNECTION.resourcesFailed,
  prompts: CONNECTION.promptsFailed,
}

function endProblem(name: ListName, list: ListEvidence): Problem | undefined {
  const method = LIST_METHODS[name]
  const { limit, stopped, cursorRepeats, toolsMalformed } = CONNECTION
  const failed = FAILURE_RULES[name]
  const page = lastPage(list)
  const soFar =
    list.items.length > 0 ? ` The report holds the ${plural(list.items.length, 'entry', 'entries')} read so far.` : ''
  const say = (rule: Rule, text: string): Problem => problemAt(rule, method, `${text}.${soFar}`)
  switch (list.end) {
    case 'complete':
      return undefined
    case 'page-limit':
      return say(limit, `The list has more than the limit of ${LIMITS.listPages} pages`)
    case 'item-limit':
      return say(limit, `The list has more than the limit of ${plural(LIMITS.listItems, 'item')}`)
    case 'cursor-repeats':
      return say(cursorRepeats, 'A cursor came a second time, so a client that follows cursors never finishes')
    case 'malformed':
      return say(
        name === 'tools' ? toolsMalformed : failed,
        `The result is malformed: ${describeMalformed(name, list)}`,
      )
    case 'failed':
      if (hasNoTemplates(name, list)) return undefined
      if (page.failure?.kind === 'limit') return say(limit, `The list was not read to its end: ${page.failure.message}`)
      if (page.failure?.kind === 'stopped' || statusOf(page) === 429) {
        return say(stopped, `The list was not read to its end: ${describeOutcome(page)}`)
      }
      if (name === 'tools' && page.reply && 'result' in page.reply && !page.reply.error) {
        return say(toolsMalformed, `The result is ${describeType(page.reply.result)}, not an object`)
      }
      return say(failed, `The request failed: ${describeOutcome(page)}`)
  }
}

/** A tool's place in the list, with its name if it has one. */
export function toolLabel(tool: unknown, index: number): string {
  const name = dig(tool, 'name')
  return `tools[${index}]${typeof name === 'string' && name ? ` (${quote(name)})` : ''}`
}

function entryProblem(tools: readonly unknown[]): Problem | undefined {
  const malformed = tools.flatMap((tool, index) =>
    toolFaults(tool).map((fault) => `${toolLabel(tool, index)} ${fault}`),
  )
  if (malformed.length === 0) return undefined
  const message = `${listSome(malformed)}. Official clients drop the whole list over one such entry.`
  return problemAt(CONNECTION.toolsMalformed, LIST_METHODS.tools, message)
}

export function listProblems({ lists }: EraEvidence): Problem[] {
  const ends = LIST_NAMES.map((name) => lists[name] && endProblem(name, lists[name]))
  return [...ends, entryProblem(lists.tools?.items ?? [])].filter((problem) => problem !== undefined)
}
