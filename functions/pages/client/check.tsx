import { render } from 'hono/jsx/dom'
import { EXAMPLES, type Example } from '../check-examples.ts'
import { Empty, type View } from '../parts/basics.tsx'
import { type Checked, CheckedSummary, CheckedView, NothingToCheck } from '../parts/checked.tsx'
import type { CheckRequest } from './checker.ts'
import { byId, chosenTargets, inputValue, onClick, targetBoxes } from './dom.ts'
import { createEditor } from './editor.ts'

const PAUSE_MS = 120
const CHOICES = ['type', 'revision', 'method', 'host', 'mode']

const form = byId('check-form')
const area = byId<HTMLTextAreaElement>('text')
const editor = createEditor(area, byId('gutter'))
// The worker is started once, at load, so that checking makes no request at all.
const checker = new Worker(form.dataset.checker as string)

/** One check runs at a time. `outdated`: the text or a choice has changed since it began. */
let state: 'idle' | 'checking' | 'outdated' | 'unavailable' = 'idle'
let timer: ReturnType<typeof setTimeout> | undefined

function show(view: View, checked?: Checked): void {
  render(view, byId('results'))
  render(checked ? <CheckedSummary checked={checked} /> : '', byId('summary'))
  byId('results').ariaBusy = null
  editor.mark(checked?.findings ?? [])
}

function showFailure(): void {
  show(<Empty title="The check could not run">This says nothing about your text. Reload the page to try again.</Empty>)
}

function readRequest(): CheckRequest {
  const [type, protocolVersion, method, host, mode] = CHOICES.map((id) => inputValue(id) || undefined)
  return { text: area.value, type, protocolVersion, method, host, mode, targets: chosenTargets() } as CheckRequest
}

function check(): void {
  if (state === 'unavailable') showFailure()
  else if (state !== 'idle') state = 'outdated'
  else if (!/\S/.test(area.value)) show(<NothingToCheck />)
  else {
    state = 'checking'
    byId('results').ariaBusy = 'true'
    checker.postMessage(readRequest())
  }
}

function finish(showOutcome: () => void): void {
  const isOutdated = state === 'outdated'
  state = 'idle'
  if (isOutdated) check()
  else showOutcome()
}

function load({ text, method, host, targets = [] }: Example): void {
  const choices: Record<string, string | undefined> = { method, host }
  for (const id of CHOICES) byId<HTMLSelectElement>(id).value = choices[id] ?? ''
  for (const box of targetBoxes()) box.checked = targets.includes(box.value)
  area.value = text
  area.scrollTo(0, 0)
  check()
}

checker.addEventListener('message', ({ data }: MessageEvent<Checked>) =>
  finish(() => show(<CheckedView checked={data} />, data)),
)
checker.addEventListener('error', (event) => {
  // A check that throws gives an ErrorEvent. A script that does not load gives a plain event.
  if (event instanceof ErrorEvent) return finish(showFailure)
  state = 'unavailable'
  showFailure()
})
form.addEventListener('input', () => {
  clearTimeout(timer)
  timer = setTimeout(check, PAUSE_MS)
})
onClick('[data-example]', ({ dataset }) => load(EXAMPLES[Number(dataset.example)] as Example))
onClick('[data-line]', ({ dataset }) => editor.jumpTo(Number(dataset.line), Number(dataset.column)))
check()
