export function byId<Element extends HTMLElement = HTMLElement>(id: string): Element {
  const element = document.getElementById(id)
  if (!element) throw new Error(`The page has no #${id}.`)
  return element as Element
}

export function inputValue(id: string): string {
  return byId<HTMLInputElement>(id).value.trim()
}

export function targetBoxes(): HTMLInputElement[] {
  return Array.from(document.querySelectorAll<HTMLInputElement>('input[name=target]'))
}

export function chosenTargets(): string[] {
  return targetBoxes().flatMap(({ checked, value }) => (checked ? value : []))
}

/** Announces a text to screen readers. */
export function announce(text: string): void {
  byId('announcer').textContent = text
}

export function focusHeading(container: HTMLElement): void {
  const heading = container.querySelector<HTMLElement>('h1, h2')
  heading?.setAttribute('tabindex', '-1')
  heading?.focus()
}

/** Handles clicks on matching elements, including those that are rendered later. */
export function onClick(selector: string, handle: (element: HTMLElement) => unknown): void {
  document.addEventListener('click', ({ target }) => {
    const element = target instanceof Element && target.closest<HTMLElement>(selector)
    if (element) handle(element)
  })
}

export function onSubmit(form: HTMLElement, handle: (button: HTMLElement) => unknown): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault()
    handle(form.querySelector('[type=submit]') as HTMLElement)
  })
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function download(name: string, text: string, type: string): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([text], { type }))
  link.download = name
  link.click()
  URL.revokeObjectURL(link.href)
}

/** Runs one piece of work at a time, and shows its failure. The button is not `disabled`, which would drop the focus. */
export async function whileBusy(button: HTMLElement, errorSlot: HTMLElement, work: () => Promise<void>): Promise<void> {
  if (button.ariaDisabled === 'true') return
  button.ariaDisabled = 'true'
  errorSlot.textContent = ''
  try {
    await work()
  } catch (error) {
    errorSlot.textContent = messageOf(error)
  } finally {
    button.ariaDisabled = null
  }
}

const COPIED_MS = 2000

async function copySnippet(button: HTMLElement): Promise<void> {
  const text = button.closest('.snippet')?.querySelector('pre') as HTMLElement
  const label = button.firstElementChild as HTMLElement
  try {
    await navigator.clipboard.writeText(text.textContent)
    label.textContent = 'Copied'
  } catch {
    // Plain HTTP has no clipboard, and a user may refuse it.
    getSelection()?.selectAllChildren(text)
    label.textContent = 'Selected'
  }
  announce(`${label.textContent}: ${button.dataset.copy}`)
  setTimeout(() => label.replaceChildren('Copy'), COPIED_MS)
}

export function enableCopyButtons(): void {
  onClick('[data-copy]', copySnippet)
}
