import { render } from 'hono/jsx/dom'
import type { Report } from '../../../lib/model/report.ts'
import { ReportView } from '../parts/report.tsx'
import { api } from './api.ts'
import { offerMonitor, type Subject } from './create-monitor.tsx'
import {
  announce,
  byId,
  chosenTargets,
  enableCopyButtons,
  focusHeading,
  inputValue,
  onClick,
  onSubmit,
  whileBusy,
} from './dom.ts'
import { askingFor } from './token-prompt.ts'

const form = byId<HTMLFormElement>('validate-form')
let running: AbortController | undefined
let shown: Report | undefined

function readHeader(): Subject['headers'] {
  const line = inputValue('header')
  if (!line) return undefined
  const colon = line.indexOf(':')
  if (colon > 0) return { [line.slice(0, colon).trim()]: line.slice(colon + 1).trim() }
  byId('header').focus()
  throw new Error('Write the header as "Name: value", such as "Authorization: Bearer abc123".')
}

function show(part: 'welcome' | 'progress' | 'outcome'): void {
  for (const id of ['welcome', 'progress', 'outcome']) byId(id).hidden = id !== part
}

function countSeconds(): () => void {
  const started = Date.now()
  const tick = (): void => byId('elapsed').replaceChildren(`${Math.round((Date.now() - started) / 1000)} s`)
  const timer = setInterval(tick, 1000)
  tick()
  return () => clearInterval(timer)
}

async function validate(): Promise<void> {
  const subject: Subject = { endpoint: inputValue('endpoint'), headers: readHeader(), targets: chosenTargets() }
  running = new AbortController()
  const call = { method: 'POST', token: inputValue('api-token'), body: subject, signal: running.signal } as const
  const stopCounting = countSeconds()
  show('progress')
  announce('Validating the server.')
  try {
    shown = await api<Report>('/v1/validate', call).catch(askingFor('api-token', 'This instance needs its API token.'))
    render(<ReportView report={shown} />, byId('report'))
    offerMonitor(subject)
    show('outcome')
    announce('')
    focusHeading(byId('report'))
  } catch (error) {
    show('welcome')
    announce(call.signal.aborted ? 'Cancelled.' : '')
    if (!call.signal.aborted) throw error
  } finally {
    stopCounting()
  }
}

function downloadReport(): void {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([JSON.stringify(shown, null, 2)], { type: 'application/json' }))
  link.download = 'mcp-lookout-report.json'
  link.click()
  URL.revokeObjectURL(link.href)
}

onSubmit(form, (button) => whileBusy(button, byId('validate-error'), validate))
onClick('#cancel', () => {
  running?.abort()
  byId('endpoint').focus()
})
onClick('#use-example', (button) => {
  byId<HTMLInputElement>('endpoint').value = (button as HTMLButtonElement).value
  byId('endpoint').focus()
})
onClick('[data-download]', downloadReport)
enableCopyButtons()
