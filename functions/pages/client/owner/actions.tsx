import type { Child } from 'hono/jsx'
import type { View } from '../../parts/basics.tsx'
import { ErrorSlot } from '../../parts/fields.tsx'
import { byId, whileBusy } from '../dom.ts'
import { markEdited, markSaved } from '../slots.ts'

/** An action gives the sentence that says how it went, or nothing if the user thought better of it. */
type Outcome = Promise<string | undefined>

const TOAST_MS = 8000
let afterAction = async (): Promise<void> => {}
let toastTimer: ReturnType<typeof setTimeout> | undefined

export function afterEachAction(refresh: () => Promise<void>): void {
  afterAction = refresh
}

function toast(sentence: string): void {
  clearTimeout(toastTimer)
  byId('toast').textContent = sentence
  toastTimer = setTimeout(() => byId('toast').replaceChildren(), TOAST_MS)
}

/** A failure is shown in the nearest error slot around the button. */
function act(button: HTMLElement, work: () => Outcome): Promise<void> {
  const errorSlot = button.closest(':has(> [role=alert])')?.querySelector(':scope > [role=alert]')
  return whileBusy(button, errorSlot as HTMLElement, async () => {
    byId('toast').replaceChildren()
    const sentence = await work()
    if (!sentence) return
    markSaved(button)
    await afterAction()
    toast(sentence)
  })
}

interface ActionProps {
  label: string
  look?: 'primary' | 'small' | 'danger'
  /** Stands for the button when its label changes, so that it keeps the focus. */
  name?: string
  /** A question to ask first. */
  sure?: string
  run(): Outcome
}

export function ActionButton({ label, look, name, sure, run }: ActionProps): View {
  const click = ({ currentTarget }: Event): Promise<void> =>
    act(currentTarget as HTMLElement, async () => (!sure || confirm(sure) ? run() : undefined))
  return (
    <button type="button" class={look} data-name={name} onClick={click}>
      {label}
    </button>
  )
}

export function ActionForm(props: { label: string; save(values: FormData): Outcome; children: Child }): View {
  const submit = (event: Event): void => {
    event.preventDefault()
    const form = event.currentTarget as HTMLFormElement
    act(form.querySelector('[type=submit]') as HTMLElement, () => props.save(new FormData(form)))
  }
  return (
    <form class="stack" method="post" onSubmit={submit} onInput={({ target }) => markEdited(target as Element)}>
      {props.children}
      <ErrorSlot />
      <div class="row">
        <button type="submit" class="primary">
          {props.label}
        </button>
      </div>
    </form>
  )
}

export function textIn(values: FormData, name: string): string {
  return String(values.get(name) ?? '').trim()
}
