import { dig } from '../base/json/value.ts'
import type { ListName, Report } from '../model/report.ts'
import { estimateTokens, type Tokens } from '../model/tokens.ts'
import { compareAuth } from './auth.ts'
import { compareCapabilities } from './capabilities.ts'
import { changesOf, worstChangeFirst } from './change.ts'
import { type Comparability, comparabilityFindings, comparabilityOf } from './comparability.ts'
import { type ComparableSnapshot, comparableFromSnapshot } from './comparable-snapshot.ts'
import { worstImpact } from './kinds.ts'
import { compareList } from './lists.ts'
import { comparePayments } from './payments.ts'
import { PROMPTS } from './prompts.ts'
import { RESOURCE_TEMPLATES, RESOURCES } from './resources.ts'
import { type IgnoreRule, isIgnoredBy } from './select.ts'
import { compareServers } from './server.ts'
import { TOOLS } from './tools.ts'
import type { Comparison, FieldsDiff, LatencyDiff } from './types.ts'
import { changedFields, sortedUnion } from './values.ts'

const MIN_LATENCY_FACTOR = 2
const MIN_LATENCY_MS = 250

const LIST_CATEGORIES = new Map<string, ListName>([
  ['hasTools', 'tools'],
  ['hasResources', 'resources'],
  ['hasPrompts', 'prompts'],
])
const CAPABILITY_CATEGORIES = ['supportsTasks', 'supportsMcpApps']

function compareLatency(snapshots: ComparableSnapshot[]): LatencyDiff {
  const changed: LatencyDiff['changed'] = {}
  for (const name of ['ping', 'listTools']) {
    const [before, after] = snapshots.map(({ entries }) => dig(entries, 'latency', name))
    if (typeof before !== 'number' || typeof after !== 'number') continue
    const [fast, slow] = [Math.min(before, after), Math.max(before, after)]
    if (slow >= fast * MIN_LATENCY_FACTOR && slow - fast >= MIN_LATENCY_MS) {
      changed[name] = { before, after, delta: after - before }
    }
  }
  return { changed }
}

/** Categories sum up the entries, so they are never changes of their own. One is false where a snapshot could not see. */
function compareCategories(comparability: Comparability, sawAllPrices: boolean): FieldsDiff {
  const { before, after } = comparability
  const isAlike = comparability.bothUp && comparability.listsMatch && comparability.sameCaller
  const isSeen = (name: string): boolean => {
    const list = LIST_CATEGORIES.get(name)
    if (list) return isAlike && before.lists[list]?.complete !== false && after.lists[list]?.complete !== false
    if (name === 'isReachable') return true
    if (name === 'supportsMcp') return [before, after].every(({ state }) => ['up', 'not-mcp', 'down'].includes(state))
    return CAPABILITY_CATEGORIES.includes(name) ? isAlike : sawAllPrices
  }
  const shared = sortedUnion(Object.keys(before.categories)).filter((name) => Object.hasOwn(after.categories, name))
  const seen = shared.filter(isSeen)
  return { changed: changedFields(seen.map((name) => [name, before.categories[name], after.categories[name]])) }
}

/** A comparison without the sizes, which are no change and take a pass over every tool. */
export type Difference = Omit<Comparison, 'tokens'>

export function differenceOf(
  before: ComparableSnapshot,
  after: ComparableSnapshot,
  ignore: readonly IgnoreRule[] = [],
): Difference {
  const comparability = comparabilityOf(before, after)
  const server = compareServers(comparability)
  const capabilities = compareCapabilities(comparability)
  const auth = compareAuth(comparability)
  const tools = compareList('tools', TOOLS, comparability)
  const prompts = compareList('prompts', PROMPTS, comparability)
  const resources = compareList('resources', RESOURCES, comparability)
  const resourceTemplates = compareList('resourceTemplates', RESOURCE_TEMPLATES, comparability)
  const x402 = comparePayments(comparability, tools.diff)
  const all = [
    ...changesOf('server', 'server', [...server.drafts, ...capabilities.drafts, ...auth.drafts]),
    ...[tools, prompts, resources, resourceTemplates, x402].flatMap((part) => part.changes),
  ]
  const changes = all.filter((change) => !isIgnoredBy(change, ignore)).sort(worstChangeFirst)
  return {
    status: true,
    findings: [...comparabilityFindings(comparability), ...x402.findings, ...auth.findings],
    hasChanges: changes.length > 0,
    diff: {
      server: server.diff,
      capabilities: capabilities.diff,
      tools: tools.diff,
      prompts: prompts.diff,
      resources: resources.diff,
      resourceTemplates: resourceTemplates.diff,
      x402: x402.diff,
      auth: auth.diff,
      latency: compareLatency([before, after]),
      categories: compareCategories(comparability, x402.isWhole),
    },
    changes,
    impact: worstImpact(changes),
    ...(all.length > changes.length && { ignored: all.length - changes.length }),
  }
}

/** The size is worked out from the tools, since a saved report may have no `tokens`, or those of another release. */
function tokensOf({ lists: { tools }, state }: ComparableSnapshot): Tokens {
  return estimateTokens([...(tools?.items.values() ?? [])].flat(), state === 'up' && tools?.complete === true)
}

export function compareSnapshots(
  before: ComparableSnapshot,
  after: ComparableSnapshot,
  ignore?: readonly IgnoreRule[],
): Comparison {
  return { ...differenceOf(before, after, ignore), tokens: { before: tokensOf(before), after: tokensOf(after) } }
}

/** For two reports of our own, as a monitor has. */
export function differenceOfReports(before: Report, after: Report): Difference {
  return differenceOf(comparableFromSnapshot({ ...before }), comparableFromSnapshot({ ...after }))
}
