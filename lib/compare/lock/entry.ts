import { dig, isObject, type JsonObject, objectOf, objectsOf, stringsOf } from '../../base/json/value.ts'
import type { Report } from '../../model/report.ts'
import { WHOLE_ENDPOINT } from '../../rules/x402/judge.ts'
import { type ComparableSnapshot, comparableFromSnapshot, eraOf } from '../comparable-snapshot.ts'
import { stablePart } from '../metadata.ts'
import { SIGNED_TERMS } from '../payment-required.ts'
import { byText, canonical, sortedUnion } from '../values.ts'

/** What a lock holds of one server. Resources are left out: they are a user's data, and come and go. */
export interface LockEntry {
  server: { name?: unknown; version?: unknown; description?: unknown; instructions?: unknown }
  protocol: { transport?: unknown; revision?: string; versions?: string[]; unconfirmedEra?: string }
  /** The names of the credentials that were sent, since a server may show each caller other things. */
  credentials: string[]
  capabilities: JsonObject
  /** A list is null where it could not be read. */
  tools: JsonObject[] | null
  prompts: JsonObject[] | null
  resourceTemplates: JsonObject[] | null
  /** By tool, or `*` for the whole endpoint. A tool whose price is unknown is absent. */
  prices: Record<string, Price>
}

type Price = 'free' | { x402Version?: unknown; offers: JsonObject[] }

const LOCKED_LISTS = ['tools', 'prompts', 'resourceTemplates'] as const
/** The fields of a definition that are kept whole. The others, such as `_meta`, may hold a clock or a nonce. */
const WHOLE_FIELDS = [
  'name',
  'uriTemplate',
  'title',
  'description',
  'mimeType',
  'arguments',
  'inputSchema',
  'outputSchema',
]
/** The lists of a schema whose order means nothing. Some servers build them from a set, in another order each time. */
const UNORDERED = ['required', 'enum', 'type']

const inOrder = <Item>(items: readonly Item[], keyOf: (item: Item) => string = canonical): Item[] =>
  items
    .map((item) => [keyOf(item), item] as const)
    .sort(([a], [b]) => byText(a, b))
    .map(([, item]) => item)

function sorted(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => sorted(item))
    return UNORDERED.includes(key) ? inOrder(items) : items
  }
  if (!isObject(value)) return value
  return Object.fromEntries(sortedUnion(Object.keys(value)).map((name) => [name, sorted(value[name], name)]))
}

function definitionOf(item: JsonObject): JsonObject {
  const whole = WHOLE_FIELDS.filter((field) => field in item).map((field) => [field, sorted(item[field])])
  const others = Object.entries(item).filter(([field]) => !WHOLE_FIELDS.includes(field))
  return { ...Object.fromEntries(whole), ...objectOf(sorted(stablePart(Object.fromEntries(others)))) }
}

function listOf({ lists, state }: ComparableSnapshot, name: (typeof LOCKED_LISTS)[number]): JsonObject[] | null {
  const list = lists[name]
  if (state !== 'up' || !list?.complete) return null
  return inOrder([...list.items], ([key]) => key).flatMap(([, twins]) => inOrder(twins.map(definitionOf)))
}

/** A capability may be an empty object, so only the settings inside an extension lose their rotating keys. */
function capabilitiesOf(declared: JsonObject): JsonObject {
  const holders = ['experimental', 'extensions'].filter((key) => isObject(declared[key]))
  const stable = (settings: unknown): unknown => (isObject(settings) ? (stablePart(settings) ?? {}) : settings)
  const steady = holders.map((key) => {
    const extensions = Object.entries(objectOf(declared[key])).map(([name, settings]) => [name, stable(settings)])
    return [key, Object.fromEntries(extensions)]
  })
  return objectOf(sorted({ ...declared, ...Object.fromEntries(steady) }))
}

/** Of `extra`, only what a payer signs is kept, and whether there is a fee payer. */
function offerOf({
  price,
  payTo,
  network,
  scheme,
  asset,
  amount,
  maxTimeoutSeconds,
  extra,
  valid,
}: JsonObject): JsonObject {
  const signed = Object.fromEntries(SIGNED_TERMS.map((key) => [key, dig(extra, key) ?? undefined]))
  const terms = { ...signed, feePayer: dig(extra, 'feePayer') ? true : undefined }
  return { price, payTo, network, scheme, asset, amount, maxTimeoutSeconds, extra: terms, valid }
}

function pricesOf({ lists, paymentRequests, isFree }: ComparableSnapshot): LockEntry['prices'] {
  const tools = sortedUnion(lists.tools?.items.keys() ?? [], paymentRequests.keys())
  const known = tools.flatMap((tool): [string, Price][] => {
    const request = paymentRequests.get(tool)
    if (!request) return isFree(tool) ? [[tool, 'free']] : []
    const offers = inOrder(objectsOf(request.options).map(offerOf))
    return [[tool, { x402Version: request.x402Version ?? undefined, offers }]]
  })
  return Object.fromEntries(known)
}

/** The part of a report that a lock holds. It is the same for two reads of an unchanged server. */
export function lockEntryOf(report: Report): LockEntry {
  const snapshot = comparableFromSnapshot({ ...report })
  const { serverName, serverVersion, serverDescription, instructions, capabilities } = report.entries
  const { transport, revision, revisions, unconfirmedEra, credentials = [] } = snapshot
  const entry: LockEntry = {
    server: {
      name: serverName ?? undefined,
      version: serverVersion ?? undefined,
      description: serverDescription ?? undefined,
      instructions: instructions ?? undefined,
    },
    protocol: {
      transport: transport ?? undefined,
      revision: revision ?? undefined,
      versions: revisions,
      unconfirmedEra,
    },
    credentials,
    capabilities: capabilitiesOf(capabilities),
    tools: listOf(snapshot, 'tools'),
    prompts: listOf(snapshot, 'prompts'),
    resourceTemplates: listOf(snapshot, 'resourceTemplates'),
    prices: pricesOf(snapshot),
  }
  return JSON.parse(JSON.stringify(entry))
}

/** An entry as one side of a comparison. */
export function comparableFromLock(
  entry: LockEntry,
  state = entry.tools ? 'up' : 'payment-required',
): ComparableSnapshot {
  const { server, protocol, credentials, capabilities, tools, prompts, resourceTemplates } = entry
  const prices = Object.entries(entry.prices)
  const paid = prices.flatMap(([tool, price]) =>
    price === 'free' ? [] : [[tool, { x402Version: price.x402Version, options: price.offers }]],
  )
  return comparableFromSnapshot({
    state,
    protocol,
    resourceTemplates,
    coverage: { credentials, probed: prices.map(([tool]) => tool) },
    entries: {
      serverName: server.name,
      serverVersion: server.version,
      serverDescription: server.description,
      instructions: server.instructions,
      protocolVersion: protocol.revision,
      capabilities,
      tools,
      prompts,
      x402: { perTool: Object.fromEntries(paid) },
    },
  })
}

/** The prices of `locked` whose tools are still listed, and gave no price in `read`. */
export function unreadPrices(locked: LockEntry, read: LockEntry): [string, Price][] {
  const listed = new Set(stringsOf(read.tools?.map(({ name }) => name)))
  return Object.entries(locked.prices).filter(([tool]) => listed.has(tool) && !Object.hasOwn(read.prices, tool))
}

function withPrices(entry: LockEntry, more: [string, Price][]): LockEntry {
  const prices = [...new Map([...Object.entries(entry.prices), ...more])]
  return { ...entry, prices: Object.fromEntries(inOrder(prices, ([tool]) => tool)) }
}

/** The entry that an update writes, in which nothing unread replaces what was read before. Undefined for a failed read. */
export function updatedEntry(locked: LockEntry | undefined, read: LockEntry): LockEntry | undefined {
  if (!read.tools) {
    const paywall = read.prices[WHOLE_ENDPOINT]
    return paywall && withPrices(locked ?? read, [[WHOLE_ENDPOINT, paywall]])
  }
  if (!locked) return read
  const { revision } = locked.protocol
  const { unconfirmedEra } = read.protocol
  const lostEra =
    unconfirmedEra !== undefined && stringsOf(locked.protocol.versions).some((one) => eraOf(one) === unconfirmedEra)
  const lostList = LOCKED_LISTS.some((name) => locked[name] && !read[name])
  if (lostEra || lostList) return undefined
  // A handshake that timed out in an era which the server never spoke tells nothing new.
  const protocol = unconfirmedEra && revision === read.protocol.revision ? locked.protocol : read.protocol
  return withPrices({ ...read, protocol }, unreadPrices(locked, read))
}
