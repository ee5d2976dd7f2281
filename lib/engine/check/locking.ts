import { sameJson } from '../../base/json/equal.ts'
import { listSome, plural, quote } from '../../base/text.ts'
import { differenceOf } from '../../compare/compare.ts'
import { comparableFromLock, type LockEntry, unreadPrices, updatedEntry } from '../../compare/lock/entry.ts'
import { CMP, leavesListsUnread } from '../../compare/rules.ts'
import { type IgnoreRule, isSelected } from '../../compare/select.ts'
import type { Finding } from '../../model/finding.ts'
import { findingAt } from '../../model/rule.ts'
import { LOCK } from '../../rules/check/rules.ts'
import type { CheckedServer } from './result.ts'

export interface LockPolicy {
  update: boolean
  failOn: readonly string[]
  ignore?: readonly IgnoreRule[]
}

/** What a read of a server gave. */
export interface LockRead {
  entry: LockEntry
  state: string
}

export interface LockOutcome extends Pick<CheckedServer, 'findings' | 'impact' | 'changes' | 'lock'> {
  /** Whether a change could have gone unnoticed. */
  isPartial: boolean
  /** What an update writes. Absent where the lock stays as it is. */
  next?: LockEntry
}

const LOCATION = 'lock'
/** A lock has no time, and the server's own findings say why it was not seen. */
const UNSAID = [CMP.noTimestamp.code, CMP.serverUnseen.code]

function priceFindings(locked: LockEntry, read: LockEntry): Finding[] {
  const paid = unreadPrices(locked, read).flatMap(([tool, price]) => (price === 'free' ? [] : quote(tool)))
  if (paid.length === 0) return []
  const message = `The lock has a price for ${listSome(paid)}, but this run made no call or got no clear answer, so a new price or payee would not show.`
  return [findingAt(LOCK.priceUnread, LOCATION, message)]
}

function compareWithLock(locked: LockEntry, { entry, state }: LockRead, { ignore }: LockPolicy): LockOutcome {
  const { impact, changes, findings } = differenceOf(
    comparableFromLock(locked),
    comparableFromLock(entry, state),
    ignore,
  )
  const unpriced = priceFindings(locked, entry)
  return {
    ...((state === 'up' || changes.length > 0) && { impact, changes }),
    findings: [...findings.filter(({ code }) => !UNSAID.includes(code)), ...unpriced],
    isPartial: findings.some(leavesListsUnread) || unpriced.length > 0,
  }
}

function update(locked: LockEntry | undefined, read: LockRead | undefined, policy: LockPolicy): LockOutcome {
  const next = read && updatedEntry(locked, read.entry)
  if (!next) {
    const message = `The server could not be read in full, so ${locked ? 'its entry stays as it was' : 'it was not added to the lock'}.`
    return { lock: 'unread', isPartial: true, findings: [findingAt(LOCK.notUpdated, LOCATION, message)] }
  }
  if (!locked) return { lock: 'added', isPartial: false, findings: [], next }
  const { impact, changes } = compareWithLock(locked, read, policy)
  const findings = priceFindings(locked, read.entry)
  const lock = sameJson(locked, next) ? 'same' : 'updated'
  return { lock, impact, changes, findings, isPartial: findings.length > 0, next }
}

/** Holds one server against its entry in the lock. `read` is absent for a server that was skipped. */
export function holdAgainstLock(
  locked: LockEntry | undefined,
  read: LockRead | undefined,
  policy: LockPolicy,
): LockOutcome {
  if (policy.update) return update(locked, read, policy)
  if (!locked) {
    const message = 'The lock has no entry for this server, so its definitions have not been reviewed.'
    return { lock: 'missing', isPartial: false, findings: [findingAt(LOCK.missing, LOCATION, message)] }
  }
  if (!read) return { lock: 'unread', isPartial: true, findings: [] }
  const outcome = compareWithLock(locked, read, policy)
  const { changes = [], findings, isPartial } = outcome
  const failing = changes.filter((change) => isSelected(change, policy.failOn))
  if (failing.length > 0) {
    const kinds = listSome([...new Set(failing.map(({ kind }) => kind))])
    const message = `The server has ${plural(failing.length, 'change')} since it was locked that --fail-on refuses: ${kinds}.`
    findings.unshift(findingAt(LOCK.changed, LOCATION, message))
  }
  if (changes.length > 0) return { ...outcome, lock: 'changed' }
  return { ...outcome, lock: isPartial ? 'unread' : 'same' }
}

export function extraServerFindings(names: readonly string[]): Finding[] {
  if (names.length === 0) return []
  const message = `The lock has ${listSome(names.map((name) => quote(name)))}, which the config no longer names.`
  return [findingAt(LOCK.extra, LOCATION, message)]
}
