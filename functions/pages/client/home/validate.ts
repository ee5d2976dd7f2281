import type { Report } from '../../../../lib/model/report.ts'
import { RECEIPT_HEADER } from '../../receipt-header.ts'
import { api, type Call } from '../api.ts'
import { announce, byId, focusHeading, inputValue, onClick, onSubmit, whileBusy } from '../dom.ts'
import { askingFor } from '../token-prompt.ts'
import { dropChoicesOfOtherServer, readSubject, type ValidatedServer } from '../validate-form.ts'
import { refuseMaskedEndpoint } from './address.ts'
import { beginEntry, showOutcome, whileHere } from './history.ts'
import type { Outcome } from './outcome.ts'
import { showPart } from './view.tsx'

let running: AbortController | undefined

function countSeconds(): () => void {
  const started = Date.now()
  const tick = (): void => byId('elapsed').replaceChildren(`${Math.round((Date.now() - started) / 1000)} s`)
  const timer = setInterval(tick, 1000)
  tick()
  return () => clearInterval(timer)
}

async function outcomeFor(subject: ValidatedServer, signal: AbortSignal): Promise<Outcome> {
  let receipt: string | undefined
  const call: Call = {
    method: 'POST',
    token: inputValue('api-token'),
    body: subject,
    signal,
    onHeaders(headers) {
      receipt = headers.get(RECEIPT_HEADER) ?? undefined
    },
  }
  const report = await api<Report>('/v1/validate', call).catch(
    askingFor('api-token', 'This instance needs its API token.'),
  )
  return { report, subject, receipt }
}

async function validate(): Promise<void> {
  refuseMaskedEndpoint()
  const subject = readSubject()
  beginEntry(subject.endpoint)
  running = new AbortController()
  const here = whileHere()
  const signal = AbortSignal.any([running.signal, here])
  const stopCounting = countSeconds()
  showPart('progress')
  announce('Validating the server.')
  try {
    if (await showOutcome(await outcomeFor(subject, signal))) focusHeading(byId('report'))
    announce('')
  } catch (error) {
    if (!here.aborted) showPart('welcome')
    announce(signal.aborted ? 'Cancelled.' : '')
    if (!signal.aborted) throw error
  } finally {
    stopCounting()
  }
}

export function enableValidation(): void {
  onSubmit(byId('validate-form'), (button) => whileBusy(button, byId('validate-error'), validate))
  onClick('#cancel', () => {
    running?.abort()
    byId('endpoint').focus()
  })
  onClick('#use-example', (button) => {
    byId<HTMLInputElement>('endpoint').value = (button as HTMLButtonElement).value
    dropChoicesOfOtherServer()
    byId('endpoint').focus()
  })
}
