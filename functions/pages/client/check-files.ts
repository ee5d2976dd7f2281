import type { EditorState } from '@codemirror/state'
import { hostOfPath } from '../../../lib/rules/client-config/hosts.ts'
import { type Origin, originField } from './check-origin.ts'
import { readTextFile } from './files.ts'

export async function readFile(file: File): Promise<{ text: string; origin: Origin }> {
  const { text, hasBom } = await readTextFile(file)
  // A host or a type that was chosen for an earlier text would overrule the name.
  const choices = { filename: file.name, ...(hostOfPath(file.name) && { host: '', type: '' }) }
  return { text, origin: { choices, hasBom, hasCrlf: text.includes('\r\n') } }
}

/** The text with the line ends of its file. */
export function textToSave(state: EditorState): string {
  return state.doc.sliceString(0, state.doc.length, state.field(originField).hasCrlf ? '\r\n' : '\n')
}
