import { sameJson } from '../base/json/equal.ts'
import { toLocation } from '../base/json/path.ts'
import { quote } from '../base/text.ts'
import { compareTexts, type Draft, valueDraft } from './change.ts'
import type { Comparability } from './comparability.ts'
import { type ComparableSnapshot, eraOf } from './comparable-snapshot.ts'
import type { FieldsDiff } from './types.ts'
import { changedFields } from './values.ts'

const FIELDS = ['serverName', 'serverVersion', 'serverDescription', 'instructions']

/**
 * Whether a snapshot shows that its server does not speak a revision which the other one speaks. A legacy handshake
 * names only the newest revision that both ends know, so it says nothing of older ones.
 */
function lacks(snapshot: ComparableSnapshot, other: ComparableSnapshot, revision: string): boolean {
  if (snapshot.revisions.length === 0 || snapshot.revisions.includes(revision)) return false
  const era = eraOf(revision)
  const ofEra = ({ revisions }: ComparableSnapshot): string[] => revisions.filter((known) => eraOf(known) === era)
  const newest = ofEra(snapshot).at(-1)
  if (newest === undefined) return snapshot.unconfirmedEra !== era
  if (era === 'modern' || newest < revision) return true
  const eras = ({ revisions }: ComparableSnapshot): number => new Set(revisions.map(eraOf)).size
  // Both listed their revisions in the same way, and the other one listed more than its newest.
  return ofEra(other).length > 1 && eras(snapshot) === eras(other) && !snapshot.unconfirmedEra
}

function compareRevisions(comparability: Comparability): Draft[] {
  // Where both list the same revisions, the one that each chose is all that can tell them apart.
  const byChoice = comparability.sameEra && sameJson(comparability.before.revisions, comparability.after.revisions)
  const narrowed = (snapshot: ComparableSnapshot): ComparableSnapshot =>
    byChoice ? { ...snapshot, revisions: snapshot.revision ? [snapshot.revision] : [] } : snapshot
  const [before, after] = [narrowed(comparability.before), narrowed(comparability.after)]
  const draft = (revision: string, isDropped: boolean): Draft => ({
    kind: isDropped ? 'protocol-revision-dropped' : 'protocol-revision-added',
    path: toLocation(['protocol', 'versions', revision]),
    before: isDropped ? revision : null,
    after: isDropped ? null : revision,
    text: isDropped
      ? `it no longer speaks protocol revision ${quote(revision)}, so clients that need it fail`
      : `it now speaks protocol revision ${quote(revision)}`,
  })
  return [
    ...before.revisions.filter((revision) => lacks(after, before, revision)).map((revision) => draft(revision, true)),
    ...after.revisions.filter((revision) => lacks(before, after, revision)).map((revision) => draft(revision, false)),
  ]
}

export function compareServers(comparability: Comparability): { diff: FieldsDiff; drafts: Draft[] } {
  if (!comparability.bothUp) return { diff: { changed: {} }, drafts: [] }
  const { before, after } = comparability
  const revisions = compareRevisions(comparability)
  if (!comparability.listsMatch) return { diff: { changed: {} }, drafts: revisions }
  // A server may write its instructions for each caller.
  const fields = comparability.sameCaller ? FIELDS : FIELDS.filter((field) => field !== 'instructions')
  const changed = changedFields([
    ...fields.map((field) => [field, before.entries[field] || null, after.entries[field] || null] as const),
    ['protocolVersion', before.revision, after.revision],
    ['transport', after.transport && before.transport, before.transport && after.transport],
  ])
  const drafts = Object.entries(changed).flatMap(([field, { before: was, after: is }]): Draft[] => {
    if (field === 'serverName') return [valueDraft('server-name-changed', field, 'its name', was, is)]
    if (field === 'serverVersion') return [valueDraft('server-version-changed', field, 'its version', was, is)]
    if (field === 'serverDescription') return compareTexts('description-changed', field, 'its description', was, is)
    if (field === 'instructions') return compareTexts('instructions-changed', field, 'its instructions', was, is)
    if (field !== 'transport') return []
    // SSE is tried only when Streamable HTTP fails, so a server that gained that may well have kept SSE.
    const kind = is === 'sse' ? 'transport-dropped' : 'transport-added'
    return [valueDraft(kind, 'protocol.transport', 'its transport', was, is)]
  })
  return { diff: { changed }, drafts: [...revisions, ...drafts] }
}
