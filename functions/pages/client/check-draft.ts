import { historyField } from '@codemirror/commands'
import { EditorState, type Extension } from '@codemirror/state'
import { type Choices, originField } from './check-origin.ts'
import { thisTab } from './storage.ts'

// The work on `/check` is kept for the tab only, since a config holds secrets.

const DRAFT = 'check-draft'
const CHOICES = 'check-choices'
/** A tab stores about five million characters, and the other pages keep tokens there. */
const MAX_DRAFT_LENGTH = 4_000_000

const WITHOUT_HISTORY = { origin: originField }
const WITH_HISTORY = { ...WITHOUT_HISTORY, history: historyField }

/** What could not be stored. */
export type Loss = 'history' | 'text'

function store(state: EditorState, fields: typeof WITHOUT_HISTORY): boolean {
  if (state.doc.length > MAX_DRAFT_LENGTH) return false
  const draft = state.toJSON(fields)
  return JSON.stringify(draft).length <= MAX_DRAFT_LENGTH && thisTab.set(DRAFT, draft)
}

export function keepDraft(state: EditorState, choices: Choices): Loss | undefined {
  thisTab.set(CHOICES, choices)
  if (store(state, WITH_HISTORY)) return undefined
  if (store(state, WITHOUT_HISTORY)) return 'history'
  // An older text must not come back as if it were this one.
  thisTab.set(DRAFT, undefined)
  return state.doc.length > 0 ? 'text' : undefined
}

export function keptState(extensions: Extension): EditorState {
  return EditorState.fromJSON(thisTab.get(DRAFT) ?? EditorState.create().toJSON(), { extensions }, WITH_HISTORY)
}

export function keptChoices(): Choices {
  return thisTab.get(CHOICES) ?? {}
}
