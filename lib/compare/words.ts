import { diffArrays } from 'diff'
import { clip, visible } from '../base/text.ts'
import type { WordRun } from './types.ts'

/** Past either limit, the part that differs is shown as replaced whole. Counting, not timing, keeps that repeatable. */
const MAX_WORD_EDITS = 80
const MAX_CHARACTERS = 20_000

const CONTEXT_LENGTH = 40
const RUN_LENGTH = 400
const LINE_LENGTH = 1200

const isSpace = (char: string | undefined): boolean => char === ' ' || char === '\n'

/** The lengths of the whole words that two texts share at their start and at their end. */
function sharedEnds(before: string, after: string): [number, number] {
  const shorter = Math.min(before.length, after.length)
  let start = 0
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++
  const endsWord = (text: string): boolean => start === text.length || isSpace(text[start])
  if (!endsWord(before) || !endsWord(after)) while (start > 0 && !isSpace(before[start - 1])) start--
  let end = 0
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++
  const startsWord = (text: string): boolean => end === text.length || isSpace(text.at(-1 - end))
  if (!startsWord(before) || !startsWord(after)) while (end > 0 && !isSpace(before.at(-end))) end--
  return [start, end]
}

function runsBetween(before: string, after: string): WordRun[] {
  const wordsOf = (text: string): string[] => text.match(/[^ \n]+[ \n]*|[ \n]+/g) ?? []
  const isWorthIt = before && after && before.length + after.length <= MAX_CHARACTERS
  const parts = isWorthIt && diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_WORD_EDITS })
  if (!parts) {
    return [
      { type: 'removed', text: before },
      { type: 'added', text: after },
    ]
  }
  return parts.map(({ added, removed, value }) => ({
    type: added ? 'added' : removed ? 'removed' : 'same',
    text: value.join(''),
  }))
}

export function diffWords(before: string, after: string): WordRun[] {
  const [start, end] = sharedEnds(before, after)
  const runs: WordRun[] = [
    { type: 'same', text: before.slice(0, start) },
    ...runsBetween(before.slice(start, before.length - end), after.slice(start, after.length - end)),
    { type: 'same', text: before.slice(before.length - end) },
  ]
  return runs.filter(({ text }) => text !== '').map(({ type, text }) => ({ type, text: visible(text) }))
}

function contextOf(text: string, isFirst: boolean, isLast: boolean): string {
  if (text.length <= 2 * CONTEXT_LENGTH) return text
  const head = isFirst ? '…' : clip(text, CONTEXT_LENGTH)
  return head + (isLast ? '' : text.slice(-CONTEXT_LENGTH).replace(/^[\uDC00-\uDFFF]/, ''))
}

type Paints = Record<'removed' | 'added', (text: string) => string>

/** One line in the notation of `git diff --word-diff`, with long runs cut short. */
export function wordsAsLine(runs: readonly WordRun[], paints?: Paints): string {
  let line = ''
  let length = 0
  for (const [at, { type, text }] of runs.entries()) {
    if (length > LINE_LENGTH) return `${line}…`
    const shown = type === 'same' ? contextOf(text, at === 0, at === runs.length - 1) : clip(text, RUN_LENGTH)
    const marked = type === 'added' ? `{+${shown}+}` : `[-${shown}-]`
    line += type === 'same' ? shown : (paints?.[type](marked) ?? marked)
    length += shown.length
  }
  return line
}
