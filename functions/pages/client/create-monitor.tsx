import { render } from 'hono/jsx/dom'
import type * as z from 'zod'
import type { WebhookFormat } from '../../../lib/monitor/records.ts'
import type { CreatedMonitorSchema } from '../../schemas/monitor.ts'
import { Snippet, type View } from '../parts/basics.tsx'
import { api } from './api.ts'
import { announce, byId, focusHeading, inputValue, onSubmit, whileBusy } from './dom.ts'
import { askingFor } from './token-prompt.ts'

/** The server that a report is about, as the user gave it. */
export interface Subject {
  endpoint: string
  headers: Record<string, string> | undefined
  targets: string[]
}

type Created = z.infer<typeof CreatedMonitorSchema>

const form = byId('monitor-form')
let subject: Subject | undefined

function CreatedView({ created: { id, token, webhooks, badgeUrl, statusUrl } }: { created: Created }): View {
  const absolute = (url: string): string => new URL(url, location.origin).href
  return (
    <section class="card stack">
      <h2>Monitor created</h2>
      <p class="notice warn">Save these now. They are shown only once.</p>
      <Snippet label="Token" text={token} copy />
      {webhooks.map(({ secret = '' }) => (
        <Snippet label="Webhook secret" text={secret} copy />
      ))}
      <Snippet label="Badge Markdown" text={`[![MCP status](${absolute(badgeUrl)})](${absolute(statusUrl)})`} copy />
      <a class="button primary" href={`/m/${id}`} target="_blank" rel="noreferrer">
        Open the status page
      </a>
    </section>
  )
}

function formatOf(url: string): WebhookFormat {
  if (url.startsWith('https://hooks.slack.com/')) return 'slack'
  if (/^https:\/\/[\w.-]+\.(api\.powerplatform|webhook\.office)\.com[:/]/.test(url)) return 'teams'
  return /^https:\/\/(\w+\.)?discord(app)?\.com\/api\/webhooks\//.test(url) ? 'discord' : 'json'
}

async function create(): Promise<void> {
  const url = inputValue('webhook')
  const body = {
    ...subject,
    name: inputValue('monitor-name') || undefined,
    public: byId<HTMLInputElement>('public').checked,
    webhooks: url ? [{ url, format: formatOf(url) }] : undefined,
  }
  announce('Taking the first snapshot.')
  const token = inputValue('admin-token') || inputValue('api-token')
  const created = await api<Created>('/v1/monitors', { method: 'POST', token, body }).catch(
    askingFor('admin-token', 'On this instance, creating a monitor needs the admin token.'),
  )
  form.hidden = true
  render(<CreatedView created={created} />, byId('created'))
  focusHeading(byId('created'))
}

/** Shows the form afresh, for the server of a new report. */
export function offerMonitor(reported: Subject): void {
  subject = reported
  form.hidden = false
  byId('monitor-error').replaceChildren()
  byId('created').replaceChildren()
}

onSubmit(form, (button) => whileBusy(button, byId('monitor-error'), create))
