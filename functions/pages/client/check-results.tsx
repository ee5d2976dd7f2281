import { type ChangeDesc, ChangeSet, type Text } from '@codemirror/state'
import type { EditorView } from '@codemirror/view'
import { createRoot } from 'hono/jsx/dom/client'
import type { TextEdit } from '../../../lib/base/edits.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import { Empty, type View } from '../parts/basics.tsx'
import { type Checked, CheckedSummary, CheckedView, NothingToCheck } from '../parts/checked.tsx'
import { byId } from './dom.ts'
import { selectRange } from './editor.ts'
import { markChosen, markFindings, rangeOf } from './editor-marks.ts'

/** The findings beside the editor and in it. A finding is named by its index in the last result. */
export interface Results {
  /** Shows the result for the editor's present text. */
  show(outcome: Checked | 'empty' | 'failed'): void
  /** Notes a change of the text or of a choice, which the findings know nothing of yet. */
  outdate(changes?: ChangeDesc): void
  select(index: number, button: HTMLElement): void
  /** Moves the focus back to the selected finding. Gives whether there is one. */
  returnToSelected(): boolean
  /** Undefined once the result is outdated, since the edits could then land anywhere. */
  editsOf(index: number): TextEdit[] | undefined
}

function viewOf(outcome: Checked | 'empty' | 'failed'): View {
  if (outcome === 'empty') return <NothingToCheck />
  if (outcome !== 'failed') return <CheckedView checked={outcome} />
  return <Empty title="The check could not run">This says nothing about your text. Reload the page to try again.</Empty>
}

export function createResults(editor: EditorView): Results {
  const slot = byId('results')
  // A root is updated in place, so a group that was unfolded stays so while the text is edited.
  const [list, summary] = [createRoot(slot), createRoot(byId('summary'))]
  let findings: Finding[] = []
  let checkedText: Text = editor.state.doc
  let changesSince: ChangeDesc | undefined
  let selected: HTMLElement | undefined

  function setSelected(button: HTMLElement | undefined): void {
    selected?.removeAttribute('aria-current')
    button?.setAttribute('aria-current', 'true')
    selected = button
  }

  return {
    show(outcome) {
      const checked = typeof outcome === 'string' ? undefined : outcome
      findings = checked?.findings ?? []
      checkedText = editor.state.doc
      changesSince = undefined
      selected?.removeAttribute('aria-current')
      list.render(viewOf(outcome))
      summary.render(checked ? <CheckedSummary checked={checked} /> : <span />)
      slot.ariaBusy = null
      editor.dispatch({ effects: [markFindings(checkedText, findings), markChosen(checkedText)] })
    },
    outdate(changes) {
      changesSince ??= ChangeSet.empty(checkedText.length).desc
      if (changes) changesSince = changesSince.composeDesc(changes)
      slot.ariaBusy = 'true'
    },
    select(index, button) {
      const range = rangeOf(checkedText, findings[index] as Finding)
      const from = changesSince?.mapPos(range.from, 1) ?? range.from
      // What was typed over the range since is not the text at fault.
      const to = changesSince?.touchesRange(range.from, range.to) ? from : from + range.to - range.from
      setSelected(button)
      selectRange(editor, { from, to })
    },
    returnToSelected() {
      if (!selected) return false
      // Once the finding is mended, its button may be gone.
      const target = selected.isConnected ? selected : byId('results-title')
      target.focus()
      return true
    },
    editsOf: (index) => (changesSince ? undefined : findings[index]?.edits),
  }
}
