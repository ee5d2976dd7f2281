import type { Child } from 'hono/jsx'
import { render } from 'hono/jsx/dom'
import { byId } from './dom.ts'

// A slot is an element that is drawn again when its data changes, without disturbing whoever is using it.

const CONTROLS = 'a, button, input, select, textarea, summary, h1'
const drawnFrom = new WeakMap<Element, string>()
/** The slots in which something was typed and not yet saved. */
const edited = new WeakSet<Element>()

function nameOf(control: Element): string {
  return `${control.tagName} ${control.id || control.getAttribute('data-name') || control.textContent}`
}

/** Replaces a slot's content, and keeps its focus and what is unfolded in it. */
export function replaceIn(slot: HTMLElement, replace: () => void): void {
  const focused = slot.contains(document.activeElement) && nameOf(document.activeElement as Element)
  const unfolded = Array.from(slot.querySelectorAll('details[id][open]'), ({ id }) => id)
  replace()
  for (const id of unfolded) document.getElementById(id)?.setAttribute('open', '')
  if (!focused) return
  const next = Array.from(slot.querySelectorAll<HTMLElement>(CONTROLS)).find((control) => nameOf(control) === focused)
  const target = next ?? (slot.hasChildNodes() ? slot : byId('main'))
  if (target.tabIndex < 0) target.tabIndex = -1
  target.focus({ preventScroll: true })
}

/** Draws a slot, unless it shows this data already or holds unsaved input. */
export function draw(id: string, data: unknown, view: () => Child): void {
  const [slot, text] = [byId(id), JSON.stringify(data) ?? '']
  if (drawnFrom.get(slot) === text || edited.has(slot)) return
  drawnFrom.set(slot, text)
  slot.dataset.slot = ''
  replaceIn(slot, () => render(view() ?? '', slot))
}

export function markEdited(inside: Element): void {
  edited.add(inside.closest('[data-slot]') ?? inside)
}

/** Lets the next `draw` replace the slot, which also clears any secret that was typed into it. */
export function markSaved(inside: Element): void {
  const slot = inside.closest('[data-slot]') ?? inside
  edited.delete(slot)
  drawnFrom.delete(slot)
}
