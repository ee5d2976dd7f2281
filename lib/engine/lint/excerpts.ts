import { mergeSpans, type Span, secretsInText } from '../../base/secret-spans.ts'
import { visible } from '../../base/text.ts'
import type { Excerpt, Finding } from '../../model/finding.ts'

/** A function is called only if an excerpt is printed. `all` is for a text that could not be parsed. */
export type SecretSpans = readonly Span[] | (() => readonly Span[]) | 'all'

const WIDTH = 100
const BEFORE_CARET = 30

/** A key, which a colon or an equals sign follows, or else a run of anything but JSON's punctuation. */
const KEY_OR_WORD = /("[\w$.-]{1,40}"[ \t]{0,4}:|^[ \t-]{0,40}[\w.-]{1,40}(?:: | = ))|[^\s"'{}[\]:,\\/]+/g

function stars(text: string): string {
  return text.replace(/[^\r\n]+/g, (run) => '*'.repeat(run.length))
}

/** A star for each character of the spans, so that every position stays true. */
function mask(text: string, spans: readonly Span[]): string {
  const masked = mergeSpans(spans).reduce(
    (done, { offset, length }) => done + text.slice(done.length, offset) + stars(text.slice(offset, offset + length)),
    '',
  )
  return masked + text.slice(masked.length)
}

function spansOf(secrets: SecretSpans): readonly Span[] {
  if (secrets === 'all') return []
  return typeof secrets === 'function' ? secrets() : secrets
}

/** Any file may hold a secret that no rule of its type looks for. */
function maskLikelySecrets(line: string): string {
  return mask(line, secretsInText(line))
}

function maskAllValues(text: string): string {
  return maskLikelySecrets(text).replace(KEY_OR_WORD, (word, key) => key ?? stars(word))
}

/** Masks only as much of a line as an excerpt can show, with a margin for the words that its edges cut. */
function maskAllValuesNear(line: string, index: number): string {
  const [start, end] = [Math.max(0, index - 2 * WIDTH), index + 2 * WIDTH]
  return line.slice(0, start) + maskAllValues(line.slice(start, end)) + line.slice(end)
}

function printable(text: string): string {
  return visible(text.replaceAll('\t', ' '))
}

function cutAround(line: string, index: number): Excerpt {
  const indent = line.length - line.trimStart().length
  const start = Math.min(index, line.length - indent > WIDTH ? Math.max(indent, index - BEFORE_CARET) : indent)
  const end = start + WIDTH
  const before = (start > indent ? '…' : '') + printable(line.slice(start, index))
  const after = printable(line.slice(index, end).trimEnd()) + (end < line.length ? '…' : '')
  return { text: before + after, caret: before.length }
}

/** Source lines for findings, with secrets masked and long lines cut. The work is put off until one is asked for. */
export function excerptsOf(text: string, secrets: SecretSpans): (finding: Finding) => Excerpt | undefined {
  let lines: string[] | undefined
  const maskedLines = new Map<number, string>()
  return ({ line, column = 1 }) => {
    if (line === undefined) return undefined
    lines ??= mask(text, spansOf(secrets)).split(/\r\n?|\n/)
    const source = lines[line - 1] ?? ''
    const masked =
      secrets === 'all' ? maskAllValuesNear(source, column - 1) : (maskedLines.get(line) ?? maskLikelySecrets(source))
    maskedLines.set(line, masked)
    const excerpt = cutAround(masked, column - 1)
    return excerpt.text ? excerpt : undefined
  }
}
