import { LIMITS, MIB } from '../../../lib/base/limits.ts'
import { decodeText } from '../../../lib/base/parse/decode.ts'
import { quote } from '../../../lib/base/text.ts'

/** Reads a file in the browser, or throws an error that says why not. */
export async function readTextFile(file: File): Promise<ReturnType<typeof decodeText>> {
  const refusal = (cause: string): Error => new Error(`${quote(file.name)} was not opened, since ${cause}.`)
  if (file.size > LIMITS.inputBytes) throw refusal(`it is larger than the limit of ${LIMITS.inputBytes / MIB} MiB`)
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal('the browser cannot read it. It may be a folder')
  })
  return decodeText(new Uint8Array(bytes))
}

export function onPickedFiles(picker: HTMLInputElement, handle: (files: File[]) => void): void {
  picker.addEventListener('change', () => {
    handle(Array.from(picker.files ?? []))
    // Otherwise choosing the same file again would not be a change.
    picker.value = ''
  })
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
