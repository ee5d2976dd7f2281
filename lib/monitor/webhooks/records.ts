import * as z from 'zod'
import type { Impact } from '../../compare/kinds.ts'
import type { WEBHOOK_FORMATS } from '../settings.ts'

export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number]

export interface Webhook {
  id: string
  /** A chat service's secret is the path of its URL, so the origin is all that is kept in the clear. */
  origin: string
  /** The start of a digest of the URL, by which webhooks with one receiver are known. */
  urlDigest?: string
  format: WebhookFormat
  minImpact: Impact
  kinds?: string[]
  headerNames?: string[]
  /** The instance's URL when the webhook was made, for the links of a tick that has no `PUBLIC_URL`. */
  instanceUrl?: string
  /** `WebhookSecrets`, encrypted. */
  sealed: string
}

export interface WebhookSecrets {
  url: string
  secret: string
  /** The secret before the last rotation, and the time until which it signs too. */
  previous?: { secret: string; until: number }
  headers?: Record<string, string>
  routingKey?: string
}

/** A webhook that is disabled or failing. Deliveries write it, so it is kept apart from the settings. */
export const WebhookFaultSchema = z.object({
  webhookId: z.string(),
  state: z.enum(['disabled', 'failing']),
  since: z.string(),
  error: z.string(),
})
export type WebhookFault = z.infer<typeof WebhookFaultSchema>
