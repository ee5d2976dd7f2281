import { groupByKey } from '../base/collections.ts'
import { dig, isObject, type JsonObject, objectOf, objectsOf, stringOrNull, stringsOf } from '../base/json/value.ts'
import type { Era } from '../model/evidence.ts'
import { hasApps } from '../model/mcp-apps.ts'
import { LIST_NAMES, type ListName, STATES, type State } from '../model/report.ts'
import { MODERN } from '../model/revisions.ts'
import { WHOLE_ENDPOINT } from '../rules/x402/judge.ts'
import { sortedUnion } from './values.ts'

export interface List {
  /** The items by name or URI. A faulty server can list one name twice. */
  items: Map<string, JsonObject[]>
  complete: boolean
}

/** A snapshot in one checked form, whichever release or tool made it. */
export interface ComparableSnapshot {
  /** True for a `tools/list` dump, which holds nothing else. */
  toolsOnly: boolean
  /** The dump had a Python client's nulls, which were left out. */
  isPythonDump?: boolean
  state: State
  categories: JsonObject
  entries: JsonObject
  /** The lists that its format holds. */
  lists: Partial<Record<ListName, List>>
  /** The `perTool` or `mpp` entry of each paid tool. */
  paymentRequests: Map<string, JsonObject>
  /** Whether a call without payment is known to get through. */
  isFree(tool: string): boolean
  transport: string | null
  /** The revision that the lists were read in. */
  revision: string | null
  revisions: string[]
  unconfirmedEra?: Era
  auth?: JsonObject
  /** The names of the credentials that were sent. Undefined if they were not recorded. */
  credentials?: string[]
}

const NAME_KEYS = { tools: 'name', prompts: 'name', resources: 'uri', resourceTemplates: 'uriTemplate' } as const

/** A snapshot without `coverage` shows a list that it could not read only by these findings. */
const LIST_FAILURES = { tools: ['CON-208', 'CON-209'], resources: ['CON-210'], prompts: ['CON-211'] }

export function eraOf(revision: string): Era {
  return revision >= MODERN ? 'modern' : 'legacy'
}

function listOf(name: ListName, entries: unknown, complete: boolean): List {
  return { items: groupByKey(entries, NAME_KEYS[name]), complete: complete && Array.isArray(entries) }
}

function stateOf({ state, categories, entries }: JsonObject): State {
  const stated = STATES.find((known) => known === state)
  if (stated) return stated
  if (objectsOf(dig(entries, 'tools')).length > 0) return 'up'
  if (dig(categories, 'isReachable') === false) return 'down'
  return dig(categories, 'supportsMcp') === false ? 'not-mcp' : 'up'
}

function isComplete(snapshot: JsonObject, name: ListName): boolean {
  if (isObject(snapshot.coverage)) return dig(snapshot.coverage, 'complete', name) !== false
  if (name === 'resourceTemplates') return true
  const isExpected = name === 'tools' || dig(snapshot.entries, 'capabilities', name) !== undefined
  return !isExpected || !objectsOf(snapshot.findings).some(({ code }) => LIST_FAILURES[name].includes(code as string))
}

function listsOf(snapshot: JsonObject): ComparableSnapshot['lists'] {
  const lists: ComparableSnapshot['lists'] = {}
  for (const name of LIST_NAMES) {
    const entries = name === 'resourceTemplates' ? snapshot[name] : dig(snapshot.entries, name)
    if (entries !== undefined) lists[name] = listOf(name, entries, isComplete(snapshot, name))
  }
  return lists
}

function paymentRequestsOf(x402: unknown, mpp: unknown): ComparableSnapshot['paymentRequests'] {
  const paymentRequests: ComparableSnapshot['paymentRequests'] = new Map()
  // A payment request without offers may be missing from `perTool`, and still shows that the tool is not free.
  for (const { toolName, paymentRequired } of objectsOf(dig(x402, 'restrictedCalls'))) {
    const hasOffers = objectsOf(dig(paymentRequired, 'accepts')).length > 0
    if (typeof toolName === 'string' && !hasOffers) paymentRequests.set(toolName, {})
  }
  for (const [tool, paymentRequired] of Object.entries({ ...objectOf(mpp), ...objectOf(dig(x402, 'perTool')) }))
    paymentRequests.set(tool, objectOf(paymentRequired))
  return paymentRequests
}

/** Before `coverage` existed, every listed tool was called, and a call that failed left a finding. */
function answeredTools({ coverage, entries, findings }: JsonObject, tools?: List): (tool: string) => boolean {
  if (isObject(coverage)) {
    const unclear = new Set(objectsOf(coverage.inconclusive).map(({ name }) => name))
    const probed = new Set(stringsOf(coverage.probed))
    return (tool) => probed.has(tool) && !unclear.has(tool)
  }
  const failed = new Set(objectsOf(findings).flatMap(({ code, location }) => (code === 'PRB-004' ? [location] : [])))
  const wasProbed = isObject(dig(entries, 'x402'))
  return (tool) => wasProbed && (tools?.complete !== false || tools.items.has(tool)) && !failed.has(`probe(${tool})`)
}

type ProtocolFields = Pick<ComparableSnapshot, 'transport' | 'revision' | 'revisions' | 'unconfirmedEra'>

function protocolOf({ protocol, entries }: JsonObject): ProtocolFields {
  const revision = stringOrNull(dig(entries, 'protocolVersion')) || null
  const listed = stringsOf(dig(protocol, 'versions'))
  const unconfirmedEra = (['legacy', 'modern'] as const).find((era) =>
    isObject(protocol) ? protocol.unconfirmedEra === era : revision && eraOf(revision) !== era,
  )
  return {
    transport: stringOrNull(dig(protocol, 'transport')),
    revision,
    revisions: sortedUnion(listed.length === 0 && revision ? [revision] : listed),
    unconfirmedEra,
  }
}

/** Older snapshots took `supportsMcpApps` from the capabilities alone, which must not read as a change. */
function categoriesOf({ categories, entries }: JsonObject): JsonObject {
  const listsApps = hasApps(objectsOf(dig(entries, 'tools')), objectsOf(dig(entries, 'resources')))
  return { ...objectOf(categories), ...(listsApps && { supportsMcpApps: true }) }
}

export function comparableFromSnapshot(snapshot: JsonObject): ComparableSnapshot {
  const entries = objectOf(snapshot.entries)
  const state = stateOf(snapshot)
  const paymentRequests = paymentRequestsOf(entries.x402, snapshot.mpp)
  const lists = listsOf(snapshot)
  const answered = answeredTools(snapshot, lists.tools)
  const credentials = dig(snapshot.coverage, 'credentials')
  return {
    toolsOnly: false,
    state,
    categories: categoriesOf(snapshot),
    entries,
    lists,
    paymentRequests,
    isFree: (tool) => state === 'up' && !paymentRequests.has(tool) && (tool === WHOLE_ENDPOINT || answered(tool)),
    ...protocolOf(snapshot),
    auth: isObject(snapshot.auth) ? snapshot.auth : undefined,
    credentials: Array.isArray(credentials) ? sortedUnion(stringsOf(credentials)) : undefined,
  }
}

export function comparableFromToolList(tools: readonly unknown[], complete: boolean): ComparableSnapshot {
  const lists = { tools: listOf('tools', tools, complete) }
  return { ...comparableFromSnapshot({}), toolsOnly: true, lists, isFree: () => false }
}
