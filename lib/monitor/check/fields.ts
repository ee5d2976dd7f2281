import { sha256Hex } from '../../base/bytes.ts'
import { clip, quote } from '../../base/text.ts'
import type { Impact } from '../../compare/kinds.ts'
import { isIgnoredBy } from '../../compare/select.ts'
import { canonical } from '../../compare/values.ts'
import type { Report } from '../../model/report.ts'
import type { MonitorChange } from '../change.ts'
import type { Monitor } from '../records.ts'
import { SETTLED, UNSTABLE } from '../settings.ts'
import { type ChangeSubject, LISTS, listedItems } from './coverage.ts'

/** The longest value, in characters of JSON, that is kept with a quiet field. */
const MAX_KEPT_LENGTH = 1000

export function subjectKey({ subjectType, subject }: ChangeSubject): string {
  return JSON.stringify([subjectType, subject])
}

/** A field's key leaves out the kind of change, since an unstable price is now raised and now lowered. */
export function fieldKey({ subjectType, subject, path }: MonitorChange): string {
  return JSON.stringify([subjectType, subject, path])
}

export function isIgnored(
  monitor: Pick<Monitor, 'ignore' | 'watchResources'>,
  change: Pick<MonitorChange, 'kind' | 'subjectType' | 'subject' | 'path'>,
): boolean {
  if (change.subjectType === 'resource' && !monitor.watchResources) return true
  return isIgnoredBy(change, monitor.ignore)
}

/** A digest that is equal for the same changes, in whatever order the server listed things. */
export function digestOfChanges(changes: readonly MonitorChange[]): Promise<string> {
  const lines = changes.map((change) =>
    change.kind === UNSTABLE
      ? `${UNSTABLE} ${fieldKey(change)}`
      : `${change.kind} ${fieldKey(change)} ${canonical(change.after, () => true)}`,
  )
  return sha256Hex(lines.sort().join('\n'))
}

export function changeLabel({ subjectType, subject, path }: MonitorChange): string {
  const owner = subjectType === 'server' ? 'the server' : `${subjectType} ${quote(subject)}`
  return path ? `The field ${quote(path, 200)} of ${owner}` : `The presence of ${owner}`
}

function riskyAtLeast({ impact }: MonitorChange): Impact {
  return impact === 'breaking' ? 'breaking' : 'risky'
}

export function unstableChange(latest: MonitorChange, message: string): MonitorChange {
  return { ...latest, kind: UNSTABLE, impact: riskyAtLeast(latest), message }
}

export function settledChange(latest: MonitorChange, message: string): MonitorChange {
  return { ...latest, kind: SETTLED, impact: riskyAtLeast(latest), message }
}

/** A change that is small enough to store for as long as its field is quiet. */
export function briefly({ words: _, before, after, message, ...change }: MonitorChange): MonitorChange {
  const ifSmall = (value: unknown): unknown => (JSON.stringify(value ?? null).length > MAX_KEPT_LENGTH ? null : value)
  return { ...change, before: ifSmall(before), after: ifSmall(after), message: clip(message, 300) }
}

export function presenceIn(report: Report): (subject: ChangeSubject) => boolean {
  const present = new Set(
    (Object.keys(LISTS) as (keyof typeof LISTS)[]).flatMap((subjectType) => {
      const { list, name } = LISTS[subjectType]
      return listedItems(report, list).map((item) => subjectKey({ subjectType, subject: String(item[name]) }))
    }),
  )
  return (one) => one.subjectType === 'server' || present.has(subjectKey(one))
}
