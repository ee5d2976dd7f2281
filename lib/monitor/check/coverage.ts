import type { JsonObject } from '../../base/json/value.ts'
import { LIMITS } from '../../base/limits.ts'
import { differenceOfReports } from '../../compare/compare.ts'
import type { SubjectType } from '../../compare/types.ts'
import { LIST_NAMES, type ListName, offersByTool, type Report } from '../../model/report.ts'
import { CONNECTION } from '../../rules/connection/rules.ts'
import { WHOLE_ENDPOINT } from '../../rules/x402/judge.ts'
import type { MonitorChange } from '../change.ts'

export type ChangeSubject = Pick<MonitorChange, 'subjectType' | 'subject'>

/** Where each type of subject is listed, and the key that names it. */
export const LISTS = {
  tool: { list: 'tools', name: 'name' },
  prompt: { list: 'prompts', name: 'name' },
  resource: { list: 'resources', name: 'uri' },
  resourceTemplate: { list: 'resourceTemplates', name: 'uriTemplate' },
} as const satisfies Record<Exclude<SubjectType, 'server'>, { list: ListName; name: string }>

export function listedItems(report: Report, list: ListName): JsonObject[] {
  return list === 'resourceTemplates' ? report.resourceTemplates : report.entries[list]
}

export function paidTools(report: Report): string[] {
  return [...offersByTool(report).keys()]
}

/** The tools that are known to be paid, or known to be free. */
export function pricedTools(report: Report): Set<string> {
  const inconclusive = new Set(report.coverage.inconclusive.map(({ name }) => name))
  return new Set([...paidTools(report), ...report.coverage.probed.filter((name) => !inconclusive.has(name))])
}

/** Gives a test of whether a read covered a field. One that it did not cover keeps its last seen value. */
export function coverageOf(read: Report): (field: MonitorChange) => boolean {
  const priced = pricedTools(read)
  return ({ subjectType, subject, path }) => {
    if (/^x402\b/.test(path)) return priced.has(subjectType === 'server' ? WHOLE_ENDPOINT : subject)
    if (subjectType === 'server') return !/^auth\b/.test(path) || read.auth?.complete === true
    return read.coverage.complete[LISTS[subjectType].list]
  }
}

/**
 * Whether two reads saw the server in the same way. A read that was denied access shows nothing of what is inside, and one
 * whose modern handshake went unanswered read the lists of another era.
 */
export function isComparable(base: Report, read: Report): boolean {
  const lostModernEra = read.protocol.unconfirmedEra === 'modern' && base.protocol.era !== 'legacy'
  return read.state === base.state && !lostModernEra
}

/** Both reads had the monitor's credentials, so they are one caller's, even if a token was needed for only one of them. */
export function differenceOfReads(before: Report, after: Report): ReturnType<typeof differenceOfReports> {
  const coverage = { ...before.coverage, credentials: after.coverage.credentials }
  return differenceOfReports({ ...before, coverage }, after)
}

/** Whether a read got no clear answer in an era that the server is known to speak. */
export function lostAnEra(base: Report, read: Report): boolean {
  return read.protocol.unconfirmedEra !== undefined && base.protocol.era === 'dual'
}

/** Whether report `one` holds a complete list that is incomplete in `other`. */
export function seesMoreLists(one: Report, other: Report): boolean {
  return LIST_NAMES.some((list) => one.coverage.complete[list] && !other.coverage.complete[list])
}

export { isFailure } from '../health.ts'

/** Whether a read may have left out tools that the policy allows, for want of time or room. */
export function stoppedEarly({ findings, coverage }: Report): boolean {
  return coverage.probed.length >= LIMITS.toolCalls || findings.some(({ code }) => code === CONNECTION.stopped.code)
}

export function wasThrottled(read: Report): boolean {
  return read.retryAfterSeconds !== undefined || read.findings.some(({ code }) => code === CONNECTION.throttled.code)
}

/** Whether a read missed so much that its findings say nothing about the verdict. */
export function missedTooMuch(base: Report, read: Report): boolean {
  return !isComparable(base, read) || wasThrottled(read) || seesMoreLists(base, read) || lostAnEra(base, read)
}

/** Whether a read tried and failed to see something that the baseline knows. */
export function isPartial(base: Report, read: Report): boolean {
  if (missedTooMuch(base, read)) return true
  const paid = new Set(paidTools(base))
  const unread = [...read.coverage.inconclusive, ...(stoppedEarly(read) ? read.coverage.skipped : [])]
  return unread.some(({ name }) => paid.has(name))
}
