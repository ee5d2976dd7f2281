import { byId, targetBoxes } from '../dom.ts'
import { addressFor, endpointInAddress, fillEndpoint } from './address.ts'
import { keepOutcome, keptOutcome } from './kept-outcomes.ts'
import type { Outcome } from './outcome.ts'
import { drawOutcome, showPart } from './view.tsx'

// Each report has an entry in the browser's history, so that a reload, Back and Forward show it again.

interface Entry {
  id: string
  hasReport: boolean
}

const newEntry = (): Entry => ({ id: `${Date.now()}-${Math.random().toString(36).slice(2)}`, hasReport: false })

let entry = newEntry()
let outcome: Outcome | undefined
let leaving = new AbortController()

function note(text: string): void {
  byId('history-note').textContent = text
}

function enter(next: Entry): void {
  leaving.abort()
  leaving = new AbortController()
  entry = next
  outcome = undefined
  note('')
}

export function shownOutcome(): Outcome | undefined {
  return outcome
}

/** A signal for work whose result belongs to the present entry. It aborts when the page goes to another. */
export function whileHere(): AbortSignal {
  return leaving.signal
}

/** Goes to an entry for a report that is still to come. An entry whose validation came to nothing is used again. */
export function beginEntry(endpoint = ''): void {
  const method = entry.hasReport || !location.search ? 'pushState' : 'replaceState'
  enter(newEntry())
  history[method](entry, '', addressFor(endpoint))
}

/** Keeps an outcome as that of the present entry, and then draws it. Gives false if the entry was left meanwhile. */
export async function showOutcome(next: Outcome): Promise<boolean> {
  const here = whileHere()
  entry.hasReport = true
  history.replaceState(entry, '')
  const isKept = await keepOutcome(entry.id, next)
  if (here.aborted) return false
  note(isKept ? '' : 'This browser has no room to keep the report, so a reload will lose it. Download it first.')
  outcome = next
  drawOutcome(next)
  return true
}

async function restore(next: Entry, linked: string): Promise<void> {
  enter(next)
  const here = whileHere()
  const kept = next.hasReport ? await keptOutcome(next.id) : undefined
  if (here.aborted) return
  fillEndpoint(kept?.subject?.endpoint ?? linked)
  byId('validate-error').replaceChildren()
  const targets = kept?.subject?.targets ?? kept?.report.targets
  if (targets) for (const box of targetBoxes()) box.checked = targets.includes(box.value)
  outcome = kept && { ...kept, isRestored: true }
  if (outcome) return drawOutcome(outcome)
  showPart('welcome')
  if (next.hasReport) note('This tab no longer has that report. Validate the server, or open the file, again.')
}

/** Shows what the address and its entry stand for, now and after each Back or Forward. It sends nothing. */
export function followHistory(): Promise<void> {
  addEventListener('popstate', ({ state }: { state: Entry | null }) => {
    // A link within the report makes an entry with no state, which is still the same report's.
    if (!state) history.replaceState(entry, '')
    else if (state.id !== entry.id) restore(state, endpointInAddress())
  })
  const [first, linked] = [history.state ?? entry, endpointInAddress()]
  // A link from elsewhere may hold a key. The form gets it, and the address loses it.
  history.replaceState(first, '', addressFor(linked) + location.hash)
  return restore(first, linked)
}
