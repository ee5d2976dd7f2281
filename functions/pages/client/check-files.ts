import type { EditorState } from '@codemirror/state'
import { LIMITS, MIB } from '../../../lib/base/limits.ts'
import { decodeText } from '../../../lib/base/parse/decode.ts'
import { quote } from '../../../lib/base/text.ts'
import { hostOfPath } from '../../../lib/rules/client-config/hosts.ts'
import { type Origin, originField } from './check-origin.ts'

export async function readFile(file: File): Promise<{ text: string; origin: Origin }> {
  const refusal = (cause: string): Error => new Error(`${quote(file.name)} was not opened, since ${cause}.`)
  if (file.size > LIMITS.inputBytes) throw refusal(`it is larger than the limit of ${LIMITS.inputBytes / MIB} MiB`)
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal('the browser cannot read it. It may be a folder')
  })
  const { text, hasBom } = decodeText(new Uint8Array(bytes))
  // A host or a type that was chosen for an earlier text would overrule the name.
  const choices = { filename: file.name, ...(hostOfPath(file.name) && { host: '', type: '' }) }
  return { text, origin: { choices, hasBom, hasCrlf: text.includes('\r\n') } }
}

/** The text with the line ends of its file. */
export function textToSave(state: EditorState): string {
  return state.doc.sliceString(0, state.doc.length, state.field(originField).hasCrlf ? '\r\n' : '\n')
}

/** Takes files that are dropped anywhere, since the browser would leave the page to show them. */
export function onDroppedFiles(outlined: HTMLElement, handle: (files: File[]) => void): void {
  function listen(type: 'dragover' | 'dragleave' | 'drop'): void {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      // The editor would insert the file's text at the pointer.
      event.stopPropagation()
      outlined.classList.toggle('drop-target', type === 'dragover')
      if (type === 'drop') handle(Array.from(event.dataTransfer.files))
    }
    addEventListener(type, listener, { capture: true })
  }
  for (const type of ['dragover', 'dragleave', 'drop'] as const) listen(type)
}
