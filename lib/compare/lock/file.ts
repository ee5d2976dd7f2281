import * as z from 'zod'
import { type Path, toLocation } from '../../base/json/path.ts'
import { dig, isObject, type JsonObject } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { parseJson } from '../../base/parse/json.ts'
import { positionsIn } from '../../base/parse/positions.ts'
import { quote, visible } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { byText } from '../values.ts'
import type { LockEntry } from './entry.ts'

/** The locked servers, by their names in the config. */
export type Lock = ReadonlyMap<string, LockEntry>

const FORMAT_VERSION = 1
/** A lock holds many replies, each a few levels deeper than it came. */
const FILE_LIMITS = { values: Number.POSITIVE_INFINITY, nesting: LIMITS.nesting + 4 }

const object = z.custom<JsonObject>(isObject, 'Must be an object')
const list = z.array(object).nullable()
const EntrySchema = z.object({
  server: object,
  protocol: z.object({ revision: z.string().optional(), versions: z.array(z.string()).optional() }),
  credentials: z.array(z.string()),
  capabilities: object,
  tools: list,
  prompts: list,
  resourceTemplates: list,
  prices: z.record(z.string(), z.union([z.literal('free'), z.object({ offers: z.array(object) })])),
})

/** Reads a lock, or throws an `InputError` that says where it is broken. `name` is what a refusal calls it. */
export function parseLock(text: string, name: string): Lock {
  const refuseAt = (offset: number, message: string): never => {
    const { line, column } = positionsIn(text)(offset)
    return refuse(ARGUMENT_RULES.unreadable, `${name}:${line}:${column}`, message)
  }
  const conflict = text.search(/^<{7}/m)
  if (conflict >= 0) refuseAt(conflict, 'The lock holds a merge conflict. Take either side, and run --update.')
  const parsed = parseJson(text, { comments: true, trailingCommas: true, limits: FILE_LIMITS })
  if (!parsed.ok) return refuseAt(parsed.offset, parsed.message)
  const { value, offsetOf } = parsed.document
  const [version, servers] = [dig(value, 'formatVersion'), dig(value, 'servers')]
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    refuseAt(
      offsetOf(['formatVersion']),
      `The lock has format ${quote(version)}, from a later release. Upgrade mcp-lookout.`,
    )
  }
  if (version !== FORMAT_VERSION || !isObject(servers)) {
    return refuseAt(0, 'The file is no lock, which has "formatVersion" and "servers". Give --lock a file of its own.')
  }
  for (const [server, entry] of Object.entries(servers)) {
    const [issue] = EntrySchema.safeParse(entry).error?.issues ?? []
    const path = ['servers', server, ...((issue?.path ?? []) as Path)]
    if (issue) refuseAt(offsetOf(path), `${toLocation(path)}: ${issue.message}`)
  }
  return new Map(Object.entries(servers) as [string, LockEntry][])
}

/** Characters that a reviewer cannot see are written as escapes, so that none hides in a pull request. */
function escapedIfInvisible(char: string): string {
  if (visible(char) === char) return char
  return char.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

export function lockAsText(lock: Lock): string {
  const servers = Object.fromEntries([...lock].sort(([a], [b]) => byText(a, b)))
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, servers }, null, 2).replace(/[^\n -~]/gu, escapedIfInvisible)}\n`
}
