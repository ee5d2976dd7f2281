import { plural, thousands } from '../../../lib/base/text.ts'
import { byId, inputValue } from './dom.ts'

// What a script adds to parts/report.tsx. It reads only the page, so it serves a report that the server rendered too.

const searchedTexts = new WeakMap<Element, string>()

function searchedText(tool: Element): string {
  const text =
    searchedTexts.get(tool) ??
    Array.from(tool.querySelectorAll('[data-searched]'), ({ textContent }) => textContent.toLowerCase()).join(' ')
  searchedTexts.set(tool, text)
  return text
}

function filterTools(): void {
  const words = inputValue('tool-words').toLowerCase().split(/\s+/).filter(Boolean)
  const trait = inputValue('tool-trait')
  const isFiltered = words.length > 0 || trait !== ''
  const card = byId('tools')
  const tools = Array.from(card.querySelectorAll<HTMLElement>('.tool'))
  for (const tool of tools) {
    const hasTrait = !trait || tool.dataset.traits?.split(' ').includes(trait)
    const isHidden = !hasTrait || !words.every((word) => searchedText(tool).includes(word))
    if (tool.hidden !== isHidden) tool.hidden = isHidden
  }
  card.classList.toggle('filtered', isFiltered)
  card.querySelector('.fold')?.toggleAttribute('open', isFiltered)
  const matches = tools.filter(({ hidden }) => !hidden).length
  const count = matches > 0 ? `Showing ${thousands(matches)} of ${plural(tools.length, 'tool')}.` : 'No tool matches.'
  byId('tool-matches').textContent = isFiltered ? count : ''
}

/** Opens an element and the folds around it, and moves the focus there. */
function reveal(target: HTMLElement): void {
  if (target.matches('.tool[hidden]')) {
    for (const id of ['tool-words', 'tool-trait']) byId<HTMLInputElement>(id).value = ''
    filterTools()
  }
  for (let fold = target.closest('details'); fold; fold = fold.parentElement?.closest('details') ?? null) {
    fold.open = true
  }
  const heading = target.querySelector<HTMLElement>('summary, h2') ?? target
  if (heading.localName !== 'summary') heading.tabIndex = -1
  heading.focus({ preventScroll: true })
  target.scrollIntoView()
}

const targetOf = (hash: string): HTMLElement | null => document.getElementById(hash.slice(1))

function revealAddressed(): void {
  const target = targetOf(location.hash)
  if (target?.closest('.report')) reveal(target)
}

/** Makes a report's filter and links work, also in a report that is rendered later. Call it once. */
export function enableReport(): void {
  document.documentElement.classList.add('has-report-script')
  document.addEventListener('input', ({ target }) => {
    if (target instanceof Element && target.closest('.tool-filter')) filterTools()
  })
  document.addEventListener('click', (event) => {
    const link = event.target instanceof Element && event.target.closest<HTMLAnchorElement>('.report a[href^="#"]')
    const target = link && targetOf(link.hash)
    if (!target) return
    // The address stays as it is, so that Back leaves the report instead of retracing each jump.
    event.preventDefault()
    reveal(target)
  })
  addEventListener('hashchange', revealAddressed)
  revealAddressed()
}
