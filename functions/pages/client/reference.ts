import { enableCopyButtons, onClick } from './dom.ts'

/** Opens the operation or schema that a fragment names, and brings it into view with the focus. */
function reveal(hash: string): void {
  const details = document.getElementById(hash.slice(1))?.closest('details')
  if (!details) return
  details.open = true
  details.querySelector('summary')?.focus({ preventScroll: true })
  details.scrollIntoView()
}

enableCopyButtons()
reveal(location.hash)
addEventListener('hashchange', () => reveal(location.hash))
// A click on a link to the present fragment changes no hash.
onClick('a[href^="#"]', (link) => reveal(link.getAttribute('href') ?? ''))
