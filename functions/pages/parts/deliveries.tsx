import { plural, visible } from '../../../lib/base/text.ts'
import type { Attempt } from '../../../lib/monitor/webhooks/delivery-records.ts'
import type { WebhookView } from '../../../lib/monitor/webhooks/view.ts'
import type { Tone } from '../tones.ts'
import { Card, Empty, Pill, Time, timeText, type View } from './basics.tsx'

const TONES: Record<Attempt['status'], Tone> = { delivered: 'pass', retrying: 'warn', failed: 'fail' }

function detailsOf({ attempt, webhookId, httpStatus, error, nextAttemptAt }: Attempt, webhooks: WebhookView[]): string {
  const webhook = webhooks.find(({ id }) => id === webhookId)
  const details = [
    `Attempt ${attempt} to ${webhook?.url ?? 'a webhook since removed'}`,
    error ?? (httpStatus && `HTTP ${httpStatus}`),
    nextAttemptAt && `next at ${timeText(nextAttemptAt)}`,
  ]
  return visible(details.filter(Boolean).join(' · '))
}

function Faults({ webhooks }: { webhooks: WebhookView[] }): View {
  return (
    <ul class="items">
      {webhooks.map(({ url, disabled, problem = '' }) => (
        <li>
          <div class="row">
            <Pill tone="fail">{disabled ? 'disabled' : 'failing'}</Pill>
            <strong class="mono">{visible(url)}</strong>
          </div>
          <p class="hint">{visible(problem)} Edit the webhook, or send it a test event.</p>
        </li>
      ))}
    </ul>
  )
}

export function Deliveries({ attempts, webhooks }: { attempts: Attempt[]; webhooks: WebhookView[] }): View {
  const faulty = webhooks.filter(({ problem }) => problem)
  return (
    <Card title="Deliveries" aside={plural(webhooks.length, 'webhook')}>
      {faulty.length > 0 && <Faults webhooks={faulty} />}
      {attempts.length > 0 ? (
        <ul class="items">
          {attempts.map((attempt) => (
            <li>
              <div class="row">
                <Pill tone={TONES[attempt.status]}>{attempt.status}</Pill>
                <strong class="mono">{attempt.eventType}</strong>
                <Time iso={attempt.at} />
              </div>
              <p class="hint">{detailsOf(attempt, webhooks)}</p>
            </li>
          ))}
        </ul>
      ) : (
        <Empty title="Nothing sent yet">
          {webhooks.length > 0 ? 'Each attempt to send an event will be listed here.' : 'This monitor has no webhook.'}
        </Empty>
      )}
    </Card>
  )
}
