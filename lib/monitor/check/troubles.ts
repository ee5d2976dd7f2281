import { listSome, plural, quote } from '../../base/text.ts'
import { isOfFamily } from '../../engine/catalog.ts'
import { LIST_METHODS } from '../../model/evidence.ts'
import { LIST_NAMES, type Report } from '../../model/report.ts'
import { CONNECTION } from '../../rules/connection/rules.ts'
import { isAboutGrant } from '../../rules/oauth/grant.ts'
import type { Streak } from '../records.ts'
import type { CheckContext } from './context.ts'
import { isComparable, isFailure, paidTools, pricedTools, wasThrottled } from './coverage.ts'

/** Something that kept one check from watching the server properly. */
export interface Trouble extends Pick<Streak, 'reason' | 'subject'> {
  message: string
}

/** What one check shows of a monitor's troubles. */
export interface Observation {
  troubles: Trouble[]
  /** Whether the check got as far as a healthy one does. If not, it cannot show that all is well again. */
  gotIn: boolean
  /** Whether a trouble that the check did not meet is over. It is not if the check did not get far enough to meet it. */
  isOver(streak: Streak): boolean
}

/** The subject of `not-checked` when routine checks work and the full one does not. */
export const FULL_CHECK = 'full'

const UNWATCHED = 'Changes are not seen until that ends.'

/** The server's side of the story, where a finding about the connection tells it. */
function causeIn(read: Report, location?: string): string {
  const found = read.findings.find(
    (finding) => isOfFamily(finding, 'connection') && (location === undefined || finding.location === location),
  )
  return found ? ` ${found.message}` : ''
}

function turnedAway({ monitor, read }: CheckContext): Trouble {
  if (read.state === 'payment-required') {
    return {
      reason: 'payment-required',
      message: `The server let us in before, and now asks for payment. ${UNWATCHED}`,
    }
  }
  const aboutGrant = read.findings.find(isAboutGrant)
  if (aboutGrant)
    return { reason: 'auth-required', message: `Changes are not seen. ${aboutGrant.message} ${aboutGrant.fix}` }
  const message =
    read.coverage.credentials.length > 0 || monitor.sealed !== null
      ? "The server no longer accepts the monitor's credentials, so changes are not seen. Give the monitor new ones."
      : 'The server was open and now asks for a login, so changes are not seen. Give the monitor credentials.'
  return { reason: 'auth-required', message }
}

function blocked(read: Report): Trouble {
  const cause = wasThrottled(read) ? ' The server answers 429 (too many requests).' : causeIn(read)
  return { reason: 'blocked', message: `Our checks are being stopped.${cause} ${UNWATCHED}` }
}

function failingLists(base: Report, read: Report): Trouble[] {
  if (!isComparable(base, read)) {
    const message = `server/discover gets no clear answer, so the lists of the modern era cannot be read. ${UNWATCHED}`
    return [{ reason: 'list-failing', subject: 'era', message }]
  }
  return LIST_NAMES.filter((list) => base.coverage.complete[list] && !read.coverage.complete[list]).map((list) => ({
    reason: 'list-failing',
    subject: list,
    message: `${LIST_METHODS[list]} cannot be read, so changes to that list are not seen.${causeIn(read, LIST_METHODS[list])}`,
  }))
}

/** A call that our own deadline cut off is not the tool's fault, unless there was no time for any call. */
function unreadPrices({ read, reader }: CheckContext, paid: Set<string>): Trouble[] {
  const unfinished = new Set(reader.first.unfinished)
  const noneFinished = read.coverage.probed.every((name) => unfinished.has(name))
  const unread = [...read.coverage.inconclusive, ...read.coverage.skipped.filter(({ name }) => unfinished.has(name))]
    .filter(({ name }) => paid.has(name))
    .filter(({ name }) => noneFinished || !unfinished.has(name))
  const names = listSome(unread.map(({ name }) => quote(name)))
  const message = `The price and payee of ${plural(unread.length, 'paid tool')} cannot be read: ${names}. Of the first, ${unread[0]?.reason}.`
  const only = `The price and payee of ${names} cannot be read: ${unread[0]?.reason}.`
  return unread.map(({ name }) => ({
    reason: 'prices-unread',
    subject: name,
    message: unread.length > 1 ? message : only,
  }))
}

function slowness({ monitor: { slowMs }, reader }: CheckContext): Trouble[] {
  const { handshakeMs } = reader.first
  if (slowMs === null || handshakeMs <= slowMs) return []
  return [{ reason: 'slow', message: `The handshake took ${handshakeMs} ms, and slowMs allows ${slowMs}.` }]
}

/** The troubles of a read that was let in, against the snapshot that the check leaves behind. */
function observeInside(context: CheckContext, base: Report): Omit<Observation, 'gotIn'> {
  const { read, reader } = context
  const paid = new Set(paidTools(base))
  const [lists, prices] = [failingLists(base, read), unreadPrices(context, paid)]
  const isStopped =
    wasThrottled(read) && (lists.length + prices.length > 0 || reader.first.unfinished.some((name) => paid.has(name)))
  const hasRateLimit = read.findings.some(({ code }) => code === CONNECTION.throttled.code)
  const troubles = isStopped && hasRateLimit ? [blocked(read)] : [...lists, ...prices]
  const [priced, unfinished] = [pricedTools(read), new Set(reader.first.unfinished)]
  const isOver = ({ reason, subject = '' }: Streak): boolean => {
    if (reason === 'list-failing') return !lists.some((list) => list.subject === subject || list.subject === 'era')
    if (reason !== 'prices-unread' || !paid.has(subject) || priced.has(subject)) return true
    // What is left is a tool that the policy no longer lets us call, which `unwatchedPrices` names.
    return read.coverage.complete.tools && !unfinished.has(subject) && !read.coverage.probed.includes(subject)
  }
  return { troubles: [...troubles, ...slowness(context)], isOver }
}

/**
 * Whether being turned away is news. New header names start a new baseline, and a monitor that they have not got in
 * again is still degraded. A grant that has never worked is news too.
 */
export function wasLetIn({ monitor, read, baseline: { report, degraded } }: CheckContext): boolean {
  if (monitor.oauth && read.state === 'auth-required') return true
  return report?.state === 'up' || degraded?.reason === 'auth-required' || degraded?.reason === 'payment-required'
}

/** `base` is the baseline's snapshot after this check. */
export function observe(context: CheckContext, base: Report | null, expectsAccess: boolean): Observation {
  const { read, full } = context
  const wasDone = ({ reason, subject }: Streak): boolean => reason === 'not-checked' && (full || subject !== FULL_CHECK)
  const outside = (...troubles: Trouble[]): Observation => ({ troubles, gotIn: false, isOver: wasDone })
  if (isFailure(read)) return outside()
  if (read.state === 'blocked') return outside(blocked(read))
  if (read.state !== 'up' && expectsAccess) return outside(turnedAway(context))
  const { troubles, isOver } =
    read.state === 'up' && base ? observeInside(context, base) : { troubles: slowness(context), isOver: () => true }
  return {
    troubles,
    gotIn: true,
    isOver: (streak) => (streak.reason === 'not-checked' ? wasDone(streak) : isOver(streak)),
  }
}
