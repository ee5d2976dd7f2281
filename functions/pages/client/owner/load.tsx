import type { Report } from '../../../../lib/model/report.ts'
import type { Day, VersionList } from '../../../../lib/monitor/history/schemas.ts'
import type { CheckRecord, MonitorEvent } from '../../../../lib/monitor/records.ts'
import type { Attempt } from '../../../../lib/monitor/webhooks/delivery-records.ts'
import { ownersStatus } from '../../monitor-status.ts'
import { Snippet } from '../../parts/basics.tsx'
import { Deliveries } from '../../parts/deliveries.tsx'
import { STATUS_PARTS } from '../../parts/status.tsx'
import { DAYS_SHOWN } from '../../uptime.ts'
import { api, type Call, statusOfError } from '../api.ts'
import { badgeMarkdown } from '../badge-markdown.ts'
import { byId } from '../dom.ts'
import { draw } from '../slots.ts'
import { Controls, TokenAndDeletion, TokenControls } from './controls.tsx'
import { StoredFindings } from './findings.tsx'
import { CredentialsCard } from './headers.tsx'
import { OAuthAccount } from './oauth.tsx'
import type { OwnedMonitor, Owner, SettingChoices } from './owner.ts'
import { currentToken, monitorId } from './session.ts'
import { SettingsCard, settingsOf } from './settings.tsx'
import { ApprovalCard, readComparison, VersionsCard } from './versions.tsx'
import { AddWebhook, Webhooks } from './webhooks.tsx'

const choices: SettingChoices = JSON.parse(byId('manage').dataset.choices as string)

function call<Answer>(path: string, options?: Call): Promise<Answer> {
  return api(`/v1/monitors/${monitorId}${path}`, { token: currentToken(), ...options })
}

const answers = new Map<string, { stamp: string; answer: unknown }>()

/** Reads again only when `cause` has changed, so that an open page costs the store little. */
async function readWhen<Answer>(name: string, cause: unknown, read: () => Promise<Answer>): Promise<Answer> {
  const [known, stamp] = [answers.get(name), JSON.stringify(cause)]
  if (known?.stamp === stamp) return known.answer as Answer
  const answer = await read()
  answers.set(name, { stamp, answer })
  return answer
}

function unlessMissing<Answer>(reading: Promise<Answer>): Promise<Answer | undefined> {
  return reading.catch((error: unknown) => {
    if (statusOfError(error) !== 404) throw error
    return undefined
  })
}

async function drawStatus({ monitor }: Owner): Promise<CheckRecord[]> {
  const [{ checks }, { events }, { days }] = await readWhen('past', { ...monitor.status, nextCheckAt: null }, () =>
    Promise.all([
      call<{ checks: CheckRecord[] }>('/history'),
      call<{ events: MonitorEvent[] }>('/events'),
      call<{ days: Day[] }>(`/uptime?days=${DAYS_SHOWN}`),
    ]),
  )
  const page = ownersStatus({ monitor, checks, events, days })
  const data = { ...page, status: { ...page.status, nextCheckAt: null } }
  for (const [id, Part] of Object.entries(STATUS_PARTS)) draw(id, data, () => <Part page={page} />)
  return checks
}

async function drawFindings({ monitor: { status, updatedAt } }: Owner, checks: CheckRecord[]): Promise<void> {
  const cause = [status.version, status.verdict, updatedAt, checks.find(({ kind }) => kind === 'full')?.at]
  const report = await readWhen('snapshot', cause, () => unlessMissing(call<Report>('/snapshot')))
  const isOutdated = status.state !== report?.state
  draw('findings', [cause, isOutdated], () => report && <StoredFindings report={report} isOutdated={isOutdated} />)
}

async function drawVersions(owner: Owner): Promise<void> {
  const { version, approved, approvedVersion, approvedAt } = owner.monitor.status
  const cause = [version, approved, approvedVersion, approvedAt]
  const awaits = approved === false && version !== null
  const [list, comparison] = await readWhen('versions', cause, () =>
    Promise.all([
      call<VersionList>('/versions'),
      awaits && approvedVersion ? readComparison(owner, approvedVersion, version) : undefined,
    ]),
  )
  draw('approval', cause, () => awaits && <ApprovalCard owner={owner} comparison={comparison} />)
  draw('versions', list, () => <VersionsCard owner={owner} list={list} />)
}

async function drawDeliveries({ monitor: { webhooks } }: Owner): Promise<void> {
  const { deliveries } = await call<{ deliveries: Attempt[] }>('/deliveries')
  draw('deliveries', [deliveries, webhooks], () => <Deliveries attempts={deliveries} webhooks={webhooks} />)
}

function drawForms(owner: Owner): void {
  const { monitor } = owner
  const about = [monitor.name, monitor.endpoint]
  draw('session', [currentToken(), about], () => <TokenControls owner={owner} />)
  draw('controls', monitor.paused, () => <Controls owner={owner} />)
  draw('settings', settingsOf(monitor), () => <SettingsCard owner={owner} />)
  draw('webhooks', [monitor.webhooks, about], () => <Webhooks owner={owner} />)
  draw('add-webhook', about, () => <AddWebhook owner={owner} />)
  draw('badge', monitor.badgeUrl, () => <Snippet label="Badge Markdown" text={badgeMarkdown(monitor)} copy />)
  draw('credentials', monitor.headers, () => <CredentialsCard owner={owner} />)
  draw('oauth', monitor.oauth, () => <OAuthAccount owner={owner} />)
  draw('ending', about, () => <TokenAndDeletion owner={owner} />)
}

export function fetchMonitor(token: string): Promise<OwnedMonitor> {
  return call('', { token })
}

/** Draws all that the owner sees. The forms are drawn even if a part fails, so that the monitor can be mended. */
export async function drawOwnersPage(monitor: OwnedMonitor): Promise<void> {
  const owner: Owner = { monitor, choices, call }
  const parts = await Promise.allSettled([
    drawStatus(owner).then((checks) => drawFindings(owner, checks)),
    drawVersions(owner),
    drawDeliveries(owner),
  ])
  drawForms(owner)
  byId('manage').hidden = false
  byId('unlock-form').hidden = true
  for (const part of parts) if (part.status === 'rejected') throw part.reason
}
