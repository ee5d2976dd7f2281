import { sameJson } from '../base/json/equal.ts'
import { listSome, quote } from '../base/text.ts'
import type { Finding } from '../model/finding.ts'
import { LIST_NAMES, type ListName, type State } from '../model/report.ts'
import { findingAt, type Rule } from '../model/rule.ts'
import { type ComparableSnapshot, eraOf } from './comparable-snapshot.ts'
import { CMP } from './rules.ts'

/** Two snapshots, and which of their parts can be compared. */
export interface Comparability {
  before: ComparableSnapshot
  after: ComparableSnapshot
  /** Both are reports of a server that let us in. */
  bothUp: boolean
  /** Both sent the same credentials. A server may show each caller other tools and prices. */
  sameCaller: boolean
  /** Both were read in one era. The eras have other capabilities and other tool fields. */
  sameEra: boolean
  /** Both read the lists, and any difference of era is the server's doing and not a lost handshake's. */
  listsMatch: boolean
}

const WHY_UNSEEN: Record<Exclude<State, 'up'>, string> = {
  'auth-required': 'asked for credentials',
  'payment-required': 'asked for payment',
  blocked: 'blocked the request',
  'not-mcp': 'did not speak MCP',
  down: 'was down',
}

const LIST_NOUNS: Record<ListName, string> = {
  tools: 'tools',
  prompts: 'prompts',
  resources: 'resources',
  resourceTemplates: 'resource templates',
}

export function comparisonFinding(rule: Rule, message: string, more?: Partial<Finding>): Finding {
  return findingAt(rule, 'compare', message, more)
}

export function comparabilityOf(before: ComparableSnapshot, after: ComparableSnapshot): Comparability {
  const [was, is] = [before.revision && eraOf(before.revision), after.revision && eraOf(after.revision)]
  const sameEra = !was || !is || was === is
  // A snapshot from before there were eras names no transport. Its server may simply have been upgraded since.
  const missed = ({ transport, unconfirmedEra }: ComparableSnapshot, era: unknown): boolean =>
    transport !== null && unconfirmedEra === era
  const areUp = before.state === 'up' && after.state === 'up'
  return {
    before,
    after,
    bothUp: areUp && !before.toolsOnly && !after.toolsOnly,
    sameCaller: !before.credentials || !after.credentials || sameJson(before.credentials, after.credentials),
    sameEra,
    listsMatch: areUp && (sameEra || !(missed(before, is) || missed(after, was))),
  }
}

/** The endpoint without its query and userinfo, which may be masked in one snapshot only. */
function addressOf({ entries: { endpoint } }: ComparableSnapshot): string | undefined {
  if (typeof endpoint !== 'string' || endpoint === '') return undefined
  if (!URL.canParse(endpoint)) return endpoint
  const { origin, pathname } = new URL(endpoint)
  return origin + pathname.replace(/\/$/, '')
}

function* pairFindings({ before, after }: Comparability): Generator<Finding> {
  if (before.toolsOnly || after.toolsOnly) {
    const dump = `The ${before.toolsOnly ? 'before' : 'after'} side is a tools/list dump`
    const which = before.toolsOnly && after.toolsOnly ? 'Both sides are tools/list dumps' : dump
    yield comparisonFinding(CMP.toolsOnly, `${which}, so only tools were compared.`)
    if (before.isPythonDump || after.isPythonDump) {
      const side = `The ${before.isPythonDump ? 'before' : 'after'} side has`
      const who = before.isPythonDump && after.isPythonDump ? 'Both sides have' : side
      const cause = "as a Python client's model_dump() writes them without exclude_none"
      yield comparisonFinding(CMP.pythonDump, `${who} null for absent fields, ${cause}. The nulls were left out.`)
    }
    return
  }
  const [was, is] = [addressOf(before), addressOf(after)]
  if (was && is && was !== is) yield comparisonFinding(CMP.otherServer, 'Snapshots are from different servers.')
  if (!before.entries.timestamp) yield comparisonFinding(CMP.noTimestamp, 'Before snapshot has no timestamp.')
  const timeOf = ({ entries: { timestamp } }: ComparableSnapshot): number =>
    typeof timestamp === 'string' ? Date.parse(timestamp) : Number.NaN
  if (timeOf(after) < timeOf(before)) yield comparisonFinding(CMP.wrongOrder, 'After snapshot is older than before.')
}

function* stateFindings(comparability: Comparability): Generator<Finding> {
  const { before, after, sameCaller } = comparability
  if (before.state === 'up' && before.credentials?.length === 0 && after.state === 'auth-required' && sameCaller) {
    const message = 'The server was open and now asks for credentials, so nothing behind that could be compared.'
    yield comparisonFinding(CMP.lockedOut, message)
    return
  }
  for (const side of ['before', 'after'] as const) {
    const { state } = comparability[side]
    if (state === 'up') continue
    const message = `The server ${WHY_UNSEEN[state]} in the ${side} snapshot, so its lists could not be compared.`
    yield comparisonFinding(CMP.serverUnseen, message)
  }
}

function* listFindings(comparability: Comparability): Generator<Finding> {
  const { before, after, sameCaller, listsMatch } = comparability
  if (!sameCaller) {
    const named = ({ credentials = [] }: ComparableSnapshot): string =>
      listSome(credentials.map((name) => quote(name))) || 'none'
    const message = `The credentials differ (${named(before)} before, ${named(after)} after) and a server may show each caller other things, so only what both saw was compared.`
    yield comparisonFinding(CMP.otherCredentials, message)
  }
  for (const side of ['before', 'after'] as const) {
    const { unconfirmedEra, transport, lists } = comparability[side]
    if (unconfirmedEra && transport) {
      const lost = listsMatch ? 'whether the server speaks it is unknown' : 'the lists could not be compared'
      const message = `The ${side} snapshot got no clear answer in the ${unconfirmedEra} era, so ${lost}.`
      yield comparisonFinding(CMP.eraUnconfirmed, message, listsMatch ? { severity: 'info' } : {})
    }
    for (const name of LIST_NAMES) {
      if (!before.lists[name] || !after.lists[name] || lists[name]?.complete) continue
      const unknown = side === 'before' ? 'added' : 'removed'
      const message = `The ${side} list of ${LIST_NOUNS[name]} is incomplete, so ${unknown} ${LIST_NOUNS[name]} cannot be told.`
      yield comparisonFinding(CMP.listIncomplete, message)
    }
  }
  if (listsMatch && before.revision && after.revision && before.revision !== after.revision) {
    const message = `The lists were read in ${quote(before.revision)} before and in ${quote(after.revision)} after, and a server may list other things in each.`
    yield comparisonFinding(CMP.otherRevision, message)
  }
}

/** Doubts about the pair, and what either snapshot could not see. */
export function comparabilityFindings(comparability: Comparability): Finding[] {
  const areUp = comparability.before.state === 'up' && comparability.after.state === 'up'
  return [...pairFindings(comparability), ...(areUp ? listFindings(comparability) : stateFindings(comparability))]
}
