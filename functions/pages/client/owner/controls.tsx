import { render } from 'hono/jsx/dom'
import { plural } from '../../../../lib/base/text.ts'
import type { Compliance } from '../../../../lib/model/compliance.ts'
import type { Report } from '../../../../lib/model/report.ts'
import type { MonitorEvent } from '../../../../lib/monitor/records.ts'
import type { View } from '../../parts/basics.tsx'
import { ComplianceCard } from '../../parts/compliance.tsx'
import { ErrorSlot } from '../../parts/fields.tsx'
import { FindingsCard } from '../../parts/report.tsx'
import { api } from '../api.ts'
import { byId } from '../dom.ts'
import { RememberBox } from '../remember.tsx'
import { dropSecrets, showSecrets } from '../secrets.tsx'
import { ADMIN_SCOPE, forgetToken } from '../tokens.ts'
import { ActionButton } from './actions.tsx'
import { edit, type Owner } from './owner.ts'
import { currentToken, holderOf, replaceToken } from './session.ts'

export function Controls({ owner }: { owner: Owner }): View {
  const { id, paused } = owner.monitor
  const check = async (): Promise<string> => {
    const { report, events } = await owner.call<{ report: Report; events: MonitorEvent[] }>('/check', {
      method: 'POST',
    })
    // The findings of a server that is up become the stored ones, which the page shows anyway.
    const isUnstored = report.state !== 'up' && report.findings.length > 0
    render(isUnstored ? <FindingsCard findings={report.findings} front="monitor" /> : '', byId('action-result'))
    return `Checked: ${report.verdict}, ${events.length > 0 ? plural(events.length, 'new event') : 'nothing new'}.`
  }
  const probe = async (): Promise<string> => {
    const call = { method: 'POST', token: currentToken() } as const
    const compliance = await api<Compliance>(`/api/mcp/${id}/inspect/compliance`, call)
    render(<ComplianceCard front="monitor" compliance={compliance} />, byId('action-result'))
    return `Ran ${plural(compliance.summary.total, 'probe')}.`
  }
  const pause = async (): Promise<string> => {
    await edit(owner, { paused: !paused })
    return paused ? 'The monitor runs again.' : 'The monitor is paused.'
  }
  return (
    <>
      <div class="row">
        <ActionButton label="Check now" look="primary" run={check} />
        <ActionButton label="Run compliance check" run={probe} />
        <ActionButton label={paused ? 'Resume' : 'Pause'} name="pause" run={pause} />
        <a class="button" href="#manage">
          Manage
        </a>
      </div>
      <ErrorSlot />
    </>
  )
}

export function TokenControls({ owner: { monitor } }: { owner: Owner }): View {
  const token = currentToken() as string
  const lock = (): void => {
    for (const holder of [monitor.id, ADMIN_SCOPE]) forgetToken(holder)
    dropSecrets()
    location.reload()
  }
  return (
    <>
      <RememberBox id={holderOf(token)} token={token} name={monitor.name} />
      <button type="button" class="small" onClick={lock}>
        Lock
      </button>
    </>
  )
}

export function TokenAndDeletion({ owner: { monitor, call } }: { owner: Owner }): View {
  const rotate = async (): Promise<string> => {
    const { token } = await call<{ token: string }>('/rotate', { method: 'POST' })
    replaceToken(token, monitor.name)
    showSecrets({ title: 'New token', monitor, values: [['Token', token]] })
    return 'The old token no longer works.'
  }
  const remove = async (): Promise<undefined> => {
    await call('', { method: 'DELETE' })
    forgetToken(monitor.id)
    dropSecrets()
    location.replace('/monitors')
  }
  return (
    <>
      <p class="muted">A new token ends the old one at once. Deleting removes the history too, and cannot be undone.</p>
      <div class="row">
        <ActionButton label="Replace token" sure="Replace the token? The old one stops working at once." run={rotate} />
        <ActionButton
          label="Delete monitor"
          look="danger"
          sure={`Delete ${monitor.name} and its history?`}
          run={remove}
        />
      </div>
      <ErrorSlot />
    </>
  )
}
