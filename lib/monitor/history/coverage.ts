import { listSome, quote } from '../../base/text.ts'
import { comparisonFinding } from '../../compare/comparability.ts'
import { type ComparableSnapshot, comparableFromSnapshot } from '../../compare/comparable-snapshot.ts'
import { differenceOf } from '../../compare/compare.ts'
import { CMP } from '../../compare/rules.ts'
import type { Change } from '../../compare/types.ts'
import type { Finding } from '../../model/finding.ts'
import { LIST_NAMES, offersByTool, type Report } from '../../model/report.ts'
import type { Rule } from '../../model/rule.ts'
import { WHOLE_ENDPOINT } from '../../rules/x402/judge.ts'
import type { MonitorChange } from '../change.ts'
import { describeOffers } from '../check/access.ts'
import { LISTS, paidTools, pricedTools } from '../check/coverage.ts'
import { fieldKey, isIgnored } from '../check/fields.ts'
import { underNewKeys } from '../check/new-key.ts'
import type { MovingField } from '../check/quiet/records.ts'
import { idOf, isDrift, isMinted, quietNumbers } from '../check/quiet/values.ts'
import type { Baseline, Monitor } from '../records.ts'

// Whether the approval of one snapshot holds for another.

/** A snapshot as its approver saw it: what it did not get to see counts as absent. */
function asApproved(report: Report): ComparableSnapshot {
  const seen = comparableFromSnapshot({ ...report })
  for (const name of LIST_NAMES) seen.lists[name] = { items: seen.lists[name]?.items ?? new Map(), complete: true }
  const isFree = (tool: string): boolean => !seen.paymentRequests.has(tool)
  return { ...seen, isFree, credentials: undefined, unconfirmedEra: undefined }
}

/** The changes between two snapshots, with all that only the second one got to see. */
function changesAndFirstSights(before: Report, after: Report): Change[] {
  const was = asApproved(before)
  const { changes } = differenceOf(
    { ...was, state: after.state, auth: { ...was.auth, complete: true } },
    asApproved(after),
  )
  // An era that only now got an answer holds nothing to review but its lists, which are compared.
  return changes.filter(({ kind }) => kind !== 'protocol-revision-added' || !before.protocol.unconfirmedEra)
}

/** A price that comes with its tool is no change of its own in a comparison, but nobody has approved its payee. */
function newPrices(before: Report, after: Report): Pick<Change, 'kind' | 'subjectType' | 'subject' | 'path'>[] {
  const known = offersByTool(before)
  return paidTools(after)
    .filter((tool) => !known.has(tool) && tool !== WHOLE_ENDPOINT)
    .map((subject) => ({ kind: 'now-paid', subjectType: 'tool', subject, path: 'x402' }))
}

/** How much of a field the version's id leaves out. */
function quietParts(field: MovingField | undefined): number {
  if (!field) return 0
  return isMinted(field) ? Number.POSITIVE_INFINITY : quietNumbers(field).length
}

/**
 * Whether `after` differs from `before` only by what the owner ignores, and by values that were quiet in `before`
 * already. The other side of an alternation is neither. At another endpoint nothing is ignored.
 */
export function isAlike(before: Baseline, after: Baseline, monitor: Monitor): boolean {
  if (!before.report || before.report.state !== after.report?.state) return false
  const [was, is] = [before.movement?.fields ?? {}, after.movement?.fields ?? {}]
  const unstable = new Set(before.unstable.map(({ latest }) => fieldKey(latest)))
  const hasQuietened = Object.entries(is).some(
    ([id, field]) => quietParts(field) > quietParts(was[id]) && !(field.latest && unstable.has(fieldKey(field.latest))),
  )
  if (hasQuietened) return false
  const seen = underNewKeys(before.report, after.report.entries.endpoint) ?? before.report
  const rules = before.targetVersion === after.targetVersion ? monitor : { ...monitor, ignore: [] }
  const isNoise = (change: MonitorChange, id = idOf(change)): boolean =>
    isDrift(was[id], change) || isMinted(is[id]) || unstable.has(fieldKey(change))
  return (
    newPrices(seen, after.report).every((price) => isIgnored(rules, price)) &&
    changesAndFirstSights(seen, after.report).every((change) => isIgnored(rules, change) || isNoise(change))
  )
}

/** A baseline as it is stored for a version that the server has left: of its memory, only what `isAlike` reads. */
export function asVersion({ movement, ...baseline }: Baseline): Baseline {
  const quiet = Object.entries(movement?.fields ?? {}).filter(([, field]) => quietParts(field) > 0)
  const fields = Object.fromEntries(quiet)
  return { ...baseline, log: undefined, unstable: [], movement: { fields, versions: {}, payees: [], pending: [] } }
}

function toReview(rule: Rule, message: string): Finding {
  return comparisonFinding(rule, message, { severity: 'warning', fix: 'Review it before you approve this version.' })
}

/** What only `after` got to see. A comparison calls none of it a change, but whoever approves must be shown it. */
export function firstSightFindings(before: Report, after: Report): Finding[] {
  const changes = changesAndFirstSights(before, after)
  const lists = Object.entries(LISTS).flatMap(([type, { list }]) => {
    if (before.state === 'up' && before.coverage.complete[list]) return []
    const added = changes.filter(({ subjectType, path, before }) => subjectType === type && !path && before === null)
    const names = listSome(
      added.map(({ subject }) => quote(subject)),
      added.length,
    )
    return names ? toReview(CMP.listIncomplete, `Seen for the first time among the ${list}: ${names}.`) : []
  })
  const priced = pricedTools(before)
  const prices = paidTools(after)
    .filter((tool) => !priced.has(tool))
    .map(
      (tool) =>
        `Seen for the first time: ${tool === WHOLE_ENDPOINT ? 'the server' : quote(tool)} costs ${describeOffers(after, tool)}.`,
    )
    .map((message) => toReview(CMP.priceUnknown, message))
  const logins = before.auth?.complete ? [] : changes.filter(({ path }) => path.startsWith('auth.'))
  const auth = logins.map(({ message }) => toReview(CMP.authIncomplete, `Seen for the first time. ${message}`))
  return [...prices, ...lists, ...auth]
}
