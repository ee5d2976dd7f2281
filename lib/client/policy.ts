import { groupByKey } from '../base/collections.ts'
import { dig, type JsonObject } from '../base/json/value.ts'
import { LIMITS } from '../base/limits.ts'
import { advertisesPrice } from '../model/advertised-price.ts'
import type { ToolNote } from '../model/report.ts'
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
  const readOnlyHint = dig(tool, 'annotations', 'readOnlyHint')
  if (readOnlyHint === true) return undefined
  if (probe === 'auto' && advertisesPrice(tool)) return undefined
  if (probe === 'read-only' || readOnlyHint !== undefined) return 'it is not marked read-only'
  return readVerbOf(name) ? undefined : 'neither its name nor its annotations say that it only reads'
}

/** Which tools to call without payment, and why not the others. Named tools come first, then priced ones. */
export function chooseTools(
  tools: JsonObject[],
  { probe, probeTools = [] }: { probe: ProbePolicy; probeTools?: string[] },
): { call: ChosenTool[]; skipped: ToolNote[] } {
  const named = new Set(probeTools)
  // A tool without a name cannot be called, so it is left out.
  const listed = groupByKey(tools, 'name')
  listed.delete('')
  const allowed: (ChosenTool & { rank: number })[] = []
  const skipped: ToolNote[] = []
  for (const [name, definitions] of listed) {
    const [tool] = definitions
    // We cannot know which of two definitions the server runs, so each must be safe.
    const reason = definitions.map((definition) => reasonToSkip(name, definition, probe)).find(Boolean)
    if (named.has(name)) allowed.push({ name, tool, rank: 0 })
    else if (reason) skipped.push({ name, reason })
    else allowed.push({ name, tool, rank: definitions.some(advertisesPrice) ? 1 : 2 })
  }
  allowed.sort((a, b) => a.rank - b.rank)
  for (const { name } of allowed.slice(LIMITS.toolCalls)) {
    skipped.push({ name, reason: `a run has a limit of ${LIMITS.toolCalls} tool calls` })
  }
  for (const name of named) {
    if (!listed.has(name)) skipped.push({ name, reason: 'the server listed no tool of this name' })
  }
  return { call: allowed.slice(0, LIMITS.toolCalls).map(({ name, tool }) => ({ name, tool })), skipped }
}
