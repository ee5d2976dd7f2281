import { groupByKey } from '../base/collections.ts'
import { dig, type JsonObject } from '../base/json/value.ts'
import { LIMITS } from '../base/limits.ts'
import { quote } from '../base/text.ts'
import { seemsPaid } from '../model/advertised-price.ts'
import type { SkippedTool } from '../model/report.ts'
import { codeParameter, describedAction } from '../model/tool-effects.ts'
import { changeVerbOf, mayChangeThings, readVerbOf } from '../model/tool-verbs.ts'

export const PROBE_POLICIES = ['auto', 'read-only', 'all', 'none'] as const
export type ProbePolicy = (typeof PROBE_POLICIES)[number]

const MAX_NAME_LENGTH = 1000

export interface ChosenTool {
  name: string
  tool: JsonObject
}

function reasonToSkip(name: string, tool: JsonObject, probe: ProbePolicy): string | undefined {
  if (probe === 'all') return undefined
  if (probe === 'none') return 'the probe policy is "none"'
  if (name.length > MAX_NAME_LENGTH) return 'its name is too long to judge'
  if (mayChangeThings(tool)) {
    const verb = changeVerbOf(name)
    return verb ? `its name suggests a change ("${verb}")` : 'it is marked destructive'
  }
  const action = describedAction(tool)
  if (action) return `its description says that it acts ("${action}")`
  const parameter = codeParameter(tool)
  if (parameter) return `it takes something to run (${quote(parameter, 40)})`
  const readOnlyHint = dig(tool, 'annotations', 'readOnlyHint')
  if (readOnlyHint === true) return undefined
  if (probe === 'auto' && seemsPaid(tool)) return undefined
  if (probe === 'read-only' || readOnlyHint !== undefined) return 'it is not marked read-only'
  return readVerbOf(name) ? undefined : 'neither its name nor its annotations say that it only reads'
}

export interface ToolPolicy {
  probe: ProbePolicy
  probeTools?: string[]
  /** Of the tools that the policy allows, call only these. */
  onlyTools?: readonly string[]
  /** The tool to call first. Those that would have come before it come last. */
  startAt?: string
}

interface ToolChoice {
  call: ChosenTool[]
  skipped: SkippedTool[]
  /** Of the skipped tools, those that are only past the limit of a run. */
  pastLimit?: string[]
}

/** The note on a tool that is not called. */
export function skippedTool(name: string, reason: string, definitions: JsonObject[]): SkippedTool {
  return { name, reason, ...(definitions.some(seemsPaid) && { priced: true }) }
}

/** Which tools to call without payment, and why not the others. Named tools come first, then priced ones. */
export function chooseTools(
  tools: JsonObject[],
  { probe, probeTools = [], onlyTools, startAt }: ToolPolicy,
): ToolChoice {
  const named = new Set(probeTools)
  const wanted = onlyTools && new Set(onlyTools)
  // A tool without a name cannot be called, so it is left out.
  const listed = groupByKey(tools, 'name')
  listed.delete('')
  const allowed: (ChosenTool & { rank: number })[] = []
  const skipped: SkippedTool[] = []
  const skip = (name: string, reason: string): void => {
    skipped.push(skippedTool(name, reason, listed.get(name) ?? []))
  }
  for (const [name, definitions] of listed) {
    // We cannot know which of two definitions the server runs, so each must be safe.
    const reason = !named.has(name) && definitions.map((tool) => reasonToSkip(name, tool, probe)).find(Boolean)
    if (reason) skip(name, reason)
    else if (wanted && !wanted.has(name)) skip(name, 'this lighter check calls only tools known to be paid')
    else allowed.push({ name, tool: definitions[0], rank: named.has(name) ? 0 : definitions.some(seemsPaid) ? 1 : 2 })
  }
  allowed.sort((a, b) => a.rank - b.rank)
  const start = allowed.findIndex(({ name }) => name === startAt)
  if (start > 0) allowed.push(...allowed.splice(0, start))
  const pastLimit = allowed.slice(LIMITS.toolCalls).map(({ name }) => name)
  for (const name of pastLimit) skip(name, `a run has a limit of ${LIMITS.toolCalls} tool calls`)
  for (const name of named) if (!listed.has(name)) skip(name, 'the server listed no tool of this name')
  const call = allowed.slice(0, LIMITS.toolCalls).map(({ name, tool }) => ({ name, tool }))
  return { call, skipped, ...(pastLimit.length > 0 && { pastLimit }) }
}
