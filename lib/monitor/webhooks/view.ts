import * as z from 'zod'
import { MASK } from '../../base/mask.ts'
import { ImpactSchema } from '../../compare/schemas.ts'
import { WEBHOOK_FORMATS } from '../settings.ts'
import type { Webhook, WebhookFault } from './records.ts'

export const WebhookSchema = z
  .object({
    id: z.string(),
    url: z.string().describe('Masked after its origin, except when the webhook is created.'),
    format: z.enum(WEBHOOK_FORMATS),
    minImpact: ImpactSchema,
    kinds: z.array(z.string()).optional(),
    headers: z.record(z.string(), z.string()).optional().describe('With their values masked.'),
    routingKey: z.string().optional().describe('Masked.'),
    secret: z.string().optional().describe('Shown once, when the webhook is created or its secret rotated.'),
    disabled: z
      .literal(true)
      .optional()
      .describe('Its receiver is gone. Nothing is sent until an edit or a good test.'),
    failing: z.literal(true).optional().describe('A delivery failed for good, and none has succeeded since.'),
    problem: z.string().optional().describe('Why it is disabled or failing, and since when.'),
  })
  .meta({ id: 'Webhook' })
export type WebhookView = z.infer<typeof WebhookSchema>

export function withFault(view: WebhookView, faults: readonly WebhookFault[] = []): WebhookView {
  const fault = faults.find(({ webhookId }) => webhookId === view.id)
  return fault ? { ...view, [fault.state]: true, problem: `Since ${fault.since}: ${fault.error}` } : view
}

export function webhookView({ id, origin, format, minImpact, kinds, headerNames }: Webhook): WebhookView {
  return {
    id,
    url: `${origin}/${MASK}`,
    format,
    minImpact,
    kinds,
    headers: headerNames && Object.fromEntries(headerNames.map((name) => [name, MASK])),
    routingKey: format === 'pagerduty' ? MASK : undefined,
  }
}
