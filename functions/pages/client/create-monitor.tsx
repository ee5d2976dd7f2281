import { render } from 'hono/jsx/dom'
import type * as z from 'zod'
import type { Report } from '../../../lib/model/report.ts'
import type { CreatedMonitorSchema } from '../../schemas/monitor.ts'
import { MonitorOffer } from '../parts/offer.tsx'
import { inPageWords } from '../wording.ts'
import { api, statusOfError } from './api.ts'
import { badgeMarkdown } from './badge-markdown.ts'
import { announce, byId, inputValue, onSubmit, whileBusy } from './dom.ts'
import { drawSecrets, showSecrets } from './secrets.tsx'
import { thisTab } from './storage.ts'
import { askingFor } from './token-prompt.ts'
import { ADMIN_SCOPE, keepToken, tokenFor } from './tokens.ts'
import type { ValidatedServer } from './validate-form.ts'
import { formatOf } from './webhook-format.ts'

type Created = z.infer<typeof CreatedMonitorSchema>

interface Attempt {
  key: string
  body: ValidatedServer & { name: string | null; public: boolean; webhooks: object[] }
  /** The key counts together with the admin token, if one was sent. */
  token?: string
  /** The answer, where the monitor has still to be edited. The instance does not give it again once its token is used. */
  created?: Created
}

const form = byId<HTMLFormElement>('monitor-form')
let subject: ValidatedServer | undefined

const UNANSWERED = 'unanswered'
/** By endpoint, the requests that got no clear answer, and so may have made a monitor. They outlast a reload. */
const unanswered = new Map(thisTab.get<[string, Attempt][]>(UNANSWERED))

function setUnanswered(endpoint: string, attempt?: Attempt): void {
  if (attempt) unanswered.set(endpoint, attempt)
  else unanswered.delete(endpoint)
  thisTab.set(UNANSWERED, unanswered.size > 0 ? [...unanswered] : undefined)
}

/** A UUID of version 4, which alone holds when the address changes. `randomUUID` is missing over plain HTTP. */
function newKey(): string {
  const digit = (letter: string, [byte = 0] = crypto.getRandomValues(new Uint8Array(1))): string =>
    (letter === 'x' ? byte % 16 : 8 + (byte % 4)).toString(16)
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (letter) => digit(letter))
}

/** Sends an attempt, and keeps it for a repeat unless no repeat could be given a monitor. */
async function send({ key, body, token: before }: Attempt, given: string | undefined): Promise<Created> {
  const [isRepeat, token] = [unanswered.has(body.endpoint), given || before]
  setUnanswered(body.endpoint, { key, body, token })
  try {
    return await api<Created>('/v1/monitors', { method: 'POST', token, body, headers: { 'idempotency-key': key } })
  } catch (error) {
    const status = statusOfError(error)
    if ([400, 409, 422].includes(status) || (!isRepeat && status > 400 && status < 500)) setUnanswered(body.endpoint)
    throw error
  }
}

/** An edit keeps what it leaves out, so it has to name what the form no longer gives. */
function unsetIn({ headers = {}, probe, probeTools = [], timeout }: ValidatedServer): object {
  return { headers, probe: probe ?? null, probeTools, timeout: timeout ?? null }
}

/** If the form was edited after an unanswered request, that request is repeated and its monitor is then edited. */
async function createOnce(body: Attempt['body'], token: string | undefined): Promise<Created> {
  const earlier = unanswered.get(body.endpoint)
  if (!earlier || (!earlier.created && JSON.stringify(earlier.body) === JSON.stringify(body))) {
    return send(earlier ?? { key: newKey(), body }, token)
  }
  const created =
    earlier.created ??
    (await send(earlier, token).catch((error: unknown) => {
      if (unanswered.has(body.endpoint)) throw error
    }))
  if (!created) return createOnce(body, token)
  setUnanswered(body.endpoint, { ...earlier, created })
  const needsAdmin = body.probe === 'all' || Boolean(body.probeTools?.length)
  const edit = {
    method: 'PATCH',
    token: (needsAdmin && token) || created.token,
    body: { ...body, ...unsetIn(body) },
  } as const
  const edited = await api<Created>(`/v1/monitors/${created.id}`, edit).catch((error: unknown) => {
    // The monitor has been deleted, or its token replaced.
    if ([401, 404].includes(statusOfError(error))) setUnanswered(body.endpoint)
    throw error
  })
  const webhooks = edited.webhooks.map((webhook) => created.webhooks.find(({ id }) => id === webhook.id) ?? webhook)
  return { ...created, ...edited, webhooks }
}

function showCreated({ id, name, endpoint, statusUrl, badgeUrl, token, webhooks, hint }: Created): void {
  keepToken(id, { token, name })
  showSecrets({
    title: 'Monitor created',
    monitor: { id, name, endpoint, statusUrl },
    values: [
      ['Token', token],
      ...webhooks.map(({ secret = '' }): [string, string] => ['Webhook secret', secret]),
      ['Badge Markdown', badgeMarkdown({ badgeUrl, statusUrl })],
    ],
    token,
    hint: hint && inPageWords(hint),
  })
}

async function create(): Promise<void> {
  const watched = subject
  if (watched?.endpoint !== inputValue('endpoint')) {
    throw new Error('The endpoint above is no longer the one in this report. Validate it first, then monitor it.')
  }
  const url = inputValue('webhook')
  const { endpoint, headers, targets, probe, probeTools, timeout } = watched
  const body = {
    endpoint,
    headers,
    targets,
    probe,
    probeTools,
    timeout,
    name: inputValue('monitor-name') || null,
    public: byId<HTMLInputElement>('public').checked,
    webhooks: url ? [{ url, format: formatOf(url) }] : [],
  }
  announce('Taking the first snapshot.')
  const token = inputValue('admin-token') || tokenFor(ADMIN_SCOPE) || inputValue('api-token')
  const created = await createOnce(body, token).catch(
    askingFor('admin-token', 'On this instance, creating a monitor needs the admin token.'),
  )
  setUnanswered(body.endpoint)
  // Another server may have been validated meanwhile, and the form is then for that one.
  if (subject?.endpoint === body.endpoint) form.hidden = true
  showCreated(created)
}

/** Shows the form for the server of a new report. Nothing that was typed for another server stays in it. */
export function offerMonitor(reported: ValidatedServer, report: Report): void {
  if (reported.endpoint !== subject?.endpoint) {
    const adminToken = inputValue('admin-token')
    form.reset()
    byId<HTMLInputElement>('admin-token').value = adminToken
  }
  subject = reported
  form.hidden = false
  byId('monitor-error').replaceChildren()
  render(<MonitorOffer report={report} />, byId('monitor-offer'))
}

onSubmit(form, (button) => whileBusy(button, byId('monitor-error'), create))
drawSecrets()
