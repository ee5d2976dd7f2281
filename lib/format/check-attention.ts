import { groupBy } from '../base/collections.ts'
import { clip, listSome, thousands } from '../base/text.ts'
import { isSelected } from '../compare/select.ts'
import type { Change } from '../compare/types.ts'
import { ruleOf } from '../engine/catalog.ts'
import type { CheckedServer, CheckResult } from '../engine/check/result.ts'
import { type Finding, type Severity, worstFirst } from '../model/finding.ts'
import { LOCK } from '../rules/check/rules.ts'
import { IMPACT_TONES } from './comparison.ts'
import { type Style, TONES } from './style.ts'

// The choice of what `check` prints below its table.

export interface CheckView {
  /** The severities to print. */
  shown: readonly Severity[]
  /** Lists every finding and change by itself. */
  expand: boolean
  failOn: readonly string[]
}

/** One thing that needs attention. Its texts are not yet escaped. */
interface Item {
  level: string
  tone: keyof Style
  /** Empty for the servers as a set. */
  who: string
  code: string
  text: string
  fix?: string
}

const MAX_NAME_LENGTH = 48
const MAX_ITEMS_OF_A_SERVER = 3
const MAX_WARNING_ITEMS = 4

export const serverLabel = ({ name }: CheckedServer): string => clip(name, MAX_NAME_LENGTH)

export function visibleIn(findings: readonly Finding[], view?: CheckView): Finding[] {
  return findings.filter(({ severity }) => view?.shown.includes(severity) ?? true)
}

function findingItem(who: string, { severity, code, message, fix, tool }: Finding): Item {
  const text = tool && !message.includes(tool) ? `${clip(tool, MAX_NAME_LENGTH)}: ${message}` : message
  return { level: severity, tone: TONES[severity], who, code, text, fix }
}

function changeItem(who: string, { impact, kind, message }: Change): Item {
  return { level: impact, tone: IMPACT_TONES[impact], who, code: kind, text: message }
}

/** A server's errors, its changes, and why it could not be seen. Its other warnings are grouped with those of the rest. */
function ownFindings({ findings, state }: CheckedServer): Finding[] {
  const said = worstFirst(findings).filter(({ code }) => code !== LOCK.changed.code && code !== LOCK.notUpdated.code)
  const own = said.filter(
    ({ severity, location }) => severity === 'error' || (location === 'lock' && severity !== 'info'),
  )
  const cause = state === 'up' ? undefined : said.find(({ location }) => location !== 'lock')
  return cause && !own.includes(cause) ? [cause, ...own] : own
}

/** Servers with the very same item, as when they all want a login, share one. */
function merged(items: readonly Item[]): Item[] {
  const alike = groupBy(items, ({ level, code, text, fix }) => JSON.stringify([level, code, text, fix]))
  return Array.from(alike.values(), (same) => ({
    ...same[0],
    who: listSome([...new Set(same.map(({ who }) => who))], 3),
  }))
}

function warningItems(servers: readonly CheckedServer[], view?: CheckView): Item[] {
  const warnings = servers.flatMap((server) => {
    const own = new Set(ownFindings(server))
    return visibleIn(server.findings, view)
      .filter((finding) => finding.severity === 'warning' && !own.has(finding) && finding.code !== LOCK.notUpdated.code)
      .map((finding) => findingItem(serverLabel(server), finding))
  })
  return [...groupBy(warnings, ({ code }) => code).values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((same) => {
      const text =
        same.length > 1 ? `${ruleOf(same[0].code)?.title ?? same[0].text} (${same.length} times).` : same[0].text
      return merged(same.map((item) => ({ ...item, text, fix: undefined })))
    })
}

/** What to print below the table, and how many further items were left out to keep it short. */
export function attentionOf({ findings, servers }: CheckResult, view?: CheckView): { items: Item[]; leftOut: number } {
  const ofSet = worstFirst(visibleIn(findings, view)).map((finding) => findingItem('', finding))
  const itemsOf = (server: CheckedServer, chosen: Finding[]): Item[] => [
    ...(server.changes ?? []).map((change) => changeItem(serverLabel(server), change)),
    ...chosen.map((finding) => findingItem(serverLabel(server), finding)),
  ]
  if (view?.expand) {
    const all = servers.flatMap((server) => itemsOf(server, worstFirst(visibleIn(server.findings, view))))
    return { items: [...all, ...ofSet], leftOut: 0 }
  }
  let leftOut = 0
  const first = (items: Item[], most: number): Item[] => {
    leftOut += Math.max(0, items.length - most)
    return items.slice(0, most)
  }
  const own = servers.flatMap((server) => {
    // The changes that fail the run come first, and the others after the errors.
    const { changes = [] } = server
    const fails = (change: Change): boolean => isSelected(change, view?.failOn ?? ['risky'])
    const others = changes.filter((change) => !fails(change)).map((change) => changeItem(serverLabel(server), change))
    const items = itemsOf({ ...server, changes: changes.filter(fails) }, ownFindings(server))
    return first([...items, ...others], MAX_ITEMS_OF_A_SERVER)
  })
  const items = [
    ...merged(own),
    ...first(ofSet, MAX_WARNING_ITEMS),
    ...first(warningItems(servers, view), MAX_WARNING_ITEMS),
  ]
  return { items, leftOut }
}

export function hintsOf({ servers }: CheckResult, leftOut: number): string[] {
  const hasChanged = servers.some(({ findings }) => findings.some(({ code }) => code === LOCK.changed.code))
  return [
    ...(leftOut > 0
      ? [`${thousands(leftOut)} more: --expand lists everything, and --only NAME checks one server.`]
      : []),
    ...(hasChanged ? [LOCK.changed.fix] : []),
  ]
}
