import { redo, undo } from '@codemirror/commands'
import { Transaction } from '@codemirror/state'
import { EditorView, keymap, type ViewUpdate } from '@codemirror/view'
import { plural } from '../../../lib/base/text.ts'
import { EXAMPLES, type Example } from '../check-examples.ts'
import { choiceOf, choicesOfExample, chosenArguments, showChoices } from './check-choices.ts'
import { keepDraft, keptChoices, type Loss } from './check-draft.ts'
import { readFile, textToSave } from './check-files.ts'
import { type Origin, originField, setOrigin } from './check-origin.ts'
import { createResults } from './check-results.tsx'
import type { CheckRequest, Tasks } from './checker.ts'
import { startChecker } from './checker-link.ts'
import { byId, download, inputValue, messageOf, onClick, onSubmit, whileBusy } from './dom.ts'
import { createEditor, holdsJson, makeEdits, replaceText } from './editor.ts'
import { onDroppedFiles, onPickedFiles } from './files.ts'

const PAUSE_MS = 120
/** Drawing many findings holds up typing, so it waits for a longer pause. */
const PAUSE_MS_PER_FINDING = 0.5
const LOSSES: Record<Loss, string> = {
  text: 'The browser cannot keep this text: it is too large, or storage is turned off. Save it before you leave the page.',
  history:
    'The text is kept, but its earlier versions are too large to keep. Undo reaches them only until you leave the page.',
}
const OUTDATED = 'The text or a choice has changed in the meantime, so nothing was done. Try again.'

const form = byId('check-form')
const picker = byId<HTMLInputElement>('file')
const [note, errorSlot] = [byId('editor-note'), byId('editor-error')]
const ask = startChecker(form.dataset.checker as string)
/** The choices that the user made, as opposed to those of an example or a file. */
const ownChoices = keptChoices()
const editor = createEditor(byId('editor'), [
  EditorView.updateListener.of(onUpdate),
  keymap.of([{ key: 'Escape', run: () => results.returnToSelected() }]),
])
const results = createResults(editor)

/** Counts the changes of the text and the choices, so that an answer about older ones is never used. */
let version = 0
let isChecking = false
let pauseMs = PAUSE_MS
let timer: ReturnType<typeof setTimeout> | undefined

function origin(): Origin {
  return editor.state.field(originField)
}

function amendOrigin(amendment: Partial<Origin>): void {
  editor.dispatch({
    effects: setOrigin.of({ ...origin(), ...amendment }),
    annotations: Transaction.addToHistory.of(false),
  })
}

function readRequest(): CheckRequest {
  return { ...chosenArguments(), text: editor.state.doc.toString(), hasBom: origin().hasBom }
}

/** One check runs at a time. */
async function check(): Promise<void> {
  if (isChecking) return
  const [request, asked] = [readRequest(), version]
  if (!/\S/.test(request.text)) return results.show('empty')
  isChecking = true
  const outcome = await ask('check', request).catch(() => 'failed' as const)
  isChecking = false
  if (outcome !== 'failed') pauseMs = PAUSE_MS + PAUSE_MS_PER_FINDING * outcome.findings.length
  if (asked === version) results.show(outcome)
  else await check()
}

function keep(): Loss | undefined {
  const loss = keepDraft(editor.state, ownChoices)
  byId('editor-loss').textContent = loss ? LOSSES[loss] : ''
  return loss
}

function onChange(update?: ViewUpdate): void {
  version++
  results.outdate(update?.changes)
  note.textContent = errorSlot.textContent = ''
  clearTimeout(timer)
  timer = setTimeout(() => {
    check()
    keep()
  }, pauseMs)
}

function onUpdate(update: ViewUpdate): void {
  const hasNewOrigin = update.startState.field(originField) !== update.state.field(originField)
  if (hasNewOrigin) showChoices({ ...ownChoices, ...origin().choices })
  if (hasNewOrigin || update.docChanged) onChange(update)
}

function onChoice(field: HTMLInputElement): void {
  const [name, value] = choiceOf(field)
  ownChoices[name] = value
  const { [name]: given, ...choices } = origin().choices
  if (given === undefined) onChange()
  else amendOrigin({ choices })
}

async function askAboutPresentText<Task extends keyof Tasks>(task: Task): Promise<ReturnType<Tasks[Task]>> {
  const asked = version
  const answer = await ask(task, readRequest())
  if (asked !== version) throw new Error(OUTDATED)
  return answer
}

function noteOnOpening(text: string): string {
  if (text.includes('\uFFFD')) return 'Opened. Bytes that are not UTF-8 show as \uFFFD, and would be saved so.'
  return `${/\S/.test(text) ? 'Opened' : 'The file is empty'}. Undo brings back the earlier text.`
}

async function open([file, ...others]: File[]): Promise<void> {
  if (!file) return
  try {
    if (others.length > 0) throw new Error('Drop one file at a time.')
    const opened = await readFile(file)
    replaceText(editor, opened.text, opened.origin)
    note.textContent = noteOnOpening(opened.text)
  } catch (error) {
    errorSlot.textContent = messageOf(error)
  }
}

/** What each button does. It gives the sentence that says so. */
const ACTIONS: Record<string, (index: number) => string | Promise<string>> = {
  example(index) {
    const example = EXAMPLES[index] as Example
    replaceText(editor, example.text, { choices: choicesOfExample(example), isExample: true })
    return 'Undo brings back your text and your choices.'
  },
  open() {
    picker.click()
    return ''
  },
  async format() {
    const answer = await askAboutPresentText('format')
    if ('refusal' in answer) throw new Error(answer.refusal)
    if (answer.text === editor.state.doc.toString()) return 'The text is formatted already.'
    replaceText(editor, answer.text)
    return 'Formatted.'
  },
  undo: () => (undo(editor) ? '' : 'There is nothing to undo.'),
  redo: () => (redo(editor) ? '' : 'There is nothing to redo.'),
  fix(index) {
    const edits = results.editsOf(index)
    if (!edits) throw new Error(OUTDATED)
    makeEdits(editor, [edits])
    return 'Applied the fix.'
  },
  async 'fix-all'() {
    const { rounds, count } = await askAboutPresentText('fixAll')
    if (count === 0) return 'No fix is left to apply.'
    makeEdits(editor, rounds)
    return `Fixed ${plural(count, 'finding')}.`
  },
  async copy() {
    try {
      await navigator.clipboard.writeText(textToSave(editor.state))
      return 'Copied.'
    } catch {
      // Plain HTTP has no clipboard, and a user may refuse it.
      editor.dispatch({ selection: { anchor: 0, head: editor.state.doc.length } })
      editor.focus()
      return 'The browser did not allow copying. The text is selected, for you to copy.'
    }
  },
  save() {
    const name = inputValue('filename').split(/[\\/]/).at(-1)
    download(
      name || (holdsJson(editor.state.doc) ? 'checked.json' : 'checked.txt'),
      textToSave(editor.state),
      'application/octet-stream',
    )
    if (!origin().hasBom) return 'Saved.'
    amendOrigin({ hasBom: false })
    return 'Saved as UTF-8, without the byte order mark.'
  },
}

onClick('[data-action]', (button) =>
  whileBusy(button, errorSlot, async () => {
    note.textContent = ''
    note.textContent = (await ACTIONS[button.dataset.action as string]?.(Number(button.dataset.index))) ?? ''
  }),
)
onClick('[data-finding]', (button) => results.select(Number(button.dataset.finding), button))
byId('choices').addEventListener('input', ({ target }) => onChoice(target as HTMLInputElement))
onPickedFiles(picker, open)
onDroppedFiles(byId('source'), open)
// Enter in the path field would submit the form.
onSubmit(form, check)
addEventListener('pagehide', keep)
addEventListener('beforeunload', (event) => {
  if (keep()) event.preventDefault()
})
showChoices({ ...ownChoices, ...origin().choices })
check()
