import { type Extension, type Range, StateEffect, StateField, type Text } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view'
import type { Finding } from '../../../lib/model/finding.ts'
import { TONE_OF } from '../tones.ts'

export interface TextRange {
  from: number
  to: number
}

const TOKEN = /^(?:"[^"\n]*"|[\w.-]+|\S)/u
const MAX_TOKEN_LENGTH = 100

/** The engine's offsets and columns start after a byte order mark, which a paste can bring along. */
export function startOfBody(doc: Text): number {
  return doc.sliceString(0, 1) === '\uFEFF' ? 1 : 0
}

/** The text at fault, in the text that was checked. It is empty for a finding that has only a start. */
export function rangeOf(doc: Text, { line = 1, column = 1, endLine = line, endColumn = column }: Finding): TextRange {
  const offset = (row: number, at: number): number =>
    Math.min(doc.length, (row === 1 ? startOfBody(doc) : doc.line(row).from) + at - 1)
  return { from: offset(line, column), to: offset(endLine, endColumn) }
}

/** An empty range is shown by the token that follows it. */
function markAt(doc: Text, { from, to }: TextRange, mark: Decoration): Range<Decoration>[] {
  const end = to > from ? to : from + (TOKEN.exec(doc.sliceString(from, from + MAX_TOKEN_LENGTH))?.[0].length ?? 0)
  return end > from ? [mark.range(from, end)] : []
}

/** Marks that follow their text as it is edited, until `set` replaces them. */
function markLayer(): { extension: Extension; set(marks: Range<Decoration>[]): StateEffect<DecorationSet> } {
  const effect = StateEffect.define<DecorationSet>()
  const extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) => effects.find((one) => one.is(effect))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  })
  return { extension, set: (marks) => effect.of(Decoration.set(marks, true)) }
}

const findingLayer = markLayer()
const chosenLayer = markLayer()

export const marks: Extension = [findingLayer.extension, chosenLayer.extension]

/** Underlines each finding, and tints the edge of its line. The findings come worst first, and the worst is shown. */
export function markFindings(doc: Text, findings: readonly Finding[]): StateEffect<DecorationSet> {
  const [underlines, lines] = [new Map<number, Range<Decoration>[]>(), new Map<number, Range<Decoration>>()]
  for (const finding of findings.filter(({ line }) => line !== undefined).reverse()) {
    const [range, part] = [rangeOf(doc, finding), TONE_OF[finding.severity]]
    const underline = Decoration.mark({ class: 'cm-finding', attributes: { part, title: finding.message } })
    underlines.set(range.from, markAt(doc, range, underline))
    const { from } = doc.lineAt(range.from)
    lines.set(from, Decoration.line({ class: 'cm-finding-line', attributes: { part } }).range(from))
  }
  return findingLayer.set([...underlines.values(), ...lines.values()].flat())
}

/** Highlights the selected finding, which also shows while the editor has no focus. */
export function markChosen(doc: Text, range?: TextRange): StateEffect<DecorationSet> {
  return chosenLayer.set(range ? markAt(doc, range, Decoration.mark({ class: 'cm-chosen' })) : [])
}
