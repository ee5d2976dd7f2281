import { render } from 'hono/jsx/dom'
import type { Report } from '../../../lib/model/report.ts'
import { ReportView } from '../parts/report.tsx'
import { api } from './api.ts'
import { offerMonitor } from './create-monitor.tsx'
import {
  announce,
  byId,
  download,
  enableCopyButtons,
  focusHeading,
  inputValue,
  onClick,
  onSubmit,
  whileBusy,
} from './dom.ts'
import { enableReport } from './report.ts'
import { askingFor } from './token-prompt.ts'
import { dropChoicesOfOtherServer, readSubject } from './validate-form.ts'

const form = byId<HTMLFormElement>('validate-form')
let running: AbortController | undefined
let shown: Report | undefined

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
  const subject = readSubject()
  running = new AbortController()
  const call = { method: 'POST', token: inputValue('api-token'), body: subject, signal: running.signal } as const
  const stopCounting = countSeconds()
  show('progress')
  announce('Validating the server.')
  try {
    shown = await api<Report>('/v1/validate', call).catch(askingFor('api-token', 'This instance needs its API token.'))
    render(<ReportView report={shown} monitorHref="#monitor-form" />, byId('report'))
    offerMonitor(subject, shown)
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

onSubmit(form, (button) => whileBusy(button, byId('validate-error'), validate))
onClick('#cancel', () => {
  running?.abort()
  byId('endpoint').focus()
})
onClick('#use-example', (button) => {
  byId<HTMLInputElement>('endpoint').value = (button as HTMLButtonElement).value
  dropChoicesOfOtherServer()
  byId('endpoint').focus()
})
onClick('[data-download]', () =>
  download('mcp-lookout-report.json', JSON.stringify(shown, null, 2), 'application/json'),
)
enableCopyButtons()
enableReport()
