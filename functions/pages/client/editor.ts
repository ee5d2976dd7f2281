import { history, historyKeymap, isolateHistory, standardKeymap } from '@codemirror/commands'
import { jsonLanguage } from '@codemirror/lang-json'
import { ChangeSet, Compartment, EditorSelection, type Extension, type Text } from '@codemirror/state'
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  runScopeHandlers,
  type ViewUpdate,
} from '@codemirror/view'
import type { TextEdit } from '../../../lib/base/edits.ts'
import { beginsAsJson } from '../../../lib/base/json/begins.ts'
import { keptState } from './check-draft.ts'
import { type Origin, originField, setOrigin, undoableOrigin } from './check-origin.ts'
import { markChosen, marks, startOfBody, type TextRange } from './editor-marks.ts'
import { theme } from './editor-theme.ts'

const OWN_STEP = isolateHistory.of('full')
const language = new Compartment()

export function holdsJson(doc: Text): boolean {
  return beginsAsJson(doc.sliceString(0, 1000))
}

function languageOf(doc: Text): Extension {
  return holdsJson(doc) ? jsonLanguage : []
}

function followLanguage({ view, state, startState, docChanged }: ViewUpdate): void {
  if (docChanged && holdsJson(state.doc) !== holdsJson(startState.doc))
    view.dispatch({ effects: language.reconfigure(languageOf(state.doc)) })
}

/**
 * Left to type over coloured or underlined text, Chromium carries that look over in a style attribute, which our policy
 * forbids. So the editor replaces the selection itself.
 */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || !data || view.state.selection.main.empty) return false
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true })
    return true
  },
  compositionstart(_event, view) {
    if (!view.state.selection.main.empty) view.dispatch(view.state.replaceSelection(''), { userEvent: 'input.type' })
  },
})

/** The editor, with the text that the tab has kept. Tab is not bound, so it leaves the editor. */
export function createEditor(host: HTMLElement, more: Extension): EditorView {
  const state = keptState([
    history(),
    undoableOrigin,
    keymap.of([...standardKeymap, ...historyKeymap.map((binding) => ({ ...binding, scope: 'editor buttons' }))]),
    lineNumbers(),
    highlightSpecialChars(),
    EditorView.lineWrapping,
    placeholder('Paste JSON, YAML or TOML here, or drop a file'),
    EditorView.contentAttributes.of({ 'aria-label': 'Text to check', tabindex: '0' }),
    language.of([]),
    EditorView.updateListener.of(followLanguage),
    typeOverSelection,
    marks,
    theme,
    more,
  ])
  // In a shadow root, CodeMirror adopts a style sheet. In the document it would add a <style>, which our policy forbids.
  const root = host.attachShadow({ mode: 'open' })
  const view = new EditorView({ state, root, parent: root })
  view.dispatch({ effects: language.reconfigure(languageOf(state.doc)), scrollIntoView: true })
  // The keys for Undo also work on the button that has just changed the text.
  addEventListener('keydown', (event) => {
    if (event.target instanceof HTMLButtonElement && runScopeHandlers(view, event, 'buttons')) event.preventDefault()
  })
  return view
}

/** On a touch screen, focus would raise the keyboard over the findings. */
function focusUnlessTouched(view: EditorView): void {
  if (!matchMedia('(pointer: coarse)').matches) view.focus()
}

export function selectRange(view: EditorView, range: TextRange): void {
  view.dispatch({
    selection: EditorSelection.range(range.from, range.to),
    effects: [markChosen(view.state.doc, range), EditorView.scrollIntoView(range.from, { y: 'center' })],
  })
  focusUnlessTouched(view)
}

/** Replaces the whole text, as one undo step. */
export function replaceText(view: EditorView, text: string, origin: Origin = view.state.field(originField)): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: 0 },
    effects: setOrigin.of(origin),
    annotations: OWN_STEP,
    scrollIntoView: true,
  })
}

/** Makes rounds of edits as one undo step, and goes to the first. Each round is placed in the text that the last one left. */
export function makeEdits(view: EditorView, rounds: readonly TextEdit[][]): void {
  const { doc } = view.state
  const start = startOfBody(doc)
  const changes = rounds.reduce((done, edits) => {
    const specs = edits.map(({ offset, length, text }) => ({
      from: start + offset,
      to: start + offset + length,
      insert: text,
    }))
    return done.compose(ChangeSet.of(specs, done.newLength))
  }, ChangeSet.empty(doc.length))
  let anchor = changes.newLength
  changes.iterChangedRanges((_from, _to, newFrom) => {
    anchor = Math.min(anchor, newFrom)
  })
  view.dispatch({
    changes,
    selection: { anchor },
    effects: [setOrigin.of(view.state.field(originField)), EditorView.scrollIntoView(anchor, { y: 'center' })],
    annotations: OWN_STEP,
  })
  focusUnlessTouched(view)
}
