import type { Path } from '../base/json/path.ts'
import { quote, visible } from '../base/text.ts'
import { CHANGE_KINDS, type ChangeKind, IMPACTS } from './kinds.ts'
import { type Change, type FieldChange, SUBJECT_TYPES, type SubjectType, type WordRun } from './types.ts'
import { byText, canonical } from './values.ts'
import { diffWords, wordsAsLine } from './words.ts'

/** A change that does not know its subject yet. */
export interface Draft {
  kind: ChangeKind
  path: string
  before: unknown
  after: unknown
  /** The message after `Tool "search": `, without a full stop. */
  text: string
  words?: WordRun[]
}

const NOUNS: Record<SubjectType, string> = {
  server: 'Server',
  tool: 'Tool',
  prompt: 'Prompt',
  resource: 'Resource',
  resourceTemplate: 'Resource template',
}

/** The longest subject or path to repeat in every change. A huge one would multiply in the result. */
const MAX_REPEATED_LENGTH = 1024

export function isTooLongToRepeat(path: Path): boolean {
  return path.reduce<number>((length, key) => length + String(key).length, 0) > MAX_REPEATED_LENGTH
}

export function wentFromTo(before: unknown, after: unknown): string {
  const shown = (value: unknown): string => (value === undefined ? 'none' : quote(value))
  return `went from ${shown(before)} to ${shown(after)}`
}

/** A change of one value, where `what` is such as "the version". */
export function valueDraft(kind: ChangeKind, path: string, what: string, before: unknown, after: unknown): Draft {
  return { kind, path, before, after, text: `${what} ${wentFromTo(before ?? undefined, after ?? undefined)}` }
}

function textOf(value: unknown): string {
  if (value === undefined || value === null) return ''
  return typeof value === 'string' ? value : canonical(value)
}

/** A change of text, with its word diff. */
export function textDraft(kind: ChangeKind, path: string, what: string, before: unknown, after: unknown): Draft {
  const words = diffWords(textOf(before), textOf(after))
  return { kind, path, before, after, words, text: `${what} changed: ${wordsAsLine(words)}` }
}

/** The change of a text, if there is one. An absent text is an empty one. */
export function compareTexts(kind: ChangeKind, path: string, what: string, before: unknown, after: unknown): Draft[] {
  return textOf(before) === textOf(after) ? [] : [textDraft(kind, path, what, before, after)]
}

/** The first draft of each kind and path. Of a huge subject, the first of each kind. */
function distinctDrafts(drafts: readonly Draft[], subject: string): readonly Draft[] {
  if (drafts.length < 2) return drafts
  const keyOf = ({ kind, path }: Draft): string => (isTooLongToRepeat([subject]) ? kind : `${kind} ${path}`)
  return [...new Map(drafts.toReversed().map((draft) => [keyOf(draft), draft])).values()]
}

/** How each message about a subject begins, such as `Tool "search"`. */
export function subjectLabel(subjectType: SubjectType, subject: string): string {
  return subjectType === 'server' ? NOUNS.server : `${NOUNS[subjectType]} ${quote(subject, 120)}`
}

export function changesOf(subjectType: SubjectType, subject: string, drafts: readonly Draft[]): Change[] {
  if (drafts.length === 0) return []
  const named = subjectLabel(subjectType, subject)
  return distinctDrafts(drafts, subject).map(({ kind, path, before, after, text, words }) => ({
    kind,
    impact: CHANGE_KINDS[kind],
    subjectType,
    subject,
    path,
    before: before ?? null,
    after: after ?? null,
    message: `${named}: ${visible(text)}${words ? '' : '.'}`,
    ...(words && { words }),
  }))
}

export function fieldChangesOf(changes: readonly Change[]): FieldChange[] {
  return changes
    .map(({ path, before, after }) => ({ field: path, before, after }))
    .sort((a, b) => byText(a.field, b.field))
}

export function worstChangeFirst(a: Change, b: Change): number {
  return (
    IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact) ||
    SUBJECT_TYPES.indexOf(a.subjectType) - SUBJECT_TYPES.indexOf(b.subjectType) ||
    byText(a.subject, b.subject) ||
    byText(a.path, b.path) ||
    byText(a.kind, b.kind)
  )
}
