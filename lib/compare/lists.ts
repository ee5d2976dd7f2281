import { sameJson } from '../base/json/equal.ts'
import type { JsonObject } from '../base/json/value.ts'
import type { ListName } from '../model/report.ts'
import { changesOf, type Draft, fieldChangesOf } from './change.ts'
import type { Comparability } from './comparability.ts'
import type { ChangeKind } from './kinds.ts'
import type { Change, ListDiff, SubjectType } from './types.ts'
import { byText, canonical } from './values.ts'

/** How the items of one list are judged. */
export interface ListJudge {
  subjectType: SubjectType
  removed: ChangeKind
  added(item: JsonObject): Pick<Draft, 'kind' | 'text'>
  modified(before: JsonObject, after: JsonObject, comparability: Comparability): Draft[]
}

/** The definitions to compare. Of several under one name, they are those that the other snapshot lacks. */
function counterparts(before: JsonObject[], after: JsonObject[]): [JsonObject, JsonObject] | undefined {
  if (before.length + after.length === 2) return [before[0] as JsonObject, after[0] as JsonObject]
  const keyed = (items: JsonObject[]): Map<string, JsonObject> =>
    new Map(items.map((item) => [canonical(item), item] as const).sort(([a], [b]) => byText(a, b)))
  const [was, is] = [keyed(before), keyed(after)]
  const onlyIn = (own: typeof was, other: typeof was): JsonObject | undefined =>
    [...own].find(([key]) => !other.has(key))?.[1]
  const [gone, come] = [onlyIn(was, is), onlyIn(is, was)]
  if (!gone && !come) return undefined
  return [gone ?? ([...was.values()][0] as JsonObject), come ?? ([...is.values()][0] as JsonObject)]
}

/** An item counts as added or removed only if the list that lacks it is whole, and was shown to the same caller. */
export function compareList(
  name: ListName,
  judge: ListJudge,
  comparability: Comparability,
): { diff: ListDiff; changes: Change[] } {
  const diff: ListDiff = { added: [], removed: [], modified: [] }
  const [before, after] = [comparability.before.lists[name], comparability.after.lists[name]]
  if (!before || !after || !comparability.listsMatch) return { diff, changes: [] }
  const found: Change[][] = []
  for (const [subject, was] of before.items) {
    const is = after.items.get(subject)
    const pair = is && counterparts(was, is)
    if (pair && !sameJson(...pair)) {
      const changes = changesOf(judge.subjectType, subject, judge.modified(...pair, comparability))
      if (changes.length > 0) diff.modified.push({ name: subject, changes: fieldChangesOf(changes) })
      found.push(changes)
    } else if (!is && after.complete && comparability.sameCaller) {
      diff.removed.push(subject)
      const text = 'it was removed, so requests for it fail'
      const draft = { kind: judge.removed, path: '', before: was[0], after: null, text }
      found.push(changesOf(judge.subjectType, subject, [draft]))
    }
  }
  for (const [subject, [item]] of before.complete && comparability.sameCaller ? after.items : []) {
    if (!item || before.items.has(subject)) continue
    diff.added.push(subject)
    found.push(changesOf(judge.subjectType, subject, [{ ...judge.added(item), path: '', before: null, after: item }]))
  }
  diff.added.sort()
  diff.removed.sort()
  diff.modified.sort((a, b) => byText(a.name, b.name))
  return { diff, changes: found.flat() }
}
