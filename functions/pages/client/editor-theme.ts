import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import type { Extension } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'

// The page's rules do not reach into the editor's shadow root, but its variables do, and with them dark mode.

export const theme: Extension = [
  EditorView.theme({
    '&': { height: '100%' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { font: 'inherit' },
    '.cm-content': { padding: '0.5rem 0', caretColor: 'var(--text)' },
    '.cm-line': { padding: '0 0.6rem' },
    '.cm-gutters': { border: 'none', background: 'var(--well)', color: 'var(--muted)' },
    '.cm-lineNumbers .cm-gutterElement': { minWidth: '2.25rem', padding: '0 0.5rem' },
    '.cm-placeholder': { color: 'var(--muted)' },
    '.cm-specialChar': { color: 'var(--accent)' },
    '.cm-finding': { textDecoration: 'underline wavy var(--fill)', textDecorationSkipInk: 'none' },
    '.cm-finding-line': { boxShadow: 'inset 3px 0 var(--fill)' },
    '.cm-chosen': { borderRadius: '2px', background: 'var(--accent-wash)', outline: '1px solid var(--accent)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: [tags.separator, tags.bracket], color: 'var(--muted)' },
    ]),
  ),
]
