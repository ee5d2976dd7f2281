import { sha256Hex } from '../../base/bytes.ts'
import { quote } from '../../base/text.ts'
import type { Impact } from '../../compare/kinds.ts'
import { isIgnoredBy } from '../../compare/select.ts'
import { canonical } from '../../compare/values.ts'
import type { Report } from '../../model/report.ts'
import type { Monitor, MonitorChange, UnstableField } from '../records.ts'
import { SETTLED, UNSTABLE } from '../settings.ts'
import { coverageOf, itemsOf, LISTS, type Subject } from './coverage.ts'
import type { Merge } from './merge.ts'

const CHECKS_TO_SETTLE = 3

export function subjectKey({ subjectType, subject }: Subject): string {
  return JSON.stringify([subjectType, subject])
}

/** A field's key leaves out the kind of change, since an unstable price is now raised and now lowered. */
export function fieldKey({ subjectType, subject, path }: MonitorChange): string {
  return JSON.stringify([subjectType, subject, path])
}

export function isIgnored(monitor: Pick<Monitor, 'ignore' | 'watchResources'>, change: MonitorChange): boolean {
  if (change.subjectType === 'resource' && !monitor.watchResources) return true
  return isIgnoredBy(change, monitor.ignore)
}

/** A digest that is equal for the same changes, in whatever order the server listed things. */
export function digestOf(changes: readonly MonitorChange[]): Promise<string> {
  const lines = changes.map((change) =>
    change.kind === UNSTABLE
      ? `${UNSTABLE} ${fieldKey(change)}`
      : `${change.kind} ${fieldKey(change)} ${canonical(change.after, () => true)}`,
  )
  return sha256Hex(lines.sort().join('\n'))
}

function nameOf({ subjectType, subject, path }: MonitorChange): string {
  const owner = subjectType === 'server' ? 'the server' : `${subjectType} ${quote(subject)}`
  return path ? `The field ${quote(path, 200)} of ${owner}` : `The presence of ${owner}`
}

export function unstableChange(latest: MonitorChange): MonitorChange {
  const message = `${nameOf(latest)} differs on every read. It is not reported again until it holds one value for ${CHECKS_TO_SETTLE} checks.`
  return { ...latest, kind: UNSTABLE, impact: 'risky', message }
}

function settledChange(latest: MonitorChange): MonitorChange {
  const impact: Impact = latest.impact === 'breaking' ? 'breaking' : 'risky'
  const message = `${nameOf(latest)} differed on every read, and has now held ${quote(latest.after, 200)} for ${CHECKS_TO_SETTLE} checks.`
  return { ...latest, kind: SETTLED, impact, message }
}

function presenceIn(report: Report): (subject: Subject) => boolean {
  const present = new Set(
    (Object.keys(LISTS) as (keyof typeof LISTS)[]).flatMap((subjectType) => {
      const { list, name } = LISTS[subjectType]
      return itemsOf(report, list).map((item) => subjectKey({ subjectType, subject: String(item[name]) }))
    }),
  )
  return (one) => one.subjectType === 'server' || present.has(subjectKey(one))
}

/** Counts one check for each unstable field, and gives those that have settled as changes. */
export function trackUnstable(
  fields: readonly UnstableField[],
  read: Report,
  { merged, changes }: Merge,
): { unstable: UnstableField[]; settled: MonitorChange[] } {
  if (fields.length === 0) return { unstable: [], settled: [] }
  const moves = new Map(changes.map((change) => [fieldKey(change), change]))
  const [saw, isPresent] = [coverageOf(read), presenceIn(merged)]
  const tracked = fields
    .filter(({ latest }) => latest.path === '' || isPresent(latest))
    .map((field): UnstableField => {
      const latest = moves.get(fieldKey(field.latest))
      if (latest) return { latest, heldFor: 1 }
      return saw(field.latest) ? { ...field, heldFor: field.heldFor + 1 } : field
    })
  return {
    unstable: tracked.filter(({ heldFor }) => heldFor < CHECKS_TO_SETTLE),
    settled: tracked.filter(({ heldFor }) => heldFor >= CHECKS_TO_SETTLE).map(({ latest }) => settledChange(latest)),
  }
}
