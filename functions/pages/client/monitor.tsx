import { render } from 'hono/jsx/dom'
import { plural } from '../../../lib/base/text.ts'
import type { Compliance } from '../../../lib/model/compliance.ts'
import type { Report } from '../../../lib/model/report.ts'
import type { Attempt, CheckRecord, MonitorEvent } from '../../../lib/monitor/records.ts'
import type { MonitorView } from '../../../lib/monitor/view.ts'
import { ownersStatus } from '../monitor-status.ts'
import { ComplianceCard } from '../parts/compliance.tsx'
import { Deliveries } from '../parts/deliveries.tsx'
import { FindingsCard } from '../parts/report.tsx'
import { StatusHeading, StatusView } from '../parts/status.tsx'
import { api, wantsToken } from './api.ts'
import { byId, enableCopyButtons, focusHeading, inputValue, onClick, onSubmit, whileBusy } from './dom.ts'

const form = byId<HTMLFormElement>('unlock-form')
const monitorId = form.dataset.monitor as string
const resource = `/v1/monitors/${monitorId}`
let token = ''

async function refresh(): Promise<void> {
  // This request goes first and alone, so that a wrong token counts once against the rate limit.
  const monitor = await api<MonitorView>(resource, { token })
  const [{ checks }, { events }, { deliveries }] = await Promise.all([
    api<{ checks: CheckRecord[] }>(`${resource}/history`, { token }),
    api<{ events: MonitorEvent[] }>(`${resource}/events`, { token }),
    api<{ deliveries: Attempt[] }>(`${resource}/deliveries`, { token }),
  ])
  const page = ownersStatus({ monitor, checks, events })
  render(<StatusHeading page={page} />, byId('heading'))
  render(<StatusView page={page} />, byId('status'))
  render(<Deliveries attempts={deliveries} webhooks={monitor.webhooks} />, byId('deliveries'))
}

async function unlock(): Promise<void> {
  token = inputValue('token')
  await refresh().catch((error: unknown) => {
    byId('token').focus()
    throw wantsToken(error) ? new Error('That token does not open this monitor.') : error
  })
  form.reset()
  form.hidden = true
  byId('actions').hidden = false
  focusHeading(byId('heading'))
}

/** Takes the token out of the URL's fragment, where it would stay in the address bar and the history. */
function unlockFromFragment(): void {
  const [, given] = /^#(?:token=|(?=mlt_))(.+)$/.exec(location.hash) ?? []
  if (!given) return
  history.replaceState(null, '', location.pathname)
  byId<HTMLInputElement>('token').value = new URLSearchParams(`t=${given.replaceAll('+', '%2B')}`).get('t') ?? ''
  form.requestSubmit()
}

async function checkNow(): Promise<string> {
  const call = { method: 'POST', token } as const
  const { report, events } = await api<{ report: Report; events: MonitorEvent[] }>(`${resource}/check`, call)
  render(report.findings.length > 0 ? <FindingsCard findings={report.findings} /> : '', byId('action-result'))
  await refresh()
  return `Checked: ${report.verdict}, ${events.length > 0 ? plural(events.length, 'new event') : 'nothing new'}.`
}

async function runCompliance(): Promise<string> {
  const compliance = await api<Compliance>(`/api/mcp/${monitorId}/inspect/compliance`, { method: 'POST', token })
  render(<ComplianceCard compliance={compliance} />, byId('action-result'))
  return `Ran ${plural(compliance.summary.total, 'probe')}.`
}

/** `action` gives the sentence that says how it went. */
function bindAction(selector: string, doing: string, action: () => Promise<string>): void {
  const status = byId('action-status')
  onClick(selector, (button) =>
    whileBusy(button, byId('action-error'), async () => {
      status.textContent = doing
      status.textContent = await action().finally(() => status.replaceChildren())
    }),
  )
}

onSubmit(form, (button) => whileBusy(button, byId('unlock-error'), unlock))
bindAction('#check-now', 'Checking…', checkNow)
bindAction('#run-compliance', 'Running the probes…', runCompliance)
enableCopyButtons()
addEventListener('hashchange', unlockFromFragment)
unlockFromFragment()
