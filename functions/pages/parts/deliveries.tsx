import { plural, visible } from '../../../lib/base/text.ts'
import type { Attempt } from '../../../lib/monitor/records.ts'
import type { WebhookView } from '../../../lib/monitor/view.ts'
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

export function Deliveries({ attempts, webhooks }: { attempts: Attempt[]; webhooks: WebhookView[] }): View {
  return (
    <Card title="Deliveries" aside={plural(webhooks.length, 'webhook')}>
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
