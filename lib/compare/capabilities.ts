import { type Path, toLocation } from '../base/json/path.ts'
import { dig, isObject, objectOf } from '../base/json/value.ts'
import { type Draft, isTooLongToRepeat, valueDraft } from './change.ts'
import type { Comparability } from './comparability.ts'
import { compareMetadata } from './metadata.ts'
import type { CapabilitiesDiff } from './types.ts'
import { sortedUnion } from './values.ts'

/** The keys that only group capabilities. Whatever is inside such a capability is its settings. */
const HOLDERS: readonly unknown[] = ['experimental', 'extensions']

function keysOf(before: unknown, after: unknown): string[] {
  return sortedUnion(Object.keys(objectOf(before)), Object.keys(objectOf(after)))
}

/** `path` begins below `capabilities`. A flag that is false is the same as an absent one. */
function draftsAt(path: Path, before: unknown, after: unknown): Draft[] {
  const [location, name] = [toLocation(path, 'capabilities'), toLocation(path)]
  const isHolder = path.length === 1 && HOLDERS.includes(path[0])
  if (!isHolder && Boolean(before) !== Boolean(after)) {
    if (path.at(-1) === 'listChanged') return [valueDraft('capability-changed', location, name, before, after)]
    const values = { path: location, before, after }
    if (after) return [{ kind: 'capability-added', ...values, text: `it declares the capability ${name} now` }]
    const text = `it no longer declares the capability ${name}, so clients stop using it`
    return [{ kind: 'capability-removed', ...values, text }]
  }
  if ((path.length === 2 && HOLDERS.includes(path[0])) || isTooLongToRepeat(path)) {
    const settings = compareMetadata(['capabilities', ...path], before || null, after || null, [])
    return settings.map((draft) =>
      draft.kind === 'metadata-changed' ? { ...draft, kind: 'capability-changed' } : draft,
    )
  }
  return keysOf(before, after).flatMap((key) => draftsAt([...path, key], dig(before, key), dig(after, key)))
}

export function compareCapabilities(comparability: Comparability): { diff: CapabilitiesDiff; drafts: Draft[] } {
  const [before, after] = [comparability.before.entries.capabilities, comparability.after.entries.capabilities]
  const isSeen =
    comparability.bothUp && comparability.sameCaller && comparability.sameEra && isObject(before) && isObject(after)
  const changed = (isSeen ? keysOf(before, after) : [])
    .map((key) => ({ key, was: dig(before, key), is: dig(after, key) }))
    .map((entry) => ({ ...entry, drafts: draftsAt([entry.key], entry.was, entry.is) }))
    .filter(({ drafts }) => drafts.length > 0)
  const modified = changed.filter(({ was, is }) => was && is)
  return {
    diff: {
      added: Object.fromEntries(changed.filter(({ was }) => !was).map(({ key, is }) => [key, is])),
      removed: Object.fromEntries(changed.filter(({ is }) => !is).map(({ key, was }) => [key, was])),
      modified: Object.fromEntries(modified.map(({ key, was, is }) => [key, { before: was, after: is }])),
    },
    drafts: changed.flatMap(({ drafts }) => drafts),
  }
}
