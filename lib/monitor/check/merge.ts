import type { JsonObject } from '../../base/json/value.ts'
import type { SubjectType } from '../../compare/types.ts'
import type { Auth, Coverage, Protocol, Report, X402Entries } from '../../model/report.ts'
import { WHOLE_ENDPOINT } from '../../rules/x402/judge.ts'
import type { MonitorChange } from '../change.ts'
import { type ChangeSubject, LISTS, listedItems, lostAnEra, pricedTools } from './coverage.ts'

/** A baseline's snapshot after a check, and how it differs from the one before. */
export interface Merge {
  merged: Report
  changes: MonitorChange[]
}

/** The names of the subjects of a type that keep the baseline's value. */
type Held = (type: SubjectType) => Set<unknown>

function mergeList(base: Report, read: Report, type: keyof typeof LISTS, held: Held): JsonObject[] {
  const { list, name } = LISTS[type]
  if (!read.coverage.complete[list] && base.coverage.complete[list]) return listedItems(base, list)
  const names = held(type)
  return listedItems(read, list)
    .filter((item) => !names.has(item[name]))
    .concat(listedItems(base, list).filter((item) => names.has(item[name])))
}

/** The tools whose price comes from the baseline: those held, and those still listed that only the baseline knows. */
function pricesToKeep(base: Report, read: Report, tools: JsonObject[], held: Held): Set<unknown> {
  const listed = new Set(tools.map(({ name }) => name))
  const fresh = pricedTools(read)
  const mayExist = (name: string): boolean => listed.has(name) || !read.coverage.complete.tools
  const whole = held('server').size > 0 ? [WHOLE_ENDPOINT] : []
  return new Set([
    ...held('tool'),
    ...whole,
    ...[...pricedTools(base)].filter((name) => mayExist(name) && !fresh.has(name)),
  ])
}

function pick<Item>(kept: Set<unknown>, nameOf: (item: Item) => string, base: Item[], read: Item[]): Item[] {
  return base.filter((item) => kept.has(nameOf(item))).concat(read.filter((item) => !kept.has(nameOf(item))))
}

function mergePaymentRequests(base: X402Entries, read: X402Entries, kept: Set<unknown>): X402Entries {
  if (!Object.keys({ ...base.perTool, ...read.perTool }).some((name) => kept.has(name))) return read
  const paymentRequests = pick(kept, ([name]) => name, Object.entries(base.perTool), Object.entries(read.perTool))
  const options = paymentRequests.flatMap(([, paymentRequired]) => paymentRequired.options)
  const distinct = (values: (string | null)[]): string[] => [...new Set(values.filter((value) => value !== null))]
  return {
    version: paymentRequests.length > 0 ? (read.version ?? base.version) : null,
    restrictedCalls: pick(kept, ({ toolName }) => toolName, base.restrictedCalls, read.restrictedCalls),
    paymentOptions: options,
    networks: distinct(options.map(({ network }) => network)),
    schemes: distinct(options.map(({ scheme }) => scheme)),
    perTool: Object.fromEntries(paymentRequests),
  }
}

function mergeMpp(base: Report, read: Report, kept: Set<unknown>): Report['mpp'] {
  const tools = pick(kept, ([name]) => name, Object.entries(base.mpp ?? {}), Object.entries(read.mpp ?? {}))
  return tools.length > 0 ? Object.fromEntries(tools) : undefined
}

function mergeCoverage(base: Coverage, read: Coverage, kept: Set<unknown>): Coverage {
  return {
    ...read,
    complete: {
      tools: base.complete.tools || read.complete.tools,
      prompts: base.complete.prompts || read.complete.prompts,
      resources: base.complete.resources || read.complete.resources,
      resourceTemplates: base.complete.resourceTemplates || read.complete.resourceTemplates,
    },
    probed: pick(kept, (name) => name, base.probed, read.probed),
    skipped: pick(kept, ({ name }) => name, base.skipped, read.skipped),
    inconclusive: pick(kept, ({ name }) => name, base.inconclusive, read.inconclusive),
  }
}

function mergeProtocol(base: Report, read: Report): Protocol {
  if (lostAnEra(base, read)) return base.protocol
  const { unconfirmedEra, ...confirmed } = read.protocol
  // An era that was known to be absent still is.
  return unconfirmedEra && read.protocol.era === base.protocol.era && !base.protocol.unconfirmedEra
    ? confirmed
    : read.protocol
}

/** A server that is up shows its OAuth setup only through a tool that asks for it, which a light read does not call. */
function mergeAuth(base: Report, read: Report): Auth | null {
  if (read.auth) return read.auth.complete ? read.auth : (base.auth ?? read.auth)
  return read.coverage.skipped.length > 0 ? base.auth : null
}

/**
 * The baseline brought up to date by a comparable read. What the read did not see keeps its last seen value, as do the
 * `heldBack` subjects. The findings and the verdict stay the baseline's: only `rejudge` moves them.
 */
export function mergeRead(base: Report, read: Report, heldBack: readonly ChangeSubject[] = []): Report {
  const held: Held = (type) => new Set(heldBack.filter((one) => one.subjectType === type).map(({ subject }) => subject))
  const server = held('server').size > 0 ? base : read
  const tools = mergeList(base, read, 'tool', held)
  const prompts = mergeList(base, read, 'prompt', held)
  const resources = mergeList(base, read, 'resource', held)
  const kept = pricesToKeep(base, read, tools, held)
  const x402 = mergePaymentRequests(base.entries.x402, read.entries.x402, kept)
  const paying = x402 === read.entries.x402 ? read : base
  return {
    ...base,
    categories: {
      ...paying.categories,
      supportsTasks: server.categories.supportsTasks,
      supportsMcpApps: server.categories.supportsMcpApps,
      hasTools: tools.length > 0,
      hasPrompts: prompts.length > 0,
      hasResources: resources.length > 0,
    },
    entries: { ...server.entries, tools, prompts, resources, x402 },
    resourceTemplates: mergeList(base, read, 'resourceTemplate', held),
    protocol: mergeProtocol(base, server),
    auth: mergeAuth(base, server),
    mpp: mergeMpp(base, read, kept),
    coverage: mergeCoverage(base.coverage, read.coverage, kept),
  }
}
