import { visible } from '../../../../lib/base/text.ts'
import type { Attempt } from '../../../../lib/monitor/webhooks/delivery-records.ts'
import type { WebhookView } from '../../../../lib/monitor/webhooks/view.ts'
import { Pill, type View } from '../../parts/basics.tsx'
import { ErrorSlot, LinesField, SelectField, TextField } from '../../parts/fields.tsx'
import { LABELS } from '../../wording.ts'
import { linesOf } from '../field-values.ts'
import { showSecrets } from '../secrets.tsx'
import { formatOf } from '../webhook-format.ts'
import { ActionButton, ActionForm, textIn } from './actions.tsx'
import { HeadersField, headersIn } from './headers.tsx'
import { edit, type OwnedMonitor, type Owner } from './owner.ts'

const IMPACT_CHOICES = [
  ['safe', 'All'],
  ['risky', 'Risky and breaking'],
  ['breaking', 'Breaking only'],
] as const

type WebhookProps = { owner: Owner; webhook: WebhookView }

function Options({ owner, webhook }: { owner: Owner; webhook?: WebhookView }): View {
  const field = (name: 'format' | 'minImpact' | 'kinds' | 'routingKey') =>
    ({ id: `${webhook?.id ?? 'new'}-${name}`, name, label: LABELS[name] }) as const
  const unset = webhook ? undefined : 'To suit the URL'
  return (
    <div class="pairs">
      <SelectField {...field('format')} unset={unset} options={owner.choices.formats} value={webhook?.format} />
      <SelectField {...field('minImpact')} options={IMPACT_CHOICES} value={webhook?.minImpact} />
      <LinesField {...field('kinds')} value={webhook?.kinds?.join('\n')} hint='One on each line, such as "payments".' />
      <HeadersField
        id={`${webhook?.id ?? 'new'}-headers`}
        label="Headers for the receiver"
        headers={webhook?.headers}
      />
      <TextField
        {...field('routingKey')}
        type="password"
        hint={webhook?.routingKey ? 'Leave it empty to keep the stored one.' : 'For the format pagerduty only.'}
      />
    </div>
  )
}

function optionsIn(values: FormData): object {
  const routingKey = textIn(values, 'routingKey') || undefined
  return {
    format: textIn(values, 'format') || (routingKey ? 'pagerduty' : formatOf(textIn(values, 'url'))),
    minImpact: textIn(values, 'minImpact'),
    kinds: linesOf(textIn(values, 'kinds')),
    headers: headersIn(values),
    routingKey,
  }
}

/** An edit replaces the whole list, so it starts from the list as it is now, not as it was drawn. */
async function editList(owner: Owner, change: (kept: { id: string }[]) => object[]): Promise<WebhookView[]> {
  const { webhooks } = await owner.call<OwnedMonitor>('')
  return (await edit(owner, { webhooks: change(webhooks.map(({ id }) => ({ id }))) })).webhooks
}

function showSecret({ monitor }: Owner, title: string, { url, secret }: WebhookView): void {
  if (secret) showSecrets({ title: `${title}: ${new URL(url).host}`, monitor, values: [['Webhook secret', secret]] })
}

function Webhook({ owner, webhook }: WebhookProps): View {
  const { id, url, format, disabled, problem } = webhook
  const test = async (): Promise<string> => {
    const { status, error, httpStatus } = await owner.call<Attempt>(`/webhooks/${id}/test`, { method: 'POST' })
    if (status === 'delivered') return 'The test event was delivered.'
    throw new Error(visible(`The test event was not delivered. ${error ?? `HTTP ${httpStatus}`}`))
  }
  const rotate = async (): Promise<string> => {
    showSecret(owner, 'New secret', await owner.call(`/webhooks/${id}/rotate`, { method: 'POST' }))
    return 'The old secret signs too, for a day.'
  }
  const remove = async (): Promise<string> => {
    await editList(owner, (kept) => kept.filter((other) => other.id !== id))
    return 'The webhook is removed.'
  }
  const save = async (values: FormData): Promise<string> => {
    await editList(owner, (kept) => kept.map((other) => (other.id === id ? { id, ...optionsIn(values) } : other)))
    return 'The webhook is saved.'
  }
  return (
    <li class="stack webhook">
      <div class="row">
        <strong class="mono">{visible(url)}</strong>
        <Pill tone="info">{format}</Pill>
        {problem && <Pill tone="fail">{disabled ? 'disabled' : 'failing'}</Pill>}
      </div>
      <div class="row">
        <ActionButton label="Send a test" look="small" name={`test ${id}`} run={test} />
        <ActionButton label="Replace secret" look="small" sure={`Replace the secret of ${url}?`} run={rotate} />
        <ActionButton label="Remove" look="small" name={`remove ${id}`} sure={`Remove ${url}?`} run={remove} />
      </div>
      <ErrorSlot />
      <details id={`edit-${id}`} class="more">
        <summary>Edit</summary>
        <ActionForm label="Save webhook" save={save}>
          <Options owner={owner} webhook={webhook} />
        </ActionForm>
      </details>
    </li>
  )
}

export function Webhooks({ owner }: { owner: Owner }): View {
  const { webhooks } = owner.monitor
  if (webhooks.length === 0) return <p class="muted">With no webhook, nobody is told of a change or an outage.</p>
  return (
    <ul class="stack">
      {webhooks.map((webhook) => (
        <Webhook owner={owner} webhook={webhook} />
      ))}
    </ul>
  )
}

export function AddWebhook({ owner }: { owner: Owner }): View {
  const add = async (values: FormData): Promise<string> => {
    const webhooks = await editList(owner, (kept) => [...kept, { url: textIn(values, 'url'), ...optionsIn(values) }])
    showSecret(owner, 'Webhook added', webhooks.at(-1) as WebhookView)
    return 'The webhook is added.'
  }
  return (
    <ActionForm label="Add webhook" save={add}>
      <TextField id="new-url" name="url" label={LABELS.url} type="url" placeholder="https://" required />
      <details class="more">
        <summary>Options</summary>
        <Options owner={owner} />
      </details>
    </ActionForm>
  )
}
